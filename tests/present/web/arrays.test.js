import assert from "node:assert/strict";
import test from "node:test";

import { rewritten, unpacked, valueAt } from "../../../chunkviz/present/web/arrays.js";

test("packed arrays are unpacked at any depth, but for those with a shape", () => {
  const grid = { dtype: "u1", bdata: "AQI=", shape: "1, 2" };
  const sent = { traces: [{ x: { dtype: "i2", bdata: "//8AAQ==" }, z: grid, name: "bdata", meta: null }] };
  assert.deepEqual(unpacked(sent), { traces: [{ x: Int16Array.of(-1, 256), z: grid, name: "bdata", meta: null }] });
});

test("rewriting leaves the original alone, and shares typed arrays", () => {
  const before = { size: 2, inner: [{ size: 0, count: 3 }], x: Float32Array.of(1) };
  const after = rewritten(before, (part, key) => (key === "size" ? part * 2 : undefined));
  assert.deepEqual([after.size, after.inner, before.size], [4, [{ size: 0, count: 3 }], 2]);
  assert.equal(after.x, before.x);
});

test("a text is one value for all points, and no list", () => {
  assert.deepEqual(
    [valueAt("red", 1), valueAt(["red", "blue"], 1), valueAt(Int8Array.of(4, 5), 1)],
    ["red", "blue", 5],
  );
});
