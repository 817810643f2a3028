"""Which rows have been tried, in what order and with what outcome, and the entering of more."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from chunkviz.common import Array
from chunkviz.project.choices import EnteredRun, Seen
from chunkviz.project.project import Project
from chunkviz.tables import trials
from chunkviz.tables.errors import TableError, quoted
from chunkviz.tables.notation import notation_of
from chunkviz.tables.reading import Notation
from chunkviz.tables.table import Table
from chunkviz.tables.trials import DONE, FAILED, UNDER_WAY, UNTRIED

_MOST_SHEETS = 8


@dataclass(frozen=True, eq=False)
class Ledger:
    states: Array
    """Each row's: done, failed, under way or untried."""
    numbers: Array
    """Each row's place among the runs, from 1; 0 if it is untried. Runs that came with the file are first."""

    def rows(self, *states: str) -> Array:
        """In the order of their runs."""
        rows = np.flatnonzero(np.logical_or.reduce([self.states == state for state in states]))
        return rows[np.argsort(self.numbers[rows], kind="stable")]


@dataclass(frozen=True)
class Entry:
    """News of one row. None clears a result; a state of None leaves it to the results."""

    results: Mapping[str, float | None] = field(default_factory=dict)
    state: str | None = None
    notations: Mapping[str, Notation] = field(default_factory=dict)
    """By goal, how its result was read."""
    seen_by: Mapping[str, Seen] = field(default_factory=dict)


def ledger(project: Project) -> Ledger:
    """For the rows of `project.table`."""
    whole, subset = whole_ledger(project), project.table.subset
    return Ledger(whole.states[subset.rows], whole.numbers[subset.rows]) if subset else whole


def whole_ledger(project: Project) -> Ledger:
    """By row number, whatever the filter."""
    return project.study.cache.get((project.study.key, "ledger"), lambda: _ledger(project))


def _ledger(project: Project) -> Ledger:
    table = project.table.whole
    states, entered = trials.stated(table), np.zeros(len(table))
    states[pd.isna(states)] = UNTRIED
    states[states == DONE] = UNDER_WAY
    for row, run in project.choices.runs.items():
        if 0 <= row < len(table):
            states[row], entered[row] = run.state, run.order
    if table.goals:
        states[table.frame[table.goals].notna().all(axis=1).to_numpy() & (states != FAILED)] = DONE
    column = trials.column_read_as(table, trials.ORDER)
    written = table.numbers(column) if column and table.kinds[column] == "number" else np.zeros(len(table))
    tried, numbers = np.flatnonzero(states != UNTRIED), np.zeros(len(table), int)
    numbers[tried[np.lexsort((written[tried], entered[tried]))]] = np.arange(1, len(tried) + 1)
    return Ledger(states, numbers)


def start(project: Project, rows: Iterable[int] | Array) -> None:
    """Mark those of these rows that are untried as under way. They go by their positions in `project.table`."""
    states, numbers = whole_ledger(project).states, project.table.row_numbers(list(rows)).tolist()
    record(project, {row: Entry(state=UNDER_WAY) for row in numbers if states[row] == UNTRIED})


def record(project: Project, entries: Mapping[int, Entry]) -> None:
    """Enter results and states, by row number: all of them or, with a TableError, none."""
    table, runs, states = project.table.whole, dict(project.choices.runs), whole_ledger(project).states
    last, cells = max((run.order for run in runs.values()), default=0), {n: table.numbers(n) for n in table.goals}
    as_in_file = {name: notation_of(project.original.table, name) for name in map(table.name_as_read, table.goals)}
    for row, entry in entries.items():
        if not 0 <= row < len(table):
            raise TableError(f"There is no row {row}.")
        run = runs.get(row) or EnteredRun(0, FAILED if states[row] == FAILED else UNDER_WAY)
        if states[row] == UNTRIED:
            run = replace(run, order=(last := last + 1))
        cleared = {name: None for name in table.goals if entry.state == UNTRIED and _is_result(project, run, name)}
        for name, value in {**entry.results, **cleared}.items():
            if name not in cells:
                raise TableError(f"{quoted(name)} is not a goal, so it takes no result.")
            if value is not None and not math.isfinite(value):
                raise TableError(f"The result for {quoted(name)} in row {row} must be a finite number.")
            run = _corrected(run, table.name_as_read(name), cells[name][row], value)
        run = _with_origins(run, entry, table, as_in_file)
        has_news = any(value is not None for value in entry.results.values())
        state = (UNDER_WAY if has_news else run.state) if entry.state is None else entry.state
        if (state := UNDER_WAY if state == DONE else state) != run.state:
            run = replace(run, state=state, left=tuple(dict.fromkeys([*run.left, run.state])))
        runs[row] = run
    project.choose(runs=runs)


def _with_origins(run: EnteredRun, entry: Entry, table: Table, as_in_file: Mapping[str, Notation]) -> EnteredRun:
    """With what must be known to read the next result, or the same sheet again."""
    read = {table.name_as_read(name): how for name, how in entry.notations.items() if name in entry.results}
    notations = {
        name: how
        for name, how in (run.notations | read).items()
        if run.results.get(name) is not None and how != as_in_file.get(name)
    }
    return replace(
        run, notations=notations, seen_by=dict(list({**run.seen_by, **entry.seen_by}.items())[-_MOST_SHEETS:])
    )


def _is_result(project: Project, run: EnteredRun, name: str) -> bool:
    """A goal that the file gives beforehand, such as a price, is no result of the run."""
    return not run.order or project.table.name_as_read(name) in run.results


def _corrected(run: EnteredRun, name: str, in_cell: float, value: float | None) -> EnteredRun:
    old = run.results.get(name, in_cell)
    past = [*run.replaced.get(name, ()), *([float(old)] if old is not None and math.isfinite(old) else [])]
    past = [earlier for earlier in dict.fromkeys(past) if earlier != value]
    replaced = {other: values for other, values in (run.replaced | {name: tuple(past)}).items() if values}
    return replace(run, results=run.results | {name: None if value is None else float(value)}, replaced=replaced)
