"""Round bounds that cut a column into steps, for conditions that a person would write."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from chunkviz.common import Array
from chunkviz.project.rules import Condition, roundest_between
from chunkviz.tables.table import Table

_PLAY = 0.5
"""How far a bound may move to be round, as a share of the way to the next."""
_CALENDAR = ("Y", "M", "D", "h", "m", "s")


@dataclass(frozen=True, eq=False)
class Steps:
    """A column of numbers, dates or ordered categories, cut at rising bounds. Step i ends at bound i, inclusive."""

    table: Table
    column: str
    bounds: Array
    lowest: Array
    highest: Array
    """The least and the greatest value that was seen in each step. (len(bounds) + 1,)."""
    is_discrete: bool
    """The values are whole, or few, so that "≥ 5" can stand for "> 4"."""

    def __len__(self) -> int:
        return len(self.bounds) + 1

    def codes(self, values: Array) -> Array:
        """Each value's step, and len(self) for a blank."""
        return np.where(np.isnan(values), len(self), np.searchsorted(self.bounds, values)).astype(np.uint8)

    def conditions(self, first: int, last: int) -> tuple[Condition, ...]:
        """For the steps from `first` to `last`: one condition, or two for a span of dates."""
        name, is_bottom, is_top = self.column, first == 0, last == len(self) - 1
        if is_bottom and is_top:
            return (Condition(name, "known", ""),)
        if self.table.kinds[name] == "date":
            since = () if is_bottom else (Condition(name, "≥", self._moment(first - 1)),)
            return since if is_top else (*since, Condition(name, "<", self._moment(last)))
        if self.is_discrete and self.lowest[first] == self.highest[last]:
            return (Condition(name, "=", self._value(self.lowest[first])),)
        if is_bottom:
            return (Condition(name, "≤", self._value(self.bounds[last])),)
        # A round bound reads better than the value just past it: "> 5000", but "≥ 6".
        bound = float(self.bounds[first - 1])
        if is_top and not (self.is_discrete and (self.table.is_ordered(name) or abs(bound) < 10)):
            return (Condition(name, ">", bound),)
        start = self._value(self.lowest[first] if self.is_discrete else bound)
        if is_top:
            return (Condition(name, "≥", start),)
        return (Condition(name, "from", start, self._value(self.bounds[last])),)

    def _value(self, number: float) -> float | str:
        return self.table.show_quantity(self.column, number) if self.table.is_ordered(self.column) else float(number)

    def _moment(self, bound: int) -> pd.Timestamp:
        return pd.Timestamp(round(self.bounds[bound]), unit="s")


def steps_of(table: Table, name: str, values: Array, shares: Array) -> Steps | None:
    """Cut near these rising shares of the `values`, or between all if they are as few. None if there is no number."""
    known = np.sort(values[np.isfinite(values)])
    if not len(known):
        return None
    distinct = known[np.append(True, known[1:] > known[:-1])]
    is_few = len(distinct) <= len(shares) + 1
    is_discrete = bool((distinct % 1 == 0).all()) or (is_few and 2 * len(distinct) <= len(known))
    is_date = table.kinds[name] == "date"
    if is_few:
        spans = list(pairwise(distinct))
    else:
        play = _PLAY * np.minimum(np.diff(shares, prepend=0), np.diff(shares, append=1))
        lows, highs = (known[((shares + side) * (len(known) - 1)).astype(int)] for side in (-play, play))
        # Where one value fills the span, cut on both sides of it.
        starts = np.searchsorted(distinct, lows)
        ends = np.maximum(np.searchsorted(distinct, highs), starts + 1)
        pairs = {*zip(starts, ends, strict=True), *((at - 1, at) for at in starts[lows == highs] if at)}
        spans = [(distinct[start], distinct[end]) for start, end in pairs if end < len(distinct)]
    if is_date:
        found = [_roundest_moment(low, high) for low, high in spans]
    elif is_discrete and is_few:
        found = [low for low, _ in spans]
    else:
        found = [roundest_between(low, high) for low, high in spans]
    bounds = np.floor(found) if is_discrete and not is_few and not is_date else np.array(found, float)
    # Two bounds with no value between them are one.
    stops, kept = np.unique(np.searchsorted(known, np.sort(bounds), side="right"), return_index=True)
    is_inside = (stops > 0) & (stops < len(known))
    bounds, stops = np.sort(bounds)[kept[is_inside]], stops[is_inside]
    return Steps(table, name, bounds, known[np.append(0, stops)], known[np.append(stops, len(known)) - 1], is_discrete)


def _roundest_moment(low: float, high: float) -> float:
    """The instant before the start of a year, or else of a month, a day and so on, after `low` and by `high`."""
    last = np.datetime64(int(np.floor(high)), "s")
    starts = [float(last.astype(f"M8[{unit}]").astype("M8[s]").astype(np.int64)) for unit in _CALENDAR]
    return float(np.nextafter(next((start for start in starts if start > low), starts[-1]), -np.inf))
