"""The experiments of chapters 8 and 9 that take many runs."""

import numpy as np

from chunkviz.common import Array, Progress, no_progress
from chunkviz.features.evolve.records.arenas import Arena, Side
from chunkviz.features.evolve.records.replay import SEEDS
from chunkviz.optimize.evolution import evolve
from chunkviz.project.cache import cached

POPULATIONS, BUDGETS = (50, 100, 200, 500), (50, 200, 2_000)
COSTED = ("sharing", "clearing", "chunk", "crowding")
RIVALS = ("gale", "nsga2", "score", "random")
_GENERATIONS = 5


@cached
def distances_a_generation(arena: Arena, progress: Progress = no_progress) -> dict[str, list[float]]:
    """By method, for each of `POPULATIONS`."""
    counts: dict[str, list[float]] = {}
    for at, method in enumerate(COSTED):
        rule, problem = arena.methods[method].rule(Side(method)), arena.problem
        runs = (evolve(problem.cost, problem.bounds, (_GENERATIONS + 1) * n, rule, population=n) for n in POPULATIONS)
        counts[method] = [run.distances / _GENERATIONS for run in runs]
        progress((at + 1) / len(COSTED))
    return counts


def _found(arena: Arena, method: str, budget: int, seed: int) -> float:
    """Judged on all that was evaluated, since some methods keep an archive and others do not."""
    tried: list[Array] = []

    def recorded(x: Array) -> Array:
        tried.append(x)
        return arena.problem.cost(x)

    evolve(recorded, arena.problem.bounds, budget, method, seed, history=2)
    return arena.result(np.vstack(tried), arena.problem.cost(np.vstack(tried)))


@cached
def found_by_budget(arena: Arena, progress: Progress = no_progress) -> dict[str, list[float]]:
    """By method, the mean hypervolume for each of `BUDGETS`, with the method's usual settings."""
    results = np.zeros((SEEDS, len(RIVALS), len(BUDGETS)))
    for done, (seed, method, budget) in enumerate(np.ndindex(results.shape), 1):
        results[seed, method, budget] = _found(arena, RIVALS[method], BUDGETS[budget], seed)
        progress(done / results.size)
    return dict(zip(RIVALS, results.mean(axis=0).tolist(), strict=True))
