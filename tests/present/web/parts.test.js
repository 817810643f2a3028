import assert from "node:assert/strict";
import test from "node:test";

import { partsOf } from "../../../chunkviz/present/web/parts.js";

test("a part is sent once and stays the same object, and a lacking one is noticed", () => {
  const parts = { tree: "a", splits: { W: "b" } };
  const first = partsOf({ parts, sent: { a: '{"size":1}', b: '{"cut":2}' } });
  assert.deepEqual(first, { tree: { size: 1 }, splits: { W: { cut: 2 } } });
  assert.equal(partsOf({ parts, sent: {} }).splits.W, first.splits.W);
  assert.equal(partsOf({ parts: { splits: { E: "c" } }, sent: {} }), null);
});
