"""The forces on the map: neighbours pull, and all rows push, as in t-SNE. Places are (n, 2) float32."""

from typing import NamedTuple

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.runtime import kernel, summing_kernel

_CELL_ROWS, _LANES = 24, 8
_ONE = np.float32(1)


class Links(NamedTuple):
    """Row i is pulled by others[starts[i] : starts[i + 1]], with those weights."""

    starts: Array
    others: Array
    weights: Array


class Cells(NamedTuple):
    """A tree over the places. Cells are listed depth first, so a cell's first half is the next one."""

    rows: Array
    """(n,): each cell's rows lie together."""
    spans: Array
    """(cells, 3): where its rows start and stop, and the first cell that is not within it."""
    shapes: Array
    """(cells, 6): its centroid, and its box as left, bottom, right and top."""
    spots: Array
    """(2, n): the places, in the order of `rows`."""


@kernel
def link(found: Array, by_rank: Array) -> Links:
    """Join each row to its neighbours and to those whose neighbour it is. `found` is (n, k), and `by_rank` (k,)."""
    count, k = found.shape
    starts, back = np.zeros(count + 1, np.int64), np.empty((count, k), np.uint8)
    for row in range(count):
        for rank in range(k):
            other, answer = found[row, rank], k
            for at in range(k):
                answer = at if found[other, at] == row else answer
            back[row, rank] = answer
            starts[other + 1] += answer == k
    for row in range(count):
        starts[row + 1] += starts[row] + k
    others, weights = np.empty(starts[count], np.uint32), np.empty(starts[count], np.float32)
    added = np.zeros(count, np.int32)
    for row in range(count):
        for rank in range(k):
            other, weight = found[row, rank], by_rank[rank]
            if back[row, rank] < k:
                weight += by_rank[back[row, rank]]
            else:
                at = starts[other] + k + added[other]
                others[at], weights[at] = row, weight
                added[other] += 1
            others[starts[row] + rank], weights[starts[row] + rank] = other, weight
    return Links(starts, others, weights)


