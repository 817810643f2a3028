"""Slices: where no gap parts the rows, compact parts of them that are still worth a name."""

import numpy as np

from chunkviz.common import Array, Progress, no_progress
from chunkviz.engine.groups.pieces import pieces, scatter, squared_distances

_TRIES, _ROUNDS, _JUDGES = 4, 30, 1_500
_NEARLY = 0.1
MOST_SLICES = 10


def slices(points: Array, count: int, rng: np.random.Generator) -> Array:
    """The most compact of a few tries at `count` leaves, each finished by nearest-centroid rounds.

    (n, d) to labels, (n,).
    """
    if count == 1 or len(points) == 1:
        return np.zeros(len(points), int)
    tries = [pieces(points, count, rng, _ROUNDS) for _ in range(_TRIES)]
    return min(tries, key=lambda labels: scatter(points, labels).sum())


class Silhouette:
    """Scores groupings of the same points by their silhouette: from -1 to 1, how much nearer rows are to their own."""

    def __init__(self, points: Array) -> None:
        self._rows = np.unique(np.linspace(0, len(points) - 1, _JUDGES).astype(int))
        self._distances = np.sqrt(squared_distances(points[self._rows], points[self._rows]))
        np.fill_diagonal(self._distances, 0)

    def __call__(self, labels: Array) -> float:
        own = np.unique(labels[self._rows], return_inverse=True)[1]
        sizes, rows = np.bincount(own), np.arange(len(own))
        if len(sizes) < 2:
            return 0.0
        means = self._distances @ np.eye(len(sizes))[own] / sizes
        inside = means[rows, own] * sizes[own] / np.maximum(sizes[own] - 1, 1)
        means[rows, own] = np.inf
        outside = means.min(axis=1)
        return float(np.mean((sizes[own] > 1) * (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-300)))


def best_slices(points: Array, rng: np.random.Generator, progress: Progress = no_progress) -> Array:
    """The fewest slices that score nearly as well as any number does, by silhouette or by the variance ratio.

    The silhouette alone goes on rising among categories, until each combination of them has its own slice.
    (n, d) to labels, (n,).
    """
    judge, tried = Silhouette(points), []
    for count in range(2, max(2, min(MOST_SLICES, len(points) // 5)) + 1):
        tried.append(slices(points, count, rng))
        progress(count / MOST_SLICES)
    scores = np.array([(judge(labels), _variance_ratio(points, labels)) for labels in tried])
    best = scores.max(axis=0)
    return tried[int((scores >= best - _NEARLY * abs(best)).any(axis=1).argmax())]


def _variance_ratio(points: Array, labels: Array) -> float:
    """Calinski and Harabasz's: the spread between slices over that within them, each by its degrees of freedom."""
    total, within, count = len(points) * points.var(axis=0).sum(), scatter(points, labels).sum(), labels.max() + 1
    return float((total - within) / max(count - 1, 1) / (within + 1e-12) * (len(points) - count))


def shared_out(parts: list[Array], count: int, rng: np.random.Generator, progress: Progress) -> list[Array]:
    """`count` slices among some sets of points. Each next one goes to the set that it makes most compact."""
    if len(parts) == 1:
        return [slices(parts[0], count, rng)]
    now = [slices(points, 1, rng) for points in parts]
    after: dict[int, tuple[float, Array]] = {}
    for done in range(len(parts), count):
        for at in sorted(set(range(len(parts))) - after.keys()):
            finer = slices(parts[at], int(now[at].max()) + 2, rng)
            gain = scatter(parts[at], now[at]).sum() - scatter(parts[at], finer).sum()
            after[at] = gain if finer.max() > now[at].max() else -np.inf, finer
        best = max(after, key=lambda at: after[at][0])
        now[best] = after.pop(best)[1]
        progress(done / count)
    return now
