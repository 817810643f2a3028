"""Find the header, by four rules.

1. A row could name the columns if it is unlike them: words above values, or a series such as years.
2. The header is the fullest such row before the data begins. What lies above it is skipped.
3. A row next to the header joins it if it has no label of its own, or tells more columns apart.
4. Units and ruled lines under the header are skipped. Any other row is data.

Where another row could as well be the header, the reader asks.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from chunkviz.common import Array
from chunkviz.tables.errors import Question, TableError
from chunkviz.tables.read import orange
from chunkviz.tables.read.cells import REMARK, Body, Row, filled, form, is_excuse
from chunkviz.tables.read.grid import Grid, text_array
from chunkviz.tables.read.measures import UNIT
from chunkviz.tables.read.numerals import either_mark

TOP_ROWS = 100
_UNITS = re.compile(
    rf"(in )?({UNIT}|[$€£¥%]|[A-Z]{{3}}|(?i:units?|count|points|pts|[dmy]+-mm-[dy]+))|[(\[].*[)\]]|\S*[/^]\S+|-"
)
_SIGNS_TO_ASK, _SIGNS_OF_A_SERIES = 2, 3


def find_header(grid: Grid, rows: Array) -> list[str]:
    """Mark the header, and what is skipped around it, among these rows. Gives each column's name."""
    given = [line for line in np.atleast_1d(grid.layout.header or 0) if line]
    if absent := [line for line in given if line not in grid.lines[rows]]:
        raise TableError(f"The header cannot be {grid.line_word} {absent[0]}: there is nothing there.")
    top = _Top(grid, rows[np.searchsorted(grid.lines[rows], max(given, default=0)) :][:TOP_ROWS])
    grid.header = rows[np.isin(grid.lines[rows], given)].tolist()
    if grid.layout.header != 0 and orange.take_declarations(grid, top.at):
        grid.header = grid.header or top.at[:1].tolist()
    elif given:
        top.skip_units([0])
    elif grid.layout.header is None and (header := top.header()):
        grid.header = top.at[header].tolist()
        top.skip_units(header)
    grid.skipped |= dict.fromkeys(rows[rows < min(grid.header, default=0)].tolist(), "above the header")
    names = orange.without_prefixes(grid, _joined(grid, grid.rows(grid.header)))
    if re.match("# (?!of )", names[0]) and grid.layout.separator and not top.body.words:  # as NumPy writes it
        names[0] = names[0][2:]
    return names


def _joined(grid: Grid, rows: Sequence[Row]) -> list[str]:
    """Each column's words from the top down, with a goal's mark last. A group's name covers the gaps to its right."""
    cells = [list(row) for row in rows] or [[""] * len(grid.columns)]
    for upper, lower in pairwise([] if grid.has_merges else cells):
        for at in range(1, len(upper)):
            upper[at] = upper[at] or (upper[at - 1] if lower[at] and lower[at - 1] else "")
    names = (" ".join(dict.fromkeys(filter(None, words))) for words in zip(*cells, strict=True))
    return [re.sub(r"(?<=\w\w)([-+])( .*)", r"\2\1", name) if len(rows) > 1 else name for name in names]


def _is_remark(row: Row) -> bool:
    """A comment, or a line such as “Teacher:, Ms Day”."""
    first, *rest = [cell for cell in row if cell] or [""]
    return bool(REMARK.match(first)) or (first.endswith(":") and not all(cell.endswith(":") for cell in rest))


