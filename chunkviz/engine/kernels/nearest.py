"""The loops of the search for neighbours.

Each row has a list of the nearest rows seen so far: `found`, (n, k) int32, and their `squared` distances,
(n, k) float32, nearest first. An empty entry is row 0 at an infinite distance. Points are (n, d) float32.
"""

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.kernels.simd import along, count_below, prefetch_row, squared_distance, swap_rows
from chunkviz.engine.runtime import draw, kernel, next_key

_BLOCK_ROWS, _LANES, _TRIAL_ROWS = 256, 16, 24
_AHEAD = 16
"""Rows are fetched into the cache this many turns before their use."""
LEAST_PART = 8
"""Each side of a cut gets at least one in this many rows."""


@kernel
def halve(points: Array, rows: Array, key: np.uint64) -> int:
    """Put the rows on one side of a line's middle first, in their order, and count them.

    As in CHUNK, the line joins two poles and is swung through its halves' centroids. But the poles are random and the
    centroids a sample's, so that it takes one pass and no two trees are alike.
    """
    width, count = points.shape[1], len(rows)
    origin, direction = points[rows[draw(key, count)]], np.empty(width, np.float32)
    sample, x = np.empty(_TRIAL_ROWS, np.int32), np.empty(_TRIAL_ROWS, np.float32)
    for at in range(_TRIAL_ROWS):
        sample[at] = rows[draw(next_key(key, at + 2), count)]
    for column in range(width):
        direction[column] = points[sample[0], column] - origin[column]
    cut = np.float32(0)
    for is_last in (False, True):
        cut = np.float32(0)
        for at in range(_TRIAL_ROWS):
            x[at] = along(points, sample[at], origin, direction)
            cut += x[at] / np.float32(_TRIAL_ROWS)
        if is_last:
            break
        west = 0
        for at in range(_TRIAL_ROWS):
            west += x[at] < cut
        direction[:] = 0
        for at in range(_TRIAL_ROWS):
            point, share = points[sample[at]], np.float32(-1 / west if x[at] < cut else 1 / (_TRIAL_ROWS - west))
            for column in range(width):
                direction[column] += share * (point[column] - origin[column])
    east, west = np.empty(count, np.int32), 0
    for at in range(count):  # without a branch, which would be guessed wrong half the time
        prefetch_row(points, rows[min(at + _AHEAD, count - 1)])
        rows[west] = east[at - west] = row = rows[at]
        west += along(points, row, origin, direction) < cut
    for at in range(west, count):
        rows[at] = east[at - west]
    return west if count // LEAST_PART < west < count - count // LEAST_PART else count // 2


