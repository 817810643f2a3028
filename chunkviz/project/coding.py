"""A column as small codes, with the tests on them that a segment's rule may use and their conditions."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from chunkviz.common import Array
from chunkviz.project.bounds import Steps, steps_of
from chunkviz.project.rules import Condition
from chunkviz.tables.cells import MISSING, OTHER
from chunkviz.tables.codes import is_code
from chunkviz.tables.table import Table

_SHARES = np.array([0.02, *np.arange(1, 16) / 16, 0.98])
_MOST_WORDS = 60


@dataclass(frozen=True, eq=False)
class Coded:
    column: str
    codes: Array
    """uint8, (rows,)."""
    tests: Array
    """The first code, the last, and one between them that fails, or -1. The plainest come first. (tests, 3)."""
    steps: Steps | None = None
    categories: tuple[str, ...] = ()
    word: str = ""
    """For a column of sentences, the word whose rows have the code 1."""

    def conditions(self, first: int, last: int, but: int) -> tuple[Condition, ...]:
        if self.word:
            return (Condition(self.column, "has", self.word),)
        if self.steps is not None:
            return (self._blank,) if first == len(self.steps) else self.steps.conditions(first, last)
        if (category := self.categories[first if but < 0 else but]) == MISSING:
            return (self._blank if but < 0 else Condition(self.column, "known", ""),)
        return (Condition(self.column, "=" if but < 0 else "≠", category),)

    def plainest(self, first: int, last: int, but: int, columns: "list[Coded]") -> tuple[Condition, ...]:
        """A category may be another column's over again: "TV = No internet" is "Internet = No". The shortest wins."""
        ways, code = [self.conditions(first, last, but)], first if but < 0 else but
        if self.categories:
            for other in columns:
                for at, count in enumerate(other._counts):
                    is_twin = count == self._counts[code] > 0 and other.categories[at] != OTHER and other is not self
                    if is_twin and np.array_equal(other.codes == at, self.codes == code):
                        ways.append(other.conditions(at, at, -1 if but < 0 else at))
        return min(ways, key=lambda conditions: len(str(conditions[0])))

    @cached_property
    def _counts(self) -> list[int]:
        """Of each category; none for a quantity."""
        return np.bincount(self.codes, minlength=len(self.categories)).tolist() if self.categories else []

    @property
    def _blank(self) -> Condition:
        return Condition(self.column, "blank", "")


def coded(table: Table, name: str, rows: Array) -> Coded | None:
    """None for a column that can be in no rule: one that is ignored, or that only names or numbers the rows."""
    kind, role = table.kinds[name], table.roles[name]
    if role == "ignore" or kind not in ("number", "date", "category"):
        return None
    if not table.is_ordered(name) and (kind == "category" or is_code(table, name) or table.words_for(name)):
        return _of_words(table, name, rows)
    if role == "label" and kind == "number" and not table.has_classes(name):
        return None
    values = table.numbers(name)[rows]
    if (steps := steps_of(table, name, values, _SHARES)) is None:
        return None
    return Coded(name, steps.codes(values), _spans(len(steps)), steps)


def coded_words(table: Table, name: str, rows: Array) -> list[Coded]:
    """One for each of the most telling words, if the column holds sentences."""
    if not table.has_sentences(name) or table.roles[name] == "ignore":
        return []
    texts, has = table.texts(name), np.array([(1, 1, -1)])
    return [Coded(name, texts.has(word, rows).astype(np.uint8), has, word=word) for word in texts.words[:_MOST_WORDS]]


def _of_words(table: Table, name: str, rows: Array) -> Coded:
    codes, categories = table.categories(name)
    real = [at for at, category in enumerate(categories) if category != OTHER]
    tests = [(at, at, -1) for at in real]
    if len(categories) > 2:
        tests += [(0, len(categories) - 1, at) for at in real]
    return Coded(name, codes[rows], np.array(tests), categories=tuple(categories))


@cache
def _spans(count: int) -> Array:
    """Of so many steps, which are followed by a code for blanks."""
    spans = [(first, last, -1) for first in range(count) for last in range(first, count)]
    return np.array([*sorted(spans, key=lambda span: span[0] > 0 and span[1] < count - 1), (count, count, -1)])
