"""Individuals, as rows of a few arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from chunkviz.common import Array


@dataclass(frozen=True, eq=False)
class Population:
    """Index it as you would an array, and join two with `+`."""

    x: Array
    """The decisions, each scaled to 0..1. (n, decisions)."""
    goals: Array
    """(n, goals), all minimised. Infinite where the evaluation failed, or was never made."""
    ids: Array
    """Counted from 0, in order of birth."""
    evaluated: Array

    @property
    def cost(self) -> Array:
        """The first goal, for rules that expect only one. Lower is better."""
        return self.goals[:, 0]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: Any) -> "Population":
        rows = [rows] if isinstance(rows, int | np.integer) else rows
        return Population(self.x[rows], self.goals[rows], self.ids[rows], self.evaluated[rows])

    def __add__(self, other: "Population") -> "Population":
        if not len(self) or not len(other):
            return self if len(self) else other
        # Those born before the function's first answer have one column of goals, all infinite.
        width = max(self.goals.shape[1], other.goals.shape[1])
        goals = np.vstack([np.broadcast_to(side.goals, (len(side), width)) for side in (self, other)])
        ids, evaluated = np.append(self.ids, other.ids), np.append(self.evaluated, other.evaluated)
        return Population(np.vstack([self.x, other.x]), goals, ids, evaluated)

    def best(self, count: int) -> "Population":
        """The `count` with the lowest cost, best first. The earlier wins a tie."""
        return self[np.argsort(self.cost, kind="stable")[:count]]
