"""The one tidy step: from any format's grid to a Table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from chunkviz.common import Array, counted
from chunkviz.tables.errors import SPARE_ROWS, TableError, check_size, quoted
from chunkviz.tables.read import margins
from chunkviz.tables.read.columns import ColumnReader
from chunkviz.tables.read.delimited import too_many_fields
from chunkviz.tables.read.grid import Grid
from chunkviz.tables.read.numerals import decimal_mark
from chunkviz.tables.read.roles import guess_roles
from chunkviz.tables.reading import Reading
from chunkviz.tables.table import Table

_TOP_ROWS, _BOTTOM_ROWS = 80, 20
_NO_DATA = "The file has no data rows."


def tidy(grid: Grid, name: str, types: Mapping[str, str], strict: bool) -> Table:
    if not grid.columns or not len(grid.columns[0]):
        raise TableError(_NO_DATA)
    notes, rows = list(grid.notes), _non_empty_rows(grid.columns)
    if grid.names is not None and len(rows):  # a record is a row, even if all of it is missing
        rows = np.arange(len(grid.columns[0]))
    if not len(rows):
        raise TableError("The file is empty." if grid.names is None else _NO_DATA)
    check_size(len(rows), 1, SPARE_ROWS)
    if empty := int(rows[-1] - rows[0]) + 1 - len(rows):
        notes.append(f"Skipped {counted(empty, 'empty row')}.")
    names, header_line = grid.names, None
    if names is None:
        names, header_line, rows = _body(grid, rows, notes)
    if not len(rows):
        raise TableError(_NO_DATA)

    cells = [_take(column, rows) for column in grid.columns]
    used = [at for at, column in enumerate(cells) if names[at].strip() or not _blank(column).all()]
    if empty := used[-1] + 1 - len(used):
        notes.append(f"Skipped {counted(empty, 'empty column')}.")
    check_size(len(rows), len(used))
    layout = grid.layout
    mark = layout.decimal or decimal_mark(cells, layout.separator, notes)
    lines = grid.line_numbers()[rows]
    reader = ColumnReader(mark, layout.decimal is not None, layout.day_first, lines, grid.line_word, notes)
    headers = _distinct([names[at].strip() for at in used], notes)
    if strict and (absent := [header for header in types if header not in headers]):
        raise TableError(f"There is no column {quoted(absent[0])}.")
    asked = [types.get(header, grid.kinds.get(at)) for header, at in zip(headers, used, strict=True)]
    columns = reader.read_all(headers, [cells[at] for at in used], asked, types)
    declared = {header: grid.roles[at] for header, at in zip(headers, used, strict=True) if at in grid.roles}

    frame = pd.DataFrame({header: column.values for header, column in columns.items()}, copy=False)
    kinds = {header: column.kind for header, column in columns.items()}
    table = Table(
        frame,
        guess_roles(frame, kinds, notes) | declared,
        kinds,
        name=name,
        reading=Reading(
            replace(layout, decimal=mark, header=header_line), tuple(notes), grid.sheets, tuple(reader.questions)
        ),
        as_written={h: column.as_written for h, column in columns.items() if column.as_written is not None},
    )
    return table.checked() if strict else table


def _take(column: pa.Array, rows: Array) -> pa.Array:
    is_a_run = rows[-1] - rows[0] + 1 == len(rows)
    return column[rows[0] : rows[-1] + 1] if is_a_run else column.take(rows)


def _blank(cells: pa.Array) -> Array:
    if pa.types.is_string(cells.type):
        return np.asarray(pc.equal(pc.utf8_trim(cells, " \t\n\u00a0\x1a"), ""))
    return np.asarray(cells.is_null())


def _non_empty_rows(columns: Sequence[pa.Array]) -> Array:
    everything = empty = np.arange(len(columns[0]))
    if pa.types.is_string(columns[0].type):  # a quick first sieve: a blank cell sorts before any sign, digit or letter
        empty = empty[np.asarray(pc.or_(pc.less(columns[0], "!"), pc.starts_with(columns[0], "\u00a0")))]
    for column in columns:
        if len(empty):
            empty = empty[_blank(_take(column, empty))]
    return np.delete(everything, empty)


def _rows(grid: Grid, rows: Array) -> list[margins.Row]:
    return list(zip(*(pc.utf8_trim_whitespace(column.take(rows)).to_pylist() for column in grid.columns), strict=True))


def _body(grid: Grid, rows: Array, notes: list[str]) -> tuple[list[str], int, Array]:
    """The names, the header's line and the data rows of a grid that may hold more than its table."""
    lines, given = grid.line_numbers(), grid.layout.header
    if given and given not in lines[rows]:
        raise TableError(f"The header cannot be {grid.line_word} {given}: there is nothing there.")
    above = int(np.searchsorted(lines[rows], given or 0))
    top = _rows(grid, rows[above : above + _TOP_ROWS])
    if not any(map(any, top)):
        raise TableError(_NO_DATA)
    if given is None:
        header, start = margins.find_header(top, lines[rows[:_TOP_ROWS]])
    else:
        header, start = (0, margins.data_start(top, 0, margins.value_columns(top))) if given else (None, 0)
    if above + start == len(rows):
        raise TableError(_NO_DATA)

    if titles := above + (start if header is None else header):
        first = next(filter(None, _rows(grid, rows[:1])[0]), "")
        notes.append(f"Skipped {counted(titles, grid.line_word)} above the table, from {quoted(first)}.")
    if header is None:
        notes.append("Found no header, so the first row is data and the columns are numbered.")
    elif start > header + 1:
        notes.append(f"Skipped {grid.line_word} {lines[rows[above + header + 1]]}, below the header: it is not data.")
    names = [""] * len(grid.columns) if header is None else list(top[header])
    values = margins.value_columns(top[start:])
    body = _without_interruptions(grid, rows[above + start :], names, values, notes)
    body = _without_footer(grid, body, values, notes)
    header_row = None if header is None else int(rows[above + header])
    if grid.fields is not None and len(body):
        _check_fields(grid, grid.fields, body, header_row, names, notes)
    if names[0].startswith("# ") and header is not None and grid.layout.separator and len(values) == len(names):
        names[0] = names[0].removeprefix("# ") if not names[0].startswith("# of") else names[0]
    return names, 0 if header_row is None else int(lines[header_row]), body


