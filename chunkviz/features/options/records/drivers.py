"""Which decisions drive each goal: how much worse a model predicts rows it never saw once a decision is shuffled."""

import json
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.model_selection import KFold

from chunkviz.common import Array, Progress, no_progress
from chunkviz.engine.goals import comparable
from chunkviz.project.cache import cached
from chunkviz.project.limits import Limits, qualifying
from chunkviz.project.study import Study, sample_of
from chunkviz.tables.cells import OTHER
from chunkviz.tables.codes import is_code
from chunkviz.tables.table import Table
from chunkviz.tables.trials import unfinished

LEAST_ROWS, MOST_GOALS = 20, 12
_MOST_ROWS, _MOST_CELLS, _MOST_TRIED, _MOST_SHOWN = 1_500, 150_000, 12, 6
_FOLDS, _TREES = 3, 30
_LEAST_EXPLAINED, _LEAST_SHARE, _LEAST_TREND = 0.1, 0.03, 0.2


@dataclass(frozen=True)
class Driver:
    name: str
    share: float
    """Of the harm that shuffling all the decisions, one at a time, does."""
    way: str
    """Which of its values go with a better goal, counted on every row; '' if there is no steady trend."""


@dataclass(frozen=True)
class GoalDrivers:
    goal: str
    rows: int
    total: int
    explained: float
    """R² on the goal's ranks, for rows that the model did not see."""
    drivers: list[Driver]
    """Empty if the decisions predict the goal no better than chance would."""


def goal_drivers(study: Study, limits: Limits, progress: Progress = no_progress) -> list[GoalDrivers]:
    """Among the rows within the limits, for the first goals."""
    return _goal_drivers(study, json.dumps(limits), progress=progress)


@cached
def _goal_drivers(study: Study, limits: str, *, progress: Progress) -> list[GoalDrivers]:
    table, found = study.table, []
    qualifies = qualifying(table, json.loads(limits)) & ~unfinished(table)
    columns = np.array([feature.column for feature in study.features("decisions")])
    goals = table.goals[:MOST_GOALS] if table.decisions else []
    for at, goal in enumerate(goals):
        costs = study.goals().values[:, at]
        known = np.flatnonzero(qualifies & np.isfinite(costs))
        rows = sample_of(known, min(_MOST_ROWS, _MOST_CELLS // len(columns)))
        explained, drivers = 0.0, []
        if len(rows) >= LEAST_ROWS and np.ptp(ranks := rankdata(costs[rows])):
            progress(at / len(goals))
            explained, harms = _harms(study.matrix("decisions")[rows], ranks, columns)
            if explained > max(_LEAST_EXPLAINED, 6 / len(rows)) and harms.sum() > 0:
                shares = (harms / harms.sum()).nlargest(_MOST_SHOWN)
                kept = shares[shares >= _LEAST_SHARE].items()
                drivers = [Driver(name, share, _way(table, name, known, costs[known])) for name, share in kept]
        found.append(GoalDrivers(goal, len(rows), len(known), max(0.0, explained), drivers))
    return found


def _harms(points: Array, ranks: Array, columns: Array) -> tuple[float, pd.Series]:
    rng, error, harms = np.random.default_rng(0), 0.0, pd.Series(0.0, pd.unique(columns))
    for taught, held in KFold(_FOLDS, shuffle=True, random_state=0).split(points):
        model = ExtraTreesRegressor(_TREES, min_samples_leaf=2, random_state=0).fit(points[taught], ranks[taught])
        tried = pd.Series(model.feature_importances_).groupby(columns).sum().nlargest(_MOST_TRIED).index
        shuffled = [np.where(columns == name, rng.permutation(points[held]), points[held]) for name in tried]
        guesses = model.predict(np.vstack([points[held], *shuffled])).reshape(-1, len(held))
        errors = ((guesses - ranks[held]) ** 2).sum(axis=1)
        error += errors[0]
        harms[tried] += errors[1:] - errors[0]
    return 1 - error / (ranks.var() * len(ranks)), harms.clip(lower=0)


def _way(table: Table, name: str, rows: Array, costs: Array) -> str:
    if table.has_sentences(name):
        return ""
    if is_code(table, name) or not (table.is_quantity(name) or table.is_ordered(name)):
        codes, names = table.categories(name)
        means = pd.Series(comparable(costs[:, None])[:, 0]).groupby(codes[rows]).mean().round(12)
        best = [names[code] for code in means.index[means == means.max()]]
        if OTHER in best or len(best) == len(means):
            return ""
        if len(best) > 2:
            return f"{best[0]} and {len(best) - 1} others tie for best"
        return f"{best[0]} is best" if len(best) == 1 else f"{best[0]} and {best[1]} tie for best"
    known = ~np.isnan(values := table.numbers(name)[rows])
    if not known.any() or values[known].min() == values[known].max() or costs[known].min() == costs[known].max():
        return ""
    trend = np.corrcoef(rankdata(values[known]), rankdata(costs[known]))[0, 1]
    return "" if abs(trend) < _LEAST_TREND else "more is worse" if trend > 0 else "more is better"
