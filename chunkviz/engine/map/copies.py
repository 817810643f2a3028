"""Find the rows that are copies of earlier ones."""

import numpy as np

from chunkviz.common import Array, Progress
from chunkviz.engine.kernels.simd import squared_distance
from chunkviz.engine.runtime import blocks, kernel, next_key, thread_steps

_CELLS_AT_ONCE = 2_000_000


def first_copies(points: Array, progress: Progress) -> Array:
    """For each point, the first that equals it. (n, d) float32 to (n,)."""
    firsts, table = np.empty(len(points), np.int32), np.full(2 << len(points).bit_length(), -1, np.int32)
    mixers: Array = np.random.default_rng(0).integers(0, 2**63, points.shape[1:], np.uint64)
    parts, bits = blocks(len(points), 1 + _CELLS_AT_ONCE // (points.shape[1] + 8)), points.view(np.uint32)
    thread_steps(lambda part: _look_up(points, bits, mixers, part.start, part.stop, table, firsts), parts, 1, progress)
    return firsts


@kernel
def _look_up(points: Array, bits: Array, mixers: Array, start: int, stop: int, table: Array, firsts: Array) -> None:
    for row in range(start, stop):
        digest = np.uint64(0)
        for column in range(points.shape[1]):
            digest += mixers[column] * np.uint64(bits[row, column] if points[row, column] else np.uint32(0))  # −0 is 0
        slot = np.int64(next_key(digest, 0) >> np.uint64(1)) & (len(table) - 1)
        while table[slot] >= 0 and squared_distance(points, table[slot], points[row]) > 0:
            slot = (slot + 1) & (len(table) - 1)
        if table[slot] < 0:
            table[slot] = row
        firsts[row] = table[slot]
