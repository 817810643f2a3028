/** The look of figures made in the browser. It matches figures/base.py. */

import { DARK, faded, INK, LIGHT, SHADE } from "./theme.js";

/** A label that stays readable over points. */
export const TAG = { showarrow: false, bgcolor: faded(LIGHT, 0.86), font: { color: DARK } };
export const CLEAR = "rgba(0,0,0,0)";
const AXIS = { gridcolor: faded(SHADE, 0.16), zeroline: false, automargin: true, title: { standoff: 10 } };

/**
 * @param {Trace[]} traces
 * @param {Layout} layout
 */
export const figure = (traces, layout) => ({
  data: traces.map((trace) => ({ showlegend: false, hoverinfo: "none", ...trace })),
  layout: {
    template: { layout: { xaxis: AXIS, yaxis: AXIS } },
    margin: { l: 4, r: 4, t: 4, b: 4 },
    paper_bgcolor: CLEAR,
    plot_bgcolor: CLEAR,
    font: { color: INK },
    hovermode: false,
    barmode: "overlay",
    showlegend: traces.some((trace) => trace.showlegend),
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", itemsizing: "constant" },
    ...layout,
  },
});

/**
 * Placed by shares of the plot's width and height.
 * @param {string} text @param {number} x @param {number} y @param {Partial<Note>} more
 */
export const pageNote = (text, x, y, more = {}) => ({
  text,
  x,
  y,
  xref: "paper",
  yref: "paper",
  xanchor: x ? "right" : "left",
  yanchor: "bottom",
  showarrow: false,
  font: { size: 12 },
  ...more,
});

/** @type {CanvasRenderingContext2D} */
let ruler;

/**
 * Measures text in pixels.
 * @param {Box} box @param {number} size
 */
export function measurer(box, size) {
  ruler ??= /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  ruler.font = `${size}px ${box.family}`;
  const widths = new Map();
  return (/** @type {string} */ text) => widths.get(text) ?? widths.set(text, ruler.measureText(text).width).get(text);
}
