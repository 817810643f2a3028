"""How a column counts in the distance between rows."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from chunkviz.tables.cells import category_name
from chunkviz.tables.errors import TableError

SCALES = ("linear", "log", "rank")
LEAST_WEIGHT, MOST_WEIGHT = 0.01, 100.0


@dataclass(frozen=True)
class Preparation:
    weight: float = 1.0
    """Differences in this column count this many times."""
    scale: str = "linear"
    """For numbers and dates."""
    order: tuple[str, ...] = ()
    """For categories: from the least to the greatest, evenly spaced. Any that is not listed counts as missing."""
    period: float | None = None
    """For a cyclic column, the length of one turn, such as 360. 0 says that it is not cyclic, whatever it seems."""

    def __post_init__(self) -> None:
        if not (math.isfinite(self.weight) and LEAST_WEIGHT <= self.weight <= MOST_WEIGHT):
            raise TableError(f"A weight must be a number from {LEAST_WEIGHT:g} to {MOST_WEIGHT:g}.")
        if self.scale not in SCALES:
            raise TableError(f"A scale must be {', '.join(SCALES[:-1])} or {SCALES[-1]}.")
        if len(set(self.order)) != len(self.order) or len(self.order) == 1:
            raise TableError("An order must list two or more categories, each once.")
        if self.period is not None and not 0 <= self.period < math.inf:
            raise TableError("A period is the length of one turn, such as 360 or 24, or 0 if the column is not cyclic.")
        if self.period and (self.scale != "linear" or self.order):
            raise TableError("A cyclic column cannot also have a log scale, ranks or an order.")

    def changed(
        self,
        weight: float | None = None,
        scale: str | None = None,
        order: Iterable[Any] | None = None,
        period: float | None = None,
    ) -> "Preparation":
        """None leaves a part as it is, but a period and a scale that is not linear replace each other."""
        kept_period = self.period if scale in (None, "linear") else None
        return Preparation(
            self.weight if weight is None else float(weight),
            scale or ("linear" if period else self.scale),
            self.order if order is None else tuple(map(category_name, order)),
            kept_period if period is None else float(period),
        )


PLAIN = Preparation()
