"""Whether a row holds column names or data. Each cell is compared with the cells below it, and votes for one.

A cell votes for names if it is a word above a column of numbers or dates, a word unlike the other words of its column,
or one of a series across the row, such as 2021, 2022, 2023. A usual heading such as “name” counts twice, and so does
each word when the row has no number or date at all.

A cell votes for data if it is a number or date that fits its column, or a word that comes again below. An "excuse" is a
word that stands for a missing value, such as “absent” or “tbc”: it does not vote, unless the row has the same one for
all its values, which counts as three votes for data.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import compress, repeat

import numpy as np
import pandas as pd

from chunkviz.common import Array
from chunkviz.tables.cells import text_array
from chunkviz.tables.parse.numerals import either_mark
from chunkviz.tables.read.cells import ROW_NOUNS, Body, Row, filled, is_excuse, is_value
from chunkviz.tables.read.grid import Grid
from chunkviz.tables.text.sentences import are_sentences

_HEADING = re.compile(
    rf"(?i)(\w+[ _])?(\w*name|id)|({ROW_NOUNS}|compound|country|region|model|method|product|well|text|title)s?"
)
_NO_LABEL = re.compile(r"(?i)|-|units?|[(\[{].*[)\]}]")
_SIGNS_TO_ASK, _SIGNS_OF_A_SERIES = 2, 3


class Line:
    """One row, beside the rows of data below it."""

    def __init__(self, row: int, number: int, cells: Row, data_below: Sequence[Row], body: Body) -> None:
        self.row, self.number, self.cells, self.body = row, number, cells, body
        self.cover = filled(cells) + (not cells[body.corner])  # a header may leave its corner empty
        self.is_wide, self.is_full = self.cover > 0.5 * body.width, self.cover > 0.7 * body.width
        others = [other for other in data_below if other != cells]  # a header may come again, but not often
        self.below = others if len(data_below) - len(others) <= max(1, len(others) / 10) else data_below

    @cached_property
    def values(self) -> list[int]:
        return self.body.fitting(self.cells)

    @cached_property
    def odd(self) -> list[str]:
        return self.body.odd(self.cells)

    def recurs(self, at: int) -> bool:
        word = self.cells[at].casefold()
        return bool(word) and any(cells[at].casefold() == word for cells in self.below) and not self._is_ticked(at)

    def _is_ticked(self, at: int) -> bool:
        """In a survey's export, a ticked box repeats its column's name."""
        return {cells[at] for cells in self.below} == {self.cells[at], ""}

    def _is_heading(self, at: int) -> bool:
        return bool(_HEADING.fullmatch(self.cells[at])) and not self.recurs(at)

    @cached_property
    def is_headed(self) -> bool:
        """Whether it has a word such as “name” where the other rows have their labels."""
        return any(map(self._is_heading, self.body.words[:1])) or any(map(self._heads_sentences, self.body.words))

    def _heads_sentences(self, at: int) -> bool:
        """In a table of nothing but words, a word or two above sentences that are nearly all longer."""
        if self.body.values or not 0 < len((cell := self.cells[at]).split()) <= 2 or self.recurs(at):
            return False
        below = [cells[at] for cells in self.below if cells[at]]
        is_short = 10 * sum(len(other) <= len(cell) for other in below) < len(below)
        return is_short and are_sentences(pd.Series(below, dtype="str"))

    @cached_property
    def has_label(self) -> bool:
        """Then it may be a row of data, whatever it has in place of values."""
        is_labelled = not all(_NO_LABEL.fullmatch(self.cells[at]) or self._is_ticked(at) for at in self.body.words)
        return self.body.corner in self.values or (is_labelled and not self.is_headed)

    @cached_property
    def votes(self) -> tuple[int, int]:
        """For names, and for data."""
        if self._series_signs >= _SIGNS_OF_A_SERIES:
            return self.cover, 0
        words = [at for at in self.body.values if self.cells[at] in self.odd]
        names = len({self.cells[at] for at in words if not is_excuse(self.cells[at]) and not self.recurs(at)})
        data = len(self.values) + sum(map(self.recurs, words + self.body.words))
        if self.values:
            return names + 2 * self.is_headed, data
        strangers = sum(map(self._is_stranger, self.body.words)) + self.is_headed
        is_one_excuse = len(set(self.odd)) == 1 < len(self.odd) and (not names or (self.has_label and not strangers))
        return 2 * names + strangers, data + 3 * is_one_excuse

    @property
    def lead(self) -> int:
        return self.votes[0] - self.votes[1]

    @property
    def could_name(self) -> bool:
        """In a tie, a row without values is taken for names if it has words in their place, or no cell votes."""
        return self.lead > 0 or (
            self.lead == 0 and not self.values and self.is_full and bool(self.odd or not self.votes[0])
        )

    @property
    def is_unanimous(self) -> bool:
        return self.votes[0] > self.votes[1] == 0

    @property
    def is_doubtful(self) -> bool:
        is_slight = abs(self.lead) == 1 and not self.body.values and not self.is_headed
        is_close = is_slight or 2 * min(self.votes) >= max(self.votes)
        return is_close or _SIGNS_TO_ASK <= self._series_signs < _SIGNS_OF_A_SERIES

    @property
    def looks_like_its_words(self) -> bool:
        """In a table of nothing but words, new words prove nothing: a row of data may have rare ones."""
        if self.body.values or self.is_headed:
            return False
        unlike = [at for at in self.body.words if self._stands_out(at, _look) or self._is_heading(at)]
        return 2 * len(unlike) < len(self.body.words)

    def _is_stranger(self, at: int) -> bool:
        return self._stands_out(at, str.casefold) or self._stands_out(at, _look) or self._is_heading(at)

    def _stands_out(self, at: int, key: Callable[[str], Hashable]) -> bool:
        """Nearly all the cells below share their word, or its look, with another, and this one does not."""
        seen = Counter(key(cells[at]) for cells in self.below)
        return key(self.cells[at]) not in seen and 10 * list(seen.values()).count(1) < seen.total()

    @cached_property
    def _series_signs(self) -> int:
        rows, words, corner = [self.cells, *self.below[:30]], self.body.words, self.body.corner
        columns = [at for at in self.values if self.body.forms[at] == "number"]
        if not columns or not self.below or any(map(self.recurs, words)):
            return 0
        numbers = either_mark(text_array([row[at] for row in rows for at in columns])).reshape(len(rows), -1)
        signs = _signs_of_a_series(numbers, is_bare=len(columns) == len(self.cells) < 5)
        return signs and signs + (bool(self.odd) or any(map(self._is_stranger, words)) or not self.cells[corner])


def _look(cell: str) -> tuple[bool, ...]:
    return cell == "", cell[:1].isupper(), any(map(str.isdigit, cell))


def lines_of(grid: Grid, rows: Array) -> list[Line]:
    body = Body(cells := grid.rows(rows))
    is_data = [not body.values or any(is_value(row[at]) for at in body.values) for row in cells]
    below = (list(compress(cells[at:], is_data[at:])) for at in range(1, len(cells) + 1))
    return list(map(Line, rows.tolist(), grid.lines[rows].tolist(), cells, below, repeat(body)))


@np.errstate(all="ignore")
def _signs_of_a_series(cells: Array, is_bare: bool) -> int:
    """In the first row, and not in most of the others. Standing out counts only beside some sign of order.

    A bare row has a few numbers and nothing else. These may well be round by chance, as 10, 20, 30 are.
    `cells` is (rows, columns), with NaN for what is no number.
    """
    numbers, width = np.ma.masked_invalid(cells), cells.shape[1]
    steps, low, high = np.diff(numbers), numbers[1:].min(0), numbers[1:].max(0)

    def only_here(*tests: Array) -> bool:
        by_row = (np.asarray(np.ma.filled(holds, False).all(axis=1)) for holds in tests)
        return any(holds[0] and holds[1:].mean() <= 0.5 for holds in by_row)

    order = int(only_here((abs(numbers - 2000) <= 200) & (numbers % 1 == 0)))
    order += 2 * (order and 0 < np.ptp(numbers[0]) <= 10 * (width - 1))  # years, and close together
    if width > 2:
        even = ((abs(each - each[:, :1]) < 1e-9) & (each != 0) for each in (steps, np.diff(np.ma.log(numbers))))
        order += only_here(steps > 0, steps < 0) + only_here(*even)
    is_count = width > 1 and only_here(numbers == np.arange(width))  # as pandas names columns
    order += 2 * (is_count and width == 2)
    reach = 1.5 * (high - low) + (high == low)
    is_far = np.ma.filled(abs(numbers[0] - (low + high) / 2) > reach, False).mean() >= 0.5
    is_round = (is_count or not is_bare) and only_here(numbers % 1 == 0, numbers % 1 != 0)
    return int(order and order + ((is_far and len(numbers) > 3) or is_round))
