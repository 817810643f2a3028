"""The sheet of runs: out to be filled in elsewhere, and back with nothing lost or counted twice."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from chunkviz.common import Array, counted
from chunkviz.project.choices import Run
from chunkviz.project.project import Project
from chunkviz.project.results import with_room_for
from chunkviz.project.runs import Entry, record, whole_ledger
from chunkviz.tables import trials
from chunkviz.tables.cells import category_name, show_cells
from chunkviz.tables.errors import TableError, quoted
from chunkviz.tables.export import with_columns
from chunkviz.tables.read.roles import marked_goal
from chunkviz.tables.read.source import read_table
from chunkviz.tables.reading import Note
from chunkviz.tables.table import Table
from chunkviz.tables.trials import DONE, FAILED, ORDER, ROW, STATUS, SUGGESTED, UNDER_WAY, UNTRIED

_SAME_PLACE, _SAME_NUMBER = 1e-4, 1e-9  # a spreadsheet may save fewer figures than it was given
_MOST_LISTED = 8


@dataclass(frozen=True)
class Taken:
    """What a sheet brought, in rows."""

    new: int
    corrected: int
    failed: int
    started: int
    known: int
    problems: list[str]
    """What to check: every result that was replaced, and all that the sheet holds and the project did not take."""

    def __str__(self) -> str:
        counts = {"with new results": self.new, "corrected": self.corrected, "failed": self.failed}
        parts = [f"{count:,} {what}" for what, count in (counts | {"started": self.started}).items() if count]
        news = f"Runs from the sheet: {', '.join(parts)}." if parts else "The sheet holds nothing new."
        return news + f" {counted(self.known, 'run was', 'runs were')} known already." * bool(self.known)


def sheet(project: Project, suggested: Iterable[int] = (), only_open: bool = False) -> pd.DataFrame:
    """Every row with its run, or only those to be done. It opens as a table too, with the same goals and runs."""
    table, book = project.table.whole, whole_ledger(project)
    states, rows = book.states.copy(), project.table.row_numbers(list(suggested))
    states[rows] = np.where(states[rows] == UNTRIED, SUGGESTED, states[rows])
    own = pd.DataFrame({ROW: _ids(table), ORDER: np.where(book.numbers, book.numbers, np.nan), STATUS: states})
    cells = with_columns(table, {})[[name for name in table.kinds if not {name, table.name_as_read(name)} & set(own)]]
    frame = pd.concat([own.astype({STATUS: "str"}), cells.rename(columns=_headers(table))], axis=1)
    return frame.take([*book.rows(UNDER_WAY), *rows[states[rows] == SUGGESTED]]) if only_open else frame


def _ids(table: Table) -> Array:
    """A table that was itself a sheet keeps that sheet's numbers, however it was sorted."""
    column = trials.column_read_as(table, ROW)
    is_sound = column and table.frame[column].dtype.kind == "i" and table.frame[column].is_unique
    return np.asarray(table.frame[column]) if is_sound else np.arange(len(table))


def _headers(table: Table) -> dict[str, str]:
    """Each goal's name with the mark of its direction."""
    headers = {}
    for name in table.goals:
        sign = "+" if table.roles[name] == "maximize" else "-"
        spellings = (name, name + sign, f"{name} goal{sign}")
        fitting = (s for s in spellings if marked_goal(s) == table.roles[name] and (s == name or s not in table.kinds))
        headers[name] = next(fitting, name)
    return headers


