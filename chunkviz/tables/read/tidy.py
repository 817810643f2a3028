"""The one tidy step: from any format's grid to a Table. A row is data unless it is proved not to be."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from chunkviz.common import Array, counted
from chunkviz.tables.errors import SPARE_ROWS, Question, TableError, check_size, quoted, require_columns
from chunkviz.tables.read import margins
from chunkviz.tables.read.cells import column_forms
from chunkviz.tables.read.columns import Column
from chunkviz.tables.read.grid import Grid, blank, take
from chunkviz.tables.read.header import TOP_ROWS, find_header
from chunkviz.tables.read.numerals import decimal_mark
from chunkviz.tables.read.options import Overrides
from chunkviz.tables.read.roles import guess_role, marked_goal, unmet_mark
from chunkviz.tables.read.totals import mark_totals
from chunkviz.tables.reading import RawRow, Reading
from chunkviz.tables.recognising import recognised
from chunkviz.tables.table import GOAL_ROLES, Table

_NO_DATA = "The file has no data rows."
_MOST_NOTES, _MOST_QUESTIONS, _MOST_DOUBTS = 200, 40, 10
_RAW_TOP, _RAW_BOTTOM, _RAW_BETWEEN, _RAW_COLUMNS = 6, 4, 40, 20


def tidy(grid: Grid, name: str, chosen: Overrides) -> Table:
    types, roles, strict = chosen.types, chosen.roles, chosen.strict
    if not grid.columns or not len(grid.columns[0]):
        raise TableError(_NO_DATA)
    mark_is_given = grid.layout.decimal is not None
    names, rows = _data_rows(grid, chosen.lines)
    cells = [take(column, rows) for column in grid.columns]
    used = [at for at, column in enumerate(cells) if names[at].strip() or not blank(column).all()]
    if not used:
        raise TableError(_NO_DATA)
    if empty := used[-1] + 1 - len(used):
        grid.notes.append(f"Skipped {counted(empty, 'empty column')}.")
    check_size(len(rows), len(used))
    headers = dict(zip(_distinct([names[at].strip() for at in used], grid.notes), used, strict=True))
    require_columns([*types, *roles] * strict, headers)
    numbers = grid.lines[rows]

    def read(header: str, at: int) -> Column:
        column = Column(header, cells[at], grid.layout, mark_is_given, numbers, grid.line_word)
        is_goal = roles.get(header) in GOAL_ROLES or bool(marked_goal(header))
        return column.read(types.get(header), is_goal, grid.kinds.get(at))

    with ThreadPoolExecutor(min(4, pa.cpu_count())) as pool:
        columns = list(pool.map(read, headers, headers.values()))
    guessed, reasons, kinds = {}, dict[str, str](), {column.name: column.kind for column in columns}
    for column, at in zip(columns, used, strict=True):
        has_name = bool(names[at].strip()) if grid.header or grid.names else None
        role, why, doubt = guess_role(column.name, column.values, kinds, has_name)
        if column.name in roles or at in grid.roles:
            role, doubt = roles.get(column.name) or grid.roles[at], None
            why = "It was given this role" if column.name in roles else "The file gives it this role"
        guessed[column.name] = role
        reasons |= {column.name: why or column.why_text} if role in ("label", "ignore") else {}
        grid.notes += [*column.notes, *filter(None, [unmet_mark(column.name, column.kind, column.why_text)])]
        grid.questions += [*column.questions, *filter(None, [doubt])]
        settled = {key: value for key, value in vars(column.layout).items() if getattr(grid.layout, key) is None}
        grid.layout = replace(grid.layout, **settled)
    if goals := [quoted(header) for header, role in guessed.items() if role in GOAL_ROLES and header not in roles]:
        grid.notes.append(f"Goals, from the + or - in the name: {', '.join(goals[:20])}.")
    if strict and not {"decision", *GOAL_ROLES} & set(guessed.values()):
        causes = " ".join(f"{quoted(header)}: {why}." for header, why in list(reasons.items())[:3])
        if len(columns) == 1 and grid.layout.separator and columns[0].kind == "text":
            causes += " Only one column was found: if the file has more, set the separator."
        answers = {f"Use {quoted(header)}": {header: "decision"} for header in list(reasons)[:3]}
        question = next(iter(grid.questions), Question("Group the rows by a column all the same?", "roles", answers))
        raise TableError(f"There is no usable column to cluster on. {causes}", question)
    table = Table(
        pd.DataFrame({column.name: column.values for column in columns}, copy=False),
        guessed,
        kinds,
        name=name,
        reading=replace(reading_of(grid), reasons=reasons, misfits={c.name: c.misfits for c in columns if c.misfits}),
        as_written={column.name: column.as_written for column in columns if column.as_written is not None},
    )
    return recognised(table, roles).checked() if strict else table


def _data_rows(grid: Grid, lines: Mapping[int, str]) -> tuple[list[str], Array]:
    """The columns' names and the rows of data. Also settles the decimal mark, which the arithmetic needs."""
    rows = _non_empty(grid.columns)
    if not len(rows):
        raise TableError("The file is empty." if grid.names is None else _NO_DATA)
    check_size(len(rows), 1, SPARE_ROWS)
    if absent := set(lines) - set(grid.lines[np.isin(grid.lines, list(lines))].tolist()):
        raise TableError(f"There is no {grid.line_word} {min(absent)} to skip or keep.")
    chosen = {int(np.searchsorted(grid.lines, line)): choice for line, choice in lines.items()}
    kept = [row for row, choice in chosen.items() if choice == "keep"]
    unwanted = {row: "as you chose" for row, choice in chosen.items() if choice == "skip"}
    grid.skipped |= unwanted

    def left() -> Array:
        gone = [*grid.header, *(row for row in grid.skipped if row not in kept)]
        if not len(remaining := rows[~np.isin(rows, gone)] if gone else rows):
            raise TableError(_NO_DATA)
        return remaining

    names, forms, empty = grid.names, {}, 0
    if names is not None:
        rows = np.arange(len(grid.lines))  # a record is a row, even if all of it is missing
    else:
        empty = int(rows[-1] - rows[0]) + 1 - len(rows)
        candidates = left()[~np.isin(left(), kept)] if kept else left()
        names = find_header(grid, candidates if len(candidates) else rows)
        rows = np.union1d(rows, kept).astype(int) if kept else rows
        header = tuple(grid.lines[grid.header].tolist())
        grid.layout = replace(grid.layout, header=header if len(header) > 1 else sum(header))
        if len(header) != 1:
            several = f"Joined {len(header)} {grid.line_word}s into the header."
            grid.notes.append(several if header else "Found no header, so the columns are numbered.")
        sample = grid.rows(left()[:TOP_ROWS])
        forms = column_forms(sample)
        values = [column for column, usual in forms.items() if usual != "word"]
        margins.mark_interruptions(grid, left(), values)
        margins.mark_footnotes(grid, left(), values, sample)
    body, layout = left(), grid.layout
    mark = layout.decimal or decimal_mark([take(cells, body) for cells in grid.columns], layout.separator, grid.notes)
    grid.layout = replace(layout, decimal=mark)
    mark_totals(grid, body, forms, mark)
    grid.skipped = {row: why for row, why in sorted((grid.skipped | unwanted).items()) if row not in kept}
    grid.doubts = {row: why for row, why in grid.doubts.items() if row not in chosen and row not in grid.skipped}
    _report_rows(grid)
    grid.notes += [f"Skipped {counted(empty, 'empty row')}."] * bool(empty)
    return names if grid.fields is None else margins.aligned(grid, grid.fields, left(), names), left()