@kernel
def divide(places: Array, rows: Array) -> Array:
    """Halve boxes across their longer side until each has few rows. Rearranges `rows`, and returns `Cells.spans`."""
    spans, spare = np.empty((len(rows) // 2 + 8, 3), np.int32), np.empty(len(rows), np.uint32)
    waiting = np.empty(512, np.int64)
    cells, start, depth, waiting[0] = 0, 0, 0, len(rows)
    while depth >= 0:
        stop = waiting[depth]
        spans[cells, 0], spans[cells, 1] = start, stop
        cells += 1
        count = stop - start
        if count <= _CELL_ROWS:
            start, depth = stop, depth - 1
            continue
        left = bottom = np.float32(np.inf)
        right = top = -left
        for at in range(start, stop, 1 + count // 32):
            x, y = places[rows[at], 0], places[rows[at], 1]
            left, right, bottom, top = min(left, x), max(right, x), min(bottom, y), max(top, y)
        axis, cut = (0, (left + right) / 2) if right - left > top - bottom else (1, (bottom + top) / 2)
        low = 0
        for at in range(count):
            rows[start + low] = spare[at - low] = row = rows[start + at]
            low += places[row, axis] < cut
        for at in range(low, count):
            rows[start + at] = spare[at - low]
        least = max(4, count // 16)
        depth += 1
        waiting[depth] = start + min(max(low, least), count - least)
    for cell in range(cells - 1, -1, -1):
        is_leaf = spans[cell, 1] - spans[cell, 0] <= _CELL_ROWS
        spans[cell, 2] = cell + 1 if is_leaf else spans[spans[cell + 1, 2], 2]
    return spans[:cells]


@kernel
def survey(places: Array, cells: Cells) -> None:
    """Bring the cells' shapes and spots up to date with the places."""
    rows, spans, shapes, spots = cells
    for cell in range(len(spans) - 1, -1, -1):
        start, stop = spans[cell, 0], spans[cell, 1]
        left = bottom = np.float32(np.inf)
        right = top = -left
        across = up = np.float32(0)
        if spans[cell, 2] == cell + 1:
            for at in range(start, stop):
                x, y = places[rows[at], 0], places[rows[at], 1]
                spots[0, at], spots[1, at], across, up = x, y, across + x, up + y
                left, right, bottom, top = min(left, x), max(right, x), min(bottom, y), max(top, y)
        else:
            for half in (cell + 1, np.int64(spans[cell + 1, 2])):
                count = np.float32(spans[half, 1] - spans[half, 0])
                across, up = across + count * shapes[half, 0], up + count * shapes[half, 1]
                left, bottom = min(left, shapes[half, 2]), min(bottom, shapes[half, 3])
                right, top = max(right, shapes[half, 4]), max(top, shapes[half, 5])
        shapes[cell, 0], shapes[cell, 1] = across / (stop - start), up / (stop - start)
        shapes[cell, 2], shapes[cell, 3], shapes[cell, 4], shapes[cell, 5] = left, bottom, right, top


@summing_kernel
def push(cells: Cells, first: int, last: int, coarseness: float, pushes: Array) -> None:
    """For the rows of the leaves among these cells: pushes[row] = Σ q²·offset (two numbers) and Σ q, over all rows.

    q is 1 / (1 + distance²). A far cell pushes as one heavy row, and a leaf's rows share one list of what is far.
    """
    rows, spans, shapes, spots = cells
    room, zero = len(rows) + 4 * _LANES, np.float32(0)
    xs, ys, masses = np.empty(room, np.float32), np.empty(room, np.float32), np.empty(room, np.float32)
    for leaf in range(first, last):
        if spans[leaf, 2] != leaf + 1:
            continue
        left, bottom, right, top = shapes[leaf, 2], shapes[leaf, 3], shapes[leaf, 4], shapes[leaf, 5]
        cell, count, one = np.uint64(0), np.uint64(0), np.uint64(1)
        while cell < np.uint64(len(spans)):
            x, y = shapes[cell, 0], shapes[cell, 1]
            dx, dy = max(left - x, x - right, zero), max(bottom - y, y - top, zero)
            size = max(shapes[cell, 4] - shapes[cell, 2], shapes[cell, 5] - shapes[cell, 3])
            after = np.uint64(spans[cell, 2])
            if size * size < coarseness * (dx * dx + dy * dy + np.float32(0.25)):
                xs[count], ys[count], masses[count] = x, y, spans[cell, 1] - spans[cell, 0]
                cell, count = after, count + one
                continue
            cell += one
            if after == cell:
                for at in range(np.uint64(spans[cell - one, 0]), np.uint64(spans[cell - one, 1])):
                    xs[count], ys[count], masses[count] = spots[0, at], spots[1, at], _ONE
                    count += one
        while count % np.uint64(_LANES):
            xs[count] = ys[count] = masses[count] = zero
            count += one
        for own in range(spans[leaf, 0], spans[leaf, 1]):
            x, y, across, up, crowd = spots[0, own], spots[1, own], zero, zero, zero
            for source in range(count):
                dx, dy = x - xs[source], y - ys[source]
                q = _ONE / (_ONE + dx * dx + dy * dy)
                heavy = masses[source] * q
                across, up, crowd = across + heavy * q * dx, up + heavy * q * dy, crowd + heavy
            pushes[rows[own], 0], pushes[rows[own], 1], pushes[rows[own], 2] = across, up, crowd - _ONE


@kernel
def move(
    places: Array, links: Links, pushes: Array, start: int, stop: int, pace: Array, speeds: Array, moved: Array
) -> None:
    """One step for these rows, from `places` into `moved`. `pace` is the push's strength, the step and the momentum.

    A row's force is divided by the stiffness of its links, so that a step of 1 takes it to where they would balance.
    """
    starts, others, weights = links
    strength, step, momentum, slack, limit = pace[0], pace[1], pace[2], pace[3], pace[4]
    for row in range(start, stop):
        x, y = places[row, 0], places[row, 1]
        across, up, stiffness = strength * pushes[row, 0], strength * pushes[row, 1], slack
        for at in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            dx, dy = places[others[at], 0] - x, places[others[at], 1] - y
            pull = weights[at] / (_ONE + dx * dx + dy * dy)
            across, up, stiffness = across + pull * dx, up + pull * dy, stiffness + pull
        across = momentum * speeds[row, 0] + step * across / stiffness
        up = momentum * speeds[row, 1] + step * up / stiffness
        speeds[row, 0], speeds[row, 1] = across, up
        moved[row, 0], moved[row, 1] = x + across, y + up


@kernel
def spread(found: Array, stride: int, known: Array) -> Array:
    """Start every row at a near row's place, given those of every `stride`-th. (n, k) and (n / stride, 2) to (n, 2)."""
    count = len(found)
    source = np.full(count, -1, np.int32)
    for at in range(len(known)):
        source[at * stride] = at
    for _ in range(3):
        before = source.copy()
        for row in range(count):
            for rank in range(found.shape[1]):
                if source[row] >= 0:
                    break
                source[row] = before[found[row, rank]]
    places = np.empty((count, 2), np.float32)
    for row in range(count):
        at = source[row] if source[row] >= 0 else row // stride
        places[row, 0], places[row, 1] = known[at, 0], known[at, 1]
    return places
