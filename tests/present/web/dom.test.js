import assert from "node:assert/strict";
import test from "node:test";

import { counted, literal } from "../../../chunkviz/present/web/dom.js";

test("a user's text is shortened, and then made safe from Plotly", () => {
  assert.equal(literal("<b>$x %{y}"), "&#60;b&#62;&#36;x &#37;&#123;y}");
  assert.equal(literal("a&bcd", 3), "a&#38;…");
});

test("counts have their plural and their commas", () => {
  assert.deepEqual([counted(1, "row"), counted(1200, "leaf", "leaves")], ["1 row", "1,200 leaves"]);
});
