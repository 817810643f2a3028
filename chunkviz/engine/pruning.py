"""Pruning: evaluate a split's two poles, and drop the half of a clearly worse one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from chunkviz.common import Array, counted
from chunkviz.engine.goals import Bounds, complete, dominates, merit, score
from chunkviz.engine.tree import PoleSplits, Status, Tree

RULES, WRIGGLE_UNITS = ("score", "pareto"), ("score", "sd")


@dataclass(frozen=True)
class Rule:
    """When a half goes. `wriggle` is a gap in score; the Pareto rule does not use it."""

    name: str
    prune_depth: int
    wriggle: float
    bounds: Bounds | None

    @property
    def tolerance(self) -> float:
        """A lead beyond this drops the other half."""
        return self.wriggle if self.name == "score" else 0.0

    def lead(self, west: Array, east: Array) -> Array:
        """How far each west pole's goals are ahead of its east pole's. Zero if either lacks a goal.

        Two of (splits, goals) to (splits,).
        """
        if self.name == "score":
            lead = score(merit(west, self.bounds)) - score(merit(east, self.bounds))
        else:
            lead = dominates(west, east).astype(float) - dominates(east, west)
        return np.where(complete(west) & complete(east), lead, 0.0)


def prune(tree: Tree[PoleSplits], goals_of: Callable[[Array], Array], rule: Rule) -> tuple[Tree[PoleSplits], Array]:
    """The pruned tree and the rows evaluated. Works from the root down, so nothing below a cut is evaluated."""
    status, evaluated = tree.status.copy(), [np.empty(0, np.int32)]
    nodes = np.array([0])
    while len(nodes := nodes[status[nodes] == Status.SPLIT]):
        if tree.depth[nodes[0]] >= rule.prune_depth:
            poles = np.append(tree.splits.west[nodes], tree.splits.east[nodes])
            goals = goals_of(poles)
            lead = rule.lead(goals[: len(nodes)], goals[len(nodes) :])
            status[tree.right[nodes[lead > rule.tolerance]]] = Status.PRUNED
            status[tree.left[nodes[-lead > rule.tolerance]]] = Status.PRUNED
            evaluated.append(poles)
        nodes = np.concatenate([tree.left[nodes], tree.right[nodes]])
    return tree.with_status(status), np.unique(np.concatenate(evaluated))


def score_deviation(scores: Array) -> float:
    """The standard deviation of the known scores: the other unit of wriggle. `scores` is (n,)."""
    known = scores[np.isfinite(scores)]
    return float(known.std()) if len(known) else 0.0


class Ledger:
    """A costly goal function, and every answer it has given. No row is paid for twice."""

    def __init__(self, evaluate: Callable[[int], Any], width: int | None = None) -> None:
        self._evaluate, self._width = evaluate, width
        self.known: dict[int, Array | None] = {}

    def __call__(self, rows: Array) -> Array:
        for row in rows.tolist():
            if row not in self.known:
                self.record(row, self._evaluate(row))
        unknown = np.full(self._width or 1, np.nan)
        return np.array([unknown if (goals := self.known[row]) is None else goals for row in rows.tolist()])

    def record(self, row: int, answer: Any) -> None:
        """None, or nothing but NaN, is an evaluation that failed."""
        goals = np.array(answer, dtype=float).ravel()  # a copy: the function may reuse its array
        if np.isnan(goals).all():
            self.known[row] = None
            return
        self._width = self._width or len(goals)
        if len(goals) != self._width:
            raise ValueError(f"Row {row} has {counted(len(goals), 'goal value')}, and the others {self._width}.")
        self.known[row] = goals
