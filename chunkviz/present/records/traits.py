"""The things that can be said of a row in a few words, from which regions take their names.

Each kind of column has a source of traits in `SOURCES`.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from chunkviz.common import Array
from chunkviz.project.bounds import Steps, steps_of
from chunkviz.tables.cells import MISSING, OTHER
from chunkviz.tables.codes import is_code
from chunkviz.tables.showing import shortened
from chunkviz.tables.table import Table

LONGEST = 30
_SHARES = np.array([0.05, 0.2, 0.4, 0.6, 0.8, 0.95])
_HIGH = 0.42
"""A value is high, or low, if it is among at most this share of the rows."""
_MOST_PAIRED, _FEW = 12, 12
_YEARS = (1800, 2100)
_CUT = 0.8
"""What is left of a trait's appeal when its words are cut short."""


@dataclass(frozen=True, eq=False)
class Trait:
    column: str
    text: str
    short: str
    """For a name that has two traits."""
    holds: Array
    """For each row, whether it is true."""
    appeal: float = 1.0
    """How well it reads, where 1 is a plain category."""
    is_class: bool = False
    word: str = ""
    """The word that its rows' texts have, if it is one. It may name a region with its share, and beside another."""


@dataclass(frozen=True, eq=False)
class Naming:
    """What a source of traits may look at."""

    table: Table
    classes: Collection[str]
    """The columns that say what each row is, as a species does."""
    telling: Collection[str]
    """The categories that can stand without their column's name."""
    source: Table
    rows: Array
    """`table` is these rows of `source`, whose telling words are known already."""


def _about(column: str, words: str, most: int = LONGEST) -> str:
    """The column, without its unit, and the words. A long question keeps its end, which tends to be its subject."""
    column, room = column.split(" (")[0] or column, most - len(words)
    if len(column) > room and (end := column[-room:].partition(" ")[2]) and len(end) >= room // 2:
        return f"…{end}{words}"
    return shortened(column, room) + words


def _start_of(value: str, most: int) -> str:
    if len(value) > most and len(start := value[:most].rpartition(" ")[0].rstrip(",")) >= most // 2:
        return f"{start}…"
    return shortened(value, most)


def _is_named(naming: Naming, name: str) -> bool:
    table = naming.table
    if table.kinds[name] == "number":
        return name in naming.classes or is_code(table, name)
    return table.kinds[name] == "category"


def _of_categories(naming: Naming, name: str) -> Iterator[Trait]:
    if not _is_named(naming, name):
        return
    codes, categories = naming.table.categories(name)
    is_class = name in naming.classes

    def trait(value: str, holds: Array, appeal: float, is_one_class: bool = False) -> Trait:
        is_telling = value in naming.telling
        text = f"{name} = {value}"
        if len(text) > LONGEST:
            text = _start_of(value, LONGEST) if is_telling else _about(name, f" = {_start_of(value, LONGEST // 2)}")
        short = value if is_telling and len(value) <= LONGEST else text
        return Trait(name, text, short, holds, appeal * (_CUT if "…" in text else 1), is_one_class)

    real = {category: codes == at for at, category in enumerate(categories) if category not in (MISSING, OTHER)}
    for category, holds in real.items():
        yield trait(category, holds, 1.0, is_class)
    if is_class and 3 < len(real) <= _MOST_PAIRED:
        for first, second in combinations(sorted(real), 2):
            if len(name) + len(value := f"{first} or {second}") + 3 <= LONGEST:
                yield trait(value, real[first] | real[second], 0.9)


def _of_quantities(naming: Naming, name: str) -> Iterator[Trait]:
    table = naming.table
    if not table.is_ordered(name) and (not table.is_quantity(name) or _is_named(naming, name)):
        return
    values = table.numbers(name)
    if (steps := steps_of(table, name, values, _SHARES)) is None or len(steps) < 2:
        return
    codes, top = steps.codes(values), len(steps) - 1
    up_to = np.bincount(codes, minlength=top + 1)[: top + 1].cumsum()
    shares = up_to / up_to[-1]
    low, high = np.count_nonzero(shares <= _HIGH) - 1, np.count_nonzero(shares < 1 - _HIGH) + 1
    # Six cylinders and the year 1980 are better given than called high.
    is_years = steps.is_discrete and _YEARS[0] <= steps.lowest[0] and steps.highest[-1] <= _YEARS[1]
    is_cyclic = bool(table.preparation(name).period)
    has_levels = len(np.unique(values[:: 1 + len(values) // 500])) > _FEW and not is_years and not is_cyclic
    words = ("early", "late") if table.kinds[name] == "date" else ("low", "high")
    for first in range(top + 1):
        for last in range(first, top + 1):
            is_end = (first == 0) != (last == top)
            if (not is_end and last - first > 1) or (first, last) == (0, top):
                continue
            holds = (codes >= first) & (codes <= last)
            if has_levels and (first, last) in ((0, low), (high, top)):
                text = f"{words[last == top]} {_about(name, '', LONGEST - len('early '))}"
                yield Trait(name, text, text, holds, 1.05)
            elif said := _in_units(steps, first, last):
                is_one_value = steps.lowest[first] == steps.highest[last]
                yield Trait(name, *said, holds, 0.95 if is_one_value else 0.85 if is_end else 0.75)


def _in_units(steps: Steps, first: int, last: int) -> tuple[str, str] | None:
    """With the column's unit and without it; None if there is no room."""
    name, conditions = steps.column, steps.conditions(first, last)
    test = str(conditions[0]).removeprefix(name).replace(" from ", " ", 1)
    if (words := steps.table.words_for(name)) and first == last:
        test = f" = {words.get(steps.lowest[first], '')}"
    if len(conditions) > 1 or len(test) > LONGEST - 8:
        return None
    short = _about(name, test)
    return name + test if len(name + test) <= LONGEST else short, short


def _of_sentences(naming: Naming, name: str) -> Iterator[Trait]:
    if naming.table.has_sentences(name):
        texts = naming.source.texts(name)
        for word in texts.words:
            yield Trait(name, f"“{word}”", f"“{word}”", texts.has(word, naming.rows), word=word)


def _of_blanks(naming: Naming, name: str) -> Iterator[Trait]:
    if (is_blank := naming.table.frame[name].isna().to_numpy()).any():
        text = _about(name, " is blank")
        yield Trait(name, text, text, is_blank, 0.8)


SOURCES: list[Callable[[Naming, str], Iterator[Trait]]] = [_of_categories, _of_quantities, _of_sentences, _of_blanks]


def traits_of(naming: Naming, columns: list[str]) -> list[Trait]:
    return [trait for name in columns for source in SOURCES for trait in source(naming, name)]
