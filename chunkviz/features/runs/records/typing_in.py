"""Results as someone typed or pasted them, entered into the project as it now is."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from chunkviz.features.runs.records.ledger import Entry, record, whole_ledger
from chunkviz.project.project import Project
from chunkviz.tables import trials
from chunkviz.tables.errors import quoted
from chunkviz.tables.trials import FAILED
from chunkviz.tables.values import read_values


@dataclass(frozen=True)
class Replaced:
    row: int
    goal: str
    before: float


@dataclass(frozen=True)
class Typed:
    entries: dict[int, Entry]
    """What was entered, by row number."""
    faults: list[str]
    """Why nothing was, if so."""
    conversions: list[str] = field(default_factory=list)
    replaced: list[Replaced] = field(default_factory=list)


def type_in(project: Project, texts: Mapping[str, Mapping[int, str | None]], states: Mapping[int, str]) -> Typed:
    """`texts` go by goal, under its name as read, and then by row number. A blank clears its cell.

    All are entered or none, since one cell that is no number, such as a heading, may have shifted a whole paste.
    A failed run stays so unless `states` says otherwise.
    """
    table, now = project.table.whole, whole_ledger(project).states
    goals, states = {table.name_as_read(name): name for name in table.goals}, dict(states)
    entries, faults, conversions = {row: Entry() for row in states}, list[str](), list[str]()
    for as_read, cells in texts.items():
        if (name := goals.get(as_read)) is None:
            faults.append(f"{quoted(as_read)} is no longer a goal.")
            continue
        failed = [row for row, text in cells.items() if trials.state_named(text or "") == FAILED]
        states |= dict.fromkeys(failed, FAILED)
        cells = {row: (text or "").strip() for row, text in cells.items() if row not in failed}
        read = read_values(table, name, list(cells.values()))
        faults, conversions = faults + read.faults(), conversions + read.conversions()
        for (row, text), value in zip(cells.items(), read.values.tolist(), strict=True):
            if np.isinf(value):
                faults.append(f"In {quoted(name)}, {quoted(text)} is not a finite number.")
            elif not np.isnan(value) and now[row] == FAILED and row not in states:
                faults.append(f"Row {row} is marked as failed. Change its status, and then enter {quoted(text)}.")
            elif not text or not np.isnan(value):
                entry = entries.get(row, Entry())
                results = {**entry.results, name: value if text else None}
                entries[row] = Entry(results, notations={**entry.notations, name: read.notation})
    if faults:
        return Typed({}, faults)
    replaced = [
        Replaced(row, name, before)
        for row, entry in entries.items()
        for name, value in entry.results.items()
        if np.isfinite(before := float(table.numbers(name)[row])) and before != value
    ]
    for row, state in states.items():
        entries[row] = replace(entries.get(row, Entry()), state=state)
    record(project, entries)
    return Typed(entries, [], conversions, replaced)
