"""What each group is: its size, its rule, a typical row and its profile. And any two sets of rows side by side."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from chunkviz.common import Array, Progress, no_progress
from chunkviz.engine.groups.pieces import squared_distances
from chunkviz.features.groups.records.columns import (
    Classes,
    Contrast,
    Summary,
    by_strength,
    contrasts,
    outcome_columns,
    summary,
)
from chunkviz.present.records.outcome import outcome_in
from chunkviz.project.cache import cached
from chunkviz.project.groups.grouped import Grouped
from chunkviz.project.outcomes import Estimate, Outcome
from chunkviz.project.project import Project
from chunkviz.project.rules import Description, describe
from chunkviz.project.study import Study, sample_of
from chunkviz.tables.cells import show_cell
from chunkviz.tables.showing import opening
from chunkviz.tables.table import Table

OUTCOMES_IN_VIEW = 3
_CANDIDATES, _QUOTED = 1_000, 200


@dataclass(frozen=True, eq=False)
class Summaries:
    clustered: list[Summary]
    outcomes: list[Summary]
    """Of the goals and labels that were not clustered on."""


@dataclass(frozen=True, eq=False)
class GroupCard:
    number: int
    name: str
    size: int
    share: float
    rule: Description | None
    typical: int
    """The position of the row that is nearest, on average, to the group's others."""
    typical_name: str
    profile: list[tuple[Contrast, str]]
    """Each clustered column against the whole table, the most telling first, with the typical row's value."""
    outcomes: list[Contrast]
    """The labels and goals, but for the one that is explained."""
    explained: tuple[Outcome, Estimate] | None = None


@dataclass(frozen=True, eq=False)
class Explained:
    """The project's outcome in each group, and last in all rows."""

    outcome: Outcome
    estimates: list[Estimate]


def explained(project: Project, found: Grouped) -> Explained | None:
    if not (outcome := outcome_in(project)):
        return None
    groups = [outcome.estimate(found.all_labels == group) for group in range(found.division.count)]
    return Explained(outcome, [*groups, outcome.estimate()])


def beside(columns: list[Summary], chosen: Explained | None) -> list[Summary]:
    """Without the outcome's own column, unless it has categories that the outcome does not tell of."""
    return [
        one
        for one in columns
        if not chosen or one.column != chosen.outcome.column or (isinstance(one, Classes) and len(one.categories) > 2)
    ]


def _varies(study: Study, name: str) -> bool:
    """A column of one value, as a filter may leave it, says nothing of any group."""
    cells = study.table.frame[name]
    return any(part.nunique(dropna=False) > 1 for part in (cells.head(_CANDIDATES), cells))


def _summaries(study: Study, space: str, sets: list[Array], progress: Progress) -> Summaries:
    used = study.columns(space)
    clustered = [name for name in used if _varies(study, name)] or used
    names, found = clustered + [name for name in outcome_columns(study.table, used) if _varies(study, name)], []
    for done, name in enumerate(names):
        progress(done / len(names))
        found.append(summary(study.table, name, sets))
    return Summaries(found[: len(clustered)], found[len(clustered) :])


def by_group(study: Study, found: Grouped, progress: Progress = no_progress) -> Summaries:
    return _by_group(study, found.nameless, progress)


@cached
def _by_group(study: Study, found: Grouped, progress: Progress = no_progress) -> Summaries:
    sets = np.split(np.argsort(found.labels, kind="stable"), found.division.sizes.cumsum()[:-1])
    return _summaries(study, found.space, sets, progress)


@cached
def _rule_and_typical(study: Study, found: Grouped, group: int) -> tuple[Description | None, int]:
    rows = np.flatnonzero(found.labels == group)
    candidates = sample_of(rows, _CANDIDATES)
    points = study.matrix(found.space)[candidates].astype(float)
    typical = int(candidates[np.sqrt(squared_distances(points, points)).sum(axis=1).argmin()])
    return describe(study.table, study.features(found.space), rows, np.arange(len(study))), typical


def _outcomes(study: Study, columns: list[Summary], group: int) -> list[Contrast]:
    """A card has room for a few. Of more, goals come first, and then what sets the group apart."""
    goals = [column.contrast(group) for column in columns if column.column in study.table.goals]
    if len(columns) <= OUTCOMES_IN_VIEW:
        return [column.contrast(group) for column in columns]
    return goals + by_strength([column.contrast(group) for column in columns if column.column not in study.table.goals])


def _typical_value(table: Table, column: str, cell: Any, is_first: bool) -> str:
    """A text stands once, beside the first of its column's words."""
    if not table.has_sentences(column):
        return show_cell(cell)
    return opening(show_cell(cell), _QUOTED) if is_first else ""


def cards(
    study: Study, found: Grouped, groups: list[int], progress: Progress = no_progress, chosen: Explained | None = None
) -> list[GroupCard]:
    columns, table, made = by_group(study, found, lambda done: progress(done / 2)), study.table, list[GroupCard]()
    others = [one for one in columns.outcomes if not chosen or one.column != chosen.outcome.column]
    for group in groups:
        progress((1 + len(made) / len(groups)) / 2)
        rule, row = _rule_and_typical(study, found.nameless, group)
        size = int(found.division.sizes[group])
        cells = {column.column: table.cells(column.column, [row]).tolist()[0] for column in columns.clustered}
        profile = [
            (contrast, _typical_value(table, column.column, cells[column.column], is_first=at == 0))
            for column in columns.clustered
            for at, contrast in enumerate(contrasts(column, group))
        ]
        profile.sort(key=lambda line: -abs(line[0].effect))
        outcomes = _outcomes(study, others, group)
        name, own = found.names[group], (chosen.outcome, chosen.estimates[group]) if chosen else None
        made.append(
            GroupCard(group, name, size, size / len(table), rule, row, table.row_name(row), profile, outcomes, own)
        )
    return made


@dataclass(frozen=True, eq=False)
class Comparison:
    sizes: tuple[int, int]
    shared: int
    """How many rows are in both."""
    clustered: list[Contrast]
    outcomes: list[Contrast]


def compare(study: Study, space: str, first: Array, second: Array, progress: Progress = no_progress) -> Comparison:
    """Two sets of rows, column by column, the largest difference first."""
    columns = _summaries(study, space, [first, second], progress)
    clustered, outcomes = (
        by_strength([one for column in part for one in contrasts(column, 0, 1)])
        for part in (columns.clustered, columns.outcomes)
    )
    return Comparison((len(first), len(second)), int(np.isin(first, second).sum()), clustered, outcomes)
