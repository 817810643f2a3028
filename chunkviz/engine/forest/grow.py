"""Grow one tree of the random binary forest: draw columns, find a threshold in each, take the best."""

from typing import NamedTuple

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.forest.bins import BINS, Bins
from chunkviz.engine.runtime import draw, kernel, next_key

TEST = np.dtype([("threshold", np.float64), ("column", np.int32), ("left", np.int32)])
"""All that a query reads of a node. The right child follows the left; a leaf is its own left child."""

SPLITS = ("means", "spread", "balance")
_MEANS, _BALANCE = SPLITS.index("means"), SPLITS.index("balance")
_ALL_COUNTED, _SAMPLED_ROWS = 256, 100  # a larger node chooses its split from a sample
_SAMPLED_FOR_MEANS = 24  # a rough cut is quicker, and makes the trees differ more


class TreePlan(NamedTuple):
    leaf_size: int
    max_depth: int
    candidates: int
    rule: int
    """Its place in SPLITS."""


class Candidate(NamedTuple):
    """A column's best threshold in one node. `last_left` is its last bin to go left, or -1 if none parts the rows."""

    column: int
    last_left: int
    imbalance: float
    spread: float


@kernel
def grow_tree(bins: Bins, plan: TreePlan, key: np.uint64, order: Array) -> tuple[Array, Array]:
    """Fill `order`, and return each node's test and its range. A node's rows stay ascending until it is split."""
    for row in range(len(order)):
        order[row] = row
    columns, counts, spare = np.arange(len(bins.codes)), np.zeros(BINS, np.int32), np.empty_like(order)
    nodes, splits = [(0, len(order), 0, key)], [(0, 0, 0, 0)][:0]
    at = 0
    while at < len(nodes):
        start, stop, depth, key = nodes[at]
        if stop - start >= plan.leaf_size and depth < plan.max_depth:
            rows = order[start:stop]
            best = choose(candidates(bins, rows, plan, key, columns, counts)[0], plan)
            if best.last_left >= 0:
                middle = start + _partition(rows, bins.codes[best.column], best.last_left, spare)
                splits.append((at, best.column, best.last_left, len(nodes)))
                nodes.append((start, middle, depth + 1, next_key(key, 0)))
                nodes.append((middle, stop, depth + 1, next_key(key, 1)))
        at += 1
    tests, ranges = np.empty(len(nodes), TEST), np.empty((len(nodes), 2), np.int32)
    for at, (start, stop, _, _) in enumerate(nodes):
        ranges[at, 0], ranges[at, 1] = start, stop
        tests[at].threshold, tests[at].column, tests[at].left = np.inf, 0, at
    for at, column, last_left, left in splits:
        tests[at].threshold, tests[at].column, tests[at].left = bins.edges[column, last_left], column, left
    return tests, ranges


@kernel
def weigh_again(bins: Bins, rows: Array, plan: TreePlan, key: np.uint64) -> tuple[list[Candidate], Array, Candidate]:
    """One node's candidates, counted rows and choice, just as `grow_tree` had them."""
    weighed, counted = candidates(bins, rows, plan, key, np.arange(len(bins.codes)), np.zeros(BINS, np.int32))
    return weighed, counted, choose(weighed, plan)