def _report_rows(grid: Grid) -> None:
    def words(row: int) -> str:
        return quoted(", ".join(filter(None, grid.rows([row])[0])))

    for why in dict.fromkeys(grid.skipped.values()):
        first, *others = (row for row, other in grid.skipped.items() if other == why)
        more = f", and {len(others):,} more like it" if others else ""
        grid.notes.append(f"Skipped {grid.where(first)}, {why}: {words(first)}{more}.")
    for row, what in list(grid.doubts.items())[:_MOST_DOUBTS]:
        answers = {"It is data": {str(grid.lines[row]): "keep"}, "Skip it": {str(grid.lines[row]): "skip"}}
        grid.questions.append(Question(f"Kept {grid.where(row)}, {words(row)}. It may be {what}.", "lines", answers))


def reading_of(grid: Grid) -> Reading:
    """What has been learnt so far."""
    height = len(grid.columns[0]) if grid.columns else 0
    start = max(grid.header, default=0)
    marked = [*grid.header, *grid.doubts, *list(grid.skipped)[::-1]][:_RAW_BETWEEN]
    shown = {*range(_RAW_TOP), *range(start - 2, start + _RAW_TOP), *range(height - _RAW_BOTTOM, height), *marked}
    rows = sorted(row for row in shown if 0 <= row < height)
    raw = []
    for row, cells in zip(rows, grid.rows(rows), strict=True):
        why = grid.skipped.get(row, "empty" if grid.names is None and not any(cells) else "")
        mark = "header" if row in grid.header else "skipped" if why else "data"
        raw.append(RawRow(int(grid.lines[row]), tuple(cell[:60] for cell in cells[:_RAW_COLUMNS]), mark, why))
    notes, questions = tuple(grid.notes[:_MOST_NOTES]), tuple(grid.questions[:_MOST_QUESTIONS])
    return Reading(grid.layout, notes, grid.sheets, questions, tuple(raw), grid.line_word)


def _non_empty(columns: list[pa.Array]) -> Array:
    everything = empty = np.arange(len(columns[0]))
    if pa.types.is_string(columns[0].type):  # a quick first sieve: a blank cell sorts before any sign, digit or letter
        empty = empty[np.asarray(pc.or_(pc.less(columns[0], "!"), pc.starts_with(columns[0], "\u00a0")))]
    for column in columns:
        if len(empty):
            empty = empty[blank(take(column, empty))]
    return np.delete(everything, empty)


def _distinct(names: list[str], notes: list[str]) -> list[str]:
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
