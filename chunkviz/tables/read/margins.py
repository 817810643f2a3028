"""Remarks, repeated headers and footnotes among the rows below the header."""

import re

import numpy as np
import pyarrow.compute as pc

from chunkviz.common import Array
from chunkviz.tables.errors import TableError
from chunkviz.tables.read.cells import REMARK, Row, filled, form, is_excuse, is_value
from chunkviz.tables.read.grid import Grid, blank, take

_BOTTOM_ROWS = 20


def mark_interruptions(grid: Grid, rows: Array, values: list[int]) -> None:
    """Remarks, and the header where it is repeated. A row with values of its own is neither."""
    header = grid.rows(grid.header)
    column = next((at for at, name in enumerate(header[-1]) if name), 0) if header else 0
    first = take(grid.columns[column], rows)
    # Most cells start with a sign or a digit, and comparing is far quicker than matching.
    is_number = pc.and_(pc.greater(first, "+"), pc.less(first, ":"))
    suspects = np.flatnonzero(np.asarray(pc.or_(pc.invert(is_number), pc.starts_with(first, "/"))))
    cells = pc.utf8_trim_whitespace(first.take(suspects))
    found = np.asarray(pc.match_substring_regex(cells, f"^(?:{REMARK.pattern})"))
    for row in header:
        found = found | np.asarray(pc.equal(cells, row[column]))
    suspects = rows[suspects[found][:10_000]]
    remarks, is_usual = [], False
    for at, row in zip(suspects.tolist(), grid.rows(suspects) if len(grid.columns) > 1 else [], strict=False):
        if row in header:
            grid.skipped[at] = "the header again"
        elif REMARK.match(row[column]):
            has_data = any(is_value(row[other]) for other in values) if values else filled(row) > 1
            if not has_data or (":" in row[column] and (column in values or _is_short(grid, at))):
                remarks.append(at)
            else:
                is_usual = True  # rows of data start so too
    grid.skipped |= {at: "a remark" for at in remarks if not is_usual or _is_short(grid, at)}


def _is_short(grid: Grid, row: int) -> bool:
    return grid.fields is not None and grid.fields[row] < np.median(grid.fields[:1000])


def _is_prose(cell: str) -> bool:
    """Names are mostly capitalised, and sentences are not."""
    words = cell.split()
    return cell.startswith(("*", "†")) or (len(words) > 2 and 2 * sum(not w[0].isupper() for w in words) > len(words))


def mark_footnotes(grid: Grid, rows: Array, values: list[int], sample: list[Row]) -> None:
    """A last row with one lone text is a footnote only if that text is nothing like the cells above it."""
    breaks = np.flatnonzero(np.diff(rows) > 1)
    # An empty line sets a footer off only if the table is not full of them.
    set_off_from = rows[breaks[-1] + 1] if 0 < len(breaks) < len(rows) / 4 else np.inf
    bottom = rows[1:][-_BOTTOM_ROWS:][::-1] if max(map(filled, sample)) > 1 else rows[:0]
    for at, row in zip(bottom.tolist(), grid.rows(bottom), strict=True):
        if any(is_value(row[column]) for column in values) or (not values and filled(row) > 1):
            return
        column, cell = next(((column, cell) for column, cell in enumerate(row) if cell), (0, ""))
        set_off, length = at >= set_off_from, len(cell.split())
        if form(cell) != "word" or is_excuse(cell):
            continue
        unlike = _is_prose(cell) and not any(_is_prose(other[column]) for other in sample if filled(other) > 1)
        apart = set_off or _is_short(grid, at) or length > 5 or re.search(r"^[*†]|\w{3}\.$", cell)
        if filled(row) == 1 and ((unlike and apart) or (column in values and (length > 2 or set_off))):
            grid.skipped[at] = "a footnote"
        elif set_off or (filled(row) == 1 and unlike):
            grid.doubts[at] = "a footnote"


def aligned(grid: Grid, fields: Array, rows: Array, names: list[str]) -> list[str]:
    """The names, each over its column. A line with more cells than the header is refused: its values may be shifted."""
    counts = fields[rows]
    expected = int(fields[grid.header].max() if grid.header else np.bincount(counts).argmax())
    named = max((at + 1 for at, name in enumerate(names) if name), default=expected)
    long = rows[counts > expected]
    if len(long) == len(rows) > 1 and (counts == named + 1).all() and not blank(take(grid.columns[named], rows)).all():
        first, last = (take(grid.columns[at], rows) for at in (0, named))
        is_digits = [pc.all(pc.utf8_is_digit(cells)).as_py() for cells in (first, last)]
        may_be_decimals = grid.layout.separator == "," and is_digits[1] and first[0].as_py() != "1"
        if len(first.unique()) == len(rows) and not may_be_decimals:
            grid.notes.append("The header is one field short, as R writes it: the first column names the rows.")
            grid.roles[0] = "label"
            return ["", *names[:-1]]
    for column in grid.columns[named:] if len(long) else []:
        if len(spilt := long[~blank(column.take(long))]):
            raise too_many_fields(grid.lines[spilt[0]], fields[spilt[0]], named)
    if len(short := rows[counts < named]):
        more = f" and {len(short) - 1:,} more" if len(short) > 1 else ""
        grid.notes.append(f"Took the last cells as missing in {grid.where(short[0])}{more}: too few fields.")
    return names


def too_many_fields(line: int, found: int, expected: int) -> TableError:
    return TableError(
        f"There are {found} fields on line {line}, where the table has {expected} columns. "
        "Put quotes around any cell that holds the separator."
    )
