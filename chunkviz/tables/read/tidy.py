"""The one tidy step, from any format's grid to a Table: find the rows, read each column, and give it a role."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from chunkviz.common import counted
from chunkviz.tables.columns import GOAL_ROLES
from chunkviz.tables.errors import TableError, check_size, grouped, listed, quoted, require_columns
from chunkviz.tables.read.columns import Column
from chunkviz.tables.read.grid import Grid, blank, take
from chunkviz.tables.read.options import Overrides
from chunkviz.tables.read.recognising import recognised
from chunkviz.tables.read.roles import Guess, guess_role, marked_goal, unmet_mark
from chunkviz.tables.read.rows import NO_DATA, data_rows
from chunkviz.tables.reading import AS_IS, EMPTY_LINE, Note, Question, RawRow, Reading, as_note
from chunkviz.tables.table import Table

_MOST_NOTES, _MOST_QUESTIONS = 200, 40
_RAW_TOP, _RAW_BOTTOM, _RAW_BETWEEN, _RAW_COLUMNS = 6, 4, 40, 20


def tidy(grid: Grid, name: str, chosen: Overrides) -> Table:
    mark_is_given = grid.layout.decimal is not None
    names, rows = data_rows(grid, chosen.lines)
    cells, lines = [take(column, rows) for column in grid.columns], grid.lines[rows]
    if not (used := [at for at, column in enumerate(cells) if names[at].strip() or not blank(column).all()]):
        raise TableError(NO_DATA)
    if empty := used[-1] + 1 - len(used):
        grid.notes.append(Note(f"Skipped {counted(empty, 'empty column')}.", "empty"))
    check_size(len(rows), len(used))
    headers = _distinct([names[at].strip() for at in used], grid.notes)
    require_columns([*chosen.types, *chosen.roles] if chosen.strict else [], headers)

    def read(header: str, at: int) -> Column:
        column = Column(header, cells[at], grid.layout, mark_is_given, lines, grid.line_word)
        is_goal = chosen.roles.get(header) in GOAL_ROLES or bool(marked_goal(header))
        return column.read(chosen.types.get(header), is_goal, grid.kinds.get(at))

    with ThreadPoolExecutor(min(4, pa.cpu_count())) as pool:
        columns = list(pool.map(read, headers, used))
    shared = grouped((column.name, note) for column in columns for note in column.notes if note)
    grid.notes += [Note(f"In {listed(some)}, {note}.", "values", tuple(some)) for note, some in shared.items()]
    kinds, guesses = {column.name: column.kind for column in columns}, {}
    for column, at in zip(columns, used, strict=True):
        if column.name in chosen.roles:
            guess = Guess(chosen.roles[column.name], "It was given this role")
        elif at in grid.roles:
            guess = Guess(grid.roles[at], "The file gives it this role")
        else:
            guess = guess_role(column, kinds, bool(names[at].strip()) if grid.header or grid.names else None)
        guesses[column.name] = guess
        if chosen.types.get(column.name) != AS_IS:
            grid.notes += unmet_mark(column)
        grid.questions += [*column.questions, *filter(None, [guess.doubt])]
        settled = {key: value for key, value in vars(column.layout).items() if getattr(grid.layout, key) is None}
        grid.layout = replace(grid.layout, **settled)
    roles = {header: guess.role for header, guess in guesses.items()}
    reasons = {header: guess.why for header, guess in guesses.items() if guess.role in ("label", "ignore")}
    if goals := [header for header in roles if roles[header] in GOAL_ROLES and header not in chosen.roles]:
        grid.notes.append(Note(f"Goals, from the + or - in the name: {listed(goals, 20)}.", "goals", tuple(goals)))
    if chosen.strict and len(reasons) == len(columns):
        raise _nothing_to_cluster(grid, reasons, list(kinds.values()))
    table = Table(
        pd.DataFrame({column.name: column.values for column in columns}, copy=False),
        roles,
        kinds,
        name=name,
        reading=replace(
            reading_of(grid),
            reasons=reasons,
            misfits={column.name: column.misfits for column in columns if column.misfits},
            notations={column.name: column.notation for column in columns},
        ),
        as_written={column.name: column.as_written for column in columns if column.as_written is not None},
    )
    return recognised(table, chosen.roles).checked() if chosen.strict else table


def _nothing_to_cluster(grid: Grid, reasons: dict[str, str], kinds: list[str]) -> TableError:
    causes = " ".join(f"{quoted(header)}: {why}." for header, why in list(reasons.items())[:3])
    if kinds == ["text"] and grid.layout.separator:
        causes += " Only one column was found: if the file has more, set the separator."
    answers = {f"Use {quoted(header)}": {header: "decision"} for header in list(reasons)[:3]}
    asked = [question for question in grid.questions if question.option not in ("header", "lines")]
    asked.append(Question("Group the rows by a column all the same?", "roles", answers))
    return TableError(f"There is no usable column to cluster on. {causes}", asked[0])


def reading_of(grid: Grid) -> Reading:
    """What has been learnt so far."""
    height = len(grid.columns[0]) if grid.columns else 0
    start = max(grid.header, default=0)
    marked = [*grid.header, *grid.noticed, *grid.doubts, *list(grid.skipped)[::-1]][:_RAW_BETWEEN]
    shown = {*range(_RAW_TOP), *range(start - 2, start + _RAW_TOP), *range(height - _RAW_BOTTOM, height), *marked}
    rows = sorted(row for row in shown if 0 <= row < height)
    raw = []
    for row, cells in zip(rows, grid.rows(rows), strict=True):
        why = grid.skipped.get(row, EMPTY_LINE if grid.names is None and not any(cells) else "")
        mark = "header" if row in grid.header else "skipped" if why else "data"
        raw.append(RawRow(int(grid.lines[row]), tuple(cell[:60] for cell in cells[:_RAW_COLUMNS]), mark, why))
    notes, questions = tuple(map(as_note, grid.notes[:_MOST_NOTES])), tuple(grid.questions[:_MOST_QUESTIONS])
    return Reading(grid.layout, notes, grid.sheets, questions, tuple(raw), grid.line_word)


def _distinct(names: list[str], notes: list[Note | str]) -> list[str]:
    """A name for every column, none twice, and none taken from another column."""
    taken, result = set(names), {}
    for at, name in enumerate(names):
        new = name
        if not name or name in result:
            new, copy = name or f"column {at + 1}", 1
            stem = new
            while new in taken:
                copy += 1
                new = f"{stem} ({copy})"
            taken.add(new)
            if name:
                notes.append(f"Renamed a second {quoted(name)} to {quoted(new)}.")
        result[new] = at
    return list(result)
