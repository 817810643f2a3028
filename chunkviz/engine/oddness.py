"""How far each row lies from its nearest rows, and whether that is more than the tail of the other rows would show."""

from typing import NamedTuple

import numpy as np

from chunkviz.common import Array, Progress, no_progress, part_of
from chunkviz.engine.neighbours import nearest_neighbours, nearest_to, points_of
from chunkviz.engine.placement import Placement

NEIGHBOURS, MOST_RANKED = 20, 1_000
_MOST_SEARCHED = 100_000
"""A longer table is screened: only the rows that lie far from a sample get their neighbours found."""
_LANDMARKS, _SUSPECTS, _USUAL = 2_000, 2_000, 500
_LEAST_TIMES, _MARGIN, _TAIL_ROWS, _MOST_SKEW = 2.0, 1.4, 50, 1.5
_HIGHEST_BAR = 50.0
"""A row so many times farther from others than is usual stands out, however long the tail that leads to it."""


class Oddest(NamedTuple):
    rows: Array
    """The oddest first. (ranked,)."""
    oddness: Array
    """A row's mean distance to its neighbours, over that of a usual row; or more, for a stray value. (ranked,)."""
    neighbours: Array
    """(ranked, k)."""
    bar: float
    """The oddness above which a row stands out."""
    is_screened: bool


def oddest(
    X: Array, most: int = MOST_RANKED, n_jobs: int = 1, progress: Progress = no_progress, strays: Array | None = None
) -> Oddest:
    """`X` is (n, d), with n ≥ 2, and is taken as it is scaled.

    `strays` is (n,): how many times farther out than allowed a row's worst value lies, or 0. Its oddness is at least
    so many times the bar, so that one number both ranks the rows and says which stand out.
    """
    strays = np.zeros(len(X)) if strays is None else strays
    k = min(NEIGHBOURS, max(1, len(X) // 4))
    if is_screened := len(X) > max(_MOST_SEARCHED, 2 * most):
        rows, neighbours, apart, usual = _screened(X, max(_SUSPECTS, most), strays > 0, k, n_jobs, progress)
    else:
        neighbours, distances = nearest_neighbours(X, k, n_jobs=n_jobs, progress=progress)
        rows, apart = np.arange(len(X)), distances.mean(axis=1, dtype=float)
        usual = apart
    unit = np.median(usual) or usual.mean() or apart.mean() or 1.0  # most rows may have copies
    # Were the tail exponential, it would fall by e in each step, and one table in 100 would have a row so many out.
    tail = np.clip(_TAIL_ROWS / len(usual), 0.01, 0.1)
    lower, high = np.quantile(usual, [1 - 5 * tail, 1 - tail])
    step = (high - lower) / np.log(5)
    bar = float(np.clip((high + _MARGIN * step * np.log(100 * tail * len(X))) / unit, _LEAST_TIMES, _HIGHEST_BAR))
    oddness, beyond = apart / unit, strays[rows]
    far = np.flatnonzero(oddness > _LEAST_TIMES)
    beyond[far] = np.maximum(beyond[far], _out_of_range(X, rows[far]))
    oddness = np.maximum(oddness, bar * beyond)
    order = np.argsort(-oddness, kind="stable")[:most]
    return Oddest(rows[order], oddness[order], neighbours[order], bar, is_screened)


def alike(X: Array, rows: Array, k: int) -> Array:
    """The k < n nearest other rows of each of these. (n, d) and (rows,) to (rows, k)."""
    points = points_of(X, Placement.of(X, False, 1))
    found = nearest_to(points, points[rows], k + 1)[0]
    return np.take_along_axis(found, np.argsort(found == rows[:, None], axis=1, kind="stable")[:, :k], axis=1)


def _out_of_range(X: Array, rows: Array) -> Array:
    """How many times farther than allowed a row has a value beyond where its column tails off, or else 0. (rows,).

    Many columns blur one such value in the distance. A skewed column's long tail is not judged: it may be heavy.
    """
    some = X[np.random.default_rng(0).choice(len(X), min(len(X), _MOST_SEARCHED), replace=False)]
    tail = np.clip(_TAIL_ROWS / len(some), 0.01, 0.1)
    bottom, low, high, top = np.quantile(some, [tail, 5 * tail, 1 - 5 * tail, 1 - tail], axis=0)
    down, up = (low - bottom) / np.log(5), (top - high) / np.log(5)
    steps = _MARGIN * np.log(100 * tail * X.size)
    below = (bottom - X[rows]) / np.where((down > 0) & (down < _MOST_SKEW * up), steps * down, np.inf)
    above = (X[rows] - top) / np.where((up > 0) & (up < _MOST_SKEW * down), steps * up, np.inf)
    times = np.maximum(below, above).max(axis=1)
    return np.where(times > 1, times, 0)


def _screened(
    X: Array, suspects: int, has_stray: Array, k: int, threads: int, progress: Progress
) -> tuple[Array, Array, Array, Array]:
    """The suspects, their neighbours and their mean distances; and the mean distances of rows taken at random."""
    points, random = points_of(X, Placement.of(X, False, threads), threads), np.random.default_rng(0)
    landmarks = points[random.choice(len(X), _LANDMARKS, replace=False)]
    rough = nearest_to(landmarks, points, 2, threads, part_of(progress, 0, 2))[1][:, 1]  # the first may be itself
    rough = np.where(has_stray, np.inf, rough)
    rows = np.append(np.sort(np.argpartition(-rough, suspects)[:suspects]), random.choice(len(X), _USUAL))
    found = nearest_to(points, points[rows], k + 1, threads, part_of(progress, 1, 2))[0][:, 1:]
    apart = np.mean([np.linalg.norm(X[rows].astype(float) - X[nth], axis=1) for nth in found.T], axis=0)
    return rows[:suspects], found[:suspects], apart[:suspects], apart[suspects:]
