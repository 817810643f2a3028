"""Move the rows until three forces balance: neighbours pull, all rows push, and each row's home draws it weakly.

The pull and the push are t-SNE's, but the pull fades four times as far out, and the push has a fixed strength. With
t-SNE's own, noise in a few columns tears into clumps. Places and homes are (n, 2) float32.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from chunkviz.common import Array, Progress, part_of
from chunkviz.engine.map.cells import divide, push, survey
from chunkviz.engine.map.links import Links
from chunkviz.engine.runtime import blocks, kernel, thread_steps

_PULL_FADES = np.float32(1 / 4**2)
_HOME_PULL = 0.15
"""Over √n, as the map's width grows so."""
_SLACK, _LAST_SLACK = 0.05, 0.5
"""Added to the stiffness, so that a row whose neighbours are all far away is not flung about by pushes."""
_MOMENTUM, _LAST_MOMENTUM, _OVERSTEP, _MOST_HASTE = 0.8, 0.3, np.float32(0.4), np.float32(1.5)
_MOST_SHOVE = np.float32(8)
"""A crowded island of a long table would otherwise burst."""
_MOST_SPRAWL = 1.5
"""The cells serve until their rows have drifted this much further apart."""
_CELLS_AT_ONCE, _ROWS_AT_ONCE = 2_000, 16_000


def settle(
    places: Array, homes: Array, links: Links, strength: float, rounds: int, threads: int, progress: Progress
) -> Iterator[Array]:
    """The places after each round. All rows move at once, so the threads' order does not matter."""
    count = len(places)
    pushes, speeds = np.empty_like(places), np.zeros_like(places)
    cells, sprawl = None, 0.0
    for turn in range(rounds):
        told = part_of(progress, turn, rounds)
        if cells is None or survey(places, cells) > _MOST_SPRAWL * sprawl:
            cells = divide(places)
            sprawl = survey(places, cells)
        thread_steps(
            partial(push, cells, pushes), _runs(len(cells.spans), _CELLS_AT_ONCE), threads, part_of(told, 0, 2)
        )
        momentum = np.interp(turn / rounds, [0.8, 1], [_MOMENTUM, _LAST_MOMENTUM])
        slack, moved = np.interp(turn / rounds, [0.5, 1], [_SLACK, _LAST_SLACK]), np.empty_like(places)
        pace = np.array([strength, _HOME_PULL / count**0.5, momentum, slack], np.float32)
        step = partial(_move, places, homes, links, pushes, pace, speeds, moved)
        thread_steps(step, _runs(count, _ROWS_AT_ONCE), threads, part_of(told, 1, 2))
        yield (places := moved)


def _runs(count: int, size: int) -> list[tuple[int, int]]:
    return [(part.start, part.stop) for part in blocks(count, size)]


@kernel
def _move(
    places: Array,
    homes: Array,
    links: Links,
    pushes: Array,
    pace: Array,
    speeds: Array,
    moved: Array,
    run: tuple[int, int],
) -> None:
    """One step for a run of rows, from `places` into `moved`.

    Force ÷ stiffness takes a row to where it would balance if the others stood still. It goes a little further, for
    speed; not much, or a row that comes from afar would fly past and pose as an outlier.
    """
    starts, others, weights = links
    strength, homing, momentum, slack = pace[0], pace[1], pace[2], pace[3]
    for row in range(run[0], run[1]):
        x, y, stiffness = places[row, 0], places[row, 1], slack + homing
        across, up = homing * (homes[row, 0] - x), homing * (homes[row, 1] - y)
        for at in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            dx, dy = places[others[at], 0] - x, places[others[at], 1] - y
            pull = weights[at] / (np.float32(1) + _PULL_FADES * (dx * dx + dy * dy))
            across, up, stiffness = across + pull * dx, up + pull * dy, stiffness + pull
        for axis in range(2):
            shove = min(max(strength * pushes[row, axis] / stiffness, -_MOST_SHOVE), _MOST_SHOVE)
            step = (up if axis else across) / stiffness + shove
            haste = momentum * speeds[row, axis] + _OVERSTEP * step
            speeds[row, axis] = step + min(max(haste, -_MOST_HASTE), _MOST_HASTE)
            moved[row, axis] = places[row, axis] + speeds[row, axis]
