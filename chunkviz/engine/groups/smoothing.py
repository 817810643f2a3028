"""The rows in which gaps are looked for, with the steps that are only the way a column was recorded taken out."""

from dataclasses import dataclass

import numpy as np
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.extmath import randomized_svd

from chunkviz.common import Array

_NEIGHBOURS = 2.5
"""Times the logarithm of the number of rows."""
_MOST_AXES = 40
_LEAST_MEASURED_SHARE = 0.1
_MOST_ODD = 0.1
"""As a share of the rarer of the two values' rows."""


@dataclass(frozen=True, eq=False)
class SmoothedRows:
    points: Array
    is_measured: Array
    """For each column, whether it holds amounts. The others are categories, of two values."""
    measured: Array
    """The measured columns, smoothed; no columns if they carry almost none of the distance."""
    smooth: Array
    """`points` with the measured columns smoothed."""
    steps: Array
    """For each column, the distance between its two values; 0 if it is measured."""
    neighbours: Array
    """Each row's nearest rows in `measured`."""
    reach: Array
    """The distance to the last of them."""

    @classmethod
    def of(cls, points: Array, rng: np.random.Generator) -> "SmoothedRows":
        steps = np.array([_step(values) for values in points.T])
        is_measured = np.isnan(steps)
        smooth, variances = points.copy(), points.var(axis=0)
        for column in np.flatnonzero(is_measured):
            smooth[:, column] = _smoothed(points[:, column], rng)
        counts = variances[is_measured].sum() >= _LEAST_MEASURED_SHARE * variances.sum()
        measured = smooth[:, is_measured & counts]
        if measured.shape[1] > _MOST_AXES:
            measured = measured - measured.mean(axis=0)
            measured = measured @ randomized_svd(measured, _MOST_AXES, random_state=0)[2].T
        return cls(points, is_measured, measured, smooth, np.nan_to_num(steps), *_neighbourhoods(measured))


def _step(values: Array) -> float:
    """The distance between a category's two values, or NaN. A few odd codes do not make amounts of a yes or no."""
    distinct, counts = np.unique(values, return_counts=True)
    two = np.argsort(-counts, kind="stable")[:2]
    odd = len(values) - counts[two].sum()
    return float(np.ptp(distinct[two])) if odd <= _MOST_ODD * counts[two[-1]] else np.nan


def _neighbourhoods(points: Array) -> tuple[Array, Array]:
    if not points.shape[1]:
        return np.empty((len(points), 0), int), np.zeros(len(points))
    count = min(len(points) - 1, round(_NEIGHBOURS * np.log(len(points))))
    distances, neighbours = NearestNeighbors(n_neighbors=count).fit(points).kneighbors()
    return neighbours, distances[:, -1]


def _smoothed(values: Array, rng: np.random.Generator) -> Array:
    """Spread each value halfway to the next ones, as if it had been rounded; but not far into a wide gap."""
    distinct, which = np.unique(values, return_inverse=True)
    steps = np.diff(distinct)
    below, above = np.r_[steps[0], steps], np.r_[steps, steps[-1]]
    below[0], above[-1] = steps[:2].min(), steps[-2:].min()
    down, up = np.minimum(below, 3 * above) / 2, np.minimum(above, 3 * below) / 2
    return np.asarray(values + rng.uniform(-down[which], up[which]))
