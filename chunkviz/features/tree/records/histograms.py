"""A small histogram for each column that matters, whose bars can be turned into limits."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from chunkviz.common import Array
from chunkviz.present.records.images import images_of
from chunkviz.present.records.maps import principal_components
from chunkviz.project.cache import cached
from chunkviz.project.rules import roundest_between
from chunkviz.project.study import Study, sample_of
from chunkviz.tables.features import Feature
from chunkviz.tables.table import Table

NO_BAR = 255
_BARS, _CATEGORIES, _MOST_JUDGED = 24, 8, 200
_FEWEST_SHOWN, _MOST_SHOWN, _MOST_CELLS = 12, 30, 3_000_000
_JUDGED_ROWS, _EDGE_ROWS, _DAY = 2_000, 50_000, 86_400


@dataclass(frozen=True, eq=False)
class Histogram:
    column: str
    bars: Array
    """Each row's bar, or NO_BAR for a missing number. (rows,), uint8."""
    members: tuple[tuple[str, ...], ...] = ()
    """For categories, those of each bar: one, or all the rare ones."""
    ends: tuple[tuple[Any, Any], ...] = ()
    """For numbers and dates, a low and a high value that hold each bar's rows and no others. An empty bar has None."""
    is_open: tuple[bool, bool] = (False, False)
    """Whether the first bar, and the last, also holds strays that lie far beyond it."""

    def __len__(self) -> int:
        return len(self.members or self.ends)

    def holding(self, rows: Array) -> list[int]:
        """The bars that these rows are in and, of numbers, the empty ones between."""
        bars = [int(bar) for bar in np.flatnonzero(np.bincount(self.bars[rows], minlength=1)[:NO_BAR])]
        return list(range(bars[0], bars[-1] + 1)) if bars and self.ends else bars

    def limit(self, bars: Collection[int]) -> list[Any]:
        """As `qualifying` takes it: the categories of these bars, or the range from the first to the last."""
        if self.members:
            return [category for bar in sorted(bars) for category in self.members[bar]]
        held = [bar for bar in range(min(bars), max(bars) + 1) if self.ends[bar][0] is not None]
        if not held:
            raise ValueError("These bars are empty.")
        is_first, is_last = held[0] == 0, held[-1] == len(self) - 1
        low, high = self.ends[held[0]][0], self.ends[held[-1]][1]
        if low == high or is_first == is_last:
            return [low, high]
        return [None, high] if is_first else [low, None]


@cached
def histogram(study: Study, column: str) -> Histogram:
    table = study.table
    if words := table.words_for(column):
        values = table.numbers(column)
        return Histogram(column, _bars_or_none(values, values), tuple((words[at],) for at in sorted(words)))
    if not table.is_quantity(column):
        codes, names = table.categories(column)
        own = len(names) if len(names) <= _CATEGORIES else _CATEGORIES - 1
        members = [*((name,) for name in names[:own]), *([tuple(names[own:])] if names[own:] else [])]
        return Histogram(column, np.minimum(codes, own).astype(np.uint8), tuple(members))
    values = table.numbers(column)
    edges = _edges(table, column, values)
    bars = _bars_or_none(np.searchsorted(edges, values, side="right"), values)
    lows, highs = np.full(NO_BAR + 1, np.inf), np.full(NO_BAR + 1, -np.inf)
    np.fmin.at(lows, bars, values)
    np.fmax.at(highs, bars, values)
    if not len(held := np.flatnonzero(np.isfinite(lows[:NO_BAR]))):
        return Histogram(column, bars)
    ends = (_dates if table.kinds[column] == "date" else _round_numbers)(lows[held].tolist(), highs[held].tolist())
    by_bar = dict(zip(held.tolist(), ends, strict=True))
    bars[bars != NO_BAR] -= np.uint8(held[0])
    first, last = (highs[bar] - lows[bar] > 2 * np.diff(edges).max(initial=0) for bar in held[[0, -1]])
    all_ends = tuple(by_bar.get(bar, (None, None)) for bar in range(held[0], held[-1] + 1))
    return Histogram(column, bars, ends=all_ends, is_open=(bool(first), bool(last)))


