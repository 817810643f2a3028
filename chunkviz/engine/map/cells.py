"""The push of all rows on each, summed over a tree of cells. Places are (n, 2) float32."""

from typing import NamedTuple

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.runtime import kernel, summing_kernel

_CELL_ROWS, _LANES = 32, 8
_ONE = np.float32(1)
_COARSENESS, _CORE = np.float32(2), np.float32(0.25)
"""A cell is far if size² < coarseness × (distance² + core). Within the core, pushes hardly vary."""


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


def divide(places: Array) -> Cells:
    """Halve the map's square, across and up in turn, until each cell has few rows. `survey` the cells before use."""
    keys = _keys(places, places.min(), places.max())
    keys.sort()
    spans = _spans(keys).copy()
    shapes, spots = np.empty((len(spans), 6), np.float32), np.empty((2, len(places)), np.float32)
    return Cells(keys.astype(np.uint32), spans, shapes, spots)


@kernel
def _keys(places: Array, low: float, high: float) -> Array:
    """For each row, 15 bits of x and of y in turn (a Morton code), and then its number in 32 bits."""
    keys, scale = np.empty(len(places), np.int64), 32_767 / max(high - low, 1.0)
    for row in range(len(places)):
        bits = np.int64((places[row, 0] - low) * scale) << 32 | np.int64((places[row, 1] - low) * scale)
        bits = (bits | bits << 8) & 0x00FF00FF00FF00FF
        bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0F
        bits = (bits | bits << 2) & 0x3333333333333333
        bits = (bits | bits << 1) & 0x5555555555555555
        keys[row] = (bits | bits >> 31) << 32 | row
    return keys


@kernel
def _spans(keys: Array) -> Array:
    """`Cells.spans`. A cell's sorted keys part at the highest bit in which they differ."""
    spans, waiting = np.empty((2 * len(keys), 3), np.int32), np.empty(65, np.int64)
    cells, start, depth, waiting[0] = 0, 0, 0, len(keys)
    while depth >= 0:
        stop = waiting[depth]
        spans[cells, 0], spans[cells, 1] = start, stop
        cells += 1
        if stop - start <= _CELL_ROWS:
            start, depth = stop, depth - 1
            continue
        below, above = start, stop - 1
        while above - below > 1:
            middle = (below + above) // 2
            if keys[middle] ^ keys[start] < keys[middle] ^ keys[stop - 1]:
                below = middle
            else:
                above = middle
        depth += 1
        waiting[depth] = above
    for cell in range(cells - 1, -1, -1):
        is_leaf = spans[cell, 1] - spans[cell, 0] <= _CELL_ROWS
        spans[cell, 2] = cell + 1 if is_leaf else spans[spans[cell + 1, 2], 2]
    return spans[:cells]


@kernel
def survey(places: Array, cells: Cells) -> float:
    """Bring the cells' shapes and spots up to date with the places. Returns the leaves' widths and heights, summed."""
    rows, spans, shapes, spots = cells
    sprawl = 0.0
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
            sprawl += float((right - left) + (top - bottom))
        else:
            for half in (cell + 1, np.int64(spans[cell + 1, 2])):
                count = np.float32(spans[half, 1] - spans[half, 0])
                across, up = across + count * shapes[half, 0], up + count * shapes[half, 1]
                left, bottom = min(left, shapes[half, 2]), min(bottom, shapes[half, 3])
                right, top = max(right, shapes[half, 4]), max(top, shapes[half, 5])
        shapes[cell, 0], shapes[cell, 1] = across / (stop - start), up / (stop - start)
        shapes[cell, 2], shapes[cell, 3], shapes[cell, 4], shapes[cell, 5] = left, bottom, right, top
    return sprawl


@summing_kernel
def push(cells: Cells, pushes: Array, run: tuple[int, int]) -> None:
    """For the rows of the leaves in a run of cells: pushes[row] = Σ offset / (1 + distance²)², over all rows.

    A far cell pushes as one heavy row (Barnes and Hut), and a leaf's rows share one list of what is far.
    """
    rows, spans, shapes, spots = cells
    room, zero = len(rows) + 4 * _LANES, np.float32(0)
    xs, ys, masses = np.empty(room, np.float32), np.empty(room, np.float32), np.empty(room, np.float32)
    for leaf in range(run[0], run[1]):
        if spans[leaf, 2] != leaf + 1:
            continue
        left, bottom, right, top = shapes[leaf, 2], shapes[leaf, 3], shapes[leaf, 4], shapes[leaf, 5]
        cell, count, one = np.uint64(0), np.uint64(0), np.uint64(1)
        while cell < np.uint64(len(spans)):
            x, y = shapes[cell, 0], shapes[cell, 1]
            dx, dy = max(left - x, x - right, zero), max(bottom - y, y - top, zero)
            size = max(shapes[cell, 4] - shapes[cell, 2], shapes[cell, 5] - shapes[cell, 3])
            after = np.uint64(spans[cell, 2])
            if size * size < _COARSENESS * (dx * dx + dy * dy + _CORE):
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
            x, y, across, up = spots[0, own], spots[1, own], zero, zero
            for source in range(count):
                dx, dy = x - xs[source], y - ys[source]
                softened = _ONE + dx * dx + dy * dy
                force = masses[source] / (softened * softened)
                across, up = across + force * dx, up + force * dy
            pushes[rows[own], 0], pushes[rows[own], 1] = across, up
