import assert from "node:assert/strict";
import test from "node:test";

import { bestMatch } from "../../../../chunkviz/features/tree/web/finder.js";

const names = {
  prefix: "",
  labels: ["pinto wagon", "pinto", "8", "old (row 5)"],
  codes: [0, 1, 2, 3],
  numbers: [3, 5, 6, 8],
};
const found = (...texts) => texts.map((text) => bestMatch(names, 4, text));

test("a whole label comes before a number, and that before a part of a label", () => {
  assert.deepEqual(found("PINTO", "8", "row 8", "5", "wag"), [1, 2, 3, 1, 0]);
});

test("a label that looks like a row's number is still a label", () => {
  assert.deepEqual(found("old (row 5)", "old (row 5) (row 8)"), [3, 3]);
});

test("the words that we add to a name match nothing", () => {
  assert.deepEqual(found("(row 3", "row 4", " "), [-1, -1, -1]);
});
