/** A chart as a picture for a slide: 16:9, dark on white, with large type, whatever the page's theme. */

import { INK, PRINT } from "./theme.js";

const SLIDE = { width: 960, height: 540 };

/**
 * @param {any} part
 * @param {string[]} inks the colours that follow the page's text
 * @returns {any}
 */
function printed(part, inks) {
  if (inks.includes(part)) return PRINT;
  if (part === null || typeof part !== "object" || ArrayBuffer.isView(part)) return part;
  if (Array.isArray(part)) return part.map((item) => printed(item, inks));
  return Object.fromEntries(Object.entries(part).map(([name, item]) => [name, printed(item, inks)]));
}

/**
 * Download the chart as it stands, zoom included.
 * @param {Plot} plot
 * @param {"png" | "svg"} format
 * @param {string} name
 */
export function save(plot, format, name) {
  const inks = [INK, getComputedStyle(plot).color];
  const { font, margin } = plot._fullLayout;
  // WebGL's points would be a bitmap inside the SVG.
  const data = printed(plot.data, inks).map((/** @type {Spec} */ trace) =>
    trace.type === "scattergl" ? { ...trace, type: "scatter" } : trace,
  );
  const layout = {
    ...printed(plot.layout, inks),
    ...SLIDE,
    paper_bgcolor: "white",
    font: { color: PRINT, size: Math.max(17, font.size), family: "Helvetica, Arial, sans-serif" },
    margin: { l: margin.l + 36, r: margin.r + 16, t: margin.t + 20, b: margin.b + 36 },
  };
  return Plotly.downloadImage(
    { data, layout },
    { format, ...SLIDE, scale: format === "png" ? 2 : 1, filename: name.replaceAll(" ", "-") },
  );
}
