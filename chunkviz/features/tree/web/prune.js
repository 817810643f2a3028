/** Prune: four numbers, the tree before and after, and the rows on two goals, all following the sliders. */

import { barsFigure, describe, frame, levels } from "./bars.js";
import { omissions } from "../../../present/web/atlas.js";
import { branchLooks, lit, looksByPlace, poles, survivors } from "./cloud.js";
import { Crowd, legendEntry } from "../../../present/web/crowd.js";
import { rowLines } from "../../../present/web/rows.js";
import { counted, element, whole } from "../../../present/web/dom.js";
import { link, mounting } from "./link.js";
import { figure, TAG } from "../../../present/web/style.js";
import { GREY, INK, LOST } from "../../../present/web/theme.js";
import { explained, term } from "./terms.js";
import { PRUNED, pruningAt } from "./trim.js";
import { heading, View } from "./view.js";

/** @typedef {import("./trim.js").Shape} Shape */

/** The top of the dropped branch that holds this node, or -1. @param {Shape} kept @param {number} node */
const cutAbove = (kept, node) => kept.tree.lineage(node).find((step) => kept.status[step] === PRUNED) ?? -1;

/** @param {Shape} all @param {Shape} kept @param {number} cut @param {Box} box */
function cutTreeFigure(all, kept, cut, box) {
  const { start, size, depth } = all.tree,
    { last, y } = levels(all);
  const cuts = kept.leaves.filter((node) => kept.status[node] === PRUNED && depth[node] <= last);
  const crosses = {
    type: "scatter",
    mode: "markers",
    x: cuts.map((node) => start[node] + size[node] / 2),
    y: cuts.map((node) => y(depth[node])),
    customdata: cuts.map((node) => all.nodes.indexOf(node)),
    marker: {
      symbol: "x",
      color: LOST,
      opacity: 1,
      line: { width: 0 },
      size: cuts.map((node) => Math.round(Math.max(6, Math.min(14, (box.width * size[node]) / size[0])))),
    },
  };
  const isFaded = (/** @type {number} */ node) => kept.status[node] >= PRUNED;
  return barsFigure(all, box, {
    isFaded,
    sayer: kept,
    over: [crosses, ...(cut < 0 ? [] : [frame(all, cut, LOST, true)])],
  });
}

/**
 * Dropped rows fade, but for the chosen cut's. Front rows are ringed if kept, and crossed if lost.
 * @param {Unpacked<Py.PruneParts>} parts @param {Shape} kept @param {number} cut
 * @param {Py.Pole[] | undefined} pair the cut's poles
 * @param {Box} box
 */
function goalFigure({ plane, front }, kept, cut, pair, box) {
  const { tree } = kept,
    ofPlace = looksByPlace(kept),
    lookOf = (/** @type {number} */ row) => ofPlace[tree.places[row]];
  const looks = [{ color: GREY, opacity: 0.22 }, ...branchLooks(tree, cut < 0 ? {} : { opacity: 0.5 })];
  const marks = [
    { color: INK, symbol: "circle-open", grow: 6, line: { width: 2 }, name: "front, kept" },
    { color: LOST, symbol: "x", grow: 5, opacity: 1, name: "front, lost" },
  ];
  const upper = survivors(kept),
    isInCut = (/** @type {number} */ row) => cut >= 0 && tree.holds(cut, tree.places[row]);
  const layers = [
    new Crowd(plane, looks, (row) => (isInCut(row) || (upper && lookOf(row)) ? -1 : lookOf(row))),
    upper && new Crowd(plane, looks, lookOf, upper),
    cut >= 0 && new Crowd(plane, [{ color: box.ink, opacity: 1, grow: 1, meta: "cut" }], () => 0, tree.rows(cut)),
    new Crowd(plane, marks, (row) => (lookOf(row) ? 0 : 1), front.rows),
  ];
  const along = (/** @type {Numbers} */ values) => Array.from(front.edge, (row) => values[row]);
  const edge = {
    type: "scatter",
    mode: "lines",
    x: along(plane.x),
    y: along(plane.y),
    line: { color: INK, width: 1.5 },
    ...(front.edgeName && { name: front.edgeName, showlegend: true }),
  };
  const side = (/** @type {"x" | "y"} */ name) => (pair ?? []).map((pole) => pole[name] ?? NaN);
  const tags = (pair ?? []).flatMap(({ x, y }, at) =>
    x === null || y === null ? [] : { text: ["west", "east"][at], x, y, yshift: at ? 20 : -20, ...TAG, moves: true },
  );
  const traces = [edge, ...marks.map((look) => legendEntry(look)), ...(pair ? [poles(side("x"), side("y"), 19)] : [])];
  return {
    ...figure(traces, { ...plane.axes, annotations: [...omissions(plane), ...tags] }),
    layers: layers.flatMap((layer) => layer || []),
  };
}

