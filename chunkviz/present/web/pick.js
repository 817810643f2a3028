/** What lies under the pointer. Plotly's own answer comes late, and on a touch screen only at a second tap. */

import { valueAt } from "./arrays.js";
import { scales } from "./internals.js";

/**
 * A bar's corners in pixels.
 * @param {Trace} trace
 * @param {number} at
 * @param {import("./internals.js").Scales} to
 */
export function barBox(trace, at, to) {
  const base = valueAt(trace.base, at) ?? 0,
    half = (valueAt(trace.width, at) ?? 0.8) / 2;
  const x = trace.x[at],
    y = trace.y[at];
  const [x0, x1, y0, y1] =
    trace.orientation === "h"
      ? [to.x(base), to.x(base + x), to.y(y - half), to.y(y + half)]
      : [to.x(x - half), to.x(x + half), to.y(base), to.y(base + y)];
  return { left: Math.min(x0, x1), right: Math.max(x0, x1), top: Math.min(y0, y1), bottom: Math.max(y0, y1) };
}

/**
 * The nearest point within reach, or else the nearest bar or cell, among the traces that have custom data.
 * A heat map has one datum for each column, in its `meta`.
 * @param {Plot} plot
 * @param {PointerEvent} event
 * @param {Trace[]} traces
 * @param {Pick<import("./ground.js").Ground, "pick">} [ground] the layers under them
 * @returns {Hit | null}
 */
export function pick(plot, event, traces = plot.data, ground) {
  const box = plot.getBoundingClientRect(),
    x = event.clientX - box.left,
    y = event.clientY - box.top;
  const reach = event.pointerType === "touch" ? 22 : 12;
  const row = ground?.pick(x, y, reach);
  /** @type {Hit | null} */
  let best = row ? { at: row.datum, datum: row.datum, others: row.others } : null,
    nearest = row?.distance ?? reach;
  for (const trace of traces) {
    const data = trace.type === "heatmap" ? /** @type {number[]} */ (trace.meta) : trace.customdata;
    if (!data || trace.visible === "legendonly") continue;
    const to = scales(plot, trace);
    if (x < to.left - reach || x > to.left + to.width + reach || y < to.top - reach || y > to.top + to.height + reach)
      continue;
    for (let at = 0; at < data.length; at++) {
      let distance;
      if (trace.type === "heatmap") {
        distance = x >= to.x(at - 0.5) && x < to.x(at + 0.5) ? 0 : Infinity;
      } else if (trace.type === "bar") {
        const bar = barBox(trace, at, to);
        distance =
          reach - 4 + Math.hypot(Math.max(0, bar.left - x, x - bar.right), Math.max(0, bar.top - y, y - bar.bottom));
      } else {
        const across = to.x(trace.x[at]) - x;
        distance = Math.abs(across) > reach ? Infinity : Math.hypot(across, to.y(trace.y[at]) - y);
      }
      if (distance <= nearest) [best, nearest] = [{ trace, at, datum: data[at] }, distance];
    }
  }
  return best;
}
