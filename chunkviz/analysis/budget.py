"""How well a search spends its evaluations, beside SWAY and random sampling."""

from dataclasses import dataclass

import numpy as np

from chunkviz.analysis.maps import Drawn, Plane, drawn
from chunkviz.common import Array, Progress, no_progress
from chunkviz.optimize.search import METHODS, regret, search
from chunkviz.project.cache import cached
from chunkviz.project.study import Study

POOL_ROWS = 2_000
"""The page repeats the search many times, so it searches a sample of a larger table."""
SEEDS = 20


@dataclass(frozen=True, eq=False)
class Run:
    rows: Array
    """In the order evaluated."""
    regrets: Array
    """Of the best row so far, after each evaluation."""
    best: Array
    """That row."""


@cached
def pool_regrets(study: Study) -> Array:
    """A row that lacks a goal is as bad as the worst."""
    goals = study.goals().values[study.sample(POOL_ROWS)]
    if np.isnan(goals).any(axis=1).all():
        return np.ones(len(goals))
    regrets = regret(goals)
    return np.nan_to_num(regrets, nan=np.nanmax(regrets))


@cached
def run(study: Study, budget: int, seed: int, method: str) -> Run:
    pool, goals = study.sample(POOL_ROWS), study.goals().values
    found = search(study.matrix("decisions")[pool], lambda at: goals[pool[at]], budget, seed, method=method)
    regrets, rows = pool_regrets(study)[found.evaluated], pool[found.evaluated]
    return Run(rows, np.minimum.accumulate(regrets), rows[[regrets[: at + 1].argmin() for at in range(len(rows))]])


def regret_curves(study: Study, budget: int, progress: Progress = no_progress) -> dict[str, Array]:
    """For each method, a row of regrets for each seed."""
    curves: dict[str, list[Array]] = {method: [] for method in METHODS}
    for seed in range(SEEDS):
        for method in METHODS:
            curves[method].append(run(study, budget, seed, method).regrets)
        progress((seed + 1) / SEEDS)
    return {method: np.array(rows) for method, rows in curves.items()}


def searched_rows(study: Study, plane: Plane) -> Drawn:
    """The rows among which a search looks."""
    return drawn(study, plane, study.sample(POOL_ROWS))
