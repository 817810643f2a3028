/** A chart as a picture for a slide: 16:9, dark on white, with large type, whatever the page's theme. */

import { rewritten } from "./arrays.js";
import { drawnLayout } from "./internals.js";
import { INK, PRINT } from "./theme.js";

const SLIDE = { width: 960, height: 540 };

/**
 * Download the chart as it stands, zoom included.
 * @param {Plot} plot
 * @param {"png" | "svg"} format
 * @param {string} name
 */
export function save(plot, format, name) {
  const inks = [INK, getComputedStyle(plot).color];
  const printed = rewritten({ data: plot.data, layout: plot.layout }, (part) =>
    inks.some((ink) => ink === part) ? PRINT : undefined,
  );
  const { font, margin } = drawnLayout(plot);
  // WebGL's points would be a bitmap inside the SVG.
  const data = printed.data.map((trace) => (trace.type === "scattergl" ? { ...trace, type: "scatter" } : trace));
  const layout = {
    ...printed.layout,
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
