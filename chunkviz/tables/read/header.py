"""Find the header: the first row that is unlike the columns below it. Once data has begun, nothing is a header."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from chunkviz.common import Array
from chunkviz.tables.errors import Question, TableError, quoted
from chunkviz.tables.read import orange
from chunkviz.tables.read.cells import REMARK, Row, column_forms, filled, form, is_excuse
from chunkviz.tables.read.grid import Grid, text_array
from chunkviz.tables.read.measures import UNIT
from chunkviz.tables.read.numerals import either_mark

TOP_ROWS = 100
_UNITS = re.compile(rf"(in )?({UNIT}|[$€£¥%]|[A-Z]{{3}}|(?i:units?|count|points|pts))|[(\[].*[)\]]|\S+[/^]\S+|-")


def find_header(grid: Grid, rows: Array) -> list[str]:
    """Mark the header and the titles among these rows, and give each column's name."""
    given = [line for line in np.atleast_1d(grid.layout.header or 0) if line]
    if absent := [line for line in given if line not in grid.lines[rows]]:
        raise TableError(f"The header cannot be {grid.line_word} {absent[0]}: there is nothing there.")
    above = int(np.searchsorted(grid.lines[rows], min(given, default=0)))
    grid.skipped |= dict.fromkeys(rows[:above].tolist(), "above the header")
    top = _Top(grid, rows[above : above + TOP_ROWS])
    if (grid.layout.header is None or len(given) == 1) and orange.take_declarations(grid, top.at):
        grid.header = top.at[:1].tolist()
    elif grid.layout.header is not None:
        grid.header = rows[np.isin(grid.lines[rows], given)].tolist()
        if len(given) == 1:
            top.below([0], may_grow=False)
    elif (at := top.likeliest()) is None:
        top.titles_without_header()
    else:
        header = top.below(top.above([at]))
        grid.header = top.at[header].tolist()
        grid.skipped |= dict.fromkeys(top.at[: header[0]].tolist(), "above the header")
    names = _joined(grid.rows(grid.header), not grid.has_merges) if grid.header else [""] * len(grid.columns)
    names = orange.without_prefixes(grid, names)
    if re.match("# (?!of )", names[0]) and grid.layout.separator and not top.texts:  # as NumPy writes it
        names[0] = names[0][2:]
    return names


def _joined(rows: Sequence[Row], spread: bool) -> list[str]:
    """Each column's words from the top down. With `spread`, a group's name covers the empty cells to its right."""
    cells = [list(row) for row in rows]
    for upper, lower in pairwise(cells if spread else []):
        for at in range(1, len(upper)):
            upper[at] = upper[at] or (upper[at - 1] if lower[at] and lower[at - 1] else "")
    names = (" ".join(dict.fromkeys(filter(None, words))) for words in zip(*cells, strict=True))
    return [re.sub(r"(?<=\w\w)([-+])( .*)", r"\2\1", name) if len(rows) > 1 else name for name in names]


