/** Explore: the tree, the map and one split, all following the sliders and one selection. */

import { barsFigure, describe, frame } from "./bars.js";
import { isInside, joined, lit } from "./cloud.js";
import { counted, element, whole } from "../../../present/web/dom.js";
import { bestMatch, Finder } from "./finder.js";
import { link, mounting } from "./link.js";
import { List, marks } from "./list.js";
import { mapFigure, splitFigure } from "./maps.js";
import { LOST } from "../../../present/web/theme.js";
import { explained, term } from "./terms.js";
import { PRUNED, pruningAt, SPLIT } from "./trim.js";
import { circle, MOST_LINKED_LEAVES, twigsFigure } from "./twigs.js";
import { heading, View } from "./view.js";

const TREES = { bars: "Bars", links: "Links", text: "Text" };
const CRUMBS = 6;

/** @extends {View<Py.ExploreData, Py.ExploreParts>} */
class Explore extends View {
  #summary = element("div", { class: "cv-summary" });
  #crumbs = element("nav", { class: "cv-crumbs", "aria-label": "The selection" });
  #splitTitle = element("div");
  #kinds = Object.entries(TREES).map(([tree, title]) =>
    Object.assign(element("button", { type: "button", value: tree }, title), { onclick: () => this.commit({ tree }) }),
  );
  #finder = new Finder(
    () => this.#cloud.names,
    () => this.facts.hasNames,
    (text) => this.#find(text),
  );
  #trace = new List({ class: "cv-trace", role: "listbox", "aria-label": "The tree as text" }, 1.3, {
    onChoose: (node) => this.#selectNode(node, true),
    onHover: (node) => link.point(node === null ? null : { node }),
  });

  #bars = this.panel("split_tree", {
    onClick: ({ datum }) => this.#selectNode(this.#scene.shape.nodes[datum], true),
    onHover: (hit) => {
      const { shape } = this.#scene,
        node = hit && shape.nodes[hit.datum];
      link.point(node === null ? null : { node });
      return node === null ? [] : describe(shape, node);
    },
  });

  #line = this.panel(
    "projection",
    this.#pointing(() => this.#split?.part),
  );
  #map = this.panel("map", {
    ...this.#pointing(() => this.#cloud),
    onArea: (xs, ys) => this.#lasso(xs, ys),
    onLegend: (trace) => this.#toggle(Number(trace.meta)),
  });
  #scene = /** @type {Scene} */ ({});
  #cloud = /** @type {MapPoints & {points: MapPoints, extra?: Cloud}} */ ({});
  /** @type {{node: number, part: SplitPoints, tree: unknown} | null} */
  #split = null;
  /** @type {Set<number>} The legend's entries that are switched off. */
  #hidden = new Set();
  #treeKind = "bars";
  /** @type {Map<number, {place: number, name: string}>} The selected row may leave the charts that showed it. */
  #known = new Map();
  /** @type {WeakMap<Py.Outline | LassoRows, Lasso>} */
  #lassos = new WeakMap();

  /** @param {HTMLElement} host */
  constructor(host) {
    super(host, "explore");
    const bar = (/** @type {Node[]} */ ...parts) => element("div", { class: "cv-bar" }, ...parts);
    const kinds = element(
      "div",
      { class: "cv-segments", role: "group", "aria-label": "Draw the tree as" },
      ...this.#kinds,
    );
    this.root.append(
      this.#summary,
      bar(this.#crumbs, this.#finder.root),
      element(
        "section",
        { class: "cv-tree" },
        bar(heading(["Split tree"], "a ", term("leaf"), " is a bar that is not split"), kinds),
        this.#bars.root,
        this.#trace.root,
      ),
      element("section", { class: "cv-line" }, this.#splitTitle, this.#line.root),
      element("section", { class: "cv-plane" }, bar(heading(["Map"]), this.menus), this.#map.root),
    );
  }

  /** @param {Py.ExploreData} data @param {Send<Py.Report>} [send] */
  receive(data, send) {
    if (data.treeDigest !== this.facts.treeDigest) this.#known.clear();
    if (data.notFound) this.#finder.say(`No row is called “${data.notFound}”.`);
    super.receive(data, send);
  }

  /** @param {Py.ExploreValues & WithLasso} values */
  draw(values) {
    this.#gather(values);
    const shape = this.shapeAt(
      values,
      values.prune && this.parts.pruningScores ? pruningAt(this.parts.pruningScores, this.facts, values) : null,
    );
    const lasso = values.lasso && this.#lassoOf(values.lasso),
      row = lasso ? null : values.row,
      place = this.#about(row)?.place;
    const node = lasso ? 0 : place === undefined ? shape.find(values.node) : shape.leafAt(place);
    const old = this.#scene,
      isSame = old.shape === shape && old.node === node && old.row === row && old.lasso === lasso;
    if (!isSame) this.#scene = { shape, node, row, lasso, select: (other) => this.#selectNode(other, false) };
    if (link.hover && shape.status[link.hover.node] > PRUNED) link.point(null);
    const scene = this.#scene;
    // Charts before words: a chart measures itself, which is slow once any text has changed.
    this.#map.show([scene, this.#cloud, this.#hidden], (box) => mapFigure(this.#cloud, scene, box, this.#hidden));
    this.#drawTree(values.tree);
    this.#drawSplit();
    this.#say(values, isSame);
    if (link.scene !== scene) Object.assign(link, { scene }).tell("scene");
  }

  get #ahead() {
    return link.ahead?.treeDigest === this.facts.treeDigest ? link.ahead.parts : undefined;
  }

  /** The table's usual points, and any more that Python drew from the selection. @param {Py.ExploreValues} values */
  #gather({ map, colour }) {
    const { extra } = this.parts,
      { sent } = this.values,
      isAsSent = map === sent.map && colour === sent.colour;
    const points = (!isAsSent && !extra && this.#ahead?.maps[`${map}`]?.[`${colour}`]) || this.parts.points;
    if (this.#cloud.points === points && this.#cloud.extra === extra) return;
    if (String(points.legend) !== String(this.#cloud.legend)) this.#hidden = new Set();
    this.#cloud = { ...joined(points, extra), points, extra };
  }

  /** @param {Py.ExploreValues} values @param {boolean} isSame */
  #say(values, isSame) {
    const { shape, node, row, lasso } = this.#scene,
      { title, columns, space, uncounted } = this.facts,
      { size } = this.tree;
    const { rows, evaluations } = shape.outcome(this.parts.pruningScores);
    const cost = [
      ` · ${whole(size[0] - rows)} pruned after `,
      term("evaluation", counted(evaluations, "evaluation")),
      uncounted && explained("*", uncounted),
    ];
    const summary = heading(
      [title],
      `${counted(rows, "row")} in `,
      term("leaf", counted(shape.kept, "leaf", "leaves")),
      ", grouped by ",
      term(space, counted(columns, space)),
      ...(values.prune ? cost : []),
    );
    if (summary.textContent !== this.#summary.textContent || !link.isHeld) this.#summary.replaceChildren(summary);
    if (isSame) return;

    const lineage = this.tree.lineage(node),
      shown = lineage.length <= CRUMBS ? lineage : [0, ...lineage.slice(2 - CRUMBS)];
    const crumbs = shown.flatMap((step) => {
      const crumb = element(
        "button",
        { type: "button", "aria-current": String(step === node && !lasso) },
        shape.name(step),
      );
      crumb.onclick = () => this.#selectNode(step, true);
      return [!step ? "" : shown.includes(this.tree.parent[step]) ? " › " : " › … › ", crumb];
    });
    const ending = lasso
      ? element("b", {}, ` › ${counted(lasso.counts[0], lasso.isOfSample ? "drawn row" : "row")} in the lasso`)
      : row !== null
        ? ` › ${this.#about(row)?.name ?? ""}`
        : element(
            "span",
            {},
            node ? ` · ${counted(size[node], "row")}` : " · Click a bar or a point to select it in every chart.",
          );
    this.#crumbs.replaceChildren(...crumbs, ending);
  }

  /** @param {string} wanted */
  #drawTree(wanted) {
    const scene = this.#scene,
      { shape, node, lasso } = scene,
      { tree } = this,
      canLink = shape.leaves.length <= MOST_LINKED_LEAVES;
    const kind = (this.#treeKind = wanted === "links" && !canLink ? "bars" : wanted);
    for (const button of this.#kinds) button.ariaPressed = String(button.value === kind);
    Object.assign(this.#kinds[1], {
      disabled: !canLink,
      title: canLink ? "" : `For up to ${MOST_LINKED_LEAVES} leaves`,
    });
    [this.#trace.root.hidden, this.#bars.root.hidden] = [kind !== "text", kind === "text"];
    if (kind === "text") {
      const line = (/** @type {number} */ at) =>
        element("div", { role: "option", ...marks(scene, at, link.hover) }, shape.line(at));
      return this.#trace.show(shape.nodes, line, node);
    }
    this.#bars.show([scene, kind], (box) => {
      const isFaded = (/** @type {number} */ other) => (lasso ? !lasso.counts[other] : !tree.areKin(node, other));
      const over = node ? [this.#outline(node, shape.status[node] === PRUNED ? LOST : box.ink)] : [];
      return kind === "bars"
        ? barsFigure(shape, box, { isFaded, counts: lasso?.counts, over })
        : twigsFigure(shape, box, { isFaded, over });
    });
  }

  /** @param {number} node @param {string} colour */
  #outline(node, colour) {
    return (this.#treeKind === "bars" ? frame : circle)(this.#scene.shape, node, colour);
  }

  /** The selection's own split or the one that made it or, until Python has sent that, the nearest at hand. */
  #drawSplit() {
    const scene = this.#scene,
      { shape, lasso } = scene,
      { tree } = this;
    const selected = lasso
      ? /** @type {number} */ (shape.nodes.findLast((node) => lasso.counts[node] === lasso.counts[0]))
      : scene.node;
    const partOf = (/** @type {number} */ node) =>
      this.parts.splits[tree.path(node)] ?? this.#ahead?.splits[tree.path(node)];
    const above = tree.lineage(selected).filter((node) => shape.status[node] === SPLIT),
      node = above.findLast(partOf);
    const mayWait =
      link.isWaiting && node !== above.at(-1) && this.#split?.tree === tree && shape.status[this.#split.node] === SPLIT;
    if (!mayWait) this.#split = node === undefined ? null : { node, part: partOf(node), tree };
    const split = this.#split;
    this.#line.root.hidden = !split;
    if (!split)
      return this.#splitTitle.replaceChildren(
        heading(["Nothing was split."], "Lower minSize or raise depth, unless all the rows are alike."),
      );
    const title =
      shape.status[selected] !== SPLIT && tree.parent[selected] === split.node
        ? `that made ${shape.name(selected)}`
        : `of ${shape.name(split.node)}`;
    this.#line.show([scene, split.part], (box) => splitFigure(split.part, split.node, scene, box));
    this.#splitTitle.replaceChildren(
      heading([`The split ${title}`], "along a line between two ", term("pole", "poles")),
    );
  }

  /** @param {Hover} hover */
  light(hover) {
    if (!this.#scene.shape) return;
    const { ink } = this.#map.chart.box;
    if (this.#treeKind === "text") this.#trace.draw();
    else this.#bars.chart.light(hover ? [this.#outline(hover.node, ink)] : []);
    this.#map.chart.light(lit(this.#cloud, this.tree, hover, ink));
    this.#line.chart.light(this.#split ? lit(this.#split.part, this.tree, hover, ink) : []);
  }

  /** @param {() => Cloud | undefined} cloud */
  #pointing(cloud) {
    return {
      onClick: (/** @type {Hit} */ { datum }) => this.#selectRow(datum),
      onHover: (/** @type {Hit | null} */ hit) => {
        const about = hit && this.#about(hit.datum, cloud()),
          node = about ? this.#scene.shape.leafAt(about.place) : 0;
        link.point(hit && about ? { node, row: hit.datum } : null);
        return about ? [about.name, this.#scene.shape.name(node)] : [];
      },
    };
  }

  /** @param {number | null} row @param {Cloud} [first] where to look first */
  #about(row, first) {
    if (row === null) return undefined;
    for (const cloud of this.#known.has(row) ? [] : [first, this.#cloud]) {
      const at = cloud ? cloud.rows.indexOf(row) : -1;
      if (cloud && at >= 0) this.#known.set(row, { place: cloud.places[at], name: cloud.names[at] });
    }
    return this.#known.get(row);
  }

  /** @param {number} node @param {boolean} turnsTab */
  #selectNode(node, turnsTab) {
    this.commit({
      node: this.tree.path(node),
      row: null,
      lasso: null,
      ...(turnsTab && { tab: node ? "selection" : "leaves" }),
    });
  }

  /** @param {number} row */
  #selectRow(row) {
    const about = this.#about(row, this.#split?.part);
    if (about)
      this.commit({ node: this.tree.path(this.#scene.shape.leafAt(about.place)), row, lasso: null, tab: "selection" });
  }

  /** @param {string} text */
  #find(text) {
    if (!this.parts.directory) return this.commit({ find: text });
    const at = bestMatch(this.#cloud.names, this.parts.directory, text);
    if (at < 0) this.#finder.say(`No drawn row is called “${text}”.`);
    else this.#selectRow(this.#cloud.rows[at]);
  }

  /** @param {number} entry */
  #toggle(entry) {
    this.#hidden = new Set(this.#hidden);
    if (!this.#hidden.delete(entry)) this.#hidden.add(entry);
    this.soon();
  }

  /**
   * The drawn rows show at once. Python is sent the outline, and answers with every row inside it.
   * @param {number[]} xs @param {number[]} ys
   */
  #lasso(xs, ys) {
    const cloud = this.#cloud,
      { tree } = this,
      hidden = [...this.#hidden],
      outline = { xs, ys, hidden };
    const inside = [...cloud.names.keys()].filter(
      (at) => isInside(cloud.x[at], cloud.y[at], xs, ys) && !hidden.includes(cloud.tint[at]),
    );
    if (!inside.length) return;
    const isOfSample = cloud.rows.length < tree.size[0],
      counts = new Int32Array(tree.size.length);
    if (inside.length === 1 && !isOfSample) return this.#selectRow(cloud.rows[inside[0]]);
    for (const at of inside) {
      for (
        let node = 0;
        node >= 0;
        node = tree.east[node] >= 0 && tree.holds(node + 1, cloud.places[at]) ? node + 1 : tree.east[node]
      )
        counts[node]++;
    }
    this.#lassos.set(outline, { rows: new Set(inside.map((at) => cloud.rows[at])), counts, isOfSample });
    this.commit({ lasso: outline });
  }

  /** @param {Py.Outline | LassoRows} source */
  #lassoOf(source) {
    if ("rows" in source && !this.#lassos.has(source))
      this.#lassos.set(source, { rows: new Set(source.rows), counts: source.counts, isOfSample: false });
    return this.#lassos.get(source) ?? null;
  }

  destroy() {
    super.destroy();
    this.#trace.destroy();
    if (link.scene === this.#scene) link.scene = null;
  }
}

export const { mount, unmount } = mounting(Explore);
