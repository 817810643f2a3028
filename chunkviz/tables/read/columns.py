"""From a column of cells to numbers, dates, categories or plain text."""

import re
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from chunkviz.common import Array, counted
from chunkviz.tables.errors import Question, quoted
from chunkviz.tables.read import numerals
from chunkviz.tables.read.dates import read_dates
from chunkviz.tables.table import MAX_CATEGORIES

PRUNED = "pruned"
"""What an export's leaf column says of a pruned row."""
_EXACT_BELOW = 2**53
_LEAF_NAME = re.compile(r"leaf(_\d+)?")


@dataclass
class Column:
    """A tidy column. `kind` is number, category, date, text or empty."""

    kind: str
    values: pd.Series
    as_written: pd.Series | None = None
    """By row, the cells that tidying changed by more than their spelling. Exports put them back."""


@dataclass
class ColumnReader:
    """Reads a file's columns by its conventions, and gathers what it assumed."""

    mark: str
    mark_is_given: bool
    day_first: bool | None
    lines: Array
    line_word: str
    notes: list[str]
    questions: list[Question] = field(default_factory=list)

    def read_all(
        self, names: list[str], cells: list[pa.Array], kinds: list[str | None], chosen: Collection[str]
    ) -> dict[str, Column]:
        """On threads, each column with notes of its own so that they come out in order."""
        readers = [replace(self, notes=[], questions=[]) for _ in names]
        with ThreadPoolExecutor(min(4, pa.cpu_count())) as pool:
            columns = list(
                pool.map(ColumnReader._read, readers, names, cells, kinds, [name in chosen for name in names])
            )
        self.notes += [note for reader in readers for note in reader.notes]
        self.questions += [question for reader in readers for question in reader.questions]
        return dict(zip(names, columns, strict=True))

    def _read(self, name: str, cells: pa.Array, kind: str | None, is_chosen: bool) -> Column:
        if kind in (None, "empty"):
            return self._guess(name, cells, False)
        if kind == ("date" if pa.types.is_timestamp(cells.type) else "number") and not pa.types.is_string(cells.type):
            return Column(kind, cells.to_pandas())
        text = pc.utf8_trim_whitespace(cells.cast(pa.string()).fill_null(""))
        if kind == "text":
            return Column(kind, _text(text))
        if kind == "category":
            if is_chosen and numerals.matches(text, r"^(-?(0|[1-9]\d{0,14})(\.0)?)?$").all():
                return Column(kind, _numeric(numerals.read_numbers(text, ".")).values)
            return Column(kind, self._words(name, text, True).values)
        guessed = self._guess(name, cells, False)
        if guessed.kind == kind:
            return guessed
        if kind == "number":
            values = pd.Series(numerals.read_numbers(text, self.mark))
        else:
            values = pd.to_datetime(_text(text), errors="coerce", dayfirst=bool(self.day_first)).dt.as_unit("us")
        return Column(kind, values, _text(text)[values.isna()].dropna())

    def _guess(self, name: str, cells: pa.Array, is_category: bool) -> Column:
        if pa.types.is_timestamp(cells.type):
            return Column("date", cells.to_pandas())
        if not pa.types.is_string(cells.type):
            return _numeric(np.asarray(cells))
        may_be_numbers = not is_category and not _LEAF_NAME.fullmatch(name)
        plain = numerals.plain_numbers(cells) if may_be_numbers and self.mark == "." else None
        if plain is not None and not _holds_codes(cells, plain):
            return _numeric(plain)
        cells = pc.utf8_trim_whitespace(cells)
        if is_category:
            return self._words(name, cells, is_category)
        if _LEAF_NAME.fullmatch(name) and numerals.matches(cells, rf"^(\d+|{PRUNED})$").all():
            return Column("text", cells.to_pandas())
        encoded = cells.dictionary_encode()
        spellings, which = encoded.dictionary, np.asarray(encoded.indices)
        return self._numbers(name, spellings, which) or self._dates(name, spellings, which) or self._words(name, cells)

    def _numbers(self, name: str, spellings: pa.Array, which: Array) -> Column | None:
        """Works on each distinct spelling once; `which` gives every row's."""
        gaps = numerals.gaps(spellings)
        present = len(which) - int(gaps[which].sum())
        allowed_strays = max(present // 10, 1 if present >= 5 else 0)
        if not present or (~gaps & numerals.matches(spellings, r"\pL{4}|^\D*$"))[which].sum() > present // 2:
            return None
        values, notes = self._under_either_mark(name, spellings)
        strays = np.flatnonzero((np.isnan(values) & ~gaps)[which])
        if len(strays) > allowed_strays:
            if len(strays) < present / 2:
                self.notes.append(f"Read {quoted(name)} as text: {self._examples(spellings, which, strays)}.")
            return None
        if _holds_codes(spellings, values):
            self.notes.append(f"Kept {quoted(name)} as text: its leading zeros or length mark it as a code.")
            return Column("text", _text(spellings.take(which)))
        units = numerals.units(spellings.filter(~np.isnan(values)))
        if len(units) > 1:
            self.notes.append(f"Read {quoted(name)} as text, because it mixes {' and '.join(units)}.")
            return None
        self.notes += notes + [f"Read {quoted(name)} as numbers, without the {unit} sign." for unit in units]
        if marks := [quoted(mark) for mark in spellings.filter(gaps).to_pylist() if mark]:
            self.notes.append(f"In {quoted(name)}, took {', '.join(marks[:4])} as missing.")
        column = _numeric(values[which])
        if len(strays):
            self.notes.append(f"In {quoted(name)}, {self._examples(spellings, which, strays)}: taken as missing.")
            column.as_written = spellings.take(which[strays]).to_pandas().set_axis(strays)
        return column

    def _under_either_mark(self, name: str, spellings: pa.Array) -> tuple[Array, list[str]]:
        """The file's mark decides, except for cells that cannot be read with it."""
        values = numerals.read_numbers(spellings, self.mark)
        if self.mark_is_given or not np.isnan(values).any():
            return values, []
        other_mark = numerals.OTHER_MARK[self.mark]
        other = numerals.read_numbers(spellings, other_mark)
        only_other = np.isnan(values) & ~np.isnan(other)
        if not only_other.any():
            return values, []
        doubtful = np.flatnonzero(numerals.read_both_ways(values, other))
        if len(doubtful) and (~np.isnan(values) & np.isnan(other)).any():
            raise numerals.doubt_about(spellings[doubtful[0]].as_py())
        example = quoted(spellings[int(only_other.argmax())].as_py())
        note = f"In {quoted(name)}, read {example} with a decimal {numerals.MARK_NAMES[other_mark]}, unlike the rest."
        return np.where(np.isnan(other), values, other), [note]

    def _examples(self, spellings: pa.Array, which: Array, strays: Array) -> str:
        first = f"{quoted(spellings[which[strays[0]]].as_py())} on {self.line_word} {self.lines[strays[0]]}"
        if len(strays) == 1:
            return f"{first} is not a number"
        return f"{first} and {counted(len(strays) - 1, 'other cell')} are not numbers"

    def _dates(self, name: str, spellings: pa.Array, which: Array) -> Column | None:
        cells = spellings.to_pandas().mask(numerals.gaps(spellings))
        readings = read_dates(cells, self.day_first) if cells.count() else []
        if len(readings) == 2:
            at = (readings[0].ne(readings[1]) & cells.notna()).idxmax()
            day_first, month_first = (f"{dates[at].day} {dates[at]:%B %Y}" for dates in readings)
            text = f"In {quoted(name)}, {quoted(cells[at])} could be {day_first} or {month_first}."
            self.notes.append(f"{text} It stays as text until you say whether days come first.")
            self.questions.append(Question(text, "day_first", {day_first: True, month_first: False}))
            return Column("text", _text(spellings.take(which)))
        return Column("date", readings[0].take(which).reset_index(drop=True)) if readings else None

    def _words(self, name: str, cells: pa.Array, is_category: bool = False) -> Column:
        values = _text(cells)
        counts = values.value_counts(sort=False).sort_values(ascending=False, kind="stable")
        if counts.empty:
            return Column("empty", values)
        if len(counts) > 8 * MAX_CATEGORIES and not is_category:
            return Column("text", values)
        commonest: dict[str, str] = {}
        merged = {word: commonest.setdefault(" ".join(word.casefold().split()), word) for word in counts.index}
        distinct, present = len(commonest), counts.sum()
        repeats = distinct < present and (distinct <= 12 or distinct <= 0.6 * present)
        if not is_category and not (repeats and distinct <= MAX_CATEGORIES):
            return Column("text", values)
        changed = [word for word, usual in merged.items() if word != usual]
        if not changed:
            return Column("category", values)
        self.notes.append(
            f"In {quoted(name)}, merged {counted(len(changed), 'spelling')} differing only in case or spaces, "
            f"such as {quoted(changed[0])} into {quoted(merged[changed[0]])}."
        )
        return Column("category", values.map(merged).astype("str"), values[values.isin(changed)])


def _text(cells: pa.Array) -> pd.Series:
    return pc.if_else(pc.is_in(cells, pa.array(["", "?"])), None, cells).to_pandas().astype("str")


def _whole(values: Array) -> bool:
    known = values[:100][~np.isnan(values[:100])]
    return bool((known == np.floor(known)).all() and ((values == np.floor(values)) | np.isnan(values)).all())


def _holds_codes(cells: pa.Array, values: Array) -> bool:
    """Whether reading these as numbers would lose leading zeros or final digits."""
    if not _whole(values):
        return False
    zeros_or_long = pc.or_(pc.starts_with(cells, "0"), pc.greater(pc.binary_length(cells), 15))
    return bool(numerals.matches(cells.filter(zeros_or_long), r"^(0\d+|\d{16,})$").any())


def _numeric(values: Array) -> Column:
    unknown = np.isnan(values)
    if unknown.all():
        return Column("empty", pd.Series(np.nan, range(len(values)), dtype="str"))
    if not unknown.any() and _whole(values) and np.abs(values).max() < _EXACT_BELOW:
        values = values.astype(np.int64)
    return Column("number", pd.Series(values, copy=False))