class _Top:
    """A sheet's first non-empty rows, numbered from 0."""

    def __init__(self, grid: Grid, rows: Array) -> None:
        self.grid, self.at, self.rows, self.lines = grid, rows, grid.rows(rows), grid.lines[rows].tolist()
        self.forms = column_forms(self.rows)
        self.values = [column for column, usual in self.forms.items() if usual != "word"]
        self.texts = [column for column, usual in self.forms.items() if usual == "word"]
        self.corner = min(self.forms, default=0)
        self.width = int(np.median([filled(row) for row in self.rows[len(self.rows) // 2 :]]))

    def fitting(self, at: int) -> list[int]:
        """The columns of values in which this row has one."""
        return [column for column in self.values if form(self.rows[at][column]) in ("number", self.forms[column])]

    def odd(self, at: int) -> list[str]:
        """What this row has in place of values."""
        cells = ((self.rows[at][column], self.forms[column]) for column in self.values)
        return [cell for cell, usual in cells if form(cell) not in ("gap", "number", usual)]

    def recurring(self, at: int, columns: list[int]) -> int:
        """How many of the row's words come again in their own column, as a category does and a name does not."""
        row, below = self.rows[at], [other for other in self.rows[at + 1 :] if other != self.rows[at]]
        worded = (column for column in columns if form(row[column]) == "word")
        return sum(any(row[column].casefold() == other[column].casefold() for other in below) for column in worded)

    def is_excused(self, at: int) -> bool:
        """Whether the row's words say why its values are missing."""
        odd = self.odd(at)
        return bool(odd) and (all(map(is_excuse, odd)) or self.recurring(at, self.values) == len(odd))

    def cover(self, at: int) -> int:
        return filled(self.rows[at]) + (not self.rows[at][self.corner])

    def is_set_off(self, at: int) -> bool:
        return at > 0 and np.diff(self.lines[at - 1 : at + 2]).clip(max=2).tolist() == [2, 1]

    def is_remark(self, at: int) -> bool:
        first, *rest = filter(None, self.rows[at]) if any(self.rows[at]) else [""]
        return bool(REMARK.match(first)) or (first.endswith(":") and not all(cell.endswith(":") for cell in rest))

    def is_heading(self, at: int) -> bool:
        odd, fitting = self.odd(at), self.fitting(at)
        if not odd and not fitting and self.values in ([], [self.corner]):  # only words to go by
            return self.cover(at) > 0.7 * self.width and 2 * self.recurring(at, self.texts) <= len(self.texts)
        if self.is_excused(at) and (fitting or len(set(odd)) < len(odd) or self.recurring(at, list(self.forms))):
            return False
        if fitting and self.recurring(at, self.texts):
            return False
        return len(odd) > len(fitting) or self.series(at) > 1

    def series(self, at: int) -> int:
        """How surely the row's numbers are names, such as years or wavelengths: from 0, not at all, to 3."""
        columns = [column for column in self.fitting(at) if self.forms[column] == "number"]
        if not columns or len(rows := self.rows[at : at + 30]) < 2:
            return 0
        cells = either_mark(text_array([row[column] for row in rows for column in columns])).reshape(len(rows), -1)
        cells[np.isinf(cells)] = np.nan
        own, below = cells[0], np.ma.masked_invalid(cells[1:])
        if not np.isfinite(own).all():
            return 0
        steps, steps_below, (low, high) = np.diff(own), np.diff(below), (below.min(0), below.max(0))
        ordered = (steps > 0).all() or (steps < 0).all()
        even = ordered and len(own) > 2 and np.allclose(steps, steps[0])
        counts = len(own) > 1 and own[0] in (0, 1) and (steps == 1).all()
        far = ((abs(own - (low + high) / 2) > 3 * (high - low)) & (below.count(0) > 2)).filled(False).mean() > 0.5
        whole = (own % 1 == 0).all() and (below % 1 != 0).filled(True).mean() >= 0.5
        is_year = (abs(cells - 2000) <= 200) & (cells % 1 == 0)
        years = is_year[0].all() and is_year[1:].mean() < 0.5 and (even or (abs(steps) <= 10).all())
        if (years and steps.any()) or (even and (far or (whole and (counts or len(own) > 3)))):
            return 3
        # A row that rises as the rows below it do is only the largest of them.
        alike = (np.sign(steps_below) == np.sign(steps)).filled(True).all(1).mean() > 0.5
        is_cornered = ordered and len(own) > 2 and [bool(row[self.corner]) for row in rows].count(False) == 1
        if (
            (is_cornered and not rows[0][self.corner] and not alike)
            or (years and (far or whole))
            or (counts and (far or whole or self.odd(at)))
        ):
            return 2
        return 2 if not alike and ((even and len(own) > 3) or (ordered and far and len(own) > 2)) else int(even or far)

    def likeliest(self) -> int | None:
        """The first heading, unless a fuller one, or one set off by an empty line, comes before the data does."""
        wide = [at for at in range(len(self.rows)) if 2 * self.cover(at) > self.width]
        plain = [at for at in wide if not self.is_remark(at)]
        best = rival = None
        for at in plain:
            if not self.is_heading(at):
                if filled(self.rows[at]) >= self.width or not self.values:
                    break
            elif best is None:
                best = at
            elif self.values in ([], [self.corner]) and not self.odd(at):
                break
            elif self.is_excused(at) and (filled(self.rows[best]) > 1 or self.width < 3):
                continue
            elif (self.cover(at), len(self.odd(at))) > (self.cover(best), len(self.odd(best))) and (
                self.cover(at) > self.cover(best) or self.series(best) < 2
            ):
                best = at
            elif self.cover(at) == self.cover(best) and self.is_set_off(at):
                best, rival = at, best
        else:
            at = len(self.rows)
        if best is None or (not self.odd(best) and self.series(best) < 2):  # it may be written as a remark
            remarks = [row for row in wide if row < (at if best is None else best) and row not in plain]
            best = next((row for row in remarks[-1:] if self.names_all(row)), best)
        later = [row for row in plain if at < row < at + 20 and self.is_set_off(row) and self.names_all(row)]
        if later and (best is None or self.rows[later[0]] != self.rows[best]):
            best, rival = (later[0], None) if best is None and later[0] <= at + 2 else (best, later[0])
            self.ask(best, rival)
        elif rival is not None or (best is not None and self.series(best) == 2):
            self.ask(best, rival)
        elif best is None and plain and self.values and not self.is_excused(first := plain[0]):
            is_unlike = not self.fitting(first) or self.odd(first) or self.series(first)
            if is_unlike:
                self.ask(None, first)
        return best

    def names_all(self, at: int) -> bool:
        named = len(self.odd(at)) == len(self.values) > 0 and not self.is_excused(at)
        return named and self.cover(at) >= self.width and not self.recurring(at, self.texts)

    def ask(self, taken: int | None, other: int | None) -> None:
        def words(at: int | None) -> str:
            return "there is none" if at is None else f"it is {self.grid.where(self.at[at])}"

        shown = self.rows[next(at for at in (other, taken) if at is not None)]
        text = f"Does {quoted(', '.join(filter(None, shown)))} name the columns? The header is in doubt; for now, "
        answers = {words(at).capitalize(): 0 if at is None else self.lines[at] for at in (taken, other)}
        self.grid.questions.append(Question(f"{text}{words(taken)}.", "header", answers))

    def titles_without_header(self) -> None:
        for at, row in enumerate(self.rows[:-1]):
            if self.fitting(at) and not self.is_remark(at):
                return
            is_short = self.grid.fields is not None and self.grid.fields[self.at[at]] < self.width
            is_lone = filled(row) == 1 < self.width
            if self.is_remark(at) or (is_lone and (self.odd(at) or is_short or self.is_set_off(at + 1))):
                self.grid.skipped[int(self.at[at])] = "a title"
            elif is_lone:
                self.grid.doubts[int(self.at[at])] = "a title"
            else:
                return

    def tells_apart(self, header: list[int]) -> bool:
        """Whether these rows give every column of values a name of its own."""
        names = _joined([self.rows[at] for at in header], not self.grid.has_merges)
        named = [names[column] for column in self.values if column != self.corner]
        return all(named) and len(set(named)) == len(named)

    def is_completed(self, header: list[int], at: int) -> bool:
        """By this row, or by it and the heading below it."""
        longer = [*header, at]
        return self.tells_apart(longer) or (self.is_heading(at + 1) and self.tells_apart([*longer, at + 1]))

    def above(self, header: list[int]) -> list[int]:
        """Add the rows that name groups of columns."""
        while (at := header[0] - 1) >= 0 and self.lines[at] + 1 == self.lines[at + 1] and not self.is_remark(at):
            row = self.rows[at]
            if not any(row[self.corner + 1 :]):
                break
            spans = self.grid.has_merges and any(one and one == other for one, other in pairwise(row))
            groups = not row[self.corner] and filled(row) > 1
            needed = not self.tells_apart(header) and (self.tells_apart([at, *header]) or at > 0)
            if not (spans or groups or needed):
                break
            header = [at, *header]
        return header

    def below(self, header: list[int], may_grow: bool = True) -> list[int]:
        """Add the rows that go on naming the columns, and skip units and rules. Any other row is data."""
        for at in range(header[-1] + 1, min(header[-1] + 4, len(self.rows) - 1)):
            row, last, odd, index = self.rows[at], self.rows[header[-1]], self.odd(at), int(self.at[at])
            labels = [row[c] for c in self.texts if row[c] not in ("", last[c]) and not _UNITS.fullmatch(row[c])]
            unnamed, complete = bool(self.texts) and not labels, self.tells_apart(header)
            are_units = odd and not self.fitting(at) and all(map(_UNITS.fullmatch, odd)) and not self.is_excused(at)
            if all(re.fullmatch(r":?[-–=]+:?|", cell) for cell in row):
                self.grid.skipped[index] = "a rule"
            elif are_units and complete and (not labels or len(set(odd)) > 1):
                self.grid.skipped[index] = "a row of units"
            elif not may_grow or row == last or self.is_excused(at):
                break
            elif (
                unnamed
                and (len(odd) > len(self.fitting(at)) or not complete)
                and any(row[c] == last[c] != "" for c in self.texts)
            ):
                header = [*header, at]  # a cell merged down the header
            elif self.values and self.is_heading(at) and (unnamed if complete else self.is_completed(header, at)):
                header = [*header, at]
            elif len(header) > 1 and not any(self.rows[a][c] and row[c] for a in header for c in range(len(row))):
                header = [*header, at]  # pandas names its index on a line of its own
            else:
                self.grid.doubts |= {index: "part of the header"} if odd and not self.fitting(at) else {}
                break
        return header
