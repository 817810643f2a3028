"""From a column of cells to numbers, dates, categories, sentences or plain text, by three rules.

1. The user's choice comes first, then a goal's mark, then what the file declares, and a guess last.
2. A few odd cells do not change a column's type. They are taken as missing, and listed.
3. What a number or a date would not hold exactly, such as a code or a doubtful day, stays as written.
"""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from chunkviz.common import Array, counted
from chunkviz.tables.columns import MAX_CATEGORIES
from chunkviz.tables.errors import quoted
from chunkviz.tables.parse import dates, numerals
from chunkviz.tables.parse.measures import Measures
from chunkviz.tables.parse.units import MULTIPLES, NamedUnit, in_multiples, is_same_sign, named_unit
from chunkviz.tables.read.grid import as_text
from chunkviz.tables.read.spellings import are_few, usual_spellings
from chunkviz.tables.reading import AS_IS, Layout, Misfits, Notation, Question
from chunkviz.tables.text.sentences import are_sentences

PRUNED = "pruned"
"""What an export's leaf column says of a pruned row."""
_CODE = r"^(0\d\d+|-?\d{16,}(\.0)?|\+\d{9,})$"
_NOT_AS_WRITTEN = rf"^0\d$|{_CODE}"
_ERROR = "^#"
"""As in #DIV/0!, which says more than a blank does."""
_EXACT_BELOW, _MISFITS_LISTED = 2**53, 20

Intent = Literal["guessed", "meant", "forced"]
"""A column that is meant to have a type gets the benefit of any doubt. One that is forced has it whatever it holds."""


class _Spellings:
    """Each distinct cell is worked on once: `which` gives every row's, and `uses` counts its rows."""

    def __init__(self, cells: pa.Array) -> None:
        encoded = as_text(cells).dictionary_encode()
        self.texts, self.which, self.uses = (
            encoded.dictionary,
            np.asarray(encoded.indices),
            np.bincount(encoded.indices),
        )

    @cached_property
    def gaps(self) -> Array:
        return self.like(numerals.GAP)

    def like(self, pattern: str) -> Array:
        return numerals.matches(self.texts, pattern)

    def count(self, some: Array) -> int:
        """The rows with these spellings. Here and below, a mask is (spellings,)."""
        return int(self.uses[some].sum())

    def first(self, some: Array) -> str:
        return quoted(self.texts[int(some.argmax())])

    def unexcused(self, fit: Array) -> Array:
        return ~fit & ~self.gaps & ~self.like(numerals.EXCUSE)

    def are_mostly(self, fit: Array, varied: bool) -> bool:
        """Rule 2. Words that excuse a value never count. Among varied values the same few words may come often."""
        fitting, others = self.count(fit), self.count(odd := self.unexcused(fit))
        share = (0.49 if odd.sum() <= 3 else 0.2) if varied else 0.1
        return bool(fitting and others <= max(share * (fitting + others), fitting >= 3))


