/**
 * Pruning as steps: the start, two for each judged split (its poles, then the verdict), and the end.
 * A step is named by its split's path and not by its number, so it stays on that split while a slider moves.
 */

import { PRUNED, Shape } from "./trim.js";

/**
 * `split` is -1 at the start and the end, and `dropped` unless a half goes in this very step.
 * @typedef {{at: number, beat: string, split: number, dropped: number, shape: Shape}} Step
 */

/** @param {"poles" | "verdict"} beat @param {string} path */
export const stepAt = (beat, path) => (path ? `${beat}-${path}` : beat);

export class Steps {
  /** @type {Step | undefined} */
  #latest;

  /** @param {Shape} kept the tree at the end @param {Py.Limits} limits @param {import("./trim.js").Pruning} pruning */
  constructor(kept, limits, pruning) {
    this.kept = kept;
    this.limits = limits;
    this.pruning = pruning;
    /** Level by level, from west to east. */
    this.splits = [...kept.judged].sort((node, other) => kept.tree.byLevel(node, other));
    this.end = 2 * this.splits.length + 1;
  }

  /** The half that a split drops, or -1. @param {number} split */
  loser(split) {
    return [split + 1, this.kept.tree.east[split]].find((half) => this.kept.status[half] === PRUNED) ?? -1;
  }

  /** As a link has it: "start", "poles-WE", "verdict-WE" or "end". @param {number} at */
  name(at) {
    if (at <= 0 || at >= this.end) return at <= 0 ? "start" : "end";
    return stepAt(at % 2 ? "poles" : "verdict", this.kept.tree.path(this.splits[(at - 1) >> 1]));
  }

  /** If the named split is not judged at these settings, the poles of the next one that is. @param {string} name */
  find(name) {
    const [beat, path = ""] = name.split("-"),
      { tree } = this.kept;
    if (beat !== "poles" && beat !== "verdict") return beat === "end" ? this.end : 0;
    const node = tree.find(path),
      turn = this.splits.findIndex((split) => tree.byLevel(split, node) >= 0);
    return turn < 0 ? this.end : 2 * turn + (beat === "verdict" && this.splits[turn] === node ? 2 : 1);
  }

  /** The next step that drops a half, or the end. @param {number} at */
  nextCut(at) {
    const turn = this.splits.findIndex((split, other) => 2 * other + 2 > at && this.loser(split) >= 0);
    return turn < 0 ? this.end : 2 * turn + 2;
  }

  /** The same object for as long as it is the same step. @param {number} at @returns {Step} */
  step(at) {
    if (this.#latest?.at === at) return this.#latest;
    const [beat] = this.name(at).split("-"),
      split = this.splits[(at - 1) >> 1] ?? -1,
      isDecided = beat === "verdict";
    const pruning = split < 0 ? null : { ...this.pruning, stop: { split, isDecided } },
      shape = beat === "end" ? this.kept : new Shape(this.kept.tree, this.limits, pruning);
    return (this.#latest = { at, beat, split, dropped: isDecided ? this.loser(split) : -1, shape });
  }
}
