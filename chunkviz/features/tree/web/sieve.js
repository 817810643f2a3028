/** The selected rows, counted for the tree and the histograms. Once made, a step of a brush passes over them only once. */

/** @typedef {import("./trim.js").Grown} Grown */

const OUT = 255;

export class Sieve {
  /**
   * @param {Grown} tree
   * @param {Uint8Array} marks the rows that pass all but the brush
   * @param {Numbers[]} histograms each row's bar in each of them
   * @param {Numbers} [brushed] each row's bar in the one that is brushed
   */
  constructor(tree, marks, histograms, brushed) {
    const bars = marks.map((mark, row) => (mark ? (brushed?.[row] ?? 0) : OUT));
    const starts = new Int32Array(OUT + 2);
    for (let row = 0; row < bars.length; row++) starts[bars[row] + 1]++;
    for (let bar = 1; bar < starts.length; bar++) starts[bar] += starts[bar - 1];
    const rows = new Int32Array(bars.length),
      next = starts.slice();
    for (let row = 0; row < bars.length; row++) rows[next[bars[row]]++] = row;
    this.tree = tree;
    this.bars = bars;
    this.byPlace = bars.map((_, place) => bars[tree.order[place]]);
    this.starts = starts;
    /** By their bars. */
    this.rows = rows;
    /** For each histogram: its counts, within each bar of the brushed one. */
    this.crossed = histograms.map((other) => {
      const counts = new Int32Array(256 * 256);
      for (let row = 0; row < bars.length; row++) counts[256 * bars[row] + other[row]]++;
      return counts;
    });
  }

  /** @param {number[]} chosen bars of the brushed histogram, in order @returns {Selected} */
  select(chosen = [0]) {
    const { bars, byPlace, starts, tree } = this,
      isChosen = new Uint8Array(256);
    for (const bar of chosen) isChosen[bar] = 1;
    const counts = new Int32Array(tree.size.length);
    for (let node = counts.length - 1; node >= 0; node--) {
      let count = 0;
      if (tree.east[node] >= 0) count = counts[node + 1] + counts[tree.east[node]];
      else
        for (let place = tree.start[node], end = place + tree.size[node]; place < end; place++)
          count += isChosen[byPlace[place]];
      counts[node] = count;
    }
    const rows = new Int32Array(counts[0]);
    let filled = 0;
    for (const bar of chosen) {
      rows.set(this.rows.subarray(starts[bar], starts[bar + 1]), filled);
      filled += starts[bar + 1] - starts[bar];
    }
    const histograms = this.crossed.map((crossed) =>
      new Int32Array(OUT).map((_, other) => chosen.reduce((sum, bar) => sum + crossed[256 * bar + other], 0)),
    );
    return { rows, has: (row) => isChosen[bars[row]] === 1, counts, histograms };
  }
}
