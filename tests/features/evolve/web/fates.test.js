import assert from "node:assert/strict";
import test from "node:test";

import { Generation } from "../../../../chunkviz/features/evolve/web/fates.js";

const side = {
  method: "crowding",
  frames: [
    { number: 0, evaluations: 10 },
    { number: 1, evaluations: 20 },
  ],
  ends: [1, 3],
  ids: [1, 1, 2],
  fates: [1, 0, 1],
  notes: { height: [0.25, 0.25, 0.5], rival: [NaN, 2, 1] },
};
const at = (evaluations) => new Generation({ shape: "curve" }, side, evaluations);

test("the generation shown is the last one finished, or else the first", () => {
  assert.deepEqual(
    [0, 19, 20].map((evaluations) => at(evaluations).rows),
    [[0], [0], [1, 2]],
  );
});

test("a story names the rival of that generation", () => {
  assert.deepEqual(at(20).story(at(20).find(1)), [
    "No. 1 died.",
    "Its height is 0.25. Its rival for one place, no. 2 (ringed in red), has 0.5, and is at least as high.",
  ]);
});
