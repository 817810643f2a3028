"""Tables of trials that a tuner, or Next runs, wrote: which columns are what, and how each trial stands."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from chunkviz.common import Array
from chunkviz.tables.columns import Columns

SHEET_COLUMNS = ROW, ORDER, STATUS, STAMP = "chunkviz row", "run order", "run status", "chunkviz stamp"
"""The columns that a sheet of runs adds."""
DONE, FAILED, UNDER_WAY, UNTRIED = "done", "failed", "under way", ""
SUGGESTED = "suggested"
"""What a sheet says of an untried row that should be next."""
NOT_APPLYING = -0.5
"""Where a parameter that does not apply lies, on a scale that runs from 0 to 1: apart from every value."""

_NUMBER = re.compile(r"(?i)(?<![\w.])-?(?:\d+\.?\d*(?:e[-+]?\d+)?|inf|nan)")
_STATES = {
    DONE: "done|complete|completed|finished|ok",
    FAILED: "failed|fail|failure|error|pruned",
    UNDER_WAY: "under ?way|running|started|in progress",
    UNTRIED: f"{SUGGESTED}|waiting|untried|not run|",
}


@dataclass(frozen=True)
class Export:
    """Columns go by their names as read."""

    maker: str
    parameters: tuple[str, ...]
    goals: tuple[str, ...]
    label: str | None = None
    state: str | None = None
    constraints: tuple[str, ...] = ()


def export_of(table: Columns) -> Export | None:
    return _export(tuple(map(table.name_as_read, table.kinds)))


@lru_cache(8)
def _export(names: Collection[str]) -> Export | None:
    def like(pattern: str) -> tuple[str, ...]:
        return tuple(name for name in names if re.fullmatch(pattern, name, re.DOTALL))

    def first(pattern: str) -> str | None:
        return next(iter(like(pattern)), None)

    parameters, goals = like("params_.+"), like("values?(_.+)?")
    if parameters and goals and first("number|state|datetime_start"):
        constraints = like(r"system_attrs_(\w+:)?constraints(:.+)?")
        return Export("Optuna", parameters, goals, first("number"), first("state"), constraints)
    parameters, goals = like("param_.+"), like("mean_test_.+")
    if parameters and goals and first("params|rank_test_.+|mean_fit_time"):
        return Export("scikit-learn", parameters, goals)
    return None


def may_not_apply(table: Columns, name: str) -> bool:
    """Whether a gap in this column means that the trial had no such parameter."""
    name = table.name_as_read(name)
    return name.startswith("param") and (export := export_of(table)) is not None and name in export.parameters


def column_read_as(table: Columns, name: str | None) -> str | None:
    """The present name of a column, if the table has it."""
    return next((shown for shown in table.kinds if table.name_as_read(shown) == name), None)


def status_column(table: Columns) -> str | None:
    export = export_of(table)
    return column_read_as(table, STATUS) or (column_read_as(table, export.state) if export else None)


def stated(table: Columns) -> Array:
    """What the table's own column says of each row: one of the four states, or None for a word that is not known."""
    states = np.full(len(table), UNTRIED, object)
    if (column := status_column(table)) is not None:
        codes, words = table.frame[column].factorize()
        states = np.array([*(state_named(str(word)) for word in words), UNTRIED], object)[codes]
    states[infeasible(table)] = FAILED  # its value is no result to aim for
    return states


def infeasible(table: Columns) -> Array:
    """Trials that break a constraint. Optuna stores a number for each, and one above 0 is broken. A mask, (rows,)."""
    broken, export = np.zeros(len(table), bool), export_of(table)
    for name in export.constraints if export else ():
        codes, cells = table.frame[column_read_as(table, name)].factorize()
        values = (map(float, _NUMBER.findall(str(cell))) for cell in cells)
        broken |= np.array([*(not all(value <= 0 for value in some) for some in values), False])[codes]
    return broken


def state_named(word: str) -> str | None:
    word = word.strip().lower().removeprefix("trialstate.")
    return next((state for state, spellings in _STATES.items() if re.fullmatch(spellings, word)), None)


def unfinished(table: Columns) -> Array:
    """Trials whose goals, if they have any, do not count: a tuner writes them even if it stopped one early, or
    if one broke a constraint. A mask, (rows,).
    """
    if (column := status_column(table)) is None:
        return infeasible(table)
    states = stated(table)
    # In a sheet, people type results and leave "under way" standing.
    return np.asarray(states == FAILED if table.name_as_read(column) == STATUS else states != DONE)
