"""A matrix column: the way from a column's own units to 0..1, and back."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.bulk import bulk_range

_RANK_KNOTS = 1001
_FARTHEST = 1e6


@dataclass(frozen=True)
class Feature:
    """A scaled number, date or ordered category, or the indicator of one category."""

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
    log_shift: float | None = None
    """On a log scale, what is added first so that zero has a logarithm."""
    knots: Array | None = field(default=None, compare=False, repr=False)
    """On a scale of ranks: values, and their ranks from 0 to 1."""

    @classmethod
    def fitted(cls, column: str, values: Array, scale: str = "linear", weight: float = 1.0) -> "Feature":
        known, feature = values[np.isfinite(values)], cls(column, low=0.0, high=0.0, weight=weight)
        if not len(known) or known.min() == known.max():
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
        return self.column if self.category is None else f"{self.column} = {self.category}"

    @property
    def level(self) -> float:
        """A category's indicator, which puts two categories as far apart as the ends of a numeric column."""
        return self.weight * (0.5**0.5 if self.other_category is None else 1.0)

    def scaled(self, value: Any) -> Any:
        if self.knots is not None:
            return self.weight * np.interp(value, *self.knots)
        low, high = self._bent(self.low), self._bent(self.high)
        with np.errstate(over="ignore"):
            share = (self._bent(value) / 2 - low / 2) / (high / 2 - low / 2 or np.inf)  # a full range can overflow
        return self.weight * np.clip(share, 0 if self.strays[0] else -_FARTHEST, 1 if self.strays[1] else _FARTHEST)

    def unscaled(self, scaled: Any) -> Any:
        share = scaled / self.weight
        if self.knots is not None:
            return np.interp(share, *self.knots[::-1])
        bent = self._bent(self.low) * (1 - share) + self._bent(self.high) * share
        return bent if self.log_shift is None else np.exp(bent) - self.log_shift

    def _bent(self, value: Any) -> Any:
        if self.log_shift is None:
            return value
        return np.log(np.where(value + self.log_shift <= 0, self.low, value) + self.log_shift)


def can_take_logs(values: Array) -> bool:
    """A negative stray, such as -999, is no obstacle."""
    low, high = bulk_range(values)
    return low >= 0 and high > 0


def _rank_knots(known: Array) -> Array:
    distinct, counts = np.unique(known, return_counts=True)
    ranks = counts.cumsum() - counts / 2  # ties share their middle rank
    ranks = (ranks - ranks[0]) / (ranks[-1] - ranks[0])
    if len(distinct) <= _RANK_KNOTS:
        return np.array([distinct, ranks])
    chosen = np.unique(np.searchsorted(ranks, np.linspace(0, 1, _RANK_KNOTS)))
    return np.array([distinct[chosen], ranks[chosen]])