@dataclass
class Column:
    """Reads one column, and gathers what it assumed. `kind` ends as one of `KINDS`, or as empty."""

    name: str
    cells: pa.Array
    layout: Layout
    """Going in, with the decimal mark; coming out, also with what this column settled."""
    mark_is_given: bool
    lines: Array
    line_word: str
    kind: str = "empty"
    values: pd.Series = field(init=False)
    as_written: pd.Series | None = None
    """By row, the cells that tidying changed by more than their spelling. Exports put them back."""
    misfits: Misfits | None = None
    notation: Notation = field(default_factory=Notation)
    why_text: str = ""
    notes: list[str] = field(default_factory=list)
    """Each goes on from “In this column, ”."""
    questions: list[Question] = field(default_factory=list)

    def read(self, chosen: str | None, is_goal: bool, declared: str | None) -> "Column":
        """Rule 1."""
        chosen = None if chosen == "empty" else chosen
        is_shown = self.mark_is_given or self.layout.decimal == ","
        self.notation = Notation(self.layout.decimal if is_shown else None, exact_case=self.layout.merge_case is False)
        if pa.types.is_timestamp(self.cells.type) and chosen in (None, "date", AS_IS):
            self.kind, self.values, self.why_text = "date", self.cells.to_pandas(), "It holds dates"
        elif chosen:
            self._as_chosen(chosen)
        elif not (is_goal and self._numbers("meant")) and not (declared and self._as_declared(declared)):
            self._as_guessed(may_be_numbers=not is_goal)
        vars(self).pop("spellings", None)
        return self

    def _as_chosen(self, kind: str) -> None:
        if kind == "date":
            self._dates("forced")
        elif kind == AS_IS and pa.types.is_floating(self.cells.type):
            self._plain("forced")
        elif kind == "number" or (kind == "category" and self.spellings.like(r"^(-?(0|[1-9]\d{0,14}))?$").all()):
            self._numbers("forced")
            self.kind = kind  # codes stay numbers in exports
        else:
            self._words("text" if kind == AS_IS else kind, "Its type is set to text")

    def _as_declared(self, kind: str) -> bool:
        if kind == "date":
            return self._dates("meant")
        if kind == "number":
            return not numerals.matches(self.cells, r"^-?\d{16,}$").any() and self._numbers("forced")
        if kind in ("category", "text"):
            self.layout = replace(self.layout, merge_case=bool(self.layout.merge_case))
            self._words(kind, "The file declares it to be text")
        elif kind == "string" or self.spellings.like(r"^[-+]?\d*\.?[\deE]*$").all():
            if replace(self, notes=[], questions=[])._numbers("guessed"):
                self._ask_type("is stored as text, but reads as numbers")
            self._words(why="The file stores it as text")
        else:
            return False  # “text cells” are all that a workbook has for 230 ms or a typed date
        return True

    def _as_guessed(self, may_be_numbers: bool) -> None:
        if re.fullmatch(r"leaf(_\d+)?", self.name) and self.spellings.like(rf"^(\d+|{PRUNED}|left out)$").all():
            self._words("text", "It holds the leaves of an export")
        elif re.search("(?i)version|python|release", self.name) and self.spellings.like(r"^\d+\.[1-9]0$").any():
            self._words(why="It holds versions, and 3.10 is not 3.1")
        elif not (self._plain("guessed") or self._dates("guessed") or (may_be_numbers and self._numbers("guessed"))):
            self._words()

    @cached_property
    def spellings(self) -> _Spellings:
        return _Spellings(self.cells)

    def _ask_type(self, doubt: str) -> None:
        kinds = {"Numbers": "number", "Categories": "category", "Text": "text"}
        answers = {title: {self.name: kind} for title, kind in kinds.items()}
        self.questions.append(Question(f"{quoted(self.name)} {doubt}. What does it hold?", "types", answers))

    def _keep_written(self, changed: Array) -> None:
        if len(rows := np.flatnonzero(changed[self.spellings.which])):
            self.as_written = as_text(self.cells.take(rows)).to_pandas().set_axis(rows)

    def _list_misfits(self, odd: Array, what: str, unit: str = "") -> None:
        if len(rows := np.flatnonzero(odd[self.spellings.which])):
            first = rows[:_MISFITS_LISTED]
            texts = [text[:60] for text in as_text(self.cells.take(first)).to_pylist()]
            self.misfits = Misfits(len(rows), tuple(zip(self.lines[first].tolist(), texts, strict=True)))
            within = f" in {quoted(unit)}" if unit else ""
            self.notes.append(f"{self._example(odd, what)}{within}: taken as missing")

    def _example(self, odd: Array, what: str) -> str:
        line, others = self.lines[odd[self.spellings.which].argmax()], self.spellings.count(odd) - 1
        first = f"{self.spellings.first(odd)} on {self.line_word} {line}"
        return f"{first} and {counted(others, 'other cell')} are not {what}s" if others else f"{first} is not a {what}"

    def _plain(self, intent: Intent) -> bool:
        """The quick way, for machine-written numbers that lose no leading zero or last digit."""
        values = numerals.plain_numbers(self.cells, self.layout.decimal)
        if values is None or (intent == "guessed" and np.isnan(values[0]) and np.isnan(values).all()):
            return False
        if pa.types.is_string(self.cells.type) and are_whole(values):
            suspects = pc.or_(pc.less(self.cells, "1"), pc.greater(pc.binary_length(self.cells), 15))
            if numerals.matches(self.cells.filter(suspects).unique(), _NOT_AS_WRITTEN).any():
                return False
        self._set_numbers(values)
        return True

    def _set_numbers(self, values: Array) -> None:
        is_exact = are_whole(values) and np.abs(values).max() < _EXACT_BELOW
        self.kind, self.values = "number", pd.Series(values.astype(np.int64) if is_exact else values, copy=False)
        if not np.isnan(values).all():
            self.notation = replace(self.notation, decimal=self.layout.decimal or ".")

    def _numbers(self, intent: Intent) -> bool:
        if self._plain(intent):
            return True
        cells, mark, is_guess = self.spellings, self.layout.decimal or ".", intent == "guessed"
        if is_guess and not cells.like(r"(?i)\d|inf|∞").any():
            return False
        words = cells.unexcused(cells.like(r"^[^\pL]*[\pL]{0,3}[^\pL]*\d|(?i:inf)|∞"))
        if is_guess and words.sum() > 1 and 2 * cells.count(words) > cells.count(~cells.gaps):
            return False
        values, other_mark = numerals.read_column(cells.texts, mark, self.mark_is_given)
        is_bare, measured, notation = ~np.isnan(values), "", Notation()
        named = named_unit(self.name)
        if (rest := ~is_bare & ~cells.gaps).any():
            measures = Measures(cells.texts.filter(rest), cells.uses[rest], cells.count(is_bare), mark, not is_guess)
            values[rest], measured = measures.read_as_named(named, values[is_bare])
            notation = Notation(unit=measures.unit, sign=measures.sign)
        if named.unit or named.sign:
            rest |= self._heed_signs(values, is_bare, named)
        signs = numerals.units(cells.texts.filter(is_bare & ~np.isnan(values)))
        if signs == ["%"] and self._are_shares(values, percents := is_bare & cells.like("%"), named):
            values[percents], signs, rest = values[percents] / 100, [], rest | percents
            measured = f"read {cells.first(percents)} as {values[percents][0]:g}, like the shares beside it"
            notation = Notation(in_shares=True)
        if intent != "forced" and self._has_obstacle(values, signs, is_guess):
            return False
        marks = [quoted(mark) for mark in cells.texts.filter(cells.gaps).to_pylist() if mark]
        self.notes += [other_mark, measured, *(f"read the numbers without their {sign} sign" for sign in signs)]
        self.notes.append(f"took {', '.join(marks[:4])} as missing" if marks else "")
        if (signed := (values < 0) & ~cells.like("^[^\\d(]*[-−–]")).any():
            self.notes.append(f"read {cells.first(signed)} as {values[signed][0]:g}")
        if is_guess and (nones := cells.like("(?i)^none$")).any() and are_few(len(values), len(cells.which)):
            self._ask_type(f"has {cells.first(nones)}, which may be a setting. For now it is taken as missing")
        self._set_numbers(values[cells.which])
        decimal = numerals.OTHER_MARK[mark] if other_mark else self.notation.decimal
        self.notation = replace(notation, decimal=decimal, sign=signs[0] if signs else notation.sign)
        unit = self.notation.unit or named.unit or named.sign
        self._list_misfits(np.isnan(values) & ~cells.gaps, "number", unit if named != NamedUnit() else "")
        self._keep_written(rest | cells.like(_NOT_AS_WRITTEN) | cells.like(_ERROR))
        return True

    def _heed_signs(self, values: Array, is_bare: Array, named: NamedUnit) -> Array:
        """Bring cells such as €50 into line with the column's name, in place. Returns which were changed."""
        cells, before = self.spellings, values.copy()
        signs = numerals.signs(cells.texts)
        is_signed = (signs != "").to_numpy() & ~np.isnan(values)
        may_be_any = named.unit in MULTIPLES and not named.sign
        fitting = [sign for sign in signs.unique() if (sign != "%" if may_be_any else is_same_sign(sign, named.sign))]
        is_foreign = is_signed & ~signs.isin(fitting).to_numpy()
        if cells.count(is_foreign) < cells.count(~np.isnan(values) & ~is_foreign):
            values[is_foreign] = np.nan
        if named.unit in MULTIPLES and (amounts := is_signed & is_bare & ~is_foreign).any():
            own = values[~amounts] if np.isfinite(values[~amounts]).any() else values[amounts]
            values[amounts] = in_multiples(values[amounts], MULTIPLES[named.unit], own)
            if (scaled := amounts & (values != before)).any():
                self.notes.append(f"read {cells.first(scaled)} as {values[scaled][0]:g}, as its name says")
        return np.asarray(is_signed & (values != before))

    def _are_shares(self, values: Array, percents: Array, named: NamedUnit) -> bool:
        """A workbook stores 30% as 0.3, unless it was typed as text."""
        plain = ~np.isnan(values) & ~percents
        if self.spellings.count(plain) <= self.spellings.count(percents) or are_whole(values[plain]):
            return False
        if named.sign == "%" and np.median(values[percents]) < 10 * values[plain].max():
            return False  # 1.2% beside 0.8 under `rate (%)`
        return bool(values[plain].min() >= 0 and values[plain].max() <= 1 < values[percents].max())

    def _has_obstacle(self, values: Array, signs: list[str], is_guess: bool) -> bool:
        """Rules 2 and 3: whether these are not the column's numbers. If they nearly are, the reader asks."""
        cells, fit = self.spellings, ~np.isnan(values)
        odd, varied = ~fit & ~cells.gaps, fit.sum() > 6 or 2 * fit.sum() > cells.count(fit)
        is_most = cells.count(fit) > cells.count(odd)
        may_be_a_goal = not is_guess and (is_most or cells.unexcused(fit).sum() <= 3 * fit.any())
        if is_guess and not varied and (bands := cells.like("^[<>≤≥]")).any():
            why, asks = f"it holds ranges such as {cells.first(bands)}", False
        elif len(signs) > 1:
            why, asks = f"it mixes {' and '.join(signs)}", True
        elif not cells.are_mostly(fit, varied) and not may_be_a_goal:
            asks = bool(is_most or (odd.sum() == 1 and fit.sum() > 6))
            why = self._example(odd, "number") if asks or not is_guess else ""
        elif is_guess and are_whole(values) and (codes := self._codes(values)).any():
            self.notes.append(f"kept codes such as {cells.first(codes)} as written")
            why = "its leading zeros or its length mark it as a code"
            asks = bool(cells.like(r"^\d{0,4}$").all()) and MAX_CATEGORIES < len(values) < 0.6 * len(cells.which)
        else:
            return False
        self.why_text = why[:1].upper() + why[1:]
        if asks:
            self._ask_type(f"is not read as numbers: {why}")
        return True

    def _codes(self, values: Array) -> Array:
        """A few long numbers among shorter ones are none, as long as they lose no digit."""
        codes, is_long = self.spellings.like(_CODE), self.spellings.like(r"^-?[1-9]\d{15}")
        is_rare = 2 * self.spellings.count(is_long) < len(self.spellings.which)
        return codes & ~(is_long & is_rare & (np.abs(values) < _EXACT_BELOW))

    def _dates(self, intent: Intent) -> bool:
        cells = self.spellings
        if intent == "guessed" and not dates.looks_like_dates(cells.texts.filter(~cells.gaps)[:100].to_pylist()):
            return False
        read = dates.read_dates(self.name, cells.texts.to_pandas().mask(cells.gaps), self.layout, intent != "guessed")
        if intent != "forced" and not cells.are_mostly(read.possible, varied=True):
            return False
        self.questions += read.questions
        if read.questions and intent != "forced":
            self._words("text", "It holds dates, which stay as written until the question about them is answered")
            return True
        self.notes += read.notes
        self.kind, self.layout, self.why_text = "date", read.layout, "It holds dates"
        self.notation = Notation(day_first=read.day_first, century=read.layout.century)
        self.values, odd = read.values.take(cells.which).reset_index(drop=True), read.values.isna().to_numpy()
        self._list_misfits(odd & ~cells.gaps, "date")
        self._keep_written((odd | read.lost_zones) & (~cells.gaps | cells.like(_ERROR)))
        return True

    def _words(self, kind: str | None = None, why: str = "") -> None:
        """As category, sentences or text or, with no `kind`, whichever suits."""
        cells, written = self.spellings, self.spellings.texts.to_pandas()
        words = written = written.mask(written.isin(["", "?"]))
        present = cells.count(is_word := written.notna().to_numpy())
        self.kind = kind or ("text" if present else "empty")
        if present and kind in (None, "category") and written.count() <= 8 * MAX_CATEGORIES:
            usual, doubt = usual_spellings(pd.Series(cells.uses, written)[is_word], self.layout.merge_case)
            if kind == "category" or are_few(len(set(usual.values())), present):
                self.kind, words = "category", written.map(usual).astype("str")
                self._keep_written(is_word & (written != words).to_numpy())
                self._note_merges({word: other for word, other in usual.items() if word != other}, doubt)
        if kind is None and self.kind == "text" and are_sentences(written[is_word]):
            self.kind = "sentences"
        too_many = f"It has {written.count():,} different values, and a category has at most {MAX_CATEGORIES}"
        why = why or (too_many if written.count() < 0.6 * present else "Its words seldom repeat")
        self.values, self.why_text = words.take(cells.which).reset_index(drop=True), self.why_text or why

    def _note_merges(self, merged: dict[str, str], doubt: list[str]) -> None:
        if merged:
            self.layout = replace(self.layout, merge_case=True)
            example = " into ".join(map(quoted, next(iter(merged.items()))))
            self.notes.append(f"merged {counted(len(merged), 'spelling')} with the usual one, such as {example}")
        if doubt:
            pair, taken = " and ".join(map(quoted, doubt)), "are one" if merged else "differ"
            text = f"In {quoted(self.name)}, {pair} differ only in case. For now they {taken}."
            self.questions.append(Question(text, "merge_case", {"They differ": False, "They are the same": True}))


def are_whole(values: Array) -> bool:
    """The first few nearly always tell."""
    return not any((np.floor(some) < some).any() for some in (values[:100], values))
