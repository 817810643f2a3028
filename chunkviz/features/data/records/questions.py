"""The questions that a table can answer."""

import re
from dataclasses import dataclass

import numpy as np

from chunkviz.engine.bulk import bulk_range
from chunkviz.present.records.geography import places_of
from chunkviz.present.records.outcome import explainable, first_value
from chunkviz.project import odd_rows
from chunkviz.project.cache import cached
from chunkviz.project.choices import ChosenOutcome
from chunkviz.project.segments import explain
from chunkviz.project.study import Study
from chunkviz.tables.errors import TableError
from chunkviz.tables.table import Table

_TRIED_ROWS, _MOST_TRIED, _MOST_OUTCOMES, _LEAST_GROUPED = 2_000, 4, 2, 10
_DAY, _MOST_DAYS = 86_400, 199 * 365
_RESULT = re.compile(r"(?i)(?<![a-z])(outcome|target|result|class|churn|surviv|attrition|fraud|price|revenue|score)")


@dataclass(frozen=True)
class Answerable:
    outcomes: list[ChosenOutcome]
    has_odd_rows: bool
    has_groups: bool
    text: str | None
    places: tuple[str, str] | None
    date: str | None


@cached
def answerable(study: Study, space: str, chosen: ChosenOutcome | None) -> Answerable:
    """An outcome is tried on a sample before it is offered. One that is `chosen` is the only one."""
    table, some = study.table, Study(study.table.only(study.sample(_TRIED_ROWS)))
    likely = [chosen] if chosen else [ChosenOutcome(name, first_value(study, name)) for name in _likely_outcomes(table)]
    outcomes = [found for one in likely if (found := _tried(some, one))]
    has_groups = len(table) >= _LEAST_GROUPED
    texts = filter(table.has_sentences, study.columns(space) if has_groups else ())
    dates = (name for name, kind in table.kinds.items() if kind == "date" and _spans_days(table, name))
    return Answerable(
        outcomes[:_MOST_OUTCOMES],
        len(table) >= odd_rows.LEAST_ROWS,
        has_groups,
        next(texts, None),
        places_of(table),
        next(dates, None) if has_groups else None,
    )


def _likely_outcomes(table: Table) -> list[str]:
    """Goals, classes, columns that are named as results are, and a yes or no in the last column."""
    usable = [name for name in explainable(table) if table.roles[name] != "ignore"]
    classes = [name for name in usable if table.roles[name] == "label" and table.has_classes(name)]
    named = [name for name in usable if _RESULT.search(name) and table.roles[name] == "decision"]
    last = [name for name in usable if name == table.frame.columns[-1] and table.is_yes_no(name)]
    return list(dict.fromkeys([*table.goals, *last, *classes, *named]))[:_MOST_TRIED]


def _tried(study: Study, outcome: ChosenOutcome) -> ChosenOutcome | None:
    try:
        return ChosenOutcome(outcome.column, explain(study, outcome.column, outcome.value).outcome.category)
    except TableError:
        return None


def _spans_days(table: Table, name: str) -> bool:
    dates = (seconds := table.numbers(name))[np.isfinite(seconds)]
    return table.roles[name] != "ignore" and len(dates) > 1 and 2 < np.ptp(bulk_range(dates)) / _DAY < _MOST_DAYS
