"""A matrix column: the way from a column's own units to 0..1, and back."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.bulk import bulk_range
from chunkviz.tables.cycles import opening, unrolled

_RANK_KNOTS = 1001
_FARTHEST = 1e6
_ROUNDING, _LEAST_BIT = 1e-12, 2.0**-58
"""What arithmetic leaves behind, as a share of a number; and the step of what it leaves in place of a zero."""


@dataclass(frozen=True)
class Feature:
    """A scaled number, date or ordered category, the indicator of one category or word, or a component of sentences."""

    column: str
    category: str | None = None
    low: float = 0.0
    high: float = 1.0
    """The values that become 0 and `weight`."""
    other_category: str | None = None
    """What 0 means in a column of two categories."""
    weight: float = 1.0
    strays: tuple[bool, bool] = (False, False)
    """Whether there are stray values below `low`, and above `high`. They count as that end."""
    keeps_strays: bool = False
    """Instead they lie beyond it, by the logarithm of their distance, so that they stay apart and distinct."""
    log_shift: float | None = None
    """On a log scale, what is added first so that zero has a logarithm."""
    knots: Array | None = field(default=None, compare=False, repr=False)
    """On a scale of ranks: values, and their ranks from 0 to 1."""
    period: float = 0.0
    start: float = 0.0
    """A cyclic column is opened into one turn that begins here, where its rows are fewest."""
    lowest: float = 0.0
    """Where a turn begins as the column is written, such as 0 or -180."""
    component: int | None = None
    """Which of a column of sentences' components it is. It means nothing to a reader: see `Columns.in_words`."""
    is_word: bool = False
    """Its `category` is a word, which a row's text has or lacks. It describes rows, and is in no matrix."""

    @classmethod
    def fitted(
        cls, column: str, values: Array, scale: str = "linear", weight: float = 1.0, period: float | None = None
    ) -> "Feature":
        known, feature = values[np.isfinite(values)], cls(column, low=0.0, high=0.0, weight=weight)
        if period and len(known):
            start, lowest = opening(known, period), -period / 2 if known.min() < 0 else float(known.max() >= period)
            turn = unrolled(known, start, period)
            low, high = float(turn.min()), float(turn.min() if is_constant(turn) else turn.max())
            return replace(feature, low=low, high=high, period=period, start=start, lowest=lowest)
        if not len(known) or is_constant(known):
            return replace(feature, low=float(known[0]), high=float(known[0])) if len(known) else feature
        if scale == "rank":
            return replace(feature, low=float(known.min()), high=float(known.max()), knots=_rank_knots(known))
        low, high = bulk_range(known)
        if scale == "log":
            low, high = float(known[known >= 0].min()), float(known.max())
            feature = replace(feature, log_shift=0.0 if low else float(known[known > 0].min()))
        return replace(feature, low=low, high=high, strays=(bool(known.min() < low), bool(known.max() > high)))

    @property
    def name(self) -> str:
        if self.is_word:
            return f"{self.column} has “{self.category}”"
        return self.column if self.category is None else f"{self.column} = {self.category}"

    @property
    def level(self) -> float:
        """A category's indicator, which puts two categories as far apart as the ends of a numeric column."""
        return self.weight * (0.5**0.5 if self.other_category is None else 1.0)

    def scaled(self, value: Any) -> Any:
        if self.knots is not None:
            return self.weight * np.interp(value, *self.knots)
        low, high, value = self._bent(self.low), self._bent(self.high), self.unrolled(value)
        with np.errstate(over="ignore"):
            share = (self._bent(value) / 2 - low / 2) / (high / 2 - low / 2 or np.inf)  # a full range can overflow
        if self.keeps_strays:
            return self.weight * _beyond_the_ends(np.log1p, np.clip(share, -_FARTHEST, _FARTHEST))
        return self.weight * np.clip(share, 0 if self.strays[0] else -_FARTHEST, 1 if self.strays[1] else _FARTHEST)

    def unscaled(self, scaled: Any) -> Any:
        share = _beyond_the_ends(np.expm1, scaled / self.weight) if self.keeps_strays else scaled / self.weight
        if self.knots is not None:
            return np.interp(share, *self.knots[::-1])
        bent = self._bent(self.low) * (1 - share) + self._bent(self.high) * share
        return self.rolled(bent if self.log_shift is None else np.exp(bent) - self.log_shift)

    def unrolled(self, value: Any) -> Any:
        """Values that can be compared and averaged, in the column's units: 350° and 10° may become 350 and 370."""
        return unrolled(value, self.start, self.period) if self.period else value

    def rolled(self, value: Any) -> Any:
        """The way back from `unrolled`."""
        return unrolled(value, self.lowest, self.period) if self.period else value

    def _bent(self, value: Any) -> Any:
        if self.log_shift is None:
            return value
        return np.log(np.where(value + self.log_shift <= 0, self.low, value) + self.log_shift)


def _beyond_the_ends(bend: np.ufunc, share: Any) -> Any:
    """Shares from 0 to 1 as they are, and the others with their distance from that range bent."""
    within = np.clip(share, 0, 1)
    return within + np.sign(share - within) * bend(np.abs(share - within))


def is_constant(known: Array) -> bool:
    """Whether finite values differ by no more than the rounding of floats, as 0.1 + 0.2 and 0.3 do."""
    low, high = float(known.min()), float(known.max())
    size = max(abs(low), abs(high))
    if low == high:
        return True
    if size < _ROUNDING:  # a tiny measurement has finer digits than what is left of a subtraction
        bits = known[known != 0] / _LEAST_BIT
        return bool((np.abs(bits - bits.round()) < np.minimum(1e-5 * np.abs(bits), 0.05)).all())
    if high - low <= _ROUNDING * size:
        return bool(size < 1e9)  # beyond that, a count or a time can differ in its thirteenth figure
    if size < 1e4 and high - low <= 4 * np.spacing(np.float32(size)):
        return bool((known.astype(np.float32) == known).all())
    return False


def can_take_logs(values: Array) -> bool:
    """A negative stray, such as -999, is no obstacle."""
    low, high = bulk_range(values)
    return low >= 0 and high > 0


def _rank_knots(known: Array) -> Array:
    """Rising values, and under them their ranks from 0 to 1. (n,) to (2, knots)."""
    distinct, counts = np.unique(known, return_counts=True)
    ranks = counts.cumsum() - counts / 2  # ties share their middle rank
    ranks = (ranks - ranks[0]) / (ranks[-1] - ranks[0])
    if len(distinct) <= _RANK_KNOTS:
        return np.array([distinct, ranks])
    chosen = np.unique(np.searchsorted(ranks, np.linspace(0, 1, _RANK_KNOTS)))
    return np.array([distinct[chosen], ranks[chosen]])
