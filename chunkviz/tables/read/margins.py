"""Lines that stand among the rows of data, by four rules.

1. The header again is skipped, as is a ruled line.
2. So is a comment or a source, unless it has values, or rows with values start so too.
3. A lone cell at either end of the table is a note if it shows two of three signs: it stands where no words
   belong, it is a sentence among names, and it is set apart. With one sign, the reader asks.
4. Names above values, after an empty line, may begin another table. Its rows are kept, and the reader asks.
"""

import re

import numpy as np
import pyarrow.compute as pc

from chunkviz.common import Array
from chunkviz.tables.parse.numerals import matches
from chunkviz.tables.read.cells import REMARK, TOP_ROWS, Body, Row, filled, form, is_excuse, is_value
from chunkviz.tables.read.grid import Grid, take, worded
from chunkviz.tables.reading import Question

_RULE = "[-–=_*]{3,}"
_EDGE_ROWS, _MOST_REMARKS, _SECOND_TABLE_ROWS = 20, 10_000, 200


def mark_interruptions(grid: Grid, rows: Array, body: Body) -> None:
    """Rules 1 and 2."""
    header = grid.rows(grid.header)
    column = next((at for at, name in enumerate(header[-1]) if name), 0) if header else 0
    places, cells = worded(take(grid.columns[column], rows))
    found = matches(cells, f"^(?:{REMARK.pattern}|{_RULE})")
    for row in header:
        found = found | np.asarray(pc.equal(cells, row[column]))
    suspects = rows[places[found][:_MOST_REMARKS]] if len(grid.columns) > 1 else rows[:0]
    remarks, is_usual = [], False
    for at, row in zip(suspects.tolist(), grid.rows(suspects), strict=True):
        if row in header:
            grid.skipped[at] = "the header again"
        elif all(re.fullmatch(f"{_RULE}|", cell) for cell in row):
            grid.skipped[at] = "a rule"
        elif REMARK.match(row[column]):
            extra = _extra_fields(grid, at)
            is_prose = extra > 0 or (":" in row[column] and (column in body.values or extra < 0))
            if _has_data(row, body) and not is_prose:
                is_usual = True
            else:
                remarks.append(at)
    grid.skipped |= {at: "a remark" for at in remarks if not is_usual or _extra_fields(grid, at)}


def mark_notes(grid: Grid, rows: Array, body: Body) -> None:
    """Rule 3. Above a header there is nothing left to mark."""
    if max(map(filled, body.rows)) < 2:
        return
    ends = {"a footnote": rows[::-1]} | ({} if grid.header else {"a title": rows})
    is_spaced = 4 * np.count_nonzero(np.diff(rows[:TOP_ROWS]) > 1) >= len(rows[:TOP_ROWS])  # then none stands apart
    for what, inwards in ends.items():
        edge = inwards[: min(_EDGE_ROWS, len(rows) - 1)]
        for place, row in enumerate(grid.rows(edge)):
            at, (column, cell) = int(edge[place]), next(((c, cell) for c, cell in enumerate(row) if cell), (0, ""))
            if _has_data(row, body):
                break
            if not cell or is_excuse(cell) or (column in body.forms and form(cell) != "word"):
                continue
            is_set_off = not is_spaced and (abs(np.diff(inwards[place : _EDGE_ROWS + 1])) > 1).any()
            above = [other[column] for other in body.rows if filled(other) > 1]
            signs = (
                column in body.values or not any(above),
                _wordiness(cell) > max(map(_wordiness, above), default=0),
                bool(is_set_off or _extra_fields(grid, at) or re.search(r"^[*†]|\w{3}\.$|(\S+ ){5}", cell)),
            )
            if filled(row) == 1 and sum(signs) > 1:
                grid.skipped[at] = what
            elif is_set_off or (filled(row) == 1 and any(signs)):
                grid.doubts[at] = what


def ask_about_another_table(grid: Grid, rows: Array, body: Body) -> None:
    """Rule 4."""
    rows = rows[-_SECOND_TABLE_ROWS - 1 :]
    for start in np.flatnonzero(np.diff(rows[:-1]) > 1)[-_EDGE_ROWS:] + 1:
        row, below = grid.rows(rows[start : start + 2])
        odd, is_after_a_gap = body.odd(row), not any(grid.rows([rows[start] - 1])[0])
        are_names = len(set(odd)) == len(odd) > 0 and not any(map(is_excuse, odd)) and not any(map(is_value, row))
        if is_after_a_gap and are_names and filled(row) > 1 and any(map(is_value, below)):
            lines = list(map(str, grid.lines[rows[start:]]))
            answers = {"They are data": {lines[0]: "keep"}, "Skip them": dict.fromkeys(lines, "skip")}
            kept = f"Kept {grid.where(rows[start])}, {grid.shown(rows[start])}, and all below it."
            grid.questions.append(Question(f"{kept} They may be another table.", "lines", answers))
            return


def _has_data(row: Row, body: Body) -> bool:
    """A value in a column that other rows fill too or, in a table of words, more than one cell."""
    if not body.values:
        return filled(row) > 1
    shared = (column for column in body.values if any(other[column] for other in body.rows if other != row))
    return any(is_value(row[column]) for column in shared)


def _extra_fields(grid: Grid, row: int) -> int:
    return 0 if grid.fields is None else int(grid.fields[row] - np.median(grid.fields[:1000]).round())


def _wordiness(cell: str) -> int:
    """0 for a name, which is mostly capitalised or starts and ends so; 1 for a phrase; 2 for a sentence or a note."""
    capitals = [word[0].isupper() for word in cell.lstrip("*†※").split()]
    if (cell.startswith(("*", "†", "※")) and not all(capitals)) or cell.endswith("。"):
        return 2
    if len(capitals) < 3 or 2 * sum(capitals) >= len(capitals):
        return 0
    return 2 if cell.endswith(".") else int(not (capitals[0] and capitals[-1]))