@kernel
def into_leaves(points: Array, rows: Array, size: int, key: np.uint64) -> Array:
    """Rearrange the rows into leaves of at most `size`. Returns where each begins, and then where the last ends."""
    ends, waiting = np.zeros(2 + LEAST_PART * len(rows) // size, np.int64), np.empty(256, np.int64)
    leaves, depth, waiting[0] = 0, 0, len(rows)
    while depth >= 0:
        start, stop = ends[leaves], waiting[depth]
        if stop - start > size:
            key, depth = next_key(key, 0), depth + 1
            waiting[depth] = start + halve(points, rows[start:stop], key)
        else:
            leaves, depth = leaves + 1, depth - 1
            ends[leaves] = stop
    return ends[: leaves + 1]


@kernel
def bring_forward(points: Array, rows: Array, start: int, stop: int, holds: Array, lies_at: Array) -> None:
    """Swap rows[start:stop] into those positions, keeping track of which row each position holds, and the reverse."""
    for at in range(start, stop):
        source = lies_at[rows[at]]
        swap_rows(points, at, source)
        holds[source] = displaced = holds[at]
        lies_at[displaced] = source


@kernel
def compare(
    points: Array, rows: Array, queries: Array, asking: Array, slots: Array, found: Array, squared: Array
) -> None:
    """Offer each of the points' `rows` to the lists of the queries that are `asking`.

    If the queries are the points, give `slots`, (n,) of scratch: then no list takes its own row, or one that it has.
    """
    width, last = points.shape[1], found.shape[1] - 1
    padded = (width + 3) // 4 * 4
    block, query = np.zeros((padded, _BLOCK_ROWS), np.float32), np.zeros(padded, np.float32)
    gaps = np.empty((1, _BLOCK_ROWS + 1), np.float32)
    for start in range(0, len(rows), _BLOCK_ROWS):
        count = min(_BLOCK_ROWS, len(rows) - start)
        lanes = (count + _LANES - 1) // _LANES * _LANES
        for at in range(count):  # column by column, so that one instruction serves many rows
            for column in range(width):
                block[column, at] = points[rows[start + at], column]
            prefetch_row(points, rows[min(start + at + _AHEAD, len(rows) - 1)])
            if len(slots):
                slots[rows[start + at]] = at
        for turn in range(len(asking)):
            asker, next_asker = asking[turn], asking[min(turn + 2, len(asking) - 1)]
            prefetch_row(found, next_asker)
            prefetch_row(squared, next_asker)
            for column in range(width):
                query[column] = queries[asker, column]
            for at in range(lanes):
                gaps[0, at] = 0 if at < count else np.inf
            for quad in range(padded // 4):
                c = 4 * quad
                q0, q1, q2, q3 = query[c], query[c + 1], query[c + 2], query[c + 3]
                for at in range(lanes):
                    a, b = block[c, at] - q0, block[c + 1, at] - q1
                    e, f = block[c + 2, at] - q2, block[c + 3, at] - q3
                    gaps[0, at] += (a * a + b * b) + (e * e + f * f)
            if len(slots):
                for rank in range(last + 2):
                    known = found[asker, rank] if rank <= last and squared[asker, rank] < np.inf else asker
                    at = min(slots[known], count - 1)
                    gaps[0, at if rows[start + at] == known else _BLOCK_ROWS] = np.inf
            worst = squared[asker, last]
            for first in range(0, lanes, _LANES):
                if count_below(gaps, 0, first, worst):
                    for at in range(first, first + _LANES):
                        if gaps[0, at] < worst:
                            _insert(found, squared, asker, rows[start + at], gaps[0, at])
                            worst = squared[asker, last]


@kernel
def ask_neighbours(points: Array, leads: Array, start: int, stop: int, found: Array, squared: Array) -> None:
    """Offer each row from `start` to `stop` the `leads` of its leads, which are (n, any) near rows."""
    mask = 4095
    seen, fresh = np.full(mask + 1, -1, np.int64), np.empty(leads.shape[1] ** 2 + 1, np.int32)
    last = found.shape[1] - 1
    for row in range(start, stop):
        point, stamp, count = points[row], row << 32, 0
        for rank in range(last + 1):
            seen[found[row, rank] & mask] = stamp + found[row, rank]
        for one in range(leads.shape[1]):
            lead = leads[row, one]
            prefetch_row(leads, leads[min(row + 1, stop - 1), one])
            for other in range(leads.shape[1]):
                fresh[count] = offered = leads[lead, other]
                count += seen[offered & mask] != stamp + offered
                seen[offered & mask] = stamp + offered
        for at in range(count):
            prefetch_row(points, fresh[min(at + _AHEAD, count - 1)])
            gap = squared_distance(points, fresh[at], point)
            if gap < squared[row, last]:
                is_known = fresh[at] == row  # `seen` forgets a row when another takes its slot
                for rank in range(last + 1):
                    is_known |= found[row, rank] == fresh[at]
                if not is_known:
                    _insert(found, squared, row, fresh[at], gap)


@kernel
def measure_again(points: Array, start: int, stop: int, found: Array, squared: Array) -> None:
    """Sort the full lists from `start` to `stop` by the distances between these points."""
    for row in range(start, stop):
        listed, point = found[row].copy(), points[row]
        squared[row] = np.inf
        for other in listed:
            _insert(found, squared, row, other, squared_distance(points, other, point))


@kernel
def _insert(found: Array, squared: Array, row: int, other: int, gap: float) -> None:
    rank = found.shape[1] - 1
    while rank > 0 and squared[row, rank - 1] > gap:
        found[row, rank], squared[row, rank] = found[row, rank - 1], squared[row, rank - 1]
        rank -= 1
    found[row, rank], squared[row, rank] = other, gap
