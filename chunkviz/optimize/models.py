"""Models: functions from decisions in 0..1 to goals."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

import moocore
import numpy as np

from chunkviz.common import Array
from chunkviz.engine.goals import pareto_front


@dataclass(frozen=True)
class Model:
    decisions: tuple[str, ...]
    goals: tuple[str, ...]
    direction: str
    function: Callable[[Array], list[Array]]
    """From (decisions, n) to an (n,) for each goal."""
    bounded: bool
    """Whether every goal is known to lie in 0..1. If not, the population's range scales it."""
    worst: tuple[float, ...]
    """The corner from which hypervolume is measured."""
    unbeaten: Callable[[], Array] | None = None
    """Decisions, a row each, whose goals trace the true front, where that is known. Some may be dominated."""

    @property
    def sign(self) -> int:
        """Goals times this are to be minimised."""
        return -1 if self.direction == "maximize" else 1

    @property
    def bounds(self) -> tuple[Array, Array]:
        return np.zeros(len(self.decisions)), np.ones(len(self.decisions))

    def cost(self, x: Array) -> Array:
        """From (n, decisions) to (n, goals), all to be minimised."""
        with np.errstate(invalid="ignore"):
            return self.sign * np.column_stack(self.function(x.T))

    def true_front(self) -> Array | None:
        """As costs. (points, goals)."""
        if self.unbeaten is None:
            return None
        costs = self.cost(self.unbeaten())
        return np.asarray(costs[pareto_front(costs)])

    def hypervolume(self, costs: Array) -> float:
        """The volume between these costs and the worst corner. `costs` is (n, goals)."""
        corner = self.sign * np.array(self.worst)
        inside = costs[(costs < corner).all(axis=1)]
        return float(moocore.hypervolume(inside, ref=corner)) if len(inside) else 0.0


def _demo(d: Array) -> list[Array]:
    return [d[0] * d[1], d[2] ** d[3], 2 * d[3] * d[4] / (d[3] + d[4]), d[2] / (1 + np.exp(-d[2]))]


def _guns_and_butter(d: Array) -> list[Array]:
    effort, angle = d[0], np.pi * d[1] / 2
    return [effort * np.cos(angle), effort * np.sin(angle)]


def _zdt1(d: Array) -> list[Array]:
    g = 1 + 9 * d[1:].mean(axis=0)
    return [d[0], g * (1 - np.sqrt(d[0] / g))]


def _zdt3(d: Array) -> list[Array]:
    f1, f2 = _zdt1(d)
    return [f1, f2 - f1 * np.sin(10 * np.pi * f1)]


def _dtlz2(d: Array) -> list[Array]:
    radius, (up, around) = 1 + ((d[2:] - 0.5) ** 2).sum(axis=0), np.pi * d[:2] / 2
    return [radius * np.cos(up) * np.cos(around), radius * np.cos(up) * np.sin(around), radius * np.sin(up)]


def _numbered(stem: str, count: int) -> tuple[str, ...]:
    return tuple(f"{stem}{at}" for at in range(count))


def _sweep(*decisions: float | Array) -> Callable[[], Array]:
    """Every combination of these values."""
    return lambda: np.array(list(product(*map(np.atleast_1d, decisions))))


_FINE, _COARSE = np.linspace(0, 1, 401), np.linspace(0, 1, 25)

DEMO = Model(
    _numbered("d", 5),
    _numbered("goal ", 4),
    "maximize",
    _demo,
    bounded=True,
    worst=(0, 0, 0, 0),
    unbeaten=_sweep(1, 1, 1, 1, 1),
)
GUNS_AND_BUTTER = Model(
    ("effort", "mix"),
    ("guns", "butter"),
    "maximize",
    _guns_and_butter,
    bounded=True,
    worst=(0, 0),
    unbeaten=_sweep(1, _FINE),
)
ZDT1 = Model(
    _numbered("d", 5),
    ("f1", "f2"),
    "minimize",
    _zdt1,
    bounded=False,
    worst=(1.1, 1.1),
    unbeaten=_sweep(_FINE, 0, 0, 0, 0),
)
ZDT3 = replace(ZDT1, function=_zdt3)
DTLZ2 = Model(
    _numbered("d", 12),
    ("f1", "f2", "f3"),
    "minimize",
    _dtlz2,
    bounded=False,
    worst=(1.1, 1.1, 1.1),
    unbeaten=_sweep(_COARSE, _COARSE, *[0.5] * 10),
)
