/** What a node, a lasso and the terms on columns select together. */

import { latest, marksOf } from "../../../present/web/rows.js";
import { Sieve } from "./sieve.js";

/** @typedef {import("./trim.js").Grown} Grown */
/** @typedef {Unpacked<Py.ExploreParts>} Parts */
/** @typedef {{column: number, words: string, bars: number[]}} ShownTerm */

/** As `term_words` in words.py has it, until Python has answered. @param {Histogram} histogram @param {number[]} bars */
function brushWords({ title, labels, ends }, bars) {
  if (!ends) return `${title} is ${bars.map((bar) => labels[bar]).join(" or ")}`;
  const held = bars.filter((bar) => ends[bar][0]),
    [first, last] = [held[0], Number(held.at(-1))];
  const [low, high] = [ends[first][0], ends[last][1]];
  if (low === high) return `${title} = ${low}`;
  if ((first === 0) === (last === ends.length - 1)) return `${title} ${low} to ${high}`;
  return first === 0 ? `${title} ≤ ${high}` : `${title} ≥ ${low}`;
}

export class Selection {
  /** @type {Histogram[]} */
  histograms = [];
  /** @type {ShownTerm[]} */
  terms = [];
  #sieve = latest(
    (
      /** @type {Grown} */ tree,
      /** @type {number} */ node,
      /** @type {Histogram[]} */ histograms,
      /** @type {Histogram | undefined} */ brushed,
      /** @type {string} */ others,
    ) => {
      const marks = new Uint8Array(tree.size[0]).fill(Number(!node));
      if (node) for (const row of tree.rows(node)) marks[row] = 1;
      /** @type {(Py.RowSet | {column: number, bars: number[]})[]} */
      const parts = JSON.parse(others);
      for (const part of parts) {
        const passes = "bits" in part ? marksOf(part, marks.length) : this.#inBars(part);
        for (let row = 0; row < marks.length; row++) marks[row] &= passes[row];
      }
      const bars = histograms.map((histogram) => histogram.bars);
      return new Sieve(tree, marks, bars, brushed?.bars);
    },
  );
  #select = latest((/** @type {Sieve} */ sieve, /** @type {string} */ bars) => sieve.select(JSON.parse(bars)));

  /** @param {{column: number, bars: number[]}} term */
  #inBars({ column, bars }) {
    const isChosen = new Uint8Array(256);
    for (const bar of bars) isChosen[bar] = 1;
    return Uint8Array.from(this.#of(column)?.bars ?? [], (bar) => isChosen[bar]);
  }

  /** @param {number} column */
  #of(column) {
    return this.histograms.find((histogram) => histogram.column === column);
  }

  /**
   * The same object for as long as the selection is the same; none if nothing is selected.
   * @param {Grown} tree @param {Parts} parts @param {number} node
   * @param {Py.ExploreValues & WithLasso} values
   */
  of(tree, parts, node, { lasso, where }) {
    const histograms = Object.values(parts.histograms);
    if (histograms.length !== this.histograms.length || histograms.some((one, at) => one !== this.histograms[at]))
      this.histograms = histograms;
    const terms = where.flatMap(({ column, bars }) => {
      const [histogram, known] = [this.#of(column), parts.terms[column]];
      if (bars) return histogram ? { column, bars, words: brushWords(histogram, bars), rows: null } : [];
      return known ? { ...known, column } : [];
    });
    this.terms = terms;
    if (!node && !lasso && !terms.length) return null;
    const brush = terms.findLast(({ rows }) => !rows),
      others = terms.filter((term) => term !== brush).map(({ rows, column, bars }) => rows ?? { column, bars });
    const key = JSON.stringify([...(lasso ? [lasso] : []), ...others]);
    const sieve = this.#sieve(tree, node, this.histograms, brush && this.#of(brush.column), key);
    return this.#select(sieve, JSON.stringify(brush?.bars ?? [0]));
  }
}
