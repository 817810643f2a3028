/**
 * The tree that Python grew, and what the sliders leave of it. Nothing is computed here but by comparing and adding.
 */

/** As in engine/tree.py, and one more for a node that is not there. */
export const SPLIT = 0,
  SMALL = 1,
  DEEP = 2,
  PRUNED = 5,
  ABSENT = 255;
const RECENT_NODES = 8;

/** Nodes in pre-order, so a split's west half is the next node. */
export class Grown {
  /** @type {Map<number, Numbers>} */
  #rows = new Map();
  /** @type {Int32Array | undefined} */
  #finest;

  /** @param {Unpacked<Py.Tree>} part @param {Numbers} order the rows from west to east */
  constructor(part, order = []) {
    const count = part.size.length;
    this.order = order;
    /** Each row's place in that order. */
    this.places = new Int32Array(order.length);
    for (let place = 0; place < order.length; place++) this.places[order[place]] = place;
    this.part = part;
    this.size = part.size;
    this.start = new Int32Array(count);
    this.depth = new Int32Array(count);
    this.parent = new Int32Array(count).fill(-1);
    this.east = new Int32Array(count).fill(-1);
    const open = [];
    for (let node = 1; node < count; node++) {
      const isWest = part.status[node - 1] === SPLIT;
      /** @type {number} */
      const above = isWest ? node - 1 : /** @type {number} */ (open.pop());
      if (isWest) open.push(above);
      else this.east[above] = node;
      this.parent[node] = above;
      this.depth[node] = this.depth[above] + 1;
      this.start[node] = this.start[above] + (isWest ? 0 : this.size[above + 1]);
    }
  }