def _bars_or_none(bars: Array, values: Array) -> Array:
    return np.where(np.isfinite(values), bars, NO_BAR).astype(np.uint8)


def _edges(table: Table, column: str, values: Array) -> Array:
    """Between the bars. Strays join the bar at their end."""
    some = sample_of(values[np.isfinite(values)], _EDGE_ROWS)
    if len(distinct := np.unique(some)) <= _BARS // 2:
        return distinct[1:]
    scale = table.preparation(column).scale
    feature = Feature.fitted(column, some, scale, 1, None)
    if scale != "linear":
        return np.unique(feature.unscaled(np.linspace(0, 1, _BARS + 1)[1:-1]))
    low, high = feature.low, feature.high
    unit = _DAY if table.kinds[column] == "date" and high - low > _BARS * _DAY else 1
    least = max((high / _BARS - low / _BARS) / unit, 1.0 if (some % 1 == 0).all() else 1e-300)
    steps = 10 ** np.floor(np.log10(least)) * np.array([1, 2, 3, 5, 10])
    step = steps[steps >= least][0] * unit
    edges = step * (np.floor(low / step) + np.arange(1, _BARS + 2) - 1e-9)  # so that 0.3 is not below 3 × 0.1
    return np.asarray(edges[edges <= high])


def _round_numbers(lows: list[float], highs: list[float]) -> list[tuple[float, float]]:
    """Each bar's ends, with as few digits as the gaps to its neighbours allow."""
    ends = []
    for at, (low, high) in enumerate(zip(lows, highs, strict=True)):
        if low < high:
            low = 0.0 - roundest_between(-low, -highs[at - 1]) if at else low
            high = roundest_between(high, lows[at + 1]) if at + 1 < len(lows) else high
        ends.append((low, high))
    return ends


def _dates(lows: list[float], highs: list[float]) -> list[tuple[str, str]]:
    """As limits store them: whole days, if no day is in two bars."""
    first, last = (pd.to_datetime(side, unit="s") for side in (lows, highs))
    if (first[1:].normalize() > last[:-1].normalize()).all():
        return list(zip(first.strftime("%Y-%m-%d"), last.strftime("%Y-%m-%d"), strict=True))
    last += pd.to_timedelta(np.where(last == last.normalize(), 1, 0), "ms")  # or it would mean all that day
    return [(low.floor("ms").isoformat(), high.ceil("ms").isoformat()) for low, high in zip(first, last, strict=True)]


@cached
def that_matter(study: Study, space: str, outcome: str | None = None) -> list[str]:
    """The outcome, the goals and the classes, and then the other columns: those that tell most, if they are many.

    A column tells by how much of the outcome it explains or, with none, of the rows' places on a flat map.
    """
    table, images = study.table, images_of(study)
    usable = [name for name, kind in table.kinds.items() if kind in ("number", "date", "category")]
    usable = [name for name in usable if not images or name not in images.columns]
    beside = [n for n in usable if table.roles[n] == "label" and (table.kinds[n] == "date" or table.has_classes(n))]
    first = list(dict.fromkeys([*([outcome] if outcome in usable else []), *table.goals, *beside]))
    others = [name for name in usable if table.roles[name] == "decision" and name not in first][:_MOST_JUDGED]
    room = int(np.clip(_MOST_CELLS // len(table), _FEWEST_SHOWN, _MOST_SHOWN))
    if others and (outcome or len(first) + len(others) > room):
        rows = study.sample(_JUDGED_ROWS)
        some = Study(table.only(rows))
        if outcome:
            targets = np.eye(NO_BAR + 1)[histogram(some, outcome).bars]
        else:
            targets = principal_components(study.matrix(space)[rows])
        others.sort(key=lambda name: -_explained(targets, histogram(some, name).bars))
    varied = (name for name in [*first, *others] if len(histogram(study, name)) > 1)
    return list(islice(varied, room))


def _explained(targets: Array, bars: Array) -> float:
    """The targets' variance between the bars, less what chance gives to so many bars. (n, t) and (n,)."""
    groups = pd.DataFrame(targets - targets.mean(axis=0)).groupby(bars)
    between = (groups.mean() ** 2).sum(axis=1) @ groups.size()
    return float(between - (groups.ngroups - 1) * targets.var(axis=0).sum())
