/** Rows in the colours of their leaves. */

import { BACKGROUND, ring } from "../../../present/web/atlas.js";
import { Crowd } from "../../../present/web/crowd.js";
import { latest } from "../../../present/web/rows.js";
import { DARK, GREY, LIGHT, LOST } from "../../../present/web/theme.js";
import { PRUNED } from "./trim.js";

/** @typedef {import("./trim.js").Shape} Shape */
/** @typedef {import("./trim.js").Grown} Grown */

/** Fewer rows than this could be hidden by the others, so they are a crowd of their own. More would take too long. */
const OUTNUMBERED = 40_000;

/** @param {Grown} tree @param {Look} [more] @returns {Look[]} */
export const branchLooks = (tree, more) =>
  tree.part.looks.map(([color, symbol]) => ({
    color,
    symbol,
    ...more,
    grow: (more?.grow ?? 0) + 2 * Number(symbol === "triangle-up"),
  }));

/** For each place in the tree's order: 0 if it is pruned, or else 1 more than its leaf's look. */
export const looksByPlace = latest((/** @type {Shape} */ { tree, leaves, status }) => {
  const looks = new Uint8Array(tree.size[0]);
  for (const leaf of leaves)
    if (status[leaf] !== PRUNED)
      looks.fill(1 + tree.part.look[leaf], tree.start[leaf], tree.start[leaf] + tree.size[leaf]);
  return looks;
});

/** The rows that pruning keeps, if they are so few that the others would hide them. */
export const survivors = latest((/** @type {Shape} */ shape) => {
  const { tree } = shape,
    { rows } = shape.outcome();
  if (rows > OUTNUMBERED || rows === tree.size[0]) return undefined;
  const kept = new Int32Array(rows);
  let count = 0;
  for (const leaf of shape.leaves) {
    if (shape.status[leaf] === PRUNED) continue;
    kept.set(tree.order.slice(tree.start[leaf], tree.start[leaf] + tree.size[leaf]), count);
    count += tree.size[leaf];
  }
  return kept;
});

/**
 * The looks for Explore's rows, and each row's: the background, a cross if it is pruned, or its leaf's.
 * @param {Scene} scene
 */
export function byLeaf({ shape, node, subset, picked }) {
  const { places } = shape.tree,
    ofPlace = looksByPlace(shape),
    grow = picked ? 1 : 0;
  const crosses =
    shape.status[node] === PRUNED
      ? { color: LOST, opacity: 1, grow: 3 }
      : { color: GREY, opacity: subset ? 1 : 0.55, grow };
  const ownLook = (/** @type {number} */ row) => 1 + ofPlace[places[row]];
  return {
    ownLook,
    looks: [BACKGROUND, { symbol: "x", ...crosses }, ...branchLooks(shape.tree, { grow })],
    lookOf: picked ? (/** @type {number} */ row) => (picked.has(row) ? ownLook(row) : 0) : ownLook,
  };
}

/** A hovered node's rows have a rim. @param {Grown} tree @param {number} node @param {string} ink @param {number} among */
export function litLook(tree, node, ink, among) {
  const [color, symbol] = tree.part.looks[tree.part.look[node]];
  return { color, symbol, grow: 2, opacity: 1, line: { color: ink, width: among > 1200 ? 0.8 : 1.5 } };
}

/**
 * On a chart of every row: the hovered row in a ring, or the hovered node's rows.
 * @param {Places} plane @param {Grown} tree @param {Hover} hover @param {string} ink
 */
export function lit(plane, tree, hover, ink) {
  if (!hover) return [];
  if (hover.row !== undefined) return ring(plane, hover.row, ink);
  const look = litLook(tree, hover.node, ink, tree.size[0]);
  if (tree.size[hover.node] <= OUTNUMBERED) return [new Crowd(plane, [look], () => 0, tree.rows(hover.node))];
  return [new Crowd(plane, [look], (row) => (tree.holds(hover.node, tree.places[row]) ? 0 : -1))];
}

/** A split's west and east poles. @param {Numbers} x @param {Numbers} y @param {number} size */
export const poles = (x, y, size) => ({
  type: "scatter",
  mode: "markers",
  x,
  y,
  marker: {
    color: LIGHT,
    size,
    symbol: ["triangle-left", "triangle-right"],
    opacity: 1,
    line: { color: DARK, width: 2 },
  },
});