def take_sheet(project: Project, source: Path | bytes, **reading: Any) -> Taken:
    """Enter what is new in a sheet. A blank erases nothing, and what was corrected here is not brought back."""
    table = project.table.whole
    filled, columns = _read(table, source, reading)
    results, problems = np.full((len(filled), len(table.goals)), np.nan), list[str]()
    states = trials.stated(filled)
    for at, name in enumerate(table.goals):
        if name in columns:
            results[:, at] = _results(filled, columns[name], states, problems)
    for line in np.flatnonzero(pd.isna(states)).tolist():
        word = filled.frame[trials.status_column(filled)].iloc[line]
        problems.append(f"{_where(filled, line)}: {quoted(word)} is no status. Write done, failed or under way.")
    rows, lines = _matched(table, filled), dict[int, list[int]]()
    turns = filled.numbers(ORDER) if filled.kinds.get(ORDER) == "number" else np.zeros(len(filled))
    has_news, ids = ~np.isnan(results).all(axis=1) | (pd.notna(states) & (states != UNTRIED)), _ids(table)
    for line in sorted(np.flatnonzero(has_news).tolist(), key=lambda line: np.nan_to_num(turns[line], nan=np.inf)):
        if rows[line] < 0:
            problems.append(f"{_where(filled, line)}: not taken, as its decisions match no candidate, or several.")
            continue
        lines.setdefault(int(rows[line]), []).append(line)
        if ROW in filled.kinds and abs(filled.frame[ROW].iloc[line] - ids[rows[line]]) > 0:
            problems.append(f"{_where(filled, line)} has the decisions of row {rows[line]}, so it counts for that row.")
    merging = _Merging(project, problems)
    for row, own in lines.items():
        merging.add(row, results[own], set(states[own]))
    record(project, merging.entries)
    if len(problems) > _MOST_LISTED:
        problems[_MOST_LISTED:] = [f"And {len(problems) - _MOST_LISTED:,} more like these."]
    for name, column in columns.items():
        problems += _interpreted(filled, column, set(table.as_written.get(name, ())))
    known = {*table.kinds, *map(table.name_as_read, table.kinds), *columns.values(), ROW, ORDER, STATUS}
    if others := [name for name in filled.kinds if name not in known and filled.frame[name].notna().any()]:
        problems.append(f"Only results are kept. Left out: {', '.join(map(quoted, others[:_MOST_LISTED]))}.")
    problems += [note.text for note in filled.reading.notes if _bears_on(note, columns.values())]
    return Taken(**merging.counts, problems=problems)


def _read(table: Table, source: Path | bytes, reading: Mapping[str, Any]) -> tuple[Table, dict[str, str]]:
    """The sheet, and its column for each goal that it has."""
    spellings = {name: [header, name, table.name_as_read(name)] for name, header in _headers(table).items()}
    for name, own in spellings.items():
        if (unmarked := name.rstrip("+-")) not in table.kinds:
            own.append(unmarked)
    types = {spelt: table.kinds[name] for name in table.decisions for spelt in (name, table.name_as_read(name))}
    types |= {spelt: "number" for own in spellings.values() for spelt in own} | {STATUS: "text", ROW: "number"}
    options = {**reading, "types": types | reading.get("types", {}), "strict": False}
    filled = read_table(source, **options)
    columns = {name: spelt for name, own in spellings.items() for spelt in own[::-1] if spelt in filled.kinds}
    if not columns:
        raise TableError(f"The sheet has no column of results, such as {quoted(table.goals[0])}. Keep its header line.")
    return filled, columns


def _results(filled: Table, column: str, states: Array, problems: list[str]) -> Array:
    """The word failed, in place of a number, marks the run so."""
    values = filled.numbers(column).copy()
    odd = dict(filled.as_written.get(column, {}).items())
    for line in np.flatnonzero(~np.isfinite(values)).tolist():
        word = str(odd.get(line, "" if np.isnan(values[line]) else values[line])).strip()
        if trials.state_named(word) == FAILED:
            states[line] = FAILED
        elif word:
            problems.append(f"{_where(filled, line)}: {quoted(word)} in {quoted(column)} is not a usable number.")
        values[line] = np.nan
    return values


def _interpreted(filled: Table, column: str, known: set[str]) -> list[str]:
    """A sign or a unit may change what a number means. The `known` cells came out of the project as they are."""
    values = filled.numbers(column)
    read = {
        word: values[line]
        for line, word in filled.as_written.get(column, pd.Series()).items()
        if np.isfinite(values[line]) and word not in known and re.search(r"[^\d\s.,eE+−-]", word)
    }
    said = [f"{quoted(word)} as {show_cells([read[word]])[0]}" for word in list(read)[:_MOST_LISTED]]
    more = f", and {len(read) - len(said):,} more" * (len(read) > len(said))
    return [f"Check how {quoted(column)} was read: {', '.join(said)}{more}."] if read else []


def _bears_on(note: Note, results: Iterable[str]) -> bool:
    return note.kind in ("skipped", "margin") or (note.kind == "values" and not set(note.columns).isdisjoint(results))


