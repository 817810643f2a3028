import assert from "node:assert/strict";
import test from "node:test";

import { withoutWebGL } from "../../../chunkviz/present/web/webgl.js";

const rows = [...Array(5000).keys()];
const cloud = { type: "scattergl", x: rows, y: rows, customdata: rows, marker: { color: rows, size: 4 } };

test("a cloud is thinned with its colours, and a small trace stays whole", () => {
  const [thin, mark] = withoutWebGL({ data: [cloud, { type: "scattergl", x: [1, 2], y: [1, 2] }], layout: {} }).data;
  assert.ok(Math.abs(thin.x.length - 1500) < 20);
  assert.deepEqual([thin.type, thin.marker.color, mark.x], ["scatter", thin.customdata, [1, 2]]);
});

test("the note counts the whole table, whether Python or the browser drew the sample", () => {
  const note = { name: "sample", text: "any words" };
  const said = (layout) =>
    withoutWebGL({ data: [cloud], layout })
      .layout.annotations.map(({ text }) => text)
      .join();
  assert.match(said({}), /^a sample: [\d,]+ of 5,000 rows \(no WebGL\)$/);
  assert.match(said({ annotations: [note], meta: { total: 53940 } }), /^a sample: [\d,]+ of 53,940 rows/);
  assert.match(said({ annotations: [{ ...note, sample: { total: 53940 } }] }), /^a sample: [\d,]+ of 53,940 rows/);
});
