"""A guess at how rows will rank, from the rows tried so far: a Gaussian process on columns weighted by relevance."""

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.stats import rankdata

from chunkviz.common import Array

_LEAST_WEIGHT = 0.05
_NOISE = 0.02
_FOLDS = 16


class Surrogate:
    """Estimates are in standard deviations of the ranks, and lower is better. `spread` is each column's variance."""

    def __init__(self, points: Array, ranks: Array, spread: Array) -> None:
        """`points` is (n, d), `ranks` (n,) and `spread` (d,)."""
        weights = _relevance(points, ranks)
        self._stretch = np.sqrt(weights / (2 * weights @ spread or 1.0)).astype(np.float32)
        self._points, self._ranks = points, (ranks - ranks.mean()) / (ranks.std() or 1.0)

    def distances(self, these: Array, those: Array) -> Array:
        """1 is the typical distance between two rows. (n, d) and (m, d) to (n, m)."""
        these, those = these * self._stretch, those * self._stretch
        squares = -2 * these @ those.T
        squares += np.einsum("ij,ij->i", these, these)[:, None]
        squares += np.einsum("ij,ij->i", those, those)
        return np.asarray(np.sqrt(np.abs(squares, out=squares), out=squares))

    def predict(self, points: Array, awaited: Array | None = None) -> tuple[Array, Array]:
        """An estimate and a doubt for each point.

        The `awaited` points are taken to come out as predicted, which moves no estimate and lifts the doubt near them.
        `points` is (n, d), and each result (n,).
        """
        seen, known = self._points if awaited is None else np.vstack([self._points, awaited]), len(self._points)
        factor = cholesky(self._likeness(seen, seen) + _NOISE * np.eye(len(seen)), lower=True)
        whitening = solve_triangular(factor, np.eye(len(seen)), lower=True).astype(np.float32)
        whitened = whitening @ self._likeness(seen, points)
        estimates = (whitening[:known, :known] @ self._ranks).astype(np.float32) @ whitened[:known]
        return estimates, np.sqrt(np.maximum(0, 1 - np.einsum("ij,ij->j", whitened, whitened)))

    def _likeness(self, these: Array, those: Array) -> Array:
        """Matérn 3/2. (n, d) and (m, d) to (n, m)."""
        apart = self.distances(these, those) * 3**0.5
        return np.asarray((1 + apart) * np.exp(-apart))


def _relevance(points: Array, ranks: Array) -> Array:
    """A weight for each column, by its squared correlation with the ranks. (n, d) and (n,) to (d,)."""
    points, ranks = points - points.mean(axis=0, dtype=float), ranks - ranks.mean()
    spread = (points**2).sum(axis=0)
    fit = (ranks @ points) ** 2 / np.where(spread > 0, spread, np.inf)
    return np.asarray(fit / (fit.max() or 1) + _LEAST_WEIGHT)


def foresight(points: Array, ranks: Array, spread: Array) -> float:
    """The rank correlation between results and their estimates, each made without that result. Chance gives 0.

    The arrays are as for `Surrogate`.
    """
    folds, estimates = np.arange(len(ranks)) % _FOLDS, np.empty(len(ranks))
    for fold in np.unique(folds):
        held = folds == fold
        estimates[held] = Surrogate(points[~held], ranks[~held], spread).predict(points[held])[0]
    estimates = rankdata(estimates.round(9))
    return float(np.corrcoef(estimates, ranks)[0, 1]) if np.ptp(estimates) and np.ptp(ranks) else 0.0
