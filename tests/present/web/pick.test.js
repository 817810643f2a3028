import assert from "node:assert/strict";
import test from "node:test";

import { pick } from "../../../chunkviz/present/web/pick.js";

/** Ten pixels a unit, from the page's corner. */
const axis = { _offset: 0, _length: 100, c2p: (value) => 10 * value };
const plot = { _fullLayout: { xaxis: axis, yaxis: axis }, getBoundingClientRect: () => ({ left: 0, top: 0 }) };
const under = (traces, clientX, clientY, pointerType) => pick(plot, { clientX, clientY, pointerType }, traces)?.datum;

const points = { type: "scatter", x: [1, 2, NaN], y: [1, 1, 1], customdata: [7, 8, 9] };
const bar = { type: "bar", orientation: "h", base: [0], x: [9], y: [1], width: 2, customdata: [3] };

test("the nearest point is picked, and a finger reaches further than a mouse", () => {
  assert.deepEqual([under([points], 14, 10), under([points], 16, 10)], [7, 8]);
  assert.deepEqual([under([points], 20, 28), under([points], 20, 28, "touch")], [undefined, 8]);
});

test("a point wins over the bar that it lies on", () => {
  assert.deepEqual([under([points, bar], 21, 10), under([points, bar], 60, 10)], [8, 3]);
});

test("a trace that is hidden or has no data is passed over", () => {
  assert.equal(under([{ ...points, visible: "legendonly" }], 10, 10), undefined);
  assert.equal(under([{ ...points, customdata: undefined }], 10, 10), undefined);
});

test("a heat map gives its column", () => {
  assert.equal(under([{ type: "heatmap", meta: [4, 5, 6] }], 14, 70), 5);
});
