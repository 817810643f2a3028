/** A step's two halves, in the same two colours in the tree and among the rows. All else is grey. */

import { Crowd } from "../../../present/web/crowd.js";
import { ACCENT, GREY, SECOND } from "../../../present/web/theme.js";
import { looksByPlace } from "./cloud.js";

/** @typedef {import("./steps.js").Step} Step */

/** For `barsFigure`. @param {Step} step */
export function halvesMarks({ split, shape: { tree } }) {
  if (split < 0) return {};
  const colour = (/** @type {number} */ node) => {
    if (tree.depth[node] <= tree.depth[split] || !tree.holds(split, tree.start[node])) return GREY;
    return node < tree.east[split] ? ACCENT : SECOND;
  };
  return { colour };
}

/** A half that goes is at once as faint as those before it. @param {Places} plane @param {Step} step */
export function halvesLayers(plane, { split, dropped, shape }) {
  const { tree } = shape,
    ofPlace = looksByPlace(shape);
  const others = [
    { color: GREY, opacity: 0.1 },
    { color: GREY, opacity: 0.55 },
  ];
  const halves = [
    { color: ACCENT, opacity: 1, grow: 1, meta: "west" },
    { color: SECOND, opacity: 1, grow: 1, symbol: "square", meta: "east" },
  ];
  const halfOf = (/** @type {number} */ row) => {
    const place = tree.places[row];
    if (!tree.holds(split, place) || (dropped >= 0 && tree.holds(dropped, place))) return -1;
    return tree.holds(split + 1, place) ? 0 : 1;
  };
  return [
    new Crowd(plane, others, (row) => (halfOf(row) >= 0 ? -1 : Number(ofPlace[tree.places[row]] > 0))),
    new Crowd(plane, halves, halfOf, tree.rows(split)),
  ];
}
