"""From a column of cells to numbers, dates, categories or plain text."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from chunkviz.common import Array, counted
from chunkviz.tables.errors import Question, quoted
from chunkviz.tables.read import dates, numerals
from chunkviz.tables.read.grid import as_text
from chunkviz.tables.read.measures import read_measures
from chunkviz.tables.read.spellings import are_few, usual_spellings
from chunkviz.tables.reading import Layout, Misfits
from chunkviz.tables.table import MAX_CATEGORIES

PRUNED = "pruned"
"""What an export's leaf column says of a pruned row."""
_CODE = r"^(0\d\d+|-?\d{16,}|\+\d{9,})$"
_NOT_AS_WRITTEN = rf"^0\d$|{_CODE}"
_EXACT_BELOW, _MISFITS_LISTED = 2**53, 20


@dataclass
class Column:
    """Reads one column, and gathers what it assumed. `kind` ends as number, category, date, text or empty."""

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
    why_text: str = ""
    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def read(self, chosen: str | None, is_goal: bool, declared: str | None) -> "Column":
        """The user's choice comes first, then a goal's mark, then what the file declares, and a guess last."""
        if pa.types.is_timestamp(self.cells.type) and chosen in (None, "empty", "date"):
            self.kind, self.values = "date", self.cells.to_pandas()
        elif chosen == "category" and self._are(r"^(-?(0|[1-9]\d{0,14}))?$"):  # codes stay numbers in exports
            self._numbers(forced=True)
            self.kind = "category"
        elif chosen and chosen != "empty":
            self._read_as(chosen, "Its type is set to text")
        elif is_goal and self._numbers(meant=True):
            pass
        elif declared == "string" or (declared == "text cells" and self._are(r"^[-+]?[\d.eE]*$")):
            if replace(self, notes=[], questions=[])._numbers():
                self._ask_type("is stored as text, but reads as numbers")
            self._read_as("words", "The file stores it as text")
        elif declared and declared != "text cells" and not (declared == "number" and self._has_long_digits()):
            self.layout = replace(self.layout, merge_case=bool(self.layout.merge_case))
            self._read_as(declared, "The file declares it to be text")
        elif re.fullmatch(r"leaf(_\d+)?", self.name) and self._are(rf"^(\d+|{PRUNED}|left out)$"):
            self._read_as("text", "It holds the leaves of an export")
        elif not self._plain() and not self._dates() and (is_goal or not self._numbers()):
            self._words()
        vars(self).pop("_encoded", None)
        return self

    def _read_as(self, kind: str, why_text: str) -> None:
        if kind == "number":
            self._numbers(forced=True)
        elif kind == "date":
            self._dates(forced=True)
        else:
            self.why_text = self.why_text or why_text
            self._words(kind)

    @cached_property
    def _encoded(self) -> tuple[pa.Array, Array, Array]:
        encoded = as_text(self.cells).dictionary_encode()
        return encoded.dictionary, np.asarray(encoded.indices), np.bincount(encoded.indices)

    # Each distinct spelling is worked on once: `which` gives every row's, and `uses` counts its rows.
    spellings = property(lambda self: self._encoded[0])
    which = property(lambda self: self._encoded[1])
    uses = property(lambda self: self._encoded[2])

    def _are(self, pattern: str) -> bool:
        return bool(numerals.matches(self.spellings, pattern).all())

    def _has_long_digits(self) -> bool:
        return pa.types.is_string(self.cells.type) and bool(numerals.matches(self.cells, r"^-?\d{16,}$").any())

    def _note(self, *notes: str) -> None:
        self.notes += [f"In {quoted(self.name)}, {words}." for words in notes if words]

    def _ask_type(self, doubt: str) -> None:
        answers = {title: {self.name: kind} for title, kind in [("Numbers", "number"), ("Categories", "category")]}
        text = f"{quoted(self.name)} {doubt}. What does it hold?"
        self.questions.append(Question(text, "types", answers | {"Text": {self.name: "text"}}))

    def _plain(self, must: bool = False) -> bool:
        """The quick way, for machine-written numbers that lose no leading zero or last digit."""
        values = numerals.plain_numbers(self.cells, self.layout.decimal)
        if values is None or (not must and np.isnan(values[0]) and np.isnan(values).all()):
            return False
        if pa.types.is_string(self.cells.type) and _whole(values):
            suspects = pc.or_(pc.less(self.cells, "1"), pc.greater(pc.binary_length(self.cells), 15))
            if numerals.matches(self.cells.filter(suspects).unique(), _NOT_AS_WRITTEN).any():
                return False
        self._set_numbers(values)
        return True

    def _set_numbers(self, values: Array) -> None:
        is_exact = _whole(values) and np.abs(values).max() < _EXACT_BELOW
        self.kind, self.values = "number", pd.Series(values.astype(np.int64) if is_exact else values, copy=False)

    def _are_few_misfits(self, fit: Array, odd: Array, varied: bool) -> bool:
        """Words that excuse a value never count. Among varied values the same few words may come often."""
        fitting, unexcused = self.uses[fit].sum(), odd & ~numerals.matches(self.spellings, numerals.EXCUSE)
        strays = self.uses[unexcused].sum()
        share = (0.49 if unexcused.sum() <= 3 else 0.2) if varied else 0.1
        return bool(fitting and strays <= max(share * (fitting + strays), fitting >= 3))

    def _keep_written(self, changed: Array) -> None:
        if len(rows := np.flatnonzero(changed[self.which])):
            self.as_written = self.spellings.take(self.which[rows]).to_pandas().set_axis(rows)

    def _list_misfits(self, odd: Array, what: str) -> None:
        if len(rows := np.flatnonzero(odd[self.which])):
            first = rows[:_MISFITS_LISTED]
            texts = [text[:60] for text in self.spellings.take(self.which[first]).to_pylist()]
            self.misfits = Misfits(len(rows), tuple(zip(self.lines[first].tolist(), texts, strict=True)))
            self._note(f"{self._example(odd, what)}: taken as missing")

    def _example(self, odd: Array, what: str) -> str:
        row, others = int(odd[self.which].argmax()), int(self.uses[odd].sum()) - 1
        first = f"{quoted(self.spellings[self.which[row]])} on {self.line_word} {self.lines[row]}"
        return f"{first} and {counted(others, 'other cell')} are not {what}s" if others else f"{first} is not a {what}"

    def _numbers(self, meant: bool = False, forced: bool = False) -> bool:
        """`meant` as numbers, a column gets the benefit of any doubt; `forced`, it is numbers whatever it holds."""
        if self._plain(must := meant or forced):
            return True
        gaps, uses = numerals.gaps(self.spellings), self.uses
        words = ~gaps & ~numerals.matches(self.spellings, rf"{numerals.EXCUSE}|^[^\pL]*\pL{{0,3}}[^\pL]*\d|(?i:inf)")
        if not must and (gaps.all() or 2 * uses[words].sum() > uses[~gaps].sum()):
            return False
        mark = self.layout.decimal or "."
        plain, other_mark = numerals.read_column(self.spellings, mark, self.mark_is_given)
        values, measured = plain.copy(), ""
        if (rest := np.isnan(plain) & ~gaps).any():
            bare = int(uses[~np.isnan(plain)].sum())
            values[rest], measured = read_measures(self.spellings.filter(rest), uses[rest], bare, mark, must)
        fit = ~np.isnan(values)
        odd, units = ~fit & ~gaps, numerals.units(self.spellings.filter(~np.isnan(plain)))
        is_most, varied = uses[fit].sum() > uses[odd].sum(), fit.sum() > 6 or 2 * fit.sum() > uses[fit].sum()
        if forced:
            pass
        elif not meant and not varied and (bands := numerals.matches(self.spellings, "^[<>≤≥]")).any():
            return self._not_numbers(
                f"it holds ranges such as {quoted(self.spellings[int(bands.argmax())])}", ask=False
            )
        elif len(units) > 1:
            return self._not_numbers(f"it mixes {' and '.join(units)}", ask=True)
        elif not self._are_few_misfits(fit, odd, varied) and not (meant and self._may_be_a_goal(fit, odd)):
            return self._not_numbers(self._example(odd, "number"), ask=is_most) if is_most or meant else False
        elif not meant and _whole(plain) and (codes := numerals.matches(self.spellings, _CODE)).any():
            self._note(f"kept codes such as {quoted(self.spellings[int(codes.argmax())])} as written")
            is_amount = self._are(r"^\d{0,4}$") and MAX_CATEGORIES < len(uses) < 0.6 * uses.sum()
            return self._not_numbers("its leading zeros or its length mark it as a code", ask=is_amount)
        marks = [quoted(mark) for mark in self.spellings.filter(gaps).to_pylist() if mark]
        self._note(other_mark, measured, *(f"read the numbers without their {unit} sign" for unit in units))
        self._note(f"took {', '.join(marks[:4])} as missing" * bool(marks))
        self._set_numbers(values[self.which])
        self._list_misfits(odd, "number")
        self._keep_written(rest | numerals.matches(self.spellings, _NOT_AS_WRITTEN))
        return True

    def _may_be_a_goal(self, fit: Array, odd: Array) -> bool:
        """Mostly numbers; or some, and a few words such as “crashed”; or nothing yet."""
        unexcused = odd & ~numerals.matches(self.spellings, numerals.EXCUSE)
        return bool(self.uses[fit].sum() > self.uses[odd].sum() or unexcused.sum() <= 3 * fit.any())

    def _not_numbers(self, why: str, ask: bool) -> bool:
        self.why_text = why[0].upper() + why[1:]
        if ask:
            self._ask_type(f"is not read as numbers: {why}")
        return False

    def _dates(self, forced: bool = False) -> bool:
        gaps = numerals.gaps(self.spellings)
        if not forced and not dates.looks_like_dates(self.spellings.filter(~gaps)[:100].to_pylist()):
            return False
        read = dates.read_dates(self.name, self.spellings.to_pandas().mask(gaps), self.layout, forced)
        if not forced and not self._are_few_misfits(read.possible, ~read.possible & ~gaps, varied=True):
            return False
        self.questions += read.questions
        if read.questions and not forced:
            self._read_as("text", "It holds dates, which stay as written until the question about them is answered")
            return True
        self._note(*read.notes)
        self.kind, self.values, self.layout = "date", read.values.take(self.which).reset_index(drop=True), read.layout
        odd = read.values.isna().to_numpy() & ~gaps
        self._list_misfits(odd, "date")
        self._keep_written(odd | (read.lost_zones & ~gaps))
        return True

    def _words(self, kind: str = "words") -> None:
        """As category or text or, for `words`, whichever suits."""
        written = self.spellings.to_pandas()
        words = written = written.mask(written.isin(["", "?"]))
        present = int(self.uses[written.notna()].sum())
        self.kind = kind if kind != "words" else "text" if present else "empty"
        if present and kind != "text" and written.count() <= 8 * MAX_CATEGORIES:
            counts = pd.Series(self.uses, written)[written.notna().to_numpy()]
            usual, doubt = usual_spellings(counts, self.layout.merge_case)
            if kind == "category" or are_few(len(set(usual.values())), present):
                self.kind, words = "category", written.map(usual).astype("str")
                self._keep_written((written.notna() & (written != words)).to_numpy())
                self._note_merges({word: other for word, other in usual.items() if word != other}, doubt)
        too_many = f"It has {written.count():,} different values, and a category has at most {MAX_CATEGORIES}"
        self.why_text = self.why_text or (too_many if written.count() < 0.6 * present else "Its words seldom repeat")
        self.values = words.take(self.which).reset_index(drop=True)

    def _note_merges(self, merged: dict[str, str], doubt: list[str]) -> None:
        if merged:
            self.layout = replace(self.layout, merge_case=True)
            example = " into ".join(map(quoted, next(iter(merged.items()))))
            self._note(f"merged {counted(len(merged), 'spelling')} differing only in case or spaces, such as {example}")
        if doubt:
            text = f"In {quoted(self.name)}, {' and '.join(map(quoted, doubt))} differ only in case."
            self.questions.append(Question(text, "merge_case", {"They differ": False, "They are the same": True}))


def _whole(values: Array) -> bool:
    """The first few nearly always tell."""
    return not any((np.floor(some) < some).any() for some in (values[:100], values))
