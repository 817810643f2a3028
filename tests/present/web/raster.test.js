import assert from "node:assert/strict";
import test from "node:test";

import { bin, colour, FEW, inside, merged, spread, standouts } from "../../../chunkviz/present/web/raster.js";

const EXTENT = { x0: 0, x1: 10, y0: 0, y1: 10, width: 100, height: 100 };
const filled = (count, valueAt) => Float64Array.from({ length: count }, (_, row) => valueAt(row));

test("every row in view is counted on its pixel, and no other", () => {
  const { shown, cells, counts, few } = bin([1, 1.01, 9.95, NaN, 11], [9, 8.99, 0.05, 5, 5], undefined, EXTENT);
  assert.deepEqual([shown, [...cells], [...counts], few], [3, [1010, 9999], [2, 1], [0, 1, 2]]);
  assert.deepEqual(bin([1, 2, 3], [1, 2, 3], [2, 0], EXTENT).few, [2, 0]);
});

test("a sorted table's last class does not hide its first", () => {
  const count = 100_000,
    x = filled(count, (row) => (row % 1000) / 100 + 0.001),
    y = filled(count, (row) => 0.55 + (row % 10));
  const { owners, few, shown } = bin(x, y, undefined, EXTENT);
  const firstHalf = owners.filter((row) => row < count / 2).length / owners.length;
  assert.ok(shown > FEW && few === null && Math.abs(firstHalf - 0.5) < 0.1, `${firstHalf}`);
});

test("the bins of pieces, merged, are those of all their rows", () => {
  const [x, y] = [0.618, 0.377].map((step) => filled(20_000, (row) => (row * step) % 10));
  const pieces = [0, 1, 2].map((piece) => [...x.keys()].filter((row) => row % 5 === piece));
  const bins = pieces.map((rows) => bin(x, y, rows, EXTENT));
  assert.deepEqual(merged(bins, EXTENT), bin(x, y, pieces.flat(), EXTENT));
});

test("a lone row is a plain dot beside a crowd, and the crowd is darker", () => {
  const x = filled(50_001, (row) => (row ? 2 + (row % 200) / 100 : 8.05)),
    y = filled(50_001, (row) => (row ? 2 + row / 25_000 : 7.95));
  const bins = bin(x, y, undefined, EXTENT),
    image = new Uint32Array(100 * 100);
  colour(image, spread(bins, EXTENT, 1.5), new Uint32Array(bins.owners.length).fill(0xff0000ff));
  const alpha = (left, top) => image[top * 100 + left] >>> 24;
  assert.deepEqual([alpha(79, 19), alpha(81, 21), alpha(82, 20)], [alpha(80, 20), alpha(80, 20), 0]);
  const { lone, piles } = standouts(bins, EXTENT);
  assert.deepEqual([lone.map((at) => bins.owners[at]), piles], [[0], []]);
  assert.ok(alpha(80, 20) > 128 && alpha(30, 70) > alpha(80, 20) + 80);
});

test("many rows on one spot are a pile, and a single row is none", () => {
  const [x, y] = [filled(401, (row) => (row ? 2 : 7)), filled(401, () => 5)],
    bins = bin(x, y, undefined, EXTENT);
  assert.deepEqual(
    standouts(bins, EXTENT).piles.map((at) => bins.counts[at]),
    [400],
  );
});

test("an outline holds the rows inside it, also where it crosses itself", () => {
  const x = filled(10_000, (row) => (row % 100) - 49.7),
    y = filled(10_000, (row) => Math.floor(row / 100) - 49.5);
  const angles = filled(300, (at) => (2 * Math.PI * at) / 300);
  const circle = inside(x, y, ...[Math.cos, Math.sin].map((side) => Array.from(angles, (angle) => 30 * side(angle))));
  assert.ok(circle.every((mark, row) => mark === Number(Math.hypot(x[row], y[row]) < 30)));
  const bow = inside(x, y, [-20, 20, 20, -20], [-20, 20, -20, 20]);
  assert.ok(bow.every((mark, row) => mark === Number(Math.abs(y[row]) < Math.abs(x[row]) && Math.abs(x[row]) < 20)));
  assert.deepEqual([...inside([NaN, 1], [1, NaN], [0, 2, 2, 0], [0, 0, 2, 2])], [0, 0]);
});
