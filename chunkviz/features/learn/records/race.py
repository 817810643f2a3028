"""CHUNK against its rivals on the same rows: all compiled, on one thread, and warmed up before the clock starts.

Every runner is timed on the whole job, from checking the rows to a label for each.
"""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.cluster import KMeans, MiniBatchKMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array
from threadpoolctl import threadpool_limits

from chunkviz.common import Array, Progress, no_progress
from chunkviz.engine.chunk import Chunk
from chunkviz.engine.fastmap import sum_of_squares
from chunkviz.features.learn.records.rivals import canopy, gac, gac_labels
from chunkviz.project.cache import cached
from chunkviz.project.study import Study

SIZES = tuple(2**power for power in range(5, 15))
REFINE = 3
_LEAST_LAPS, _LEAST_RUNS = 3, 5
_QUICK_SECONDS, _TIMING_SECONDS = 0.2, 0.02
_CANOPY_ROUNDS, _CANOPY_LOOSENESS = 5, 1.5


@dataclass(frozen=True)
class Timing:
    rows: int
    seconds: float
    distances: int | None
    """None where the library does not tell."""
    looseness: float = 0.0
    """The sum of squares within the clusters, as a share of the table's."""
    clusters: int = 0


Race = dict[str, list[Timing]]


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The best of as many runs as fit in a moment; a short job runs several times, since a busy server delays some."""
    times: list[float] = []
    while sum(times) < _TIMING_SECONDS or (len(times) < _LEAST_RUNS and sum(times) < _QUICK_SECONDS):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return min(times), result


def within_scatter(points: Array, labels: Array) -> float:
    order = np.argsort(labels, kind="stable")
    return sum(map(sum_of_squares, np.split(points[order], np.flatnonzero(np.diff(labels[order])) + 1)))


def _chunk(points: Array, clusters: int | None = None, refine: int = 0) -> tuple[float, Array, int]:
    seconds, fitted = _timed(lambda: Chunk(2, None, clusters, refine, scale=False, n_jobs=1).fit(points))
    return seconds, fitted.labels_, int(fitted.tree_.splits.distances.sum())


def _sized(study: Study, sizes: tuple[int, ...]) -> list[Array]:
    """Ever more of the rows, up to all of them. A small table is halved, so that it too gives a line."""
    most = min(len(study), sizes[-1])
    fitting = [*(size for size in sizes if 1.4 * size < most), most]
    if len(fitting) < _LEAST_LAPS:
        fitting = sorted({max(2, most >> halvings) for halvings in range(_LEAST_LAPS)})
    return [study.matrix("decisions")[study.sample(size)] for size in fitting]


@cached
def to_single_rows(study: Study, *, progress: Progress = no_progress) -> Race:
    """The classic race: both build the whole tree. It goes on for as long as GAC stays quick."""
    race: Race = {"CHUNK": [], "GAC": []}
    for at, points in enumerate(tables := _sized(study, SIZES)):
        seconds, _, distances = _chunk(points)
        race["CHUNK"].append(Timing(len(points), seconds, distances))
        seconds, _, distances = _gac(points, 1)
        race["GAC"].append(Timing(len(points), seconds, distances))
        progress((at + 1) / len(tables))
        if seconds > _QUICK_SECONDS and len(points) >= 256:
            break
    return race


def _canopy(points: Array, clusters: int) -> tuple[float, Array, int]:
    """Its threshold is tuned to give about this many clusters before the clock starts, which flatters it."""
    low, high = 0.0, float(np.linalg.norm(np.ptp(points, axis=0)))
    for _ in range(12):
        middle = (low + high) / 2
        low, high = (middle, high) if canopy(points, middle, middle, 1)[0].max() >= clusters else (low, middle)
    loose = _CANOPY_LOOSENESS * high
    seconds, (labels, distances) = _timed(lambda: canopy(check_array(points), high, loose, _CANOPY_ROUNDS))
    return seconds, labels, distances


def _gac(points: Array, clusters: int) -> tuple[float, Array, int]:
    def fit() -> tuple[Array, int]:
        merges, distances = gac(check_array(points), clusters)
        return gac_labels(merges, len(points)), distances

    seconds, (labels, distances) = _timed(fit)
    return seconds, labels, distances


def _library(model: Any, points: Array, clusters: int) -> tuple[float, Array, None]:
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        seconds, fitted = _timed(lambda: model(clusters, n_init=1, random_state=0).fit(points))
    return seconds, fitted.labels_, None


_RUNNERS: dict[str, Callable[[Array, int], tuple[float, Array, int | None]]] = {
    "CHUNK": _chunk,
    "CHUNK, refined": partial(_chunk, refine=REFINE),
    "GAC": _gac,
    "canopy": _canopy,
    "mini-batch k-means": partial(_library, MiniBatchKMeans),
    "Elkan k-means": partial(_library, partial(KMeans, algorithm="elkan")),
}


@cached
def to_clusters(study: Study, *, progress: Progress = no_progress) -> Race:
    """Everyone makes √N clusters, so that their quality can be compared too."""
    race: Race = {name: [] for name in _RUNNERS}
    for at, points in enumerate(tables := _sized(study, SIZES[:-1])):
        for name, runner in _RUNNERS.items():
            seconds, labels, distances = runner(points, max(2, round(len(points) ** 0.5)))
            looseness = max(0.0, within_scatter(points, labels) / (sum_of_squares(points) or 1))
            race[name].append(Timing(len(points), seconds, distances, looseness, len(set(labels))))
        progress((at + 1) / len(tables))
        if max(laps[-1].seconds for laps in race.values()) > _QUICK_SECONDS and len(points) >= 256:
            break
    return race
