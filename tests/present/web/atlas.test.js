import assert from "node:assert/strict";
import test from "node:test";

import { placed, regionLabels } from "../../../chunkviz/present/web/labels.js";
import { bin } from "../../../chunkviz/present/web/raster.js";
import { holders, nearestRows } from "../../../chunkviz/present/web/territories.js";
import { apart } from "../../../chunkviz/present/web/thumbnails.js";

function stage(x1, y1 = x1) {
  const extent = { x0: 0, y0: 0, x1, y1, width: 400, height: 400, left: 0, top: 0, font: { size: 13 } };
  return { ...extent, x: (value) => (400 * value) / x1, y: (value) => 400 - (400 * value) / y1 };
}

test("zooming in trades a region's name for those of its parts", () => {
  const regions = [
    { name: "land", level: 0, x: 0.1, y: 0.1, width: 0.5, height: 0.5 },
    { name: "town", level: 1, x: 0.05, y: 0.05, width: 0.1, height: 0.1 },
    { name: "street", level: 2, x: 0.01, y: 0.01, width: 0.02, height: 0.02 },
  ];
  const names = (side) => regionLabels(regions, stage(side)).map(({ text }) => text);
  assert.deepEqual([1, 0.2, 0.05].map(names), [["land"], ["town"], ["street"]]);
});

test("labels never overlap, stay inside the chart, and the first has its way", () => {
  const labels = Array.from({ length: 300 }, (_, at) => ({
    ...{ text: `label ${at}`, size: 1, weight: 400, room: 0 },
    ...{ x: (at * 0.618) % 1, y: (at * 0.377) % 1 },
  }));
  const boxes = placed(labels, stage(1), () => 60);
  assert.ok(boxes.length > 30 && boxes[0].label === labels[0]);
  for (const [at, one] of boxes.entries()) {
    assert.ok(one.left >= 0 && one.left + one.width <= 400 && one.top >= 0 && one.top + one.height <= 400);
    for (const other of boxes.slice(0, at))
      assert.ok(Math.abs(one.left - other.left) >= one.width || Math.abs(one.top - other.top) >= one.height);
  }
});

test("rows hold the land around them, but not the sea, nor land where they are mixed", () => {
  const x = Array.from({ length: 2500 }, (_, row) => (row % 50) / 100 + 0.005),
    y = Array.from({ length: 2500 }, (_, row) => Math.floor(row / 50) / 100 + 0.005);
  const { rows, wide, tall } = nearestRows(bin(x, y, undefined, stage(1)), stage(1));
  const held = (holderOf) => {
    const squares = holders(
      rows.map((row) => (row < 0 ? -1 : holderOf(row))),
      wide,
      tall,
    );
    return [10, 40, 80].map((left) => squares[75 * wide + left]);
  };
  assert.deepEqual(
    held((row) => (x[row] < 0.25 ? 7 : 8)),
    [7, 8, -1],
  );
  assert.deepEqual(
    held((row) => row % 3),
    [-1, -1, -1],
  );
});

test("images do not cover each other", () => {
  const places = { x: [0.1, 0.12, 0.3, 0.1], y: [0.1, 0.12, 0.1, 0.19] };
  assert.deepEqual(
    apart([0, 1, 2, 3], places, stage(1), 30).map(([row]) => row),
    [0, 2, 3],
  );
});
