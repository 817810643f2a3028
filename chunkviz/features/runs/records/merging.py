"""A sheet's lines merged into the runs, three ways: what the project holds, what a line says, and what it had seen.

A line has seen what it was made from, and whatever was taken from it since. It may change what it has seen, but not
what was entered later. A line with no stamp has seen nothing: it may bring anything that the run has not had before.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from chunkviz.common import Array
from chunkviz.features.runs.records.ledger import Entry, whole_ledger
from chunkviz.features.runs.records.stamps import Stamp
from chunkviz.project.choices import EnteredRun, Seen
from chunkviz.project.project import Project
from chunkviz.project.results import with_room_for
from chunkviz.tables.cells import show_cells
from chunkviz.tables.errors import quoted
from chunkviz.tables.trials import DONE, FAILED, UNDER_WAY, UNTRIED

_SAME_NUMBER = 1e-9  # a spreadsheet may save fewer figures than it was given
_HOW = "To change it, use the page or a new sheet."


@dataclass(frozen=True, eq=False)
class Line:
    """All that a sheet says of one row, which it may list more than once."""

    results: Array
    """Shape (listings, goals); NaN for a blank."""
    states: set[str]
    """Those that are written out. A blank status is none."""
    stamp: Stamp | None


def held_results(project: Project) -> dict[str, Array]:
    """Each goal's results, by its name as read. Unlike the project's table, these have those of failed runs."""
    table = project.table.whole
    file = with_room_for(project.original.table, list(map(table.name_as_read, table.goals)))
    held = {}
    for name in table.goals:
        as_read, values = table.name_as_read(name), table.numbers(name).copy()
        for row, run in project.choices.runs.items():
            if run.state == FAILED and 0 <= row < len(table):
                own = file.frame[as_read].iloc[row] if file.kinds[as_read] == "number" else None
                values[row] = run.results.get(as_read, own)
        held[as_read] = values
    return held


class Merging:
    """Sorts what a sheet says of each row into news, what is known, and what is out of date."""

    def __init__(self, project: Project, lines: Mapping[int, Line]) -> None:
        table = project.table.whole
        self._runs, self._states, self._held = project.choices.runs, whole_ledger(project).states, held_results(project)
        self._shown = {table.name_as_read(name): name for name in table.goals}
        self._is_other_copy = any(self._lacks_its_results(row, line) for row, line in lines.items())
        self.entries: dict[int, Entry] = {}
        self.problems: list[str] = []
        self.counts = dict.fromkeys(("new", "corrected", "failed", "started", "put_back", "known"), 0)
        for row, line in lines.items():
            self._add(row, line)

    def _lacks_its_results(self, row: int, line: Line) -> bool:
        """Then this is an earlier copy of a sheet that was brought, or someone else's, and must not go back on it."""
        seen = self._run(row).seen_by.get(line.stamp.sheet) if line.stamp else None
        if not seen or not line.stamp or line.states & {UNTRIED, FAILED}:
            return False
        blanks = {name for name, cells in zip(self._held, line.results.T, strict=True) if np.isnan(cells).all()}
        return bool(blanks & (seen.results.keys() - line.stamp.made_from.results.keys()))

    def _run(self, row: int) -> EnteredRun:
        return self._runs.get(row) or EnteredRun(0)

    def _add(self, row: int, line: Line) -> None:
        run, written = self._run(row), self._written(row, line)
        held = {name: float(values[row]) for name, values in self._held.items() if not np.isnan(values[row])}
        now = Seen(UNDER_WAY if self._states[row] == DONE else self._states[row], held)
        seen = run.seen_by.get(line.stamp.sheet, line.stamp.made_from) if line.stamp else None
        state = self._state(row, line, written, now, seen)
        differing = {name: value for name, value in written.items() if not _is_among(value, [held.get(name)])}
        news = {}
        if state == FAILED == now.state or UNTRIED in line.states or (FAILED in line.states and state != FAILED):
            self._name_untaken(row, differing, state, seen)
        else:
            news = {name: value for name, value in differing.items() if self._is_news(row, name, value, now, seen)}
        if DONE in line.states and state != FAILED:
            lacking = (self._shown[name] for name in self._held if name not in held | written)
            self.problems += [f"Row {row} is marked as done, but has no result for {quoted(name)}." for name in lacking]
        if news and state == UNTRIED:
            state = UNDER_WAY
        kind = _kind(now, state, news)
        self.counts[kind] += kind != "known" or state != UNTRIED
        entry = Entry({self._shown[name]: value for name, value in news.items()}, state)
        if seen and line.stamp:
            agreed = {name: value for name, value in written.items() if name in news or name not in differing}
            is_agreed = kind != "known" or state in {UNDER_WAY if said == DONE else said for said in line.states}
            results = {} if kind == "put_back" else seen.results | agreed
            if (after := Seen(state if is_agreed else seen.state, results)) != seen:
                entry = replace(entry, seen_by={line.stamp.sheet: after})
        if kind != "known" or (entry.seen_by and row in self._runs):
            self.entries[row] = entry

    def _written(self, row: int, line: Line) -> dict[str, float]:
        written = {}
        for name, cells in zip(self._held, line.results.T, strict=True):
            if len(values := sorted(set(cells[~np.isnan(cells)].tolist()))) > 1:
                both, goal = " and ".join(show_cells(values)), quoted(self._shown[name])
                self.problems.append(f"Row {row} is there more than once, with {both} for {goal}: not taken.")
            elif values:
                written[name] = values[0]
        return written

    def _state(self, row: int, line: Line, written: dict[str, float], now: Seen, seen: Seen | None) -> str:
        """The run's state after this line: failed, untried, or under way, which stands for done too."""
        run, said = self._run(row), next((s for s in (FAILED, DONE, UNDER_WAY, UNTRIED) if s in line.states), None)
        if said is None or (wanted := UNDER_WAY if said == DONE else said) == now.state:
            return now.state
        has_seen = seen is not None and seen.state == now.state and not self._is_other_copy
        if now.state == FAILED and wanted == UNDER_WAY:
            # People leave "under way" standing, so that counts only in place of a "failed" that the sheet came with.
            if has_seen and line.stamp and (said == DONE or line.stamp.made_from.state == FAILED):
                self.problems.append(f"Row {row} was marked as failed, and is now {said}, as the sheet says.")
                return wanted
            if said == DONE:
                self.problems.append(f"Row {row} is done in the sheet, but was marked as failed here, and stays so.")
            return FAILED
        if not has_seen and wanted in run.left:
            if wanted != UNDER_WAY:
                self.problems.append(f"Row {row}: its status was changed here since, and stays. {_HOW}")
            return now.state
        entered = {name: value for name, value in now.results.items() if name in run.results}
        known = seen.results if seen else {}
        has_newer = any(not _is_among(value, [known.get(name), written.get(name)]) for name, value in entered.items())
        if has_newer and (wanted == UNTRIED or (wanted == FAILED and seen)):
            self.problems.append(f"Row {row} has results that are newer than the sheet, so its status stays. {_HOW}")
            return now.state
        if wanted == UNTRIED and (erased := entered if run.order else now.results):
            cells = "; ".join(f"{self._shown[name]} = {show_cells([value])[0]}" for name, value in erased.items())
            self.problems.append(f"Put back row {row}, which had {cells}.")
        return wanted

    def _is_news(self, row: int, name: str, value: float, now: Seen, seen: Seen | None) -> bool:
        run, goal, old = self._run(row), quoted(self._shown[name]), now.results.get(name)
        past, base = run.replaced.get(name, ()), seen.results.get(name) if seen else None
        has_seen = seen is not None and (base is None if old is None else _is_among(old, [base]))
        if _is_among(value, past) and (self._is_other_copy or not has_seen):
            self.problems.append(
                f"Row {row}: the sheet's {show_cells([value])[0]} for {goal} was corrected here before, "
                "and the correction stands."
            )
            return False
        if old is None:
            return True
        before, after = show_cells([old, value])
        # A sheet that was made from a value which the run never had comes from further on, as from before an Undo.
        if seen and not has_seen and name in run.results and (base is None or _is_among(base, past)):
            self.problems.append(
                f"Row {row}: {goal} became {before} since this sheet, whose {after} is not taken. {_HOW}"
            )
            return False
        self.problems.append(f"Row {row}: {goal} was {before}, and is now the sheet's {after}.")
        return True

    def _name_untaken(self, row: int, differing: dict[str, float], state: str, seen: Seen | None) -> None:
        past = self._run(row).replaced
        for name, value in differing.items():
            if not _is_among(value, [*past.get(name, ()), seen.results.get(name) if seen else None]):
                why = "the run is marked as failed" if state == FAILED else "its status there gives it no result"
                number, goal = show_cells([value])[0], quoted(self._shown[name])
                self.problems.append(f"Row {row}: the sheet's {number} for {goal} is not taken, as {why}.")


def _kind(now: Seen, state: str, news: Mapping[str, float]) -> str:
    if state != now.state and state != UNDER_WAY:
        return "failed" if state == FAILED else "put_back"
    if news.keys() & now.results.keys() or (now.state == FAILED and state != FAILED):
        return "corrected"
    return "new" if news else "started" if state != now.state else "known"


def _is_among(value: float, others: Iterable[float | None]) -> bool:
    return any(other is not None and math.isclose(value, other, rel_tol=_SAME_NUMBER) for other in others)
