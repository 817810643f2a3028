import assert from "node:assert/strict";
import test from "node:test";

Object.assign(globalThis, { addEventListener() {}, requestAnimationFrame: (step) => step() });
const { link, Values } = await import("../../../../chunkviz/features/tree/web/link.js");
const reported = (changes) => new Promise((send) => link.commit(changes, send));

test("a change overrides Python's value, and is repeated, until Python has seen it", async () => {
  const values = new Values();
  const first = await reported({ depth: 3 });
  values.receive({ depth: 10, minSize: 20 });
  const second = await reported({ minSize: 5 });
  assert.deepEqual([second.set, values.now], Array(2).fill({ depth: 3, minSize: 5 }));
  values.receive({ depth: 4, minSize: 20 }, first.at);
  assert.deepEqual([values.now, link.isWaiting], [{ depth: 4, minSize: 5 }, true]);
});
