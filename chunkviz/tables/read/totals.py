"""Totals, subtotals and other summaries, by three rules.

1. Every number in the row follows from a run of rows beside it, by the statistic that its label names.
2. No row of data has that label.
3. Enough digits agree to rule out chance: the less the label says, the more it takes.

A row that meets only some of them is kept, and the reader asks.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from chunkviz.common import Array
from chunkviz.tables.read.cells import Body, Row, is_value
from chunkviz.tables.read.grid import Grid, take, worded
from chunkviz.tables.read.measures import leading_numbers
from chunkviz.tables.read.numerals import matches

Statistic = Callable[[Array], Any]

_SUMS = r"(sub-?)?tota(l[se]?|al|ux)|sum|\w*summ[ae]|\w*gesamt\w*|somme|suma|итого|всего|合计|合計|小計|overall|all"
_MEANS = r"averages?|avg|means?|\w*schnitt|mittel(wert)?|moyenne|m[eé]dia|promedio|gemiddelde|ø|whole class"
_STATISTICS: dict[str, list[Statistic]] = {
    _SUMS: [np.sum, np.mean],
    _MEANS: [np.mean],
    "median": [np.median],
    "min(imum)?|lowest": [np.min],
    "max(imum)?|highest|out of|possible": [np.max],
    r"s\.?d|std|st\.? ?dev|deviation": [np.std, partial(np.std, ddof=1)],
    "count": [len],
}
_ALL_STATISTICS = list(dict.fromkeys(each for some in _STATISTICS.values() for each in some))
_WORD, _ANY = r"(?i)(^|[\s(/_*-])({})($|[\s:.()/_*-])", "|".join(_STATISTICS)
_HARDLY_A_NAME = re.compile(
    rf"(?i)(\w+ )?({_SUMS}|{_MEANS})(?<!all)( \w+)?:?|(over)?all|max\w*\.? (marks?|points|score)|out of|.* possible"
)
_MOST_FAILURES, _BLOCK_ROWS, _BOTTOM_ROWS, _SEARCHED_ROWS = 100, 10, 20, 5_000
_TELLING_DIGITS, _PROVING_DIGITS = 3, 6
"""How many digits must agree, under a label that says nothing, for a question and for a proof."""


class _Label(NamedTuple):
    column: int
    text: str
    uses: int

    @property
    def named(self) -> list[Statistic]:
        return [s for words, some in _STATISTICS.items() if re.search(_WORD.format(words), self.text) for s in some]

    @property
    def digits_needed(self) -> float:
        if np.sum in self.named:
            return 1
        if np.mean in self.named or not self.text:
            return 1.7 if self.text.islower() or not self.text else 1.2  # “mean” may well be a method's name
        return _PROVING_DIGITS


def mark_totals(grid: Grid, rows: Array, body: Body) -> None:
    columns = [column for column in body.values if body.forms[column] != "date"]
    if not columns or len(rows) < 3:
        return
    sums = _Sums(grid, rows, columns)
    labels = _suspects(grid, rows, body, sums)
    failed = sums.test(labels)
    for label, at in failed.items():
        is_at_an_end = not 0 < at < len(rows) - 3
        if label.uses == 1 and _HARDLY_A_NAME.fullmatch(label.text) and (np.sum in label.named or is_at_an_end):
            grid.doubts[int(rows[at])] = "a total or a summary, though its numbers do not all agree"
    # Where sum, mean or max is a category of the data, the other such words in that column say nothing.
    mixed = {label.column for label in failed if re.fullmatch(f"(?i){_ANY}", label.text)}
    proofs = Counter(labels[at] for at in sums.agreeing)
    together = sum(digits for at, digits in sums.agreeing.items() if proofs[labels[at]] == labels[at].uses)
    for at, digits in sums.agreeing.items():
        label, is_a_lone_subtotal = labels[at], len(sums.agreeing) == 1 and 0 < at < len(rows) - 1
        is_backed = digits >= label.digits_needed or together >= _PROVING_DIGITS
        is_proved = digits >= _PROVING_DIGITS or (is_backed and label.column not in mixed and not is_a_lone_subtotal)
        if is_proved and proofs[label] == label.uses:
            grid.skipped[int(rows[at])] = "a totals row"
        elif digits >= _PROVING_DIGITS or 2 * proofs[label] > label.uses:
            grid.doubts[int(rows[at])] = "a total: its numbers follow from the rows beside it"
    if body.words and sums.starts_with_limits():
        grid.doubts.setdefault(int(rows[0]), "a row of the highest possible marks")
    _doubt_the_last_rows(grid, rows, sums, min((at for at in sums.agreeing if labels[at].named), default=0))


def _doubt_the_last_rows(grid: Grid, rows: Array, sums: "_Sums", first_summary: int) -> None:
    """A few rows below a summary of all the others, or a last row with some sums in it, as beside a rate."""
    last, below = len(rows) - 1, rows[first_summary + 1 :]
    if rows[first_summary] in grid.skipped and len(below) <= min(_BLOCK_ROWS, first_summary / 2):
        grid.doubts |= dict.fromkeys(below.tolist(), "a summary, like the row above it")
    elif last < _SEARCHED_ROWS and last not in sums.agreeing and sums.partly(last) >= _PROVING_DIGITS:
        grid.doubts.setdefault(int(rows[last]), "a total: some of its numbers are the sums of their columns")


def _suspects(grid: Grid, rows: Array, body: Body, sums: "_Sums") -> dict[int, _Label]:
    """The rows to test: those with a telling word or an empty label, the last ones, and those that may be sums."""
    found: list[tuple[bool, int, int, _Label]] = []
    likely = [len(rows) - 1, *sums.last_block, *sums.possible()]
    beside = {at for row in grid.rows(rows[-_BOTTOM_ROWS:]) for at, cell in enumerate(row) if cell[:1].isalpha()}
    for column in sorted({*body.words, body.corner, *beside}):
        is_label = column in body.words or column == body.corner
        start = 0 if is_label else max(0, len(rows) - _BOTTOM_ROWS)  # “Total:” may stand beside its number
        places, texts = worded(take(grid.columns[column], rows[start:]))
        encoded = texts.dictionary_encode()
        which, uses = np.asarray(encoded.indices), np.bincount(encoded.indices)
        telling = matches(encoded.dictionary, _WORD.format(_ANY))[which]
        is_tested = telling | (is_label & np.asarray(pc.equal(texts, "")))
        is_tested |= np.isin(places, likely if column in body.words else [])
        for at in np.flatnonzero(is_tested & (uses[which] <= len(rows) // 2)).tolist():
            label = _Label(column, texts[at].as_py(), int(uses[which[at]]))
            found.append((bool(telling[at]), -label.uses, start + int(places[at]), label))
    # Of a row's labels, a telling word counts first, and then the rarest.
    return dict(sorted({at: label for _, _, at, label in sorted(found, key=lambda each: each[:2])}.items()))


class _Sums:
    """Rule 1. Rows are counted among the rows of data, and a column is read only once it is needed."""

    def __init__(self, grid: Grid, rows: Array, columns: list[int]) -> None:
        self.grid, self.rows, self.columns, self.mark = grid, rows, columns, grid.layout.decimal or "."
        self.numbers = cache(lambda column: leading_numbers(take(grid.columns[column], rows), self.mark))
        gaps = np.flatnonzero(np.diff(grid.lines[rows[-_BLOCK_ROWS:]]) > 1) + 1
        self.last_block = range(len(rows))[-_BLOCK_ROWS:][gaps[-1] :] if len(gaps) else range(0)
        """The few rows below the last empty line. They may be any summary, in any language."""
        self.is_data = np.ones(len(rows), bool)
        self.agreeing: dict[int, float] = {}
        """The rows that follow from others, and how many of their digits do."""

    def possible(self) -> Array:
        """The rows that equal the sum of some rows just above or below them: there, the running sum meets itself."""
        if len(self.columns) < 2 or len(self.rows) >= _SEARCHED_ROWS:
            return np.empty(0, int)
        numbers = np.nan_to_num(list(map(self.numbers, self.columns[:6]))).clip(-1e15, 1e15)
        blend = np.log(np.arange(len(numbers)) + 2.5) @ numbers  # all columns at once
        before, after = np.cumsum(blend) - blend, np.cumsum(blend)
        start, end = (before - blend).round(4), (after + blend).round(4)
        ends_a_run = np.isin(start, before.round(4)) & (start != np.roll(before, 1).round(4))
        starts_a_run = np.isin(end, after.round(4)) & (end != np.roll(after, -1).round(4))
        return np.flatnonzero((ends_a_run | starts_a_run) & (blend != 0))

    def test(self, labels: dict[int, _Label]) -> dict[_Label, int]:
        """Fills in `agreeing`. Gives each label that fails, with the first row where it does."""
        failed: dict[_Label, int] = {}
        height, is_a_design = len(self.rows), bool(labels) and self._is_a_design()
        places = list(pairwise([*labels, height]))
        for at, following in places + places[:1]:  # a grand total on top adds up only once the subtotals are known
            label, is_hopeless = labels[at], len(failed) > _MOST_FAILURES and at < height - _BOTTOM_ROWS
            if at in self.agreeing or is_hopeless or failed.setdefault(label, at) != at:
                continue
            cells, named = self.grid.rows(self.rows[at : at + 1])[0], label.named
            is_telling = sum(_digits(cells[column]) for column in self.columns) >= _TELLING_DIGITS
            statistics = [np.sum] if label.text and at < height - 1 else [np.sum, np.mean]
            statistics = named or (_ALL_STATISTICS if at in self.last_block else statistics)
            shortest = 1 if np.sum in named and len(labels) > 2 else 2  # among subtotals, a group may have one row
            runs = (run for run in self._runs(at, following, is_telling or np.sum in named) if len(run) >= shortest)
            statistics = statistics if is_telling and (named or not is_a_design) else statistics[:1]
            digits = next(filter(None, (self._agreement(at, cells, run, statistics, self.columns) for run in runs)), 0)
            if digits and (digits >= _TELLING_DIGITS or (named and at)):
                self.agreeing[at], self.is_data[at] = digits, False
                del failed[label]
        return failed

    def starts_with_limits(self) -> bool:
        """Whether the first row has round numbers that none below exceeds, and most below are not round."""
        if len(self.columns) < 2 or not _BLOCK_ROWS / 2 < len(self.rows) < _SEARCHED_ROWS:
            return False
        columns = (np.nan_to_num(self.numbers(column), nan=-1, posinf=-1, neginf=-1) for column in self.columns)
        return all(each[0] == each.max() and each[0] % 5 == 0 < np.median(each % 5) for each in columns)

    def partly(self, at: int) -> float:
        """How many of the row's digits are sums of all the data above, whatever its other numbers are."""
        cells, run = self.grid.rows(self.rows[at : at + 1])[0], np.flatnonzero(self.is_data[:at])
        return sum(self._agreement(at, cells, run, [np.sum], [column]) for column in self.columns[:20]) * (len(run) > 2)

    def _is_a_design(self) -> bool:
        """Each column has a few levels. The mean of such rows is a row too: the centre point."""
        top = self.grid.rows(self.rows[:30])
        return all(len({row[column] for row in top}) <= min(6, 0.6 * len(top)) for column in self.columns)

    def _runs(self, at: int, following: int, may_be_on_top: bool) -> Iterator[Array]:
        """The nearest first: back to each earlier total or the top, and on to the next suspect or the end."""
        above = [(total + 1, at) for total in [*islice(reversed(self.agreeing), 30), -1]]
        below = [(at + 1, following), (at + 1, len(self.rows))] * may_be_on_top
        for start, end in [*above[:1], *below[:1], *above[1:], *below[1:]]:
            yield start + np.flatnonzero(self.is_data[start:end])

    @np.errstate(all="ignore")
    def _agreement(self, at: int, cells: Row, run: Array, statistics: list[Statistic], columns: list[int]) -> float:
        """How many of the row's digits follow from the run's; 0 if any number does not.

        Columns that are multiples of each other agree for one reason, as in a grid of settings, and so count once.
        """
        digits: dict[bytes, float] = {}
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


def _digits(cell: str) -> int:
    return len(re.sub(r"[eE±].*|\D", "", cell).strip("0")) or is_value(cell)


def _last_digit(cell: str, mark: str) -> float:
    """What it is worth. Programs write a whole number as 61.0."""
    fraction, power = re.split(r"\D", cell.partition(mark)[2])[0], re.search(r"\d[eE]([-+]?\d\d?)$", cell)
    return float(f"1e{(int(power[1]) if power else 0) - len(fraction) * (fraction != '0')}")
