"""CHUNK against its rivals on the same rows: all compiled, on one thread, and warmed up before the clock starts."""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.cluster import KMeans, MiniBatchKMeans
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from chunkviz.common import Array, Progress, no_progress
from chunkviz.engine.fastmap import sum_of_squares
from chunkviz.engine.kernels.grow import Growth, grow, grow_nodes
from chunkviz.engine.runtime import root_key
from chunkviz.engine.tree import Status
from chunkviz.lesson.rivals import canopy, gac, gac_labels
from chunkviz.project.cache import cached
from chunkviz.project.study import Study

SIZES = tuple(2**power for power in range(5, 15))
REFINE = 3
_QUICK_SECONDS, _TIMING_SECONDS = 0.2, 0.02
_CANOPY_ROUNDS, _CANOPY_LOOSENESS = 5, 1.5


@dataclass(frozen=True)
class Lap:
    rows: int
    seconds: float
    distances: int | None
    """None where the library does not tell."""
    scatter: float = 0.0
    """The within-cluster sum of squares: lower is tighter."""
    clusters: int = 0


Race = dict[str, list[Lap]]


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The best of as many runs as fit in a moment; a short job runs at least twice."""
    times: list[float] = []
    while sum(times) < _TIMING_SECONDS or (len(times) < 2 and times[0] < _QUICK_SECONDS):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return min(times), result


def within_scatter(points: Array, labels: Array) -> float:
    order = np.argsort(labels, kind="stable")
    return sum(map(sum_of_squares, np.split(points[order], np.flatnonzero(np.diff(labels[order])) + 1)))


def _chunk(points: Array, growth: Growth) -> tuple[float, Array, int]:
    key = root_key(0)
    seconds, _ = _timed(lambda: grow_nodes(points.copy(), growth, key))
    tree = grow(points.copy(), growth, key)
    split_rows = int(tree.size[tree.status == Status.SPLIT].sum())
    # Two passes find the poles and one projects; each round of refining, and a leaf budget, add at most one more.
    passes = 3 + growth.refine + (growth.max_leaves < len(points))
    return seconds, tree.labels(), passes * split_rows


def _sized(study: Study, sizes: tuple[int, ...]) -> list[Array]:
    fitting = [size for size in sizes if size <= len(study)] or [len(study)]
    return [study.matrix("decisions")[study.sample(size)] for size in fitting]


@cached
def to_single_rows(study: Study, *, progress: Progress = no_progress) -> Race:
    """The classic race: both build the whole tree. It goes on for as long as GAC stays quick."""
    race: Race = {"CHUNK": [], "GAC": []}
    for at, points in enumerate(tables := _sized(study, SIZES)):
        seconds, _, distances = _chunk(points, Growth(min_size=2))
        race["CHUNK"].append(Lap(len(points), seconds, distances))
        seconds, (_, distances) = _timed(partial(gac, points))
        race["GAC"].append(Lap(len(points), seconds, distances))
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
    seconds, (labels, distances) = _timed(lambda: canopy(points, high, _CANOPY_LOOSENESS * high, _CANOPY_ROUNDS))
    return seconds, labels, distances


def _gac(points: Array, clusters: int) -> tuple[float, Array, int]:
    seconds, (merges, distances) = _timed(lambda: gac(points))
    return seconds, gac_labels(merges, clusters), distances


def _library(model: Any, points: Array, clusters: int) -> tuple[float, Array, None]:
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        seconds, fitted = _timed(lambda: model(clusters, n_init=1, random_state=0).fit(points))
    return seconds, fitted.labels_, None


_RUNNERS: dict[str, Callable[[Array, int], tuple[float, Array, int | None]]] = {
    "CHUNK": lambda points, clusters: _chunk(points, Growth(2, max_leaves=clusters)),
    "CHUNK, refined": lambda points, clusters: _chunk(points, Growth(2, max_leaves=clusters, refine=REFINE)),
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
            seconds, labels, distances = runner(points, round(len(points) ** 0.5))
            race[name].append(Lap(len(points), seconds, distances, within_scatter(points, labels), len(set(labels))))
        progress((at + 1) / len(tables))
        if max(laps[-1].seconds for laps in race.values()) > _QUICK_SECONDS and len(points) >= 256:
            break
    return race


def looseness(race: Race) -> dict[str, float]:
    """Each runner's last sum of squares, as a multiple of the tightest."""
    scatters = {name: max(laps[-1].scatter, 1e-9) for name, laps in race.items()}
    return {name: scatter / min(scatters.values()) for name, scatter in scatters.items()}
