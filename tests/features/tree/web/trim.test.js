import assert from "node:assert/strict";
import test from "node:test";

import { Grown, Shape, SMALL, SPLIT } from "../../../../chunkviz/features/tree/web/trim.js";

// 10 rows split into 6 and 4, and the 6 into 2 and 4.
const part = { size: [10, 6, 2, 4, 4], status: [SPLIT, SPLIT, SMALL, SMALL, SMALL], floor: { depth: 2, minSize: 5 } };
const tree = new Grown(part);
const pruningScores = {
  lead: [0.1, -0.5],
  west: [0, 0],
  east: [9, 5],
  front: [3, 2, 1, 1, 1],
  best: [1, 1, 1, 0.7, 0.4],
};
const WHOLE = { minSize: 2, depth: 9 };
const trace = (shape) => shape.nodes.map((node) => shape.line(node));

test("paths and ranges of rows follow from sizes in pre-order", () => {
  assert.deepEqual([...tree.start], [0, 0, 0, 2, 6]);
  assert.deepEqual([tree.path(3), tree.find("WE"), tree.find("EWW")], ["WE", 3, 4]);
  assert.deepEqual([tree.areKin(1, 3), tree.areKin(3, 4)], [true, false]);
});

test("minSize and depth trim, unless a number of leaves has fixed them", () => {
  assert.deepEqual(trace(new Shape(tree, { minSize: 7, depth: 9 }, null)), ["10", "|.. 6.", "|.. 4."]);
  assert.deepEqual(trace(new Shape(tree, { minSize: 2, depth: 0 }, null)), ["10."]);
  assert.equal(new Shape(new Grown({ ...part, fixed: WHOLE }), { minSize: 99, depth: 0 }, null).kept, 3);
  assert.deepEqual([tree.reaches(WHOLE), tree.reaches({ minSize: 5, depth: 9 })], [false, true]);
});

test("a half is pruned only past the tolerance, and a shared pole is paid for once", () => {
  const shape = new Shape(tree, WHOLE, { pruningScores, tolerance: 0.1, depthMin: 0 });
  assert.deepEqual(
    shape.nodes.map((node) => shape.name(node)),
    ["all rows", "above leaf 0", "pruned branch", "leaf 0", "leaf 1"],
  );
  assert.deepEqual(shape.outcome(pruningScores), { rows: 8, evaluations: 3, front: 2, best: 0.7 });
  assert.deepEqual(
    [1, 2, 6].map((place) => shape.leafAt(place)),
    [2, 3, 4],
  );
  assert.equal(new Shape(tree, WHOLE, { pruningScores, tolerance: 0, depthMin: 2 }).kept, 3);
});
