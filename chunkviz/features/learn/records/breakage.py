"""Experiments on where CHUNK breaks, and on what refining mends."""

from dataclasses import dataclass

import numpy as np
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix
from sklearn.preprocessing import minmax_scale

from chunkviz.common import Array
from chunkviz.engine.chunk import Chunk
from chunkviz.features.learn.records.anatomy import flat_points
from chunkviz.present.records.cuts import Partition, chunk_partition
from chunkviz.present.records.maps import principal_components, principal_directions
from chunkviz.project.cache import cached
from chunkviz.project.study import Study

NOISE_COLUMNS, REFINE, SEEDS = 10, 5, 10
MOST_ROWS = 1000


def _model(depth: int, seed: int = 0, refine: int = 0) -> Chunk:
    return Chunk(2, depth, refine=refine, scale=False, random_state=seed)


def _matrix(study: Study) -> Array:
    return study.matrix("decisions")[study.sample(MOST_ROWS)]


def first_component(matrix: Array) -> Array:
    return principal_directions(matrix)[:, 0]


def cosines(matrix: Array, refine: int = 0) -> Array:
    """For each seed, how closely the root's line follows the first principal component."""
    lines = [_model(1, seed, refine).fit(matrix).tree_.splits.lines[0, 1] for seed in range(SEEDS)]
    return np.abs(np.array(lines) @ first_component(matrix))


@cached
def cosines_of(study: Study, refine: int = 0) -> Array:
    return cosines(_matrix(study), refine)


def classic_cosines() -> dict[str, Array]:
    return {name: cosines(minmax_scale(load().data)) for name, load in (("Iris", load_iris), ("Wine", load_wine))}


def purity(groups: Array, labels: Array) -> float:
    """The share of rows that belong to their leaf's commonest group."""
    return float(contingency_matrix(groups, labels).max(axis=0).sum() / len(groups))


@dataclass(frozen=True, eq=False)
class Contrast:
    """The same rows clustered twice, and one number on the second result; 1 is perfect."""

    before: Partition
    after: Partition
    measure: float


def _on_plane(plane: Array, matrix: Array, model: Chunk) -> Partition:
    return Partition(plane, model.fit(matrix).tree_, {})


def _plane(matrix: Array) -> Array:
    return matrix if matrix.shape[1] == 2 else principal_components(matrix)


@cached
def noise(study: Study, seed: int = 0, refine: int = 0) -> Contrast:
    """Four leaves with noise columns added, judged by their purity in the four groups found without."""
    matrix = _matrix(study)
    noisy = np.column_stack([matrix, minmax_scale(np.random.default_rng(0).normal(size=(len(matrix), NOISE_COLUMNS)))])
    before, after = (_on_plane(_plane(matrix), m, _model(2, seed, refine)) for m in (matrix, noisy))
    return Contrast(before, after, purity(before.tree.labels(), after.tree.labels()))


@cached
def outlier(study: Study, seed: int = 0, refine: int = 0) -> Contrast:
    """The first cut with one far row in the worst of eight places, judged by the share of rows that keep their half."""
    points = flat_points(study)
    before = chunk_partition(points, _model(1, seed, refine))
    contrasts = []
    for angle in np.linspace(0, 2 * np.pi, 8, endpoint=False):
        spoilt = np.vstack([points, points.mean(axis=0) + 12 * np.array([np.cos(angle), np.sin(angle)])])
        after = chunk_partition(spoilt, _model(1, seed, refine))
        same = float((before.tree.labels() == after.tree.labels()[:-1]).mean())
        contrasts.append(Contrast(before, after, max(same, 1 - same)))
    return min(contrasts, key=lambda contrast: contrast.measure)


@cached
def rings(study: Study, seed: int = 0, refine: int = 0) -> Contrast:
    """Four leaves on the Rings sample, judged by their agreement with the two rings."""
    points, groups = _matrix(study).astype(float), study.table.categories("ring")[0][study.sample(MOST_ROWS)]
    truth = _on_plane(points, groups[:, None].astype(float), _model(1))
    found = chunk_partition(points, _model(2, seed, refine))
    return Contrast(truth, found, max(0.0, adjusted_rand_score(groups, found.tree.labels())))


@cached
def another_seed(study: Study, seed: int = 0, refine: int = 0) -> Contrast:
    """Eight leaves from two seeds, judged by their agreement."""
    matrix = _matrix(study)
    one, other = (_on_plane(_plane(matrix), matrix, _model(3, s, refine)) for s in (seed, seed + 1))
    return Contrast(one, other, max(0.0, adjusted_rand_score(one.tree.labels(), other.tree.labels())))


def mending(wide: Study, grouped: Study, ringed: Study, even: Study) -> dict[str, tuple[float, float]]:
    """Each experiment's measure without refining and with it, as means over the seeds."""
    trials = {"noise columns": (noise, grouped), "an outlier": (outlier, grouped), "rings": (rings, ringed)}
    trials["another seed"] = another_seed, even
    results = {"the line's direction": [float(cosines_of(wide, refine).mean()) for refine in (0, REFINE)]}
    for name, (trial, study) in trials.items():
        results[name] = [float(np.mean([trial(study, seed, r).measure for seed in range(SEEDS)])) for r in (0, REFINE)]
    return {name: (plain, refined) for name, (plain, refined) in results.items()}
