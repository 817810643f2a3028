"""Slices: where no gap parts the rows, compact parts of them that are still worth a name."""

from dataclasses import dataclass, field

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


def most_slices(rows: int) -> int:
    return max(2, min(MOST_SLICES, rows // 5))


@dataclass(frozen=True, eq=False)
class Slicer:
    """Slices some sets of points, each (n, d). A set's slices depend only on their number, and are cut once."""

    parts: list[Array]
    seed: int
    _cut: dict[tuple[int, int], tuple[Array, float]] = field(default_factory=dict)

    def labels(self, part: int, count: int) -> Array:
        return self._sliced(part, count)[0]

    def best_count(self, part: int, progress: Progress = no_progress) -> int:
        """The fewest slices that score nearly as well as any number does, by silhouette or by the variance ratio.

        The silhouette alone goes on rising among categories, until each combination of them has its own slice.
        """
        points, judge, tried = self.parts[part], Silhouette(self.parts[part]), []
        for count in range(2, most_slices(len(points)) + 1):
            tried.append(self.labels(part, count))
            progress(count / MOST_SLICES)
        scores = np.array([(judge(labels), _variance_ratio(points, labels)) for labels in tried])
        best = scores.max(axis=0)
        return 2 + int((scores >= best - _NEARLY * abs(best)).any(axis=1).argmax())

    def shares(self, count: int, progress: Progress = no_progress) -> list[int]:
        """How many of `count` slices each set gets. Each next one goes to the set that it makes most compact."""
        if len(self.parts) == 1:
            return [count]
        shares = [1] * len(self.parts)
        for done in range(len(self.parts), count):
            shares[max(range(len(shares)), key=lambda part: self._gain(part, shares[part]))] += 1
            progress(done / count)
        return shares

    def _gain(self, part: int, count: int) -> float:
        (now, before), (finer, after) = self._sliced(part, count), self._sliced(part, count + 1)
        return before - after if finer.max() > now.max() else -np.inf

    def _sliced(self, part: int, count: int) -> tuple[Array, float]:
        if (part, count) not in self._cut:
            labels = slices(self.parts[part], count, np.random.default_rng(self.seed))
            self._cut[part, count] = labels, float(scatter(self.parts[part], labels).sum())
        return self._cut[part, count]


def _variance_ratio(points: Array, labels: Array) -> float:
    """Calinski and Harabasz's: the spread between slices over that within them, each by its degrees of freedom."""
    total, within, count = len(points) * points.var(axis=0).sum(), scatter(points, labels).sum(), labels.max() + 1
    return float((total - within) / max(count - 1, 1) / (within + 1e-12) * (len(points) - count))