/** @extends {View<Py.PruneData, Py.PruneParts>} */
class Prune extends View {
  #numbers = element("div", { class: "cv-numbers" });
  #wholeTitle = element("div");
  #prunedTitle = element("div");
  #story = element("div", { class: "cv-story" });
  #note = element("div", { class: "cv-quiet" });
  #all = /** @type {Shape} */ ({});
  #kept = /** @type {Shape} */ ({});
  #before = this.panel("whole_tree", this.#pointing(false));
  #after = this.panel("pruned_tree", this.#pointing(true));
  #goals = this.panel("goal_space", {
    onClick: ({ datum }) => this.#choose(this.#all.leafOf(datum)),
    onHover: (hit) => {
      link.point(hit && { node: this.#all.leafOf(hit.datum), row: hit.datum });
      if (!hit) return [];
      const front = this.parts.front.rows.indexOf(hit.datum) < 0 ? [] : ["on the front"];
      return [...rowLines(this.parts.names, hit.datum), this.#kept.name(this.#kept.leafOf(hit.datum)), ...front];
    },
  });

  /** @param {HTMLElement} host */
  constructor(host) {
    super(host, "prune");
    const title = element(
      "div",
      { class: "cv-bar" },
      heading(["Rows by their ", term("goal", "goals")]),
      this.menus.root,
    );
    this.root.append(
      this.#numbers,
      element(
        "section",
        { class: "cv-trees" },
        this.#wholeTitle,
        this.#before.root,
        this.#prunedTitle,
        this.#after.root,
        this.#story,
      ),
      element("section", { class: "cv-plane" }, title, this.#goals.root, this.#note),
    );
  }

  /** @param {boolean} isPruned */
  #pointing(isPruned) {
    return {
      onClick: (/** @type {Hit} */ { datum }) => this.#choose(this.#all.nodes[datum]),
      onHover: (/** @type {Hit | null} */ hit) => {
        const node = hit && this.#all.nodes[hit.datum];
        link.point(node === null ? null : { node });
        if (node === null) return [];
        const cut = isPruned ? cutAbove(this.#kept, node) : -1;
        return cut < 0
          ? describe(isPruned ? this.#kept : this.#all, node)
          : [`a cut that drops ${counted(this.tree.size[cut], "row")}`, "Click to see why."];
      },
    };
  }

  /** @param {number} node */
  #choose(node) {
    this.commit({ cut: this.tree.path(node) });
  }

  /** @param {Py.PruneValues} values */
  draw(values) {
    const { pruningScores, plane, front } = this.parts,
      pruning = pruningAt(pruningScores, this.facts, values);
    const all = (this.#all = this.shapeAt(values, null)),
      kept = (this.#kept = this.shapeAt(values, pruning));
    const cut = cutAbove(kept, all.find(values.cut)),
      pair = this.parts.poles[this.tree.parent[cut]];
    if (link.hover && all.status[link.hover.node] > PRUNED) link.point(null);
    this.#count(kept);
    const rule = this.facts.rule === "pareto" ? ["the Pareto rule"] : [term("wriggle"), ` ${values.wriggle}`];
    this.#wholeTitle.replaceChildren(heading(["The whole tree"], term("leaf", counted(all.kept, "leaf", "leaves"))));
    this.#prunedTitle.replaceChildren(
      heading(
        ["The pruned tree"],
        `${counted(kept.kept, "leaf", "leaves")}, with `,
        ...rule,
        `, from depth ${values.depthMin}`,
      ),
    );
    this.#story.replaceChildren(
      ...(cut < 0 ? this.#advice(values) : this.#explain(cut, pair, values, pruning.tolerance)),
    );
    this.#note.textContent = this.facts.uncounted;
    this.#before.show([all], (box) => barsFigure(all, box, {}));
    this.#after.show([all, kept, cut], (box) => cutTreeFigure(all, kept, cut, box));
    this.#goals.show([plane, front, kept, cut, pair], (box) => goalFigure(this.parts, kept, cut, pair, box));
  }

  /** @param {Shape} kept */
  #count(kept) {
    const { pruningScores } = this.parts,
      { rows, evaluations, front, best } = kept.outcome(pruningScores),
      total = this.tree.size[0];
    const ideal = explained(
      `2·log₂N = ${Math.round(2 * Math.log2(total))}`,
      "The cost for N rows if every split dropped a half, all the way down to one row: two evaluations a level.",
    );
    /** @type {[(Node | string)[], string, ...(Node | string)[]][]} */
    const numbers = [
      [["Rows kept"], whole(rows), `of ${whole(total)}`],
      [[term("evaluation", "Evaluations")], whole(evaluations), `of ${whole(total)} · `, ideal],
      [[term("front", "Front"), " rows kept"], whole(front), `of ${whole(pruningScores.front[0])}`],
      [
        ["Best ", term("score"), " kept"],
        Number.isFinite(best) ? best.toFixed(2) : "none",
        `the table's best is ${pruningScores.best[0].toFixed(2)}`,
      ],
    ];
    this.#numbers.replaceChildren(
      ...numbers.map(([name, value, ...beside]) =>
        element(
          "div",
          {},
          element("div", {}, ...name),
          element("output", { "aria-live": "off" }, value),
          element("span", { class: "cv-quiet" }, ...beside),
        ),
      ),
    );
  }

  /** @param {Py.PruneValues} values */
  #advice(values) {
    const names = /** @type {const} */ (["minSize", "depth", "wriggle", "depthMin"]);
    const isAsSent = names.every((name) => values[name] === this.values.sent[name]);
    const isByScore = this.facts.rule === "score";
    const how = isByScore
      ? [
          "At each split, a half is dropped if its ",
          term("pole"),
          "'s score is more than ",
          term("wriggle"),
          " below the other's. ",
        ]
      : ["At each split, a half is dropped if its ", term("pole"), " is beaten outright by the other. "];
    const isPruned = this.#kept.leaves.length > this.#kept.kept;
    const levers = [isByScore && values.wriggle > 0 && "wriggle", values.depthMin > 0 && "depthMin"]
      .filter(Boolean)
      .join(" or ");
    const idle =
      this.#all.kept < 2
        ? "Nothing is split, so nothing can be pruned."
        : `Nothing is pruned.${levers && ` Try a lower ${levers}.`}`;
    const next = isPruned ? "Click a ✕ or a grey row to see the cut behind it." : idle;
    return [element("p", {}, ...(isAsSent && this.facts.hint ? [`${this.facts.hint} `] : how), next)];
  }