def _without_interruptions(grid: Grid, rows: Array, names: list[str], values: list[int], notes: list[str]) -> Array:
    """Drop comment lines, and the header where it is repeated."""
    first = _take(grid.columns[next((at for at, name in enumerate(names) if name), 0)], rows)
    # Most cells start with a sign or a digit, and comparing is far quicker than matching.
    is_number = pc.and_(pc.greater(first, "+"), pc.less(first, ":"))
    suspects = np.flatnonzero(np.asarray(pc.or_(pc.invert(is_number), pc.starts_with(first, "/"))))
    cells = pc.utf8_trim_whitespace(first.take(suspects))
    is_note = pc.match_substring_regex(cells, f"^(?:{margins.NOTE.pattern})")
    suspects = suspects[np.asarray(pc.or_(is_note, pc.equal(cells, next(filter(None, names), "\0"))))][:10_000]
    dropped = [
        at
        for at, row in zip(suspects, _rows(grid, rows[suspects]), strict=True)
        if len(row) > 1 and (list(row) == names or margins.is_comment(row, values))
    ]
    if dropped:
        where = f"{grid.line_word} {grid.line_numbers()[rows[dropped[0]]]}"
        notes.append(f"Skipped {counted(len(dropped), 'row')} of remarks or repeated names, from {where}.")
    return np.delete(rows, dropped) if dropped else rows


def _without_footer(grid: Grid, rows: Array, values: list[int], notes: list[str]) -> Array:
    start = max(1, len(rows) - _BOTTOM_ROWS)
    bottom, lines, end = _rows(grid, rows[start:]), grid.line_numbers()[rows], len(rows)
    breaks = np.flatnonzero(np.diff(rows) > 1)
    # An empty line sets a footer off only if the table is not full of them.
    set_off_from = breaks[-1] + 1 if 0 < len(breaks) < len(rows) / 4 else len(rows)
    # Summaries are checked against the rows above the first of them, so that a mean may follow a total.
    data_end = start + next((at for at, row in enumerate(bottom) if margins.mentions_total(row)), len(bottom))
    for at in range(len(rows) - 1, start - 1, -1):
        row, where = bottom[at - start], f"{grid.line_word} {lines[at]}"
        if margins.is_footnote(row, values, at >= set_off_from):
            notes.append(f"Skipped {where}, a footnote: {quoted(next(filter(None, row)))}.")
        elif margins.is_summary(row, [_take(column, rows[: min(at, data_end)]) for column in grid.columns], values):
            notes.append(f"Skipped {where}, a totals row.")
        else:
            if margins.mentions_total(row):
                notes.append(f"Kept {where} as data: it is named like a total, but does not sum the rows above.")
            break
        end = at
    return rows[:end]


def _check_fields(
    grid: Grid, fields: Array, rows: Array, header: int | None, names: list[str], notes: list[str]
) -> None:
    """Refuse a line with more cells than the header: its values may all sit in the wrong columns."""
    counts = fields[rows]
    expected = int(np.bincount(counts).argmax() if header is None else fields[header])
    named = max((at + 1 for at, name in enumerate(names) if name), default=expected)
    long = rows[counts > expected]
    for column in grid.columns[named:] if len(long) else []:
        if len(spilt := long[~_blank(column.take(long))]):
            raise too_many_fields(grid.line_numbers()[spilt[0]], fields[spilt[0]], named)
    if len(short := rows[counts < named]):
        first = grid.line_numbers()[short[0]]
        notes.append(f"Took the last cells as missing in {counted(len(short), 'short line')}, from line {first}.")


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
