"""Columns that share a scale of answers, as a survey's questions do, and one order for all of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from chunkviz.common import Array
from chunkviz.project.cache import cached
from chunkviz.project.study import Study, sample_of
from chunkviz.tables.cells import MISSING, OTHER, category_name
from chunkviz.tables.codes import is_code
from chunkviz.tables.errors import TableError, listed, quoted
from chunkviz.tables.orders import is_off_scale, natural_order, plain_words
from chunkviz.tables.preparation import Preparation
from chunkviz.tables.seriation import guessed_order
from chunkviz.tables.table import Table

_LEAST_POINTS, _MOST_POINTS, _JUDGED_ROWS = 3, 11, 5_000
_RATINGS = ((1, 5), (1, 7), (1, 4), (1, 6), (1, 10), (0, 10), (-2, 2), (-3, 3))
_LEAST_RATED = 3
"""Two columns of small whole numbers are as likely to be counts."""
BLANK, OFF_SCALE = -1, -2


@dataclass(frozen=True)
class SharedScale:
    columns: tuple[str, ...]
    answers: tuple[str, ...]
    """From the least to the greatest, in their commonest spelling."""
    source: Literal["words", "guess", "chosen", "numbers"]
    """What gave the order. A guess comes from which answers are given together, and may be back to front."""
    off_scale: tuple[str, ...] = ()
    """Answers that are no point on it, such as "Don't know"."""
    unordered: tuple[str, ...] = ()
    """The columns that have not been given the order yet."""


@lru_cache(4096)
def answer_key(answer: str) -> str:
    """The same for "No, not rude at all" and "no, not at all rude"."""
    text = plain_words(answer)
    if not text or any(letter.isdigit() for letter in text) or answer.rstrip().endswith(("+", "-")):
        return "".join(answer.casefold().split())  # signs matter: "<5" is not ">5", nor "A+" "A-"
    return " ".join(sorted(text.split()))


def answers_of(table: Table, name: str) -> list[str]:
    """The categories that an order can list."""
    return [category for category in table.categories(name)[1] if category not in (MISSING, OTHER)]


def points_of(table: Table, name: str, answers: Sequence[str]) -> Array:
    """Each row's place among the answers, or else BLANK or OFF_SCALE. (rows,)."""
    if table.is_quantity(name):
        values = table.numbers(name)
        return np.where(np.isfinite(values), values - int(answers[0]), BLANK).astype(np.int8)
    places, (codes, categories) = {answer_key(answer): at for at, answer in enumerate(answers)}, table.categories(name)
    points = [BLANK if each == MISSING else places.get(answer_key(each), OFF_SCALE) for each in categories]
    return np.array(points, np.int8)[codes]


@cached
def shared_scales(study: Study) -> list[SharedScale]:
    """Those with the most columns first. Columns that only share values, as home and away teams do, have none."""
    table = study.table
    used = [name for name in table.frame if table.roles[name] != "ignore"]
    sets = _sets(table, [name for name in used if table.kinds[name] == "category"])
    found = [scale for one in sets if len(one.columns) > 1 and (scale := _scale_of(table, one))]
    found += _ratings(table, [name for name in used if table.kinds[name] == "number"])
    return sorted(found, key=lambda scale: -len(scale.columns))


@dataclass
class _Set:
    spellings: dict[str, str]
    """By key. If the order is chosen, they are in it."""
    is_chosen: bool
    columns: list[str] = field(default_factory=list)

    def takes(self, own: dict[str, str], is_chosen: bool) -> bool:
        common = [key for key in self.spellings if key in own]
        if is_chosen or self.is_chosen:
            return common == list(own) if is_chosen else len(common) == len(own)
        if len(common) == len(own) or len(common) < 2:
            return len(common) == len(own)
        if natural_order(list(self.spellings.values()), is_shared=True):
            return bool(natural_order(list((own | self.spellings).values()), is_shared=True))
        return len(common) >= max(len(own), len(self.spellings), _LEAST_POINTS + 1) - 1


def _sets(table: Table, names: list[str]) -> list[_Set]:
    spelt = {}
    for name in names:
        points = table.preparation(name).order or [a for a in answers_of(table.whole, name) if not is_off_scale(a)]
        if 2 <= len(points) <= _MOST_POINTS and len(own := {answer_key(a): a for a in points}) == len(points):
            spelt[name] = own
    alike, sets = Counter(frozenset(own) for own in spelt.values()), list[_Set]()

    def precedence(name: str) -> tuple[bool, bool, int, int]:
        size, is_chosen = len(spelt[name]), table.is_ordered(name)
        return not is_chosen, size < _LEAST_POINTS, 0 if is_chosen else -alike[frozenset(spelt[name])], -size

    for name in sorted(spelt, key=precedence):
        own, is_chosen = spelt[name], table.is_ordered(name)
        if len(own) < _LEAST_POINTS and table.is_yes_no(name):
            continue
        if not (home := next((one for one in sets if one.takes(own, is_chosen)), None)):
            sets.append(home := _Set(own, is_chosen))
        home.spellings = home.spellings | {key: own[key] for key in own if key not in home.spellings}
        home.columns.append(name)
    return [one for one in sets if _LEAST_POINTS <= len(one.spellings) <= _MOST_POINTS]