@kernel
def candidates(
    bins: Bins, rows: Array, plan: TreePlan, key: np.uint64, columns: Array, counts: Array
) -> tuple[list[Candidate], Array]:
    """The columns that a node weighs, and the rows that they were counted on.

    Columns are drawn without replacement, past the usual number only while none has parted the rows.
    `columns` must be 0, 1, 2… and `counts` all zero; both are left so.
    """
    step = 1 if len(rows) <= _ALL_COUNTED else len(rows) // _SAMPLED_ROWS
    if plan.rule == _MEANS:
        step = max(1, len(rows) // _SAMPLED_FOR_MEANS)
    counted = rows[draw(key, step) :: step].copy()
    while True:
        weighed, parts = [Candidate(0, 0, 0.0, 0.0)][:0], False
        while len(weighed) < len(columns) and not (parts and len(weighed) >= plan.candidates):
            at = len(weighed)
            other = at + draw(next_key(key, 2 + at), len(columns) - at)
            columns[at], columns[other] = columns[other], columns[at]
            if plan.rule == _MEANS:
                weighed.append(between_means(bins, columns[at], counted))
            else:
                weighed.append(at_median(bins, columns[at], counted, counts))
            parts |= weighed[-1].last_left >= 0
        for at, candidate in enumerate(weighed):
            columns[at], columns[candidate.column] = at, candidate.column
        if parts or len(counted) == len(rows):
            return weighed, counted
        counted = rows.copy()  # the sample was all one point, but the node may not be


@kernel
def between_means(bins: Bins, column: int, rows: Array) -> Candidate:
    """The threshold midway between the means of the rows below and above the mean, which parts a long tail off."""
    codes, values = bins.codes[column], bins.values[column]
    low, high, total = np.uint8(BINS - 1), np.uint8(0), 0.0
    for row in rows:
        code = codes[np.uint32(row)]
        low, high, total = min(low, code), max(high, code), total + values[code]
    if low == high:
        return Candidate(column, -1, np.inf, 0.0)
    mean, above, spread = total / len(rows), 0, 0.0
    for row in rows:
        gap = values[codes[np.uint32(row)]] - mean
        above, spread = above + (gap > 0), spread + abs(gap)
    # Half of the spread lies on each side of the mean.
    middle = mean + spread / 4 * (1 / max(1, above) - 1 / max(1, len(rows) - above))
    last_left = np.int64(low)
    for step in (128, 64, 32, 16, 8, 4, 2, 1):
        last_left += step * (values[min(last_left + step, high)] <= middle)
    return Candidate(column, min(int(last_left), int(high) - 1), float(abs(len(rows) - 2 * above)), spread)


@kernel
def at_median(bins: Bins, column: int, rows: Array, counts: Array) -> Candidate:
    """The threshold nearest the median that leaves rows on both sides, from the column's histogram."""
    codes, values = bins.codes[column], bins.values[column]
    low, high, total = np.uint8(BINS - 1), np.uint8(0), 0.0
    for row in rows:
        code = codes[np.uint32(row)]
        counts[code] += 1
        low, high, total = min(low, code), max(high, code), total + values[code]
    last_left, left, left_total = np.uint64(low), 0, 0.0
    for code in range(np.uint64(low), np.uint64(high)):
        if 2 * left + counts[code] >= len(rows) and left:
            break  # taking this bin too would be no more even
        left, left_total = left + counts[code], left_total + counts[code] * values[code]
        last_left = np.uint64(code) if counts[code] else last_left
    for code in range(BINS):
        counts[code] = 0
    if low == high:
        return Candidate(column, -1, np.inf, 0.0)
    edge, right = bins.edges[column, last_left], len(rows) - left
    spread = (edge * left - left_total) + (total - left_total - edge * right)
    return Candidate(column, int(np.int64(last_left)), float(abs(left - right)), spread)


@kernel
def choose(weighed: list[Candidate], plan: TreePlan) -> Candidate:
    """The widest spread, or the most even halves. The first drawn wins a tie."""
    best = weighed[0]
    for other in weighed[1:]:
        better = other.imbalance < best.imbalance if plan.rule == _BALANCE else other.spread > best.spread
        if other.last_left >= 0 and (better or best.last_left < 0):
            best = other
    return best


@kernel
def _partition(rows: Array, codes: Array, last_left: int, spare: Array) -> int:
    """Keep the order on both sides, and use no branch."""
    left = right = np.uint64(0)
    for at in range(len(rows)):
        row = rows[at]
        goes_left = codes[np.uint32(row)] <= last_left
        rows[left] = spare[right] = row
        left, right = left + np.uint64(goes_left), right + np.uint64(not goes_left)
    for at in range(right):
        rows[left + at] = spare[at]
    return int(np.int64(left))
