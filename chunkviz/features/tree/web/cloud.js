/** Rows as points. A point's datum is its row. */

import { rem, whole } from "../../../present/web/dom.js";
import { pageNote } from "../../../present/web/style.js";
import { DARK, GREY, LIGHT } from "../../../present/web/theme.js";

const SVG_POINTS = 1200;

/** @param {Cloud} cloud */
export const dotSize = ({ rows: { length } }) =>
  Math.round((rem() / 15) * (length <= 60 ? 11 : length <= 600 ? 7 : length <= SVG_POINTS ? 6 : 4));

/**
 * Past a thousand points or so, only WebGL is quick; it covers all SVG, so every marker must join it.
 * @param {Cloud} cloud
 */
const typeFor = (cloud) => (cloud.rows.length > SVG_POINTS ? "scattergl" : "scatter");

/** @param {MapPoints} cloud @param {Unpacked<Py.TintedCloud>} [more] @returns {MapPoints} */
export function joined(cloud, more) {
  if (!more) return cloud;
  const names = /** @type {(keyof Py.TintedCloud)[]} */ (Object.keys(more));
  return { ...cloud, ...Object.fromEntries(names.map((name) => [name, [...cloud[name], ...more[name]]])) };
}

/**
 * One trace for each look that any point has, or that has a name for the legend.
 * @param {Cloud & Partial<MapPoints>} cloud
 * @param {Look[]} looks in the order of drawing
 * @param {(at: number) => number} lookOf -1 leaves a point out
 * @returns {Trace[]}
 */
export function dots(cloud, looks, lookOf) {
  const members = looks.map(() => /** @type {number[]} */ ([])),
    size = dotSize(cloud);
  for (let at = 0; at < cloud.rows.length; at++) members[lookOf(at)]?.push(at);
  return looks.flatMap(({ grow = 0, trace = {}, ...marker }, look) => {
    const taken = (/** @type {Numbers} */ values) => members[look].map((at) => values[at]);
    if (!members[look].length && !trace.name) return [];
    // The legend would drop an empty trace.
    const [x, y] = members[look].length ? [taken(cloud.x), taken(cloud.y)] : [[NaN], [NaN]];
    return {
      type: typeFor(cloud),
      mode: "markers",
      x,
      y,
      customdata: taken(cloud.rows),
      showlegend: "name" in trace,
      ...trace,
      marker: {
        size: size + grow,
        line: { width: 0 },
        opacity: 0.9,
        ...marker,
        ...(marker.colorscale && cloud.tint && { color: taken(cloud.tint) }),
      },
    };
  });
}

export const BACKGROUND = { color: GREY, opacity: 0.3 };

/** @param {import("./trim.js").Grown} tree @param {Look} [more] */
export const branchLooks = (tree, more) =>
  tree.part.looks.map(([color, symbol]) => ({
    color,
    symbol,
    ...more,
    grow: (more?.grow ?? 0) + 2 * Number(symbol === "triangle-up"),
  }));

/** @param {Cloud} cloud @param {number | null | undefined} row @param {string} colour */
export const ring = (cloud, row, colour) =>
  dots(
    cloud,
    [{ color: colour, symbol: "circle-open", grow: 11, opacity: 1, line: { width: 3 }, trace: { meta: "ring" } }],
    (at) => (cloud.rows[at] === row ? 0 : -1),
  );

/**
 * The hovered row in a ring, or the hovered node's rows with a rim.
 * @param {Cloud} cloud @param {import("./trim.js").Grown} tree @param {Hover} hover @param {string} ink
 */
export function lit(cloud, tree, hover, ink) {
  if (!hover) return [];
  if (hover.row !== undefined) return ring(cloud, hover.row, ink);
  const [color, symbol] = tree.part.looks[tree.part.look[hover.node]];
  const look = {
    color,
    symbol,
    grow: 2,
    opacity: 1,
    line: { color: ink, width: cloud.rows.length > SVG_POINTS ? 0.8 : 1.5 },
  };
  return dots(cloud, [look], (at) => (tree.holds(hover.node, cloud.places[at]) ? 0 : -1));
}

/** A split's west and east poles. @param {Cloud} cloud @param {Numbers} x @param {Numbers} y @param {number} size */
export const poles = (cloud, x, y, size) => ({
  type: typeFor(cloud),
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

/**
 * What a chart leaves out.
 * @param {Cloud} cloud
 * @param {number} total
 * @param {string} yanchor "top" if the space above is taken
 */
export function omissions({ rows, x, y }, total, yanchor = "bottom") {
  let unplaced = 0;
  for (let at = 0; at < rows.length; at++) unplaced += Number(!Number.isFinite(x[at]) || !Number.isFinite(y[at]));
  return [
    ...(rows.length < total
      ? [
          pageNote(`a sample: ${whole(rows.length)} of ${whole(total)} rows`, 1, 1, {
            name: "sample",
            sample: { total },
            moves: true,
            yanchor,
          }),
        ]
      : []),
    ...(unplaced ? [pageNote(`${whole(unplaced)} not drawn: a value is missing`, 1, 0, { moves: true })] : []),
  ];
}

/**
 * The same test as `rows_inside` in present/records/maps.py.
 * @param {number} x @param {number} y @param {number[]} xs @param {number[]} ys
 */
export function isInside(x, y, xs, ys) {
  let inside = false;
  for (let at = 0, last = xs.length - 1; at < xs.length; last = at++) {
    if (ys[at] > y !== ys[last] > y && x < xs[at] + ((y - ys[at]) * (xs[last] - xs[at])) / (ys[last] - ys[at]))
      inside = !inside;
  }
  return inside;
}
