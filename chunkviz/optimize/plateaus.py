"""Find where the best results so far are all alike, so that more rows from there would only tie."""

import numpy as np

from chunkviz.common import Array

_LEAST_RESULTS, _FLAT = 4, 0.1
_LEAST_OF_A_KIND, _LEAST_IN_ALL = 6, 14
"""With fewer results in all, a good kind of row looks just like a plateau."""
_NARROW = 0.3
"""A kind of row is a plateau if its results vary by less than this share of the way to the other results."""
_TREND = 2.5
"""A column explains results if its correlation with them, times the root of their number, passes this."""


def level_results(badness: Array) -> Array:
    """A mask of the best results if many are level, and of any further plateaus that come next.

    Results are level if they differ by next to nothing beside the way down to the median of the others. (n,) to (n,).
    """
    ranked, start = np.sort(badness[np.isfinite(badness)]), 0
    while len(rest := ranked[start:]) >= _LEAST_RESULTS:
        at = np.arange(len(rest))
        is_level = rest - rest[0] <= _FLAT * (rest[(at + len(rest)) // 2] - rest[0])
        if (count := int(np.flatnonzero(is_level)[-1]) + 1) < _LEAST_RESULTS:
            break
        start += count
    return badness <= ranked[start - 1] if start else np.zeros(len(badness), bool)


def two_valued(points: Array) -> Array:
    """The columns that sort rows into two kinds, as a category's do. (n, d) to (n, kinds) of booleans."""
    is_high = points == points.max(axis=0)
    return np.asarray(is_high[:, (is_high | (points == points.min(axis=0))).all(axis=0) & ~is_high.all(axis=0)])


def level_kinds(kinds: Array, evaluated: Array, points: Array, badness: Array) -> Array:
    """A mask of all rows of the best result's kind, if its results differ only by noise; and so on for the next best.

    Noise hides a plateau from `level_results`, because some of its results seem better than others.
    `kinds` is (n, kinds), from `two_valued`; `points` and `badness` are the evaluated rows'. The result is (n,).
    """
    level, tried = np.zeros(len(kinds), bool), kinds[evaluated]
    while (
        len(evaluated) >= _LEAST_IN_ALL and (rest := np.isfinite(badness) & ~level[evaluated]).sum() > _LEAST_OF_A_KIND
    ):
        best = np.flatnonzero(rest)[np.lexsort((evaluated[rest], badness[rest]))[0]]
        alike = tried[rest] == tried[best]
        narrow = np.flatnonzero(_are_narrow(alike, badness[rest]))
        narrow = narrow[np.argsort(-alike[:, narrow].sum(axis=0), kind="stable")]
        noisy = (at for at in narrow if not _has_trend(points[rest][alike[:, at]], badness[rest][alike[:, at]]))
        if (column := next(noisy, None)) is None:
            break
        level |= kinds[:, column] == tried[best, column]
    return level


def _are_narrow(alike: Array, badness: Array) -> Array:
    """For each kind, whether its results lie close together beside the others. (n, kinds) and (n,) to (kinds,)."""
    inside, outside = alike.sum(axis=0), (~alike).sum(axis=0)
    squares = (badness[:, None] - badness @ alike / inside) ** 2
    within, beyond = (squares * alike).sum(axis=0), (squares * ~alike).sum(axis=0)
    return np.asarray((inside >= _LEAST_OF_A_KIND) & (within * outside < _NARROW**2 * beyond * (inside - 1)))


def _has_trend(points: Array, badness: Array) -> bool:
    """Whether any column explains the results. (n, d) and (n,)."""
    points, badness = points - points.mean(axis=0, dtype=float), badness - badness.mean()
    return bool(
        (len(badness) * (badness @ points) ** 2 > _TREND**2 * (points**2).sum(axis=0) * (badness @ badness)).any()
    )
