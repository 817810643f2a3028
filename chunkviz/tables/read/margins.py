"""Tell the data from what surrounds it: titles and a header above, totals and footnotes below."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa

from chunkviz.common import Array
from chunkviz.tables.read.dates import DATE_LIKE
from chunkviz.tables.read.numerals import is_gap, looks_numeric, read_numbers

Row = Sequence[str]

NOTE = re.compile(
    r'(?i)"?(#+ |##|#[a-z]+:|//|\*+ ?\w+ \w|(source|note|quelle|legend)s? ?:|©|copyright '
    r"|(generated|exported|printed|downloaded|created|updated)( (on|at|by|from) | ?:| \d)|\(\d+ rows?( affected)?\))"
)
_SUMMARY = re.compile(
    r"(?i)((grand|sub|overall)[ -]?)?(totals?|sum|summe|gesamt(summe)?|totale|totaal|average|avg|mean)"
    r"( ?\(.*\))? ?:?"
)


def _is_value(cell: str) -> bool:
    return looks_numeric(cell) or DATE_LIKE.fullmatch(cell.split("T")[0][:10]) is not None


def _is_word(cell: str) -> bool:
    return not is_gap(cell) and not _is_value(cell)


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def value_columns(rows: Sequence[Row]) -> list[int]:
    """The columns that mostly hold numbers or dates, judged on the later rows."""
    fullest = max(map(_filled, rows))
    body = [row for row in rows if 2 * _filled(row) > fullest or any(map(_is_value, row[1:]))]
    body = body[len(body) // 3 :][-30:] if len(body) > 2 else body[-1:]
    return [
        at for at, cells in enumerate(zip(*body, strict=True)) if sum(map(_is_value, cells)) > sum(map(_is_word, cells))
    ]


def find_header(rows: Sequence[Row], lines: Array) -> tuple[int | None, int]:
    """Among a table's first non-empty rows: the header, if there is one, and the first row of data."""
    values, width = value_columns(rows), int(np.median([_filled(row) for row in rows[len(rows) // 2 :]]))
    wide = [at for at, row in enumerate(rows) if 2 * _filled(row) > width or _is_corner_header(row, width)]
    plain = [at for at in wide if not NOTE.match(rows[at][0])] or wide
    wordy = [at for at in wide if 2 * sum(_is_word(rows[at][column]) for column in values) > len(values)]
    # Words further down are a bad row, not a header: by then the data has begun.
    begun = [at for at in plain if at not in wordy and _filled(rows[at]) >= width and not rows[at][0].endswith(":")]
    wordy = [at for at in wordy if len(begun) < 2 or at < begun[1]]
    if wordy:
        header = _likeliest([at for at in wordy if at in plain] or wordy[-1:], rows, lines)
        return header, data_start(rows, header, values)
    first = plain[0]
    if not values:
        most = max(_filled(rows[at]) for at in plain[:10])
        first = next(at for at in plain if _filled(rows[at]) + (not rows[at][0]) >= most)
    return (first, first + 1) if _names_columns(rows[first], rows[first + 1 :], values) else (None, first)


def _is_corner_header(row: Row, width: int) -> bool:
    return width == 2 and not row[0] and _filled(row) == 1


def _likeliest(candidates: list[int], rows: Sequence[Row], lines: Array) -> int:
    """The fullest row. Of equals, a title is set off by an empty line, and units come after the names."""
    most = max(_filled(rows[at]) for at in candidates)
    fullest = [at for at in candidates if _filled(rows[at]) == most]
    set_off = [b for a, b in pairwise(fullest) if lines[b] > lines[a] + 1 and rows[a] != rows[b]]
    return (set_off or fullest)[0]


def data_start(rows: Sequence[Row], header: int, values: list[int]) -> int:
    """The first row below the header that is not a rule of dashes or a row of units."""
    for at in range(header + 1, min(header + 3, len(rows) - 1)):
        is_rule = all(re.fullmatch(r":?[-=]{3,}:?|", cell) for cell in rows[at])
        words = sum(_is_word(rows[at][column]) for column in values)
        others = sum(bool(cell) for column, cell in enumerate(rows[at]) if column not in values)
        is_units = words > 0 and (not others or 2 * words > len(values) > 1) and not any(map(_is_value, rows[at]))
        if not is_rule and not is_units:
            return at
        header = at
    return header + 1


def _names_columns(row: Row, below: Sequence[Row], values: list[int]) -> bool:
    """Whether a first row that has few words above the numbers is a header all the same."""
    if not below:
        return not any(map(_is_value, row))
    texts = [at for at, cell in enumerate(row) if at not in values and cell]
    under = {at: [other[at].casefold() for other in below if other[at]] for at in range(len(row))}
    recurs = [row[at].casefold() in under[at] for at in texts]
    if not values:
        return 2 * sum(recurs) <= len(recurs)
    if any(recurs):
        return False
    if any(_is_word(row[at]) for at in values):
        return True
    named = [at for at in values if row[at]]
    if named and all(
        not looks_numeric(row[at]) and under[at] and looks_numeric(under[at][0]) for at in named[1:] or named
    ):
        return any(_is_value(row[at]) for at in named)  # dates over columns of numbers
    if len(named) < 2 or not all(row[at].isdecimal() for at in named):
        return False
    numbers = [int(row[at]) for at in named]
    steps = {b - a for a, b in pairwise(numbers)}
    unlike_below = not any(cell.isdecimal() and abs(int(cell) - numbers[0]) < 50 for cell in under[named[0]])
    are_years = all(1800 <= number <= 2200 for number in numbers) and 0 not in steps and unlike_below
    return are_years or (steps == {1} and numbers[0] <= 1 and (len(numbers) > 3 or unlike_below))


def is_comment(row: Row, values: list[int]) -> bool:
    """A line of remarks, wherever it stands."""
    first = next(filter(None, row))
    if not NOTE.match(first):
        return False
    has_data = any(_is_value(row[at]) for at in values) if values else _filled(row) > 1
    return not has_data or (":" in first and _filled(row) < len(row))


def is_footnote(row: Row, values: list[int], set_off: bool) -> bool:
    """A last row with a lone text that cannot be the name of a row whose values are missing."""
    if _filled(row) != 1 or len(row) == 1:
        return False
    at = next(at for at, cell in enumerate(row) if cell)
    is_sentence = len(row[at].split()) >= 4 and at == 0 and bool(values)
    return _is_word(row[at]) and (set_off or is_sentence or (at in values and " " in row[at]))


def is_summary(row: Row, above: Sequence[pa.Array], values: list[int]) -> bool:
    """A totals or averages row. The arithmetic must agree, since a firm may be called Total."""
    labels = [at for at, cell in enumerate(row) if _SUMMARY.fullmatch(cell)]
    if any(at in values for at in labels):
        return True
    cells = [at for at in values if looks_numeric(row[at])]
    if not labels:
        unnamed = not row[0] and not any(map(_is_word, row)) and len(above[0]) > 2
        return unnamed and bool(cells) and all(_sums_up(row[at], above[at], False) for at in cells)
    is_mean = re.search("(?i)av|mean", row[labels[0]]) is not None
    return not cells or any(_sums_up(row[at], above[at], is_mean) for at in cells)


def mentions_total(row: Row) -> bool:
    return any(map(_SUMMARY.fullmatch, row))


def _sums_up(cell: str, above: pa.Array, is_mean: bool) -> bool:
    for mark in ".,":
        stated, column = read_numbers(pa.array([cell]), mark)[0], read_numbers(above, mark)
        column = column[np.isfinite(column)]
        if len(column) and column.any() and not np.isnan(stated):
            last_digit = 10.0 ** -len(re.sub(r"\D", "", cell.partition(mark)[2]))
            if abs((column.mean() if is_mean else column.sum()) - stated) <= last_digit / 2 + 1e-3 * abs(stated):
                return True
    return False
