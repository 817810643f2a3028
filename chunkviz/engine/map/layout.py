"""Lay out distinct points from coarse to fine: a thin sample first, then four times as many, and so on.

In a tree's order, every fourth row is an even sample. A thin sample's neighbours are far apart, so the first levels
arrange the whole, and the last needs only a few rounds to sort out each row's surroundings.
"""

from collections.abc import Callable

import numpy as np

from chunkviz.common import Array, Progress, part_of
from chunkviz.engine.map.forces import settle
from chunkviz.engine.map.links import link
from chunkviz.engine.neighbours import Effort, neighbour_lists
from chunkviz.engine.runtime import kernel

_NEIGHBOURS, _EFFORT = 12, Effort(exact_rows=700, trees=3, passes=1, wide_leads=8)
_FIRST_ROWS, _GROWTH = 600, 4
_FIRST_ROUNDS, _ROUNDS = 80, 30
_SAMPLE_PUSH, _LAST_PUSH = 0.2, 0.3
"""A weaker push opens the gaps between islands; a stronger one evens out the rows within them."""
_HOMING_ROWS, _ELBOW_ROOM = 80_000, 1.1
"""In a longer level, islands hardly push each other. So they stay where the last one left them, with room to swell."""
_JITTER = 0.3
_SHOWN_STRIDE, _SHOWN_ROUNDS = 64, (5, 15)


def lay_out(
    points: Array,
    sketch: Array,
    homes: Array,
    key: np.uint64,
    threads: int,
    progress: Progress,
    show: Callable[[Array], None] | None,
) -> Array:
    """Places for four or more points in `tree_order`. `show` is given rough ones on the way. (n, d) to (n, 2)."""
    strides, rng = [1], np.random.default_rng(key)
    while len(points) > _FIRST_ROWS * strides[0]:
        strides.insert(0, _GROWTH * strides[0])
    done, k = 0, min(_NEIGHBOURS, max(2, len(points) // 4))
    for stride in strides:
        told = part_of(progress, done, sum(strides), strides[0] // stride)
        done += strides[0] // stride
        guide, level_homes = np.ascontiguousarray(sketch[::stride]), homes[::stride] / stride**0.5
        measured, guide = (points, sketch) if stride == 1 else (guide, guide)
        found = neighbour_lists(measured, guide, k, _EFFORT, key, threads, part_of(told, 0, 20, 7))[0]
        if stride == strides[0]:
            places, rounds = level_homes, _FIRST_ROUNDS
        else:
            places, rounds = places.take(_guides(found), axis=0) * _GROWTH**0.5, _ROUNDS
        if len(places) > _HOMING_ROWS:
            level_homes = places = places * _ELBOW_ROOM
        links, start = link(found, part_of(told, 7, 20)), _jittered(places, _JITTER, rng)
        del found  # the largest thing but the links
        push = _LAST_PUSH if stride == 1 else _SAMPLE_PUSH
        for turn, places in enumerate(
            settle(start, level_homes, links, push, rounds, threads, part_of(told, 8, 20, 12))
        ):
            if show and stride == 1 and turn in _SHOWN_ROUNDS:
                show(places)
        del links
        if show and 1 < stride <= _SHOWN_STRIDE:
            rough = np.repeat(places, stride, axis=0)[: len(points)]
            show(_jittered(rough, 2 * _JITTER, np.random.default_rng(stride)) * stride**0.5)
    return places


def _jittered(places: Array, deviation: float, rng: np.random.Generator) -> Array:
    return places + deviation * rng.standard_normal(places.shape, np.float32)


@kernel
def _guides(found: Array) -> Array:
    """For each row, a row of the level before to start from: the nearest that is few links away. (n, k) to (n,)."""
    guides = np.empty(len(found), np.int32)
    for row in range(len(found)):
        guides[row] = -1 if row % _GROWTH else row // _GROWTH
    for _ in range(3):
        before = guides.copy()
        for row in range(len(found)):
            for rank in range(found.shape[1]):
                if guides[row] >= 0:
                    break
                guides[row] = before[found[row, rank]]
    for row in range(len(found)):
        if guides[row] < 0:
            guides[row] = row // _GROWTH
    return guides