  /** The same array for a node that was asked for lately, since what is drawn of it is kept by that. @param {number} node */
  rows(node) {
    const start = this.start[node],
      rows = this.#rows.get(node) ?? /** @type {Int32Array} */ (this.order).subarray(start, start + this.size[node]);
    this.#rows.delete(node);
    this.#rows.set(node, rows);
    if (this.#rows.size > RECENT_NODES) this.#rows.delete(Number(this.#rows.keys().next().value));
    return rows;
  }

  /** Each row's leaf, under no trimming. */
  get finestLeaves() {
    if (this.#finest) return this.#finest;
    const { order, start, size, east } = this,
      leaves = (this.#finest = new Int32Array(order.length));
    for (let node = 0; node < east.length; node++)
      if (east[node] < 0)
        for (let place = start[node]; place < start[node] + size[node]; place++) leaves[order[place]] = node;
    return leaves;
  }

  /** @param {number} node @param {number} place */
  holds(node, place) {
    return place >= this.start[node] && place < this.start[node] + this.size[node];
  }

  /** Whether one is the other, or above it. @param {number} node @param {number} other */
  areKin(node, other) {
    return this.holds(node, this.start[other]) || this.holds(other, this.start[node]);
  }

  /** For sorting level by level, and each level from west to east. @param {number} node @param {number} other */
  byLevel(node, other) {
    return this.depth[node] - this.depth[other] || node - other;
  }

  /** From the root down. @param {number} node */
  lineage(node) {
    const nodes = [];
    for (; node >= 0; node = this.parent[node]) nodes.unshift(node);
    return nodes;
  }

  /** @param {number} node */
  path(node) {
    return this.lineage(node)
      .slice(1)
      .map((step) => (this.parent[step] === step - 1 ? "W" : "E"))
      .join("");
  }

  /**
   * The node at a path, or its nearest ancestor.
   * @param {string} path
   * @param {Numbers} status
   */
  find(path, status = this.part.status) {
    let node = 0;
    for (const turn of path) if (status[node] === SPLIT) node = turn === "W" ? node + 1 : this.east[node];
    return node;
  }

  /** Whether Python sent every node that these values keep. @param {Py.Limits} values */
  reaches({ depth, minSize }) {
    return depth <= this.part.floor.depth || minSize >= this.part.floor.minSize;
  }
}

/**
 * With `stop`, pruning has gone level by level only as far as that split, whose verdict may still be to come.
 * @typedef {{pruningScores: PruningScores, tolerance: number, depthMin: number,
 *   stop?: {split: number, isDecided: boolean}}} Pruning
 */

export class Shape {
  /** @type {number[]} In pre-order. A pruned branch is one node. */
  nodes = [];
  /** @type {number[]} From west to east, pruned branches too. */
  leaves = [];
  /** @type {number[]} The splits whose poles were evaluated. */
  judged = [];
  kept = 0;
  deepest = 0;

  /**
   * @param {Grown} tree
   * @param {Py.Limits} values
   * @param {Pruning | null} pruning
   */
  constructor(tree, values, pruning) {
    const { minSize, depth } = tree.part.fixed ?? values,
      status = new Uint8Array(tree.size.length).fill(ABSENT);
    this.tree = tree;
    this.status = status;
    /** How many kept leaves come before each node: for a leaf, its number. */
    this.before = new Int32Array(status.length);
    for (const open = [0]; open.length;) {
      const node = /** @type {number} */ (open.pop());
      if (status[node] !== PRUNED)
        status[node] = tree.size[node] < minSize ? SMALL : tree.depth[node] >= depth ? DEEP : tree.part.status[node];
      this.nodes.push(node);
      this.before[node] = this.kept;
      this.deepest = Math.max(this.deepest, tree.depth[node]);
      if (status[node] !== SPLIT) {
        this.leaves.push(node);
        if (status[node] !== PRUNED) this.kept++;
        continue;
      }
      const stop = pruning?.stop;
      if (pruning && tree.depth[node] >= pruning.depthMin && (!stop || tree.byLevel(node, stop.split) <= 0)) {
        const lead = node === stop?.split && !stop.isDecided ? 0 : pruning.pruningScores.lead[node];
        this.judged.push(node);
        if (Math.abs(lead) > pruning.tolerance) status[lead > 0 ? tree.east[node] : node + 1] = PRUNED;
      }
      open.push(tree.east[node], node + 1);
    }
  }

  /** @param {string} path */
  find(path) {
    return this.tree.find(path, this.status);
  }

  /** @param {number} place */
  leafAt(place) {
    let node = 0;
    while (this.status[node] === SPLIT)
      node = place < this.tree.start[this.tree.east[node]] ? node + 1 : this.tree.east[node];
    return node;
  }

  /** @param {number} row */
  leafOf(row) {
    return this.leafAt(this.tree.places[row]);
  }

  /** `leafAt` for every place at once. */
  leavesByPlace() {
    const { start, size } = this.tree,
      leaves = new (size.length <= 2 ** 16 ? Uint16Array : Int32Array)(size[0]);
    for (const leaf of this.leaves) leaves.fill(leaf, start[leaf], start[leaf] + size[leaf]);
    return leaves;
  }

  /** As present/records/outline.py names it. @param {number} node */
  name(node) {
    if (this.status[node] === PRUNED) return "pruned branch";
    const first = this.before[node],
      end = this.leafAt(this.tree.start[node] + this.tree.size[node] - 1);
    const last = this.before[end] - Number(this.status[end] === PRUNED);
    if (this.status[node] !== SPLIT) return `leaf ${first}`;
    return node === 0 ? "all rows" : last > first ? `leaves ${first}–${last}` : `above leaf ${first}`;
  }

  /** Its line of the text trace, as outline.py writes it. @param {number} node */
  line(node) {
    const ending = this.status[node] === SPLIT ? "" : this.status[node] === PRUNED ? ". pruned" : ".";
    return `${"|.. ".repeat(this.tree.depth[node])}${this.tree.size[node]}${ending}`;
  }

  /**
   * What is kept, and at what cost. A pole of several splits is paid for once.
   * @param {PruningScores} [pruningScores]
   */
  outcome(pruningScores) {
    let rows = 0,
      front = 0,
      best = -Infinity;
    for (const leaf of this.leaves) {
      if (this.status[leaf] === PRUNED) continue;
      rows += this.tree.size[leaf];
      front += pruningScores?.front[leaf] ?? 0;
      if (pruningScores && pruningScores.best[leaf] > best) best = pruningScores.best[leaf];
    }
    const poles = new Set();
    for (const node of this.judged) poles.add(pruningScores?.west[node]).add(pruningScores?.east[node]);
    return { rows, evaluations: poles.size, front, best };
  }
}

/**
 * @param {PruningScores} pruningScores
 * @param {Py.ViewFacts} facts
 * @param {Py.SliderValues} values
 * @returns {Pruning}
 */
export const pruningAt = (pruningScores, facts, { wriggle, depthMin }) => ({
  pruningScores,
  tolerance: wriggle * facts.unit,
  depthMin,
});
