"""How well a search spends its evaluations, beside SWAY and random sampling."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from chunkviz.common import Array, Progress, no_progress, part_of
from chunkviz.engine.goals import complete
from chunkviz.optimize.search import METHODS, Search, regret
from chunkviz.present.records.maps import Drawn, Plane, drawn
from chunkviz.project.cache import cached
from chunkviz.project.study import Study, sample_of

POOL_ROWS = 2_000
"""The page repeats the search many times, so it searches a sample of a larger table."""
SEEDS = 20
STAGES = (32, 64, 128)
"""Searches are run to these lengths, each going on from the last. Every budget reads the start of one."""


@dataclass(frozen=True, eq=False)
class SearchTrace:
    rows: Array
    """In the order evaluated."""
    regrets: Array
    """Of the best row so far, after each evaluation."""
    best: Array
    """That row."""
    place: int
    """The last best row's among those searched, from 1."""


@cached
def pool(study: Study) -> Array:
    """The rows among which a search looks. Only one with every goal has an answer to give."""
    return sample_of(np.flatnonzero(complete(study.goals().values)), POOL_ROWS)


@cached
def _regrets(study: Study) -> Array:
    """Within the bounds that scores use, or one stray value would make its goal count for nothing."""
    return regret(study.goals().values[pool(study)].clip(*study.goals().bounds))


@cached
def _order(study: Study, seed: int, method: str, stage: int, progress: Progress = no_progress) -> Array:
    """Places in the pool. The search is not told its budget, so a smaller one only stops it sooner."""
    goals = study.goals().values[pool(study)]
    hunt = Search(study.matrix("decisions")[pool(study)], seed, method=method, repeats=True)
    if stage and method != "sway":  # SWAY would lose its place in the tree, and costs little to run again
        hunt.tell(earlier := _order(study, seed, method, stage - 1, progress), goals[earlier])
    for done in range(len(hunt.found.evaluated), min(STAGES[stage], len(goals))):
        progress(done / STAGES[stage])
        hunt.tell(rows := hunt.ask(), goals[rows])
    return hunt.found.evaluated


def run(study: Study, budget: int, seed: int, method: str, progress: Progress = no_progress) -> SearchTrace:
    order = _order(study, seed, method, int(np.searchsorted(STAGES, budget)), progress)[:budget]
    rows, regrets = pool(study)[order], _regrets(study)[order]
    least = np.minimum.accumulate(regrets)
    best = np.maximum.accumulate(np.arange(len(rows)) * (np.diff(least, prepend=np.inf) < 0))
    return SearchTrace(rows, least, rows[best], 1 + int((_regrets(study) < least[-1]).sum()))


def regret_curves(study: Study, budget: int, progress: Progress = no_progress) -> dict[str, Array]:
    """For each method, a row of regrets for each seed."""
    curves: dict[str, list[Array]] = {method: [] for method in METHODS}
    runs = list(product(range(SEEDS), METHODS))
    for done, (seed, method) in enumerate(runs):
        curves[method].append(run(study, budget, seed, method, part_of(progress, done, len(runs))).regrets)
    return {method: np.array(rows) for method, rows in curves.items()}


def searched_rows(study: Study, plane: Plane) -> Drawn:
    return replace(drawn(study, plane, pool(study)), total=int(complete(study.goals().values).sum()))
