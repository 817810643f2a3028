"""Whether a row's numbers follow from the rows beside it, and in how many digits."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from chunkviz.common import Array
from chunkviz.tables.parse.measures import leading_numbers
from chunkviz.tables.read.cells import is_value
from chunkviz.tables.read.grid import Grid, take

Statistic = Callable[[Array], Any]

_SEARCHED_ROWS = 5_000
"""A longer table is tested only where a label points."""


class Arithmetic:
    """Rows are counted among the rows of data. A column is read only once it is needed."""

    def __init__(self, grid: Grid, rows: Array, columns: list[int]) -> None:
        self.height, self.columns, self.mark = len(rows), columns, grid.layout.decimal or "."
        self.cells = cache(lambda at: grid.rows([rows[at]])[0])
        self.numbers = cache(lambda column: leading_numbers(take(grid.columns[column], rows), self.mark))
        self.is_searched = len(columns) > 1 and len(rows) < _SEARCHED_ROWS
        self.is_data = np.ones(len(rows), bool)
        self.agreeing: dict[int, float] = {}
        """The rows that follow from others, and how many of their digits do."""
        top = grid.rows(rows[:30])
        self.is_a_design = all(len({row[at] for row in top}) <= min(6, 0.6 * len(top)) for at in columns)
        """Each column has a few levels. The mean of such rows is a row too: the centre point."""

    def accept(self, at: int, digits: float) -> None:
        self.agreeing[at], self.is_data[at] = digits, False

    def digits(self, at: int) -> int:
        return sum(_digits(self.cells(at)[column]) for column in self.columns)

    def runs(self, at: int, following: int, may_be_on_top: bool) -> Iterator[Array]:
        """The nearest first: back to each earlier total or the top, and on to the next suspect or the end."""
        above = [(total + 1, at) for total in [*islice(reversed(self.agreeing), 30), -1]]
        below = [(at + 1, following), (at + 1, self.height)] if may_be_on_top else []
        for start, end in [*above[:1], *below[:1], *above[1:], *below[1:]]:
            yield start + np.flatnonzero(self.is_data[start:end])

    @np.errstate(all="ignore")
    def agreement(self, at: int, run: Array, statistics: list[Statistic], only: int | None = None) -> float:
        """How many of the row's digits follow from the run's; 0 if any number does not.

        Columns that are multiples of each other agree for one reason, as in a grid of settings, and so count once.
        """
        digits: dict[bytes, float] = {}
        cells, columns = self.cells(at), self.columns if only is None else [only]
        for column in (column for column in columns if cells[column] and np.isfinite(self.numbers(column)[at])):
            value, parts = self.numbers(column)[at], self.numbers(column)[run]
            if not len(parts := parts[np.isfinite(parts)]):
                if value:
                    return 0
                continue
            last_digit = _last_digit(cells[column], self.mark)
            slack = last_digit / 2 + 1e-12 * abs(value)
            sum_slack = slack * (len(parts) ** 0.5 if last_digit < 1 else 1)  # the parts may be rounded for show
            usable = statistics if len(parts) > 1 else statistics[:1]
            fits = [each for each in usable if abs(each(parts) - value) <= (sum_slack if each is np.sum else slack)]
            if not fits and not (parts == value).all():  # a group's own year or code
                return 0
            if fits and value and (parts.any() if fits[0] is np.sum else np.ptp(parts) > 0):
                # Any row lies near the mean in the digits that all of them share.
                telling = _digits(cells[column]) if fits[0] is np.sum else np.log10(1 + np.ptp(parts) / last_digit)
                digits[(parts[:50] / value).round(6).tobytes()] = min(telling, _digits(cells[column]))
        return sum(digits.values())

    def partial_sums(self, at: int) -> float:
        """How many of the row's digits are sums of all the data above, whatever its other numbers are."""
        run = np.flatnonzero(self.is_data[:at]) if self.is_searched else np.empty(0, int)
        return sum(self.agreement(at, run, [np.sum], column) for column in self.columns[:20]) if len(run) > 2 else 0

    def possible_sums(self) -> Array:
        """The rows that equal the sum of some rows just above or below them: there, the running sum meets itself."""
        if not self.is_searched:
            return np.empty(0, int)
        numbers = np.nan_to_num(list(map(self.numbers, self.columns[:6]))).clip(-1e15, 1e15)
        blend = np.log(np.arange(len(numbers)) + 2.5) @ numbers  # all columns at once
        before, after = np.cumsum(blend) - blend, np.cumsum(blend)
        start, end = (before - blend).round(4), (after + blend).round(4)
        ends_a_run = np.isin(start, before.round(4)) & (start != np.roll(before, 1).round(4))
        starts_a_run = np.isin(end, after.round(4)) & (end != np.roll(after, -1).round(4))
        return np.flatnonzero((ends_a_run | starts_a_run) & (blend != 0))

    def starts_with_limits(self) -> bool:
        """Whether the first row has round numbers that none below exceeds, and most below are not round."""
        columns = (np.nan_to_num(self.numbers(column), nan=-1, posinf=-1, neginf=-1) for column in self.columns)
        are_limits = (each[0] == each.max() and each[0] % 5 == 0 < np.median(each % 5) for each in columns)
        return self.is_searched and self.height > 5 and all(are_limits)


def _digits(cell: str) -> int:
    return len(re.sub(r"[eE±].*|\D", "", cell).strip("0")) or is_value(cell)


def _last_digit(cell: str, mark: str) -> float:
    """What it is worth. Programs write a whole number as 61.0."""
    fraction, power = re.split(r"\D", cell.partition(mark)[2])[0], re.search(r"\d[eE]([-+]?\d\d?)$", cell)
    return float(f"1e{(int(power[1]) if power else 0) - len(fraction) * (fraction != '0')}")