def _scale_of(table: Table, found: _Set) -> SharedScale | None:
    columns = tuple(name for name in table.frame if name in found.columns)
    written = Counter(answer for name in columns for answer in answers_of(table.whole, name))
    usual = {answer_key(answer): answer for answer, _ in reversed(written.most_common())}
    answers = [usual.get(key, answer) for key, answer in found.spellings.items()]
    source: Literal["words", "guess", "chosen"]
    if found.is_chosen:
        order, source = answers, "chosen"
    elif by_words := natural_order(answers, is_shared=True):
        order, source = by_words, "words"
    else:
        codes = np.column_stack([sample_of(points_of(table.whole, name, answers), _JUDGED_ROWS) for name in columns])
        if not (guess := guessed_order(codes, len(answers))):
            return None
        order, source = [answers[at] for at in guess], "guess"
    off_scale = tuple(sorted(set(usual.values()) - set(order)))
    return SharedScale(columns, tuple(order), source, off_scale, tuple(n for n in columns if not table.is_ordered(n)))


def _ratings(table: Table, names: list[str]) -> list[SharedScale]:
    """Whole numbers on one usual scale. A column may lack its lowest points, or its highest one."""
    spans, found = {}, []
    for name in [] if table.picture_side else names:
        if _is_rating((values := table.whole.numbers(name))[:100]) and _is_rating(values):
            points = np.unique(values[np.isfinite(values)])
            if len(points) >= _LEAST_POINTS and not is_code(table, name) and not table.preparation(name).period:
                spans[name] = int(points[0]), int(points[-1])
    exact = Counter(spans.values())
    for low, high in sorted((ends for ends in _RATINGS if exact[ends]), key=lambda ends: (ends[1] == 4, -exact[ends])):
        columns = [name for name, (least, most) in spans.items() if least >= low and high - 1 <= most <= high]
        if len(columns) >= _LEAST_RATED and (low, high) in spans.values():
            found.append(SharedScale(tuple(columns), tuple(map(str, range(low, high + 1))), "numbers"))
            spans = {name: span for name, span in spans.items() if name not in columns}
    return found


def _is_rating(values: Array) -> bool:
    return bool((np.isnan(values) | ((np.abs(values) <= 10) & (values == values.round()))).all())


def columns_with(table: Table, order: Sequence[str]) -> list[str]:
    """Those that have two or more of these answers, and no others but such as "Don't know"."""
    keys = set(map(answer_key, order))

    def fits(name: str) -> bool:
        answers = answers_of(table.whole, name)
        if not all(answer_key(answer) in keys or is_off_scale(answer) for answer in answers):
            return False
        return sum(not is_off_scale(answer) for answer in answers) > 1

    return [name for name in table.frame if table.kinds[name] == "category" and fits(name)]


def ordered(study: Study, order: Iterable[Any] | None, columns: Iterable[str] | None) -> dict[str, Preparation]:
    """What `Project.order_answers` changes: each column gets the whole order, in its own spelling."""
    table, named = study.table, None if columns is None else [columns] if isinstance(columns, str) else list(columns)
    table.require_columns(named or ())
    if isinstance(order, str):
        raise TableError("An order is a list of answers, from the least to the greatest.")
    if order is None:
        sure = [scale for scale in shared_scales(study) if scale.source != "guess"]
        orders = {name: scale.answers for scale in sure for name in scale.unordered if named is None or name in named}
    else:
        answers = tuple(map(category_name, order))
        Preparation(order=tuple(map(answer_key, answers)))  # refuses one that is too short, or repeats itself
        if named is None:
            keys = set(map(answer_key, answers))
            scales = [one for one in shared_scales(study) if keys == set(map(answer_key, one.answers))]
            sharing = [name for one in scales if one.source != "numbers" for name in one.columns]
            if not (named := [*sharing, *columns_with(table, answers)]):
                raise TableError(f"No column has just the answers {listed(answers)}. Name the columns to order.")
        orders = dict.fromkeys(named, answers)
    changed = {}
    for name, answers in orders.items():
        if table.is_quantity(name):
            raise TableError(f"{quoted(name)} is in order already. Only categories can be given one.")
        own = {answer_key(answer): answer for answer in reversed(answers_of(table.whole, name))}
        changed[name] = table.preparation(name).changed(order=[own.get(answer_key(each), each) for each in answers])
    return changed
