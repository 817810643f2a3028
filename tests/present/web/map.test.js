import assert from "node:assert/strict";
import { test } from "node:test";

import { tiersOf } from "../../../chunkviz/present/web/map.js";

test("each tier is a crowd of its own, the lowest first, and a row with no look is in none", () => {
  const tiers = tiersOf(Int8Array.of(0, 1, 2, -1, 1), "10,2,10");
  assert.deepEqual(
    tiers.map((rows) => [...rows]),
    [
      [1, 4],
      [0, 2],
    ],
  );
  assert.deepEqual(tiersOf(Int8Array.of(0, 1), "0,0"), [undefined]);
});
