"""Goal values that lie far from all the others, as a slip of the pen would."""

from dataclasses import dataclass

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.goals import complete, goal_scale
from chunkviz.engine.slips import doubted_factors


@dataclass(frozen=True)
class WildResult:
    row: int
    goal: int
    factor: float
    """The power of ten by which it seems too large, or 1 if moving its decimal point would not explain it."""
    is_eased: bool
    """Whether it lies beyond its goal's scale, and so counts in a compromise for less than its whole distance."""


def wild_results(rows: Array, goals: Array) -> list[WildResult]:
    """Among those of the rows that have every goal. `rows` is (n,), and `goals` (n, goals)."""
    rows, goals = rows[complete(goals)], goals[complete(goals)]
    low, high = goal_scale(goals)
    factors, is_eased = np.column_stack([doubted_factors(column) for column in goals.T]), (goals < low) | (goals > high)
    return [
        WildResult(int(rows[at]), goal, float(factors[at, goal]), bool(is_eased[at, goal]))
        for at, goal in np.argwhere(is_eased | (factors != 1)).tolist()
    ]
