"""Totals and subtotals: a label that no row of data has, and numbers that all follow from the rows beside it."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from itertools import islice
from typing import Any

import numpy as np
import pyarrow.compute as pc

from chunkviz.common import Array
from chunkviz.tables.read.cells import Row
from chunkviz.tables.read.grid import Grid, take
from chunkviz.tables.read.measures import leading_numbers
from chunkviz.tables.read.numerals import matches

Statistic = Callable[[Array], Any]
Label = tuple[int, str]
"""A column, and the text in it."""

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
_WORD, _ANY = r"(?i)(^|[\s(_*-])({})($|[\s:.()_*-])", "|".join(_STATISTICS)
_BARE = re.compile(
    rf"(?i)(\w+ )?({_SUMS}|{_MEANS})(?<!all)( \w+)?:?|max\w*\.? (marks?|points|score)|out of|.* possible"
)
_MOST_FAILURES, _BOTTOM_ROWS, _SEARCHED_ROWS = 100, 20, 5_000
_TELLING_DIGITS, _PROVING_DIGITS = 3, 6
"""How many digits must agree, under a label that says nothing, for a question and for a proof."""


def mark_totals(grid: Grid, rows: Array, forms: dict[int, str], mark: str) -> None:
    columns = [column for column, usual in forms.items() if usual in ("number", "measure")]
    if not columns or len(rows) < 3:
        return
    numbers = cache(lambda column: leading_numbers(take(grid.columns[column], rows), mark))
    labels = _labelled(grid, rows, forms, [numbers(c) for c in columns[:6]] if len(rows) < _SEARCHED_ROWS else [])
    uses, is_data, places = Counter(labels.values()), np.ones(len(rows), bool), sorted(labels)
    agreeing: dict[int, int] = {}
    disproved: set[Label] = set()
    for at, following in zip(places, [*places[1:], len(rows)], strict=False):
        if labels[at] in disproved or (len(disproved) > _MOST_FAILURES and at < len(rows) - _BOTTOM_ROWS):
            continue
        row = grid.rows(rows[at : at + 1])[0]
        named, stated = _named(labels[at][1]), _stated(row, columns, mark)
        starts = [0, *(total + 1 for total in list(islice(reversed(agreeing), 30))[::-1])]
        spans = [(start, at) for start in starts[::-1]]
        spans += [(at + 1, following), (at + 1, len(rows))] if named and at == starts[-1] else []  # a total on top
        least = 1 if np.sum in named and len(labels) > 2 else 2  # among subtotals, a group may have one row
        statistics = named or ([np.sum] if labels[at][1] else [np.sum, np.mean])
        if sum(_digits(*number) for number in stated.values()) < _TELLING_DIGITS:
            statistics, spans = statistics[:1], spans[: len(starts)]  # too little to go on for the rarer readings
        blocks = (start + np.flatnonzero(is_data[start:end]) for start, end in spans)
        found = (_agreement(stated, numbers, block, statistics) for block in blocks if len(block) >= least)
        digits = next(filter(None, found), 0)
        if digits >= (1 if named and at else _TELLING_DIGITS):
            agreeing[at], is_data[at] = digits, False
            continue
        disproved.add(labels[at])
        if _BARE.fullmatch(labels[at][1]) and uses[labels[at]] == 1 and (np.sum in named or not 0 < at < len(rows) - 3):
            grid.doubts[int(rows[at])] = "a total or a summary, though its numbers do not all agree"
    # Where sum, mean or max is a category of the data, the other such words in that column may well be too.
    mixed = {column for column, word in disproved if re.fullmatch(f"(?i){_ANY}", word)}
    proofs = Counter(labels[at] for at in agreeing)
    together = sum(digits for at, digits in agreeing.items() if labels[at] not in disproved)
    for at, digits in agreeing.items():
        named = _named(labels[at][1])
        says_so = np.sum in named or (digits > 1 and (np.mean in named or not labels[at][1]))
        is_proved = digits >= _PROVING_DIGITS or (
            labels[at][0] not in mixed and (says_so or together >= _PROVING_DIGITS)
        )
        if is_proved and labels[at] not in disproved:
            grid.skipped[int(rows[at])] = "a totals row"
        elif digits >= _PROVING_DIGITS or 2 * proofs[labels[at]] > uses[labels[at]]:
            grid.doubts[int(rows[at])] = "a total: its numbers follow from the rows beside it"


def _named(label: str) -> list[Statistic]:
    return [each for words, some in _STATISTICS.items() if re.search(_WORD.format(words), label) for each in some]


def _labelled(grid: Grid, rows: Array, forms: dict[int, str], numbers: list[Array]) -> dict[int, Label]:
    """The rows to test: those with a telling word or an empty name, the last, and any whose `numbers` may be sums."""
    texts = [column for column, usual in forms.items() if usual == "word"]
    worded: dict[int, Label] = {}
    others: dict[int, Label] = {}
    for column in sorted({*texts, min(forms)}, reverse=True):
        cells = take(grid.columns[column], rows)
        some = np.flatnonzero(np.asarray(pc.or_(pc.less(cells, "+"), pc.greater(cells, ":"))))  # no numbers
        words = pc.utf8_trim_whitespace(cells.take(some)).dictionary_encode()
        which, uses = np.asarray(words.indices), np.bincount(words.indices, minlength=len(words.dictionary))
        is_tested = (matches(words.dictionary, _WORD.format(_ANY) + "|^$") & (uses <= len(rows) // 2))[which]
        if texts and column == texts[0]:
            is_tested |= np.isin(some, [len(rows) - 1, *_possible_sums(numbers)]) & (uses[which] == 1)
        for at, word in zip(some[is_tested].tolist(), words.filter(is_tested).to_pylist(), strict=True):
            (worded if re.search(_WORD.format(_ANY), word) else others)[at] = (column, word)
    for at, row in enumerate(grid.rows(rows[-_BOTTOM_ROWS:]), max(0, len(rows) - _BOTTOM_ROWS)):
        for column in set(range(len(row))) - {*texts, min(forms)}:
            if row[column][:1].isalpha() and re.search(_WORD.format(_ANY), row[column]):
                worded.setdefault(at, (column, row[column]))
    return others | worded


def _possible_sums(numbers: list[Array]) -> Array:
    """The rows that equal the sum of some rows just above them: there, the running sum steps back onto itself."""
    if len(numbers) < 2:
        return np.empty(0, int)
    blend = np.log(np.arange(len(numbers)) + 2.5) @ np.nan_to_num(numbers).clip(-1e15, 1e15)  # all columns at once
    before = np.cumsum(blend) - blend
    start = (before - blend).round(4)
    return np.flatnonzero(np.isin(start, before.round(4)) & (start != np.roll(before, 1).round(4)) & (blend != 0))


def _stated(row: Row, columns: list[int], mark: str) -> dict[int, tuple[float, float]]:
    """The row's numbers, each with the worth of its last digit."""
    cells = [row[column] for column in columns]
    is_plain = all(re.fullmatch(rf"(-?\d+(\{mark}\d+)?)?", cell) for cell in cells)  # far quicker, for one row
    values = [float(cell.replace(",", ".") or "nan") for cell in cells] if is_plain else leading_numbers(cells, mark)
    decimals = (len(re.split(r"\D", row[column].partition(mark)[2])[0]) for column in columns)
    return {c: (v, 10.0 ** -min(d, 300)) for c, v, d in zip(columns, values, decimals, strict=True) if np.isfinite(v)}


@np.errstate(all="ignore")
def _agreement(
    stated: dict[int, tuple[float, float]], numbers: Callable[[int], Array], block: Array, statistics: list[Statistic]
) -> int:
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
