/** Explore's two charts of points: the map, and one split. */

import { BACKGROUND, branchLooks, dots, omissions, poles, ring } from "./cloud.js";
import { literal } from "../../../present/web/dom.js";
import { figure, measurer, pageNote, TAG } from "../../../present/web/style.js";
import { GREY, INK, LOST } from "../../../present/web/theme.js";
import { PRUNED } from "./trim.js";

const LABELLED_LEAVES = 40;

/** @param {Cloud} cloud @param {Scene} scene @returns {(at: number) => boolean} */
const selectedIn =
  (cloud, { lasso, node, shape }) =>
  (at) =>
    lasso ? lasso.rows.has(cloud.rows[at]) : shape.tree.holds(node, cloud.places[at]);

/** @param {Cloud} cloud @param {Scene} scene */
function byLeaf(cloud, scene) {
  const { shape, node, lasso } = scene,
    isSelected = selectedIn(cloud, scene),
    grow = node || lasso ? 1 : 0;
  const crosses =
    shape.status[node] === PRUNED
      ? { color: LOST, opacity: 1, grow: 3 }
      : { color: GREY, opacity: lasso ? 1 : 0.55, grow };
  return dots(cloud, [BACKGROUND, { symbol: "x", ...crosses }, ...branchLooks(shape.tree, { grow })], (at) => {
    const leaf = shape.leafAt(cloud.places[at]);
    return !isSelected(at) ? 0 : shape.status[leaf] === PRUNED ? 1 : 2 + shape.tree.part.look[leaf];
  });
}

/** @param {MapPoints} cloud @param {Scene} scene @param {Set<number>} hidden */
function byColumn(cloud, scene, hidden) {
  const isSelected = selectedIn(cloud, scene),
    { legend, shades = [], ticks, tint } = cloud;
  if (legend) {
    const looks = legend.map(([name, color, symbol], entry) => ({
      color,
      symbol,
      trace: { name, meta: entry, visible: hidden.has(entry) ? "legendonly" : true },
    }));
    return dots(cloud, [BACKGROUND, ...looks], (at) => (isSelected(at) ? 1 + tint[at] : hidden.has(tint[at]) ? -1 : 0));
  }
  /** @type {ColourScale} */
  const colorscale = shades.map((shade, at) => [at / (shades.length - 1), shade]);
  const scale = {
    colorscale,
    cmin: 0,
    cmax: shades.length - 1,
    colorbar: { thickness: 10, outlinewidth: 0, tickvals: ticks?.tickvals, ticktext: ticks?.ticktext },
  };
  return dots(cloud, [BACKGROUND, { color: GREY, opacity: 0.7 }, scale], (at) =>
    !isSelected(at) ? 0 : tint[at] < 0 ? 1 : 2,
  );
}

/**
 * Each leaf's number on its middle, largest first, leaving out any that would cover another.
 * @param {MapPoints} cloud @param {Scene} scene @param {Box} box
 */
function leafNumbers(cloud, scene, box) {
  const { shape } = scene,
    isSelected = selectedIn(cloud, scene),
    members = /** @type {Map<number, number[]>} */ (new Map());
  for (let at = 0; at < cloud.rows.length; at++) {
    const leaf = shape.leafAt(cloud.places[at]);
    if (
      !isSelected(at) ||
      shape.status[leaf] === PRUNED ||
      !Number.isFinite(cloud.x[at]) ||
      !Number.isFinite(cloud.y[at])
    )
      continue;
    if (!members.get(leaf)?.push(at)) members.set(leaf, [at]);
    if (members.size > LABELLED_LEAVES) return [];
  }
  const room = (/** @type {Axes["xaxis"]} */ { range }, /** @type {number} */ share) =>
    share * range[1] - share * range[0];
  const wide = room(cloud.axes.xaxis, (1.6 * box.rem) / (box.width - 60)),
    tall = room(cloud.axes.yaxis, (1.25 * box.rem) / (box.height - 50));
  const tags = /** @type {Note[]} */ ([]);
  for (const [leaf, points] of [...members].sort((one, other) => other[1].length - one[1].length)) {
    const [x, y] = [cloud.x, cloud.y].map(
      (values) => Float64Array.from(points, (at) => values[at]).sort()[points.length >> 1],
    );
    if (tags.every((tag) => Math.abs(tag.x - x) > wide || Math.abs(tag.y - y) > tall)) {
      tags.push({ ...TAG, borderpad: 0, text: String(shape.before[leaf]), x, y, yshift: 14, moves: true });
    }
  }
  return tags;
}

/**
 * The selection in colour, on a faint background of the rest.
 * @param {MapPoints} cloud @param {Scene} scene @param {Box} box
 * @param {Set<number>} hidden the legend's entries that are switched off
 */
export function mapFigure(cloud, scene, box, hidden) {
  const isByLeaf = !cloud.legend && !cloud.shades;
  return figure(
    [...(isByLeaf ? byLeaf(cloud, scene) : byColumn(cloud, scene, hidden)), ...ring(cloud, scene.row, box.ink)],
    {
      ...cloud.axes,
      annotations: [
        ...omissions(cloud, scene.shape.tree.size[0], cloud.legend ? "top" : "bottom"),
        ...(isByLeaf ? leafNumbers(cloud, scene, box) : []),
      ],
    },
  );
}

/**
 * A split's rows against its line, over a histogram of them all. The poles are the first two rows.
 * @param {SplitPoints} split @param {number} node @param {Scene} scene @param {Box} box
 */
export function splitFigure(split, node, scene, box) {
  const { tree } = scene.shape,
    { edges, cut } = split,
    size = Math.round(0.8 * box.rem),
    measure = measurer(box, size);
  const middles = Array.from(split.counts, (_, at) => (edges[at] + edges[at + 1]) / 2);
  const colours = middles.map(
    (middle) => tree.part.looks[tree.part.look[middle < cut ? node + 1 : tree.east[node]]][0],
  );
  const [west, east] = split.names
    .slice(0, 2)
    .map((name) =>
      literal(name, Math.floor((name.length * (box.width / 2 - 40 - measure("◀ west: "))) / measure(name))),
    );
  return figure(
    [
      ...byLeaf(split, scene),
      ...ring(split, scene.row, box.ink),
      {
        ...poles(split, [split.x[0], split.x[1]], [split.y[0], split.y[1]], 13),
        customdata: [split.rows[0], split.rows[1]],
      },
      {
        type: "bar",
        x: middles,
        y: split.counts,
        yaxis: "y2",
        width: 0.9 * (edges[1] - edges[0]),
        marker: { color: colours, line: { width: 0 } },
      },
    ],
    {
      margin: { l: 48, r: 4, t: size + 10, b: 44 },
      xaxis: { title: { text: "position along the line" }, anchor: "y2", range: split.across, showgrid: false },
      yaxis: { title: { text: "off the line" }, domain: [0.27, 1], range: split.up },
      yaxis2: { visible: false, fixedrange: true, domain: [0, 0.23] },
      shapes: [
        { type: "line", x0: cut, x1: cut, yref: "paper", y0: 0, y1: 1, line: { color: INK, width: 2, dash: "dash" } },
      ],
      annotations: [
        pageNote(`◀ west: ${west}`, 0, 1, { font: { size } }),
        pageNote(`east: ${east} ▶`, 1, 1, { font: { size } }),
        {
          ...TAG,
          borderpad: 0,
          text: "cut",
          x: cut,
          y: 0.25,
          yref: "paper",
          yanchor: "bottom",
          xanchor: "left",
          xshift: 3,
        },
        ...omissions(split, tree.size[node], "top"),
      ],
    },
  );
}