def _where(filled: Table, line: int) -> str:
    if ROW in filled.kinds and pd.notna(id_ := filled.frame[ROW].iloc[line]):
        return f"The sheet's {ROW} {category_name(id_)}"
    return f"Line {line + 1} under the sheet's header"


def _matched(table: Table, filled: Table) -> Array:
    """Each line's row, or -1: by its number if its decisions bear that out, and otherwise by them alone."""
    shared = [name for name in table.decisions if {name, table.name_as_read(name)} & filled.kinds.keys()]
    if ROW in filled.kinds:
        rows = pd.Index(_ids(table).astype(float)).get_indexer(filled.numbers(ROW))
    elif shared and shared == table.decisions:
        rows = np.arange(len(table)) if len(filled) == len(table) else np.full(len(filled), -1)
    else:
        raise TableError(f"To find its rows, the sheet needs the column {quoted(ROW)}, or every decision.")
    if not shared:
        return np.asarray(rows)
    ours, theirs = table.matrix(shared), table.encoder(shared).encode(filled.frame)[0]
    rows[np.abs(ours[rows] - theirs).max(axis=1) > _SAME_PLACE] = -1
    if shared == table.decisions and (rows < 0).any():
        places: dict[bytes, int] = {}
        for row, point in enumerate(ours + 0.0):
            places[point.tobytes()] = -1 if point.tobytes() in places else row
        rows[rows < 0] = [places.get(point.tobytes(), -1) for point in theirs[rows < 0] + 0.0]
    return np.asarray(rows)


class _Merging:
    """Sorts what a sheet says of each row into news, what is known, and what is out of date."""

    def __init__(self, project: Project, problems: list[str]) -> None:
        self._table, self._runs, self._problems = project.table.whole, project.choices.runs, problems
        self._states, as_read = whole_ledger(project).states, list(map(self._table.name_as_read, self._table.goals))
        # The file's own cells: in the project's table, a run that failed has none.
        self._cells = with_room_for(project.original.table, as_read).frame[as_read].to_numpy(float)
        self.entries: dict[int, Entry] = {}
        self.counts = dict.fromkeys(("new", "corrected", "failed", "started", "known"), 0)

    def add(self, row: int, lines: Array, said: set[str | None]) -> None:
        run, now, news, corrects = self._runs.get(row) or Run(0), self._states[row], {}, False
        for name, cell, written in zip(self._table.goals, self._cells[row], lines.T, strict=True):
            as_read = self._table.name_as_read(name)
            old, values = run.results.get(as_read, cell), sorted(set(written[~np.isnan(written)].tolist()))
            if len(values) > 1:
                both = " and ".join(show_cells(values))
                self._problems.append(f"Row {row} is there more than once, with {both} for {quoted(name)}: not taken.")
            elif not values and pd.isna(old) and DONE in said:
                self._problems.append(f"Row {row} is marked as done, but has no result for {quoted(name)}.")
            elif not values or _is_among(values[0], [old]):
                continue
            elif _is_among(values[0], run.replaced.get(as_read, ())):
                self._problems.append(
                    f"Row {row}: the sheet's {show_cells(values)[0]} for {quoted(name)} was corrected here before, "
                    "and the correction stands."
                )
            else:
                news[name], corrects = values[0], corrects or pd.notna(old)
                if pd.notna(old):
                    before, after = show_cells([old, values[0]])
                    self._problems.append(f"Row {row}: {quoted(name)} was {before}, and is now the sheet's {after}.")
        if FAILED in said and now != FAILED and FAILED not in run.left:
            self._enter(row, Entry(news, FAILED), "failed")
        elif news:
            self._enter(row, Entry(news), "corrected" if corrects else "new")
        elif said & {UNDER_WAY, DONE} and now == UNTRIED and UNDER_WAY not in run.left:
            self._enter(row, Entry(state=UNDER_WAY), "started")
        else:
            self.counts["known"] += now != UNTRIED
            if now == FAILED and DONE in said:
                self._problems.append(f"Row {row} is done in the sheet, but was marked as failed here, and stays so.")

    def _enter(self, row: int, entry: Entry, kind: str) -> None:
        self.entries[row] = entry
        self.counts[kind] += 1


def _is_among(value: float, others: Iterable[float | None]) -> bool:
    return any(other is not None and math.isclose(value, other, rel_tol=_SAME_NUMBER) for other in others)
