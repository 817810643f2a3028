"""Where a shortlist's niches lie: on two goals, among the decisions, and along every goal at once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from chunkviz.common import Array
from chunkviz.engine.goals import goal_range, merit
from chunkviz.features.options.records.cards import Shortlist
from chunkviz.present.records.map_choice import MapChoice, decisions_choice
from chunkviz.present.words import cells_of
from chunkviz.project.project import Project
from chunkviz.project.study import Study, sample_of
from chunkviz.tables.table import Table

MAP_CONTROLS = ("mapX", "mapY")
"""In a link, `x` and `y` are the goal chart's."""
_NICHE_LINES = 40
_JUDGED_ROWS, _JUDGED_COLUMNS, _BANDS = 400, 100, 5


def decision_map(project: Project) -> MapChoice:
    return decisions_choice(project, "options", MAP_CONTROLS)


def usual_pair(study: Study, shortlist: Shortlist) -> tuple[str, str]:
    """The first two goals. One goal stands over the decision that best tells the niches apart.

    If all the niches' rows tie on it, as on a goal of yes and no, a second decision takes its place.
    """
    table, goals = study.table, study.table.goals
    if len(goals) > 1 or not table.decisions:
        return goals[0], goals[min(1, len(goals) - 1)]
    members = [sample_of(card.option.members, _JUDGED_ROWS) for card in shortlist.cards]
    rows, niches = np.concatenate(members), np.repeat(np.arange(len(members)), list(map(len, members)))
    names = sorted(table.decisions[:_JUDGED_COLUMNS], key=lambda name: not table.is_quantity(name))
    bands = {name: _bands(table, name, rows) for name in names}
    across = max(names, key=lambda name: _told_apart(bands[name], niches))
    if len(names) == 1 or len(members) == 1 or np.ptp(study.goals().values[shortlist.pool.rows]):
        return across, goals[0]
    others = (name for name in names if name != across)
    return across, max(others, key=lambda name: _told_apart(bands[across] * len(rows) + bands[name], niches))


def _bands(table: Table, name: str, rows: Array) -> Array:
    """Each row's category or band of numbers, as a number below len(rows)."""
    if not table.is_quantity(name):
        return np.asarray(pd.factorize(table.categories(name)[0][rows])[0])
    ranks = pd.Series(table.numbers(name)[rows]).rank(pct=True)
    return np.asarray(pd.factorize(np.ceil(ranks * _BANDS), use_na_sentinel=False)[0])


def _told_apart(cells: Array, niches: Array) -> int:
    """How many rows share a cell with most of their own kind: each cell's commonest niche, less the row that set it."""
    counts = np.zeros((len(kinds := np.unique(cells)), niches.max() + 1), int)
    np.add.at(counts, (np.searchsorted(kinds, cells), niches), 1)
    return int((counts.max(axis=1) - 1).sum())


@dataclass(frozen=True, eq=False)
class GoalProfiles:
    """Rows along every goal, scaled from the worst in the niches, 0, to the best, 1."""

    goals: list[str]
    best: list[str]
    worst: list[str]
    options: Array
    members: list[Array]
    """For each option, its niche's rows or a sample of them."""


def goal_profiles(study: Study, shortlist: Shortlist) -> GoalProfiles:
    table, goals, rows = study.table, study.goals().values, shortlist.pool.rows
    ends = [
        cells_of(table, name, rows[[costs.argmin(), costs.argmax()]])
        for name, costs in zip(table.goals, goals[rows].T, strict=True)
    ]
    bounds, (best, worst) = goal_range(goals[rows]), map(list, zip(*ends, strict=True))
    members = [merit(goals[sample_of(card.option.members, _NICHE_LINES)], bounds) for card in shortlist.cards]
    return GoalProfiles(table.goals, best, worst, merit(goals[shortlist.rows], bounds), members)
