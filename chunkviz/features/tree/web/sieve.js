/** The selected rows, counted for the tree and the histograms. A brush pays for each bar's rows only once. */

import { joinedRows } from "../../../present/web/crowd.js";

/** @typedef {import("./trim.js").Grown} Grown */
/** @typedef {{rows: Int32Array, counts: Int32Array, histograms: Int32Array[]}} Counted */

const OUT = 255;

/** @param {Int32Array[]} counts @param {number} length */
function summed(counts, length) {
  const sums = new Int32Array(length);
  for (const each of counts) for (let at = 0; at < length; at++) sums[at] += each[at];
  return sums;
}

export class Sieve {
  /** @type {Counted[]} By bar. */
  #counted = [];

  /**
   * @param {Grown} tree
   * @param {Uint8Array} marks the rows that pass all but the brush
   * @param {Numbers[]} histograms each row's bar in each of them
   * @param {Numbers} [brushed] each row's bar in the one that is brushed
   */
  constructor(tree, marks, histograms, brushed) {
    const bars = new Uint8Array(marks.length),
      starts = new Int32Array(OUT + 2);
    for (let row = 0; row < bars.length; row++)
      starts[1 + (bars[row] = !marks[row] ? OUT : brushed ? brushed[row] : 0)]++;
    for (let bar = 1; bar < starts.length; bar++) starts[bar] += starts[bar - 1];
    const rows = new Int32Array(bars.length),
      next = starts.slice();
    for (let row = 0; row < bars.length; row++) rows[next[bars[row]]++] = row;
    this.tree = tree;
    this.histograms = histograms;
    this.bars = bars;
    this.rowsOf = (/** @type {number} */ bar) => rows.subarray(starts[bar], starts[bar + 1]);
  }

  /** @param {Int32Array} rows @returns {Counted} */
  #count(rows) {
    const tally = (/** @type {Numbers} */ codes, /** @type {number} */ length) => {
      const counts = new Int32Array(length);
      for (let at = 0; at < rows.length; at++) counts[codes[rows[at]]]++;
      return counts;
    };
    const { east, finestLeaves } = this.tree,
      counts = tally(finestLeaves, east.length);
    for (let node = east.length - 1; node >= 0; node--)
      if (east[node] >= 0) counts[node] = counts[node + 1] + counts[east[node]];
    return { rows, counts, histograms: this.histograms.map((bars) => tally(bars, OUT + 1)) };
  }

  /** @param {number[]} chosen bars of the brushed histogram @returns {Selected} */
  select(chosen = [0]) {
    const { bars } = this,
      isChosen = new Uint8Array(OUT + 1),
      pieces = chosen.map((bar) => (this.#counted[bar] ??= this.#count(this.rowsOf(bar))));
    for (const bar of chosen) isChosen[bar] = 1;
    return {
      rows: joinedRows(pieces.map(({ rows }) => rows)),
      has: (row) => isChosen[bars[row]] === 1,
      counts: summed(
        pieces.map(({ counts }) => counts),
        this.tree.size.length,
      ),
      histograms: this.histograms.map((_, at) =>
        summed(
          pieces.map(({ histograms }) => histograms[at]),
          OUT,
        ),
      ),
    };
  }
}