  /**
   * @param {number} cut
   * @param {Py.Pole[] | undefined} pair
   * @param {Py.PruneValues} values
   * @param {number} tolerance
   */
  #explain(cut, pair, { wriggle }, tolerance) {
    const { pruningScores } = this.parts,
      split = this.tree.parent[cut],
      loser = cut === split + 1 ? "west" : "east";
    const limit = `wriggle ${wriggle}${this.facts.inDeviations ? ` sd = ${tolerance.toFixed(3)}` : ""}`;
    const why =
      this.facts.rule === "pareto"
        ? `The ${loser} pole is dominated`
        : `Score gap ${Math.abs(pruningScores.lead[split]).toFixed(3)} > ${limit}`;
    const line = (/** @type {"th" | "td"} */ tag, /** @type {string[]} */ cells) =>
      element("tr", {}, ...cells.map((cell) => element(tag, { title: cell }, cell)));
    const lines = pair?.map(({ name, cells }, side) => line("td", [`${["west", "east"][side]}: ${name}`, ...cells]));
    return [
      element("b", {}, `${why}, so the ${loser} half goes.`),
      element("p", {}, `${counted(this.tree.size[cut], "row")} lost, ${whole(pruningScores.front[cut])} on the front.`),
      ...(lines ? [element("table", {}, line("th", ["pole", ...this.facts.goals, "score"]), ...lines)] : []),
    ];
  }

  /** @param {Hover} hover */
  light(hover) {
    if (!this.#all.tree) return;
    const { ink } = this.#goals.chart.box,
      outline = hover ? [frame(this.#all, hover.node, ink)] : [];
    this.#before.chart.light(outline);
    this.#after.chart.light(outline);
    this.#goals.chart.light(lit(this.parts.plane, this.tree, hover, ink));
  }
}

export const { mount, unmount } = mounting(Prune);
