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
from chunkviz.tables.read.cells import Body, Row
from chunkviz.tables.read.grid import Grid, take, worded
from chunkviz.tables.read.measures import leading_numbers
from chunkviz.tables.read.numerals import matches

Statistic = Callable[[Array], Any]
Stated = dict[int, tuple[float, float]]
"""A row's numbers by column, each with the worth of its last digit."""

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
_WORD, _ANY = r"(?i)(^|[\s(/_*-])({})($|[\s:.()/_*-])", "|".join(_STATISTICS)
_HARDLY_A_NAME = re.compile(
    rf"(?i)(\w+ )?({_SUMS}|{_MEANS})(?<!all)( \w+)?:?|max\w*\.? (marks?|points|score)|out of|.* possible"
)
_MOST_FAILURES, _BOTTOM_ROWS, _SEARCHED_ROWS = 100, 20, 5_000
_TELLING_DIGITS, _PROVING_DIGITS = 3, 6
"""How many digits must agree, under a label that says nothing, for a question and for a proof."""


class _Label(NamedTuple):
    column: int
    text: str
    uses: int

    @property
    def named(self) -> list[Statistic]:
        return [s for words, some in _STATISTICS.items() if re.search(_WORD.format(words), self.text) for s in some]


def mark_totals(grid: Grid, rows: Array, body: Body, mark: str) -> None:
    columns = [column for column in body.values if body.forms[column] != "date"]
    if not columns or len(rows) < 3:
        return
    numbers = cache(lambda column: leading_numbers(take(grid.columns[column], rows), mark))
    labels = _suspects(grid, rows, body, [numbers(c) for c in columns[:6]] if len(rows) < _SEARCHED_ROWS else [])
    agreeing, failed = _tested(labels, len(rows), numbers, lambda at: _stated(grid.rows([rows[at]])[0], columns, mark))
    for at in failed:
        label, is_at_an_end = labels[at], not 0 < at < len(rows) - 3
        if label.uses == 1 and _HARDLY_A_NAME.fullmatch(label.text) and (np.sum in label.named or is_at_an_end):
            grid.doubts[int(rows[at])] = "a total or a summary, though its numbers do not all agree"
    # Where sum, mean or max is a category of the data, the other such words in that column say nothing.
    mixed = {labels[at].column for at in failed if re.fullmatch(f"(?i){_ANY}", labels[at].text)}
    proofs = Counter(labels[at] for at in agreeing)
    together = sum(digits for at, digits in agreeing.items() if proofs[labels[at]] == labels[at].uses)
    for at, digits in agreeing.items():
        label = labels[at]
        needed = 1 if np.sum in label.named else 2 if np.mean in label.named or not label.text else _PROVING_DIGITS
        if label.column in mixed or (len(agreeing) == 1 and 0 < at < len(rows) - 1):  # a subtotal does not come alone
            is_enough = digits >= _PROVING_DIGITS
        else:
            is_enough = digits >= needed or together >= _PROVING_DIGITS
        if is_enough and proofs[label] == label.uses:
            grid.skipped[int(rows[at])] = "a totals row"
        elif digits >= _PROVING_DIGITS or 2 * proofs[label] > label.uses:
            grid.doubts[int(rows[at])] = "a total: its numbers follow from the rows beside it"


def _suspects(grid: Grid, rows: Array, body: Body, numbers: list[Array]) -> dict[int, _Label]:
    """The rows to test: those with a telling word or an empty label, the last, and any whose `numbers` may be sums."""
    found: list[tuple[bool, int, int, _Label]] = []
    likely = [len(rows) - 1, *_possible_sums(numbers)]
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


def _possible_sums(numbers: list[Array]) -> Array:
    """The rows that equal the sum of some rows just above or below them: there, the running sum meets itself."""
    if len(numbers) < 2:
        return np.empty(0, int)
    blend = np.log(np.arange(len(numbers)) + 2.5) @ np.nan_to_num(numbers).clip(-1e15, 1e15)  # all columns at once
    before, after = np.cumsum(blend) - blend, np.cumsum(blend)
    start, end = (before - blend).round(4), (after + blend).round(4)
    ends_a_run = np.isin(start, before.round(4)) & (start != np.roll(before, 1).round(4))
    starts_a_run = np.isin(end, after.round(4)) & (end != np.roll(after, -1).round(4))
    return np.flatnonzero((ends_a_run | starts_a_run) & (blend != 0))


