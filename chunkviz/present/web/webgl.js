/** Charts for a browser that has no WebGL. */

import { isList } from "./arrays.js";
import { whole } from "./dom.js";

const SVG_POINTS = 1500;
const FEW = 60;

/** @type {boolean | undefined} */
let available;

export function hasWebGL() {
  if (available === undefined) {
    const context = document.createElement("canvas").getContext("webgl");
    context?.getExtension("WEBGL_lose_context")?.loseContext();
    available = Boolean(context);
  }
  return available;
}

/**
 * @template {object} Part
 * @param {Part} part a trace, or its marker
 * @param {number} length
 * @param {number[]} kept
 * @returns {Part}
 */
function thinned(part, length, kept) {
  return /** @type {Part} */ (
    Object.fromEntries(
      Object.entries(part).map(([name, value]) => {
        if (name === "marker") return [name, thinned(value, length, kept)];
        return [name, isList(value) && value.length === length ? kept.map((at) => value[at]) : value];
      }),
    )
  );
}

/**
 * The figure in SVG, with as many points as that draws quickly, and a note that says so.
 * Small traces stay whole: they are the ones that mark something.
 * @param {Figure} figure
 * @returns {Figure}
 */
export function withoutWebGL(figure) {
  const clouds = figure.data.filter((trace) => trace.type === "scattergl");
  const count = (/** @type {Trace[]} */ traces) =>
    new Set(traces.flatMap((trace) => Array.from(trace.customdata ?? []))).size ||
    traces.reduce((sum, trace) => sum + trace.x.length, 0);
  const before = count(clouds),
    share = SVG_POINTS / before,
    drawn = /** @type {Trace[]} */ ([]);
  const data = figure.data.map((trace) => {
    if (trace.type !== "scattergl") return trace;
    // By the golden ratio of a row's number, so that a row is kept or left out in every chart alike.
    const kept = Array.from(trace.x, (_, at) => at).filter(
      (at) => trace.x.length <= FEW || ((trace.customdata?.[at] ?? at) * 0.6180339887) % 1 < share,
    );
    drawn.push({ ...thinned(trace, trace.x.length, kept), type: "scatter" });
    return drawn[drawn.length - 1];
  });
  if (share >= 1) return { ...figure, data };
  const notes = figure.layout.annotations ?? [],
    old = notes.find((note) => note.name === "sample");
  const place = {
    name: "sample",
    xref: "paper",
    yref: "paper",
    x: 1,
    y: 1,
    xanchor: "right",
    yanchor: "top",
    showarrow: false,
  };
  const total = (old?.sample ?? figure.layout.meta)?.total ?? before;
  const text = `a sample: ${whole(count(drawn))} of ${whole(total)} rows (no WebGL)`;
  return {
    ...figure,
    data,
    layout: { ...figure.layout, annotations: [...notes.filter((note) => note !== old), { ...(old ?? place), text }] },
  };
}