class _Top:
    """A sheet's first non-empty rows, numbered from 0."""

    def __init__(self, grid: Grid, rows: Array) -> None:
        self.grid, self.at, self.rows, self.lines = grid, rows, grid.rows(rows), grid.lines[rows].tolist()
        self.body = Body(self.rows)
        plain = (at for at, row in enumerate(self.rows) if not _is_remark(row))
        self.wide = [at for at in plain if self.cover(at) >= min(2, self.body.width)]

    def cover(self, at: int) -> int:
        """How many columns the row accounts for. A header may leave its corner empty."""
        return filled(self.rows[at]) + (not self.rows[at][self.body.corner])

    def is_set_off(self, at: int) -> bool:
        """Whether an empty line comes before the row, and none after it."""
        return at > 0 and np.diff(self.lines[at - 1 : at + 2]).clip(max=2).tolist() == [2, 1]

    def recurring(self, at: int, columns: list[int]) -> int:
        """How many of the row's words come again in their own column, as a category does and a name does not."""
        row, below = self.rows[at], [other for other in self.rows[at + 1 :] if other != self.rows[at]]
        worded = (column for column in columns if form(row[column]) == "word")
        return sum(any(row[column].casefold() == other[column].casefold() for other in below) for column in worded)

    def is_excused(self, at: int) -> bool:
        """Whether the row's words say why its values are missing."""
        odd = self.body.odd(self.rows[at])
        return bool(odd) and (all(map(is_excuse, odd)) or self.recurring(at, self.body.values) == len(odd))

    def could_name(self, at: int) -> bool:
        """Rule 1."""
        body, odd, fitting = self.body, self.body.odd(self.rows[at]), self.body.fitting(self.rows[at])
        if not odd and not fitting:  # there are only the columns of words to go by
            is_full = body.values in ([], [body.corner]) and self.cover(at) > 0.7 * body.width
            return is_full and 2 * self.recurring(at, body.words) <= len(body.words)
        if self.is_excused(at):  # yet columns may be called “absent” and “late”
            return not fitting and len(set(odd)) == len(odd) and not self.recurring(at, list(body.forms))
        if fitting and self.recurring(at, body.words):
            return False
        return len(odd) > len(fitting) or self.series_signs(at) >= _SIGNS_OF_A_SERIES

    def names_all(self, at: int) -> bool:
        """Whether the row has a name for every column of values."""
        is_worded = len(self.body.odd(self.rows[at])) == len(self.body.values) > 0 and not self.is_excused(at)
        return is_worded and self.cover(at) >= self.body.width and not self.recurring(at, self.body.words)

    @np.errstate(all="ignore")
    def series_signs(self, at: int) -> int:
        """How many signs there are that the row's numbers are names, such as years or wavelengths."""
        body, (row, *rest) = self.body, self.rows[at : at + 30]
        columns = [column for column in body.fitting(row) if body.forms[column] == "number"]
        if not columns or not rest or self.recurring(at, body.words):
            return 0
        cells = either_mark(text_array([each[column] for each in (row, *rest) for column in columns]))
        numbers = np.ma.masked_invalid(cells.reshape(-1, len(columns)))
        steps, (low, high) = np.diff(numbers), (numbers[1:].min(0), numbers[1:].max(0))

        def only_here(holds: Array) -> bool:
            """Of each of this row's numbers, and not of most rows below."""
            by_row: Array = np.asarray(np.ma.filled(holds, False).all(axis=1))
            return bool(holds.size and by_row[0] and by_row[1:].mean() <= 0.5)

        is_long = len(columns) > 2
        is_ordered = is_long and (only_here(steps > 0) or only_here(steps < 0))
        is_even = is_long and only_here((abs(steps - steps[:, :1]) < 1e-9) & (steps != 0))
        is_count = len(columns) == 2 and only_here(numbers == np.arange(2))
        are_years = only_here((abs(numbers - 2000) <= 200) & (numbers % 1 == 0))
        is_far = np.ma.filled(abs(numbers[0] - (low + high) / 2) > 1.5 * (high - low), False).mean() >= 0.5
        is_unlike = (is_far and len(rest) > 2) or only_here(numbers % 1 == 0) or only_here(numbers % 1 != 0)
        has_corner = bool(body.odd(row)) or (not row[body.corner] and all(each[body.corner] for each in rest))
        are_close_years = are_years and 0 < np.ptp(numbers[0]) <= 10 * (len(columns) - 1)
        order = is_ordered + is_even + 2 * is_count + are_years + 2 * are_close_years
        return order and order + is_unlike + has_corner

    def data_begins(self) -> int:
        """At the first full row of values. In a table of words, right after the first full row."""
        body = self.body
        if not body.values:
            return next((at + 1 for at in self.wide if self.cover(at) > 0.7 * body.width), 0)
        full = (at for at in self.wide if filled(self.rows[at]) >= body.width and body.fitting(self.rows[at]))
        return next((at for at in full if not self.could_name(at)), len(self.rows))

    def header(self) -> list[int]:
        """Rule 2. Failing a plain heading, one may be written as a comment, or follow a title that looks like data."""
        begins = self.data_begins()
        headings = [at for at in self.wide if at < begins and self.could_name(at)]
        comments = [at for at in range(begins) if _is_remark(self.rows[at]) and self.names_all(at)]
        later = [at for at in self.wide if begins < at < begins + 20 and self.is_set_off(at) and self.names_all(at)]
        if not (found := headings or comments[-1:] or [at for at in later if at <= begins + 2]):
            self.ask(None, later + [at for at in self.wide[:1] if self.is_unusual(at)])
            return []
        header = self.grown(best := max(found, key=self.rank))
        above = [at for at in self.wide if at < header[0] and 2 * self.cover(at) > self.body.width]
        rivals = [at for at in above if at in headings and self.cover(at) >= self.cover(best)] + later
        may_be_data = any(self.body.fitting(self.rows[at]) for at in above)
        self.ask(best, [at for at in rivals if self.rows[at] != self.rows[best]] + [None] * may_be_data)
        return header

    def rank(self, at: int) -> tuple[int, ...]:
        """Of two rows that could name the columns, the one with the greater rank does; of equals, the first."""
        cover, row = self.cover(at), self.rows[at]
        values = 0 if self.series_signs(at) >= _SIGNS_OF_A_SERIES else len(self.body.fitting(row))
        return 2 * cover > self.body.width, not self.is_excused(at), cover, -values, self.is_set_off(at)

    def is_unusual(self, at: int) -> bool:
        is_worded = self.body.odd(self.rows[at]) and not self.is_excused(at)
        return bool(is_worded) or self.series_signs(at) >= _SIGNS_TO_ASK

    def ask(self, taken: int | None, rivals: Sequence[int | None]) -> None:
        """About the first rival, if there is one. None stands for no header."""
        for other in rivals[:1]:
            lines = [0 if at is None else self.lines[at] for at in (taken, other)]
            ways = [f"it is {self.grid.line_word} {line}" if line else "there is none" for line in lines]
            shown = self.grid.shown(int(self.at[taken if other is None else other]))
            text = f"Does {shown} name the columns? The header is in doubt; for now, {ways[0]}."
            self.grid.questions.append(
                Question(text, "header", dict(zip(map(str.capitalize, ways), lines, strict=True)))
            )

    def told_apart(self, header: list[int], at: int) -> int:
        """How many more columns of values have a name of their own once this row is added."""
        before, after = (_joined(self.grid, [self.rows[a] for a in rows]) for rows in (header, sorted([*header, at])))
        columns = [column for column in self.body.values if column != self.body.corner or before[column]]
        return len({after[column] for column in columns} - {""}) - len({before[column] for column in columns} - {""})

    def has_label(self, at: int) -> bool:
        """In a column of words. A cell that is merged with the one above is none."""
        cells = ((self.rows[at][column], self.rows[at - 1][column]) for column in self.body.words)
        return any(cell != above and not re.fullmatch(r"(?i)|-|units?|[(\[].*[)\]]", cell) for cell, above in cells)

    def grown(self, start: int) -> list[int]:
        """Rule 3."""
        header = [start]
        while (at := header[-1] + 1) < len(self.rows) - 1 and self.goes_on(header, at):
            header.append(at)
        while (at := header[0] - 1) >= 0 and self.names_groups(header, at):
            header.insert(0, at)
        return header

    def goes_on(self, header: list[int], at: int) -> bool:
        row, last, body = self.rows[at], self.rows[at - 1], self.body
        if row == last or self.is_excused(at) or self.what_is_under(header, at):
            return False
        if len(header) > 1 and not any(cell and self.rows[a][c] for a in header for c, cell in enumerate(row)):
            return True  # pandas names its index on a line of its own
        gain, odd = self.told_apart(header, at), body.odd(row)
        if self.has_label(at):  # two columns of one name are no proof that a pupil's row is a header
            return self.could_name(at) and gain > (not self.grid.has_merges)
        if gain > 0:
            return self.could_name(at) or any(row[column] == last[column] != "" for column in body.words)
        return bool(body.words) and self.could_name(at) and len(set(odd)) >= min(2, len(body.values)) > 0

    def names_groups(self, header: list[int], at: int) -> bool:
        row, corner = self.rows[at], self.body.corner
        if self.lines[at] + 1 < self.lines[at + 1] or _is_remark(row) or not any(row[corner + 1 :]):
            return False
        has_label = row[corner] not in ("", self.rows[at + 1][corner], row[corner + 1] if self.grid.has_merges else "")
        return self.told_apart(header, at) > 0 or (not has_label and max(filled(row), len(header)) > 1)

    def what_is_under(self, header: list[int], at: int) -> str | None:
        """Rule 4."""
        row, odd = self.rows[at], self.body.odd(self.rows[at])
        if all(re.fullmatch(r":?[-–=]+:?|", cell) for cell in row):
            return "a rule"
        are_units = odd and all(map(_UNITS.fullmatch, odd)) and not self.body.fitting(row) and not self.is_excused(at)
        return "a row of units" if are_units and not self.has_label(at) and not self.told_apart(header, at) else None

    def skip_units(self, header: list[int]) -> None:
        for at in range(header[-1] + 1, len(self.rows) - 1):
            if what := self.what_is_under(header, at):
                self.grid.skipped[int(self.at[at])] = what
                continue
            if self.is_unusual(at) and not self.body.fitting(self.rows[at]) and self.rows[at] != self.rows[header[-1]]:
                self.grid.doubts[int(self.at[at])] = "part of the header"
            return