def _tested(
    labels: dict[int, _Label], height: int, numbers: Callable[[int], Array], stated_in: Callable[[int], Stated]
) -> tuple[dict[int, int], list[int]]:
    """Rule 1. The rows that agree, with their digits, and the first row of each label that does not."""
    agreeing: dict[int, int] = {}
    failed: dict[_Label, int] = {}
    is_data = np.ones(height, bool)

    def runs(at: int, following: int, may_be_on_top: bool) -> Iterator[Array]:
        """The nearest first: back to each earlier total or the top, and on to the next suspect or the end."""
        above = [(total + 1, at) for total in [*islice(reversed(agreeing), 30), -1]]
        below = [(at + 1, following), (at + 1, height)] * may_be_on_top
        for start, end in [*above[:1], *below[:1], *above[1:], *below[1:]]:
            yield start + np.flatnonzero(is_data[start:end])

    places = list(pairwise([*labels, height]))
    for at, following in places + places[:1]:  # a grand total on top adds up only once the subtotals are known
        label, is_hopeless = labels[at], len(failed) > _MOST_FAILURES and at < height - _BOTTOM_ROWS
        if at in agreeing or is_hopeless or failed.setdefault(label, at) != at:
            continue
        stated, named = stated_in(at), label.named
        statistics = named or ([np.sum] if label.text else [np.sum, np.mean])
        is_telling = sum(_digits(*number) for number in stated.values()) >= _TELLING_DIGITS
        shortest = 1 if np.sum in named and len(labels) > 2 else 2  # among subtotals, a group may have one row
        blocks = (run for run in runs(at, following, is_telling or np.sum in named) if len(run) >= shortest)
        found = (_agreement(stated, numbers, run, statistics if is_telling else statistics[:1]) for run in blocks)
        if (digits := next(filter(None, found), 0)) >= (1 if named and at else _TELLING_DIGITS):
            agreeing[at], is_data[at] = digits, False
            del failed[label]
    return agreeing, list(failed.values())


def _stated(row: Row, columns: list[int], mark: str) -> Stated:
    cells = [row[column] for column in columns]
    is_plain = all(re.fullmatch(rf"(-?\d+(\{mark}\d+)?)?", cell) for cell in cells)  # far quicker, for one row
    values = [float(cell.replace(",", ".") or "nan") for cell in cells] if is_plain else leading_numbers(cells, mark)
    decimals = (len(re.split(r"\D", row[column].partition(mark)[2])[0]) for column in columns)
    return {c: (v, 10.0 ** -min(d, 300)) for c, v, d in zip(columns, values, decimals, strict=True) if np.isfinite(v)}


@np.errstate(all="ignore")
def _agreement(stated: Stated, numbers: Callable[[int], Array], block: Array, statistics: list[Statistic]) -> int:
    """How many of the row's digits follow from the block's; 0 if any number does not.

    Columns that are multiples of each other agree for one reason, as in a grid of settings, and so count once.
    """
    digits: dict[bytes, int] = {}
    for column, (value, last_digit) in stated.items():
        cells = numbers(column)[block]
        if not len(cells := cells[np.isfinite(cells)]):
            if value:
                return 0
            continue
        # Fractions that were rounded for show need not add up to the last digit.
        slack = last_digit / 2 + 1e-12 * abs(value)
        sum_slack = slack * (len(cells) ** 0.5 if last_digit < 1 else 1)
        usable = statistics if len(cells) > 1 else statistics[:1]
        fits = [each for each in usable if abs(each(cells) - value) <= (sum_slack if each is np.sum else slack)]
        if not fits and not (cells == value).all():  # a group's own year or code
            return 0
        if fits and (cells.any() if fits[0] is np.sum else np.ptp(cells) > 0):
            digits[(cells[:50] / value).round(6).tobytes()] = _digits(value, last_digit)
    is_halfway = len(block) == 2 and statistics[0] is not np.sum  # as any middle setting is
    return max(sum(digits.values()) - is_halfway, bool(digits))


def _digits(value: float, last_digit: float) -> int:
    return len(f"{abs(value) / last_digit:.0f}".strip("0")) or 1
