import assert from "node:assert/strict";
import test from "node:test";

import { Echoes } from "../../../chunkviz/present/web/player.js";

test("a late echo is no news, but the same view by Back is", () => {
  const echoes = new Echoes();
  assert.deepEqual(
    [1, 2, 2].map((at) => echoes.isToReport(at)),
    [true, true, false],
  );
  assert.deepEqual(
    [1, 2, 2, 1].map((at) => echoes.isNews(at)),
    [false, false, false, true],
  );
});
