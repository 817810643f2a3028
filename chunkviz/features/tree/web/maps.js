/** Explore's two charts of points: the map, and one split. */

import { BACKGROUND, ring } from "../../../present/web/atlas.js";
import { byLeaf, litLook, poles, survivors } from "./cloud.js";
import { Crowd, dots, dotSize } from "../../../present/web/crowd.js";
import { literal, whole } from "../../../present/web/dom.js";
import { pixelOf } from "../../../present/web/paint.js";
import { figure, measurer, pageNote, TAG } from "../../../present/web/style.js";
import { Territories } from "../../../present/web/territories.js";
import { INK } from "../../../present/web/theme.js";
import { PRUNED } from "./trim.js";

const LEAST_NUMBERED_LAND = 1000,
  MOST_NUMBERED = 40;

/**
 * The selection in its leaves' colours and on their territories, on a faint background of the rest.
 * @param {Places} plane @param {Scene} scene
 * @returns {Painting}
 */
export function leafPainting(plane, scene) {
  const { shape, node, picked } = scene,
    { tree } = shape,
    { looks, lookOf, ownLook } = byLeaf(scene);
  const leaves = scene.subset ? [] : shape.leavesByPlace(),
    isShown = (/** @type {number} */ leaf) => tree.areKin(node, leaf);
  const land = new Territories(
    plane,
    (row) => leaves[tree.places[row]],
    (leaf) =>
      shape.status[leaf] === PRUNED
        ? pixelOf("black", 0.45)
        : isShown(leaf)
          ? pixelOf(tree.part.looks[tree.part.look[leaf]][0], 0.24)
          : pixelOf(BACKGROUND.color, 0.1),
  );
  const upper = picked?.rows ?? survivors(shape),
    lower = picked ? () => 0 : upper ? (/** @type {number} */ row) => (ownLook(row) > 1 ? -1 : 1) : ownLook;
  const crowds = [new Crowd(plane, looks, lower), ...(upper ? [new Crowd(plane, looks, ownLook, upper)] : [])];
  return {
    layers: [...(shape.leaves.length > 1 && !scene.subset ? [land] : []), ...crowds],
    colourOf: (row) => (lookOf(row) ? String(looks[lookOf(row)].color) : undefined),
    labels: (stage) => {
      const hearts = land
        .hearts(stage, LEAST_NUMBERED_LAND)
        .filter(({ holder }) => shape.status[holder] !== PRUNED && isShown(holder));
      const look = { size: 0.85, weight: 400, room: 2 };
      return hearts.length > MOST_NUMBERED || (shape.kept > MOST_NUMBERED && !node)
        ? []
        : hearts.map(({ holder, x, y }) => ({ text: String(shape.before[holder]), x, y, ...look }));
    },
  };
}

/**
 * The hovered row in a ring, or the hovered node's rows.
 * @param {SplitPoints} split @param {import("./trim.js").Grown} tree @param {Hover} hover @param {string} ink
 */
export function litInSplit(split, tree, hover, ink) {
  if (!hover) return [];
  if (hover.row !== undefined) return ring(split, split.rows.indexOf(hover.row), ink);
  const { rows } = split,
    lookOf = (/** @type {number} */ at) => (tree.holds(hover.node, tree.places[rows[at]]) ? 0 : -1);
  return dots(
    split,
    Array.from(rows).keys(),
    [litLook(tree, hover.node, ink, rows.length)],
    lookOf,
    dotSize(rows.length),
  );
}

/**
 * A split's rows against its line, over a histogram of them all. The poles are the first two rows.
 * @param {SplitPoints} split @param {number} node @param {Scene} scene @param {Box} box
 * @param {(row: number) => string} nameOf
 */
export function splitFigure(split, node, scene, box, nameOf) {
  const { tree } = scene.shape,
    { edges, cut } = split,
    size = Math.round(0.8 * box.rem),
    measure = measurer(box, size);
  const middles = Array.from(split.counts, (_, at) => (edges[at] + edges[at + 1]) / 2);
  const colours = middles.map(
    (middle) => tree.part.looks[tree.part.look[middle < cut ? node + 1 : tree.east[node]]][0],
  );
  const { rows } = split,
    { looks, lookOf } = byLeaf(scene),
    total = tree.size[node];
  const [west, east] = Array.from(rows.slice(0, 2), nameOf).map((name) =>
    literal(name, Math.floor((name.length * (box.width / 2 - 40 - measure("◀ west: "))) / measure(name))),
  );
  return figure(
    [
      ...dots(split, Array.from(rows).keys(), looks, (at) => lookOf(rows[at]), dotSize(rows.length)),
      ...ring(split, rows.indexOf(scene.row ?? -1), box.ink),
      { ...poles([split.x[0], split.x[1]], [split.y[0], split.y[1]], 13), customdata: [split.rows[0], split.rows[1]] },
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
        ...(rows.length < total
          ? [
              pageNote(`a sample: ${whole(rows.length)} of ${whole(total)} rows`, 1, 1, {
                name: "sample",
                moves: true,
                yanchor: "top",
              }),
            ]
          : []),
      ],
    },
  );
}
