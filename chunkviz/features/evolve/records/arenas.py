"""What the Evolve page offers: landscapes and models to evolve on, and methods to do it with."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from chunkviz.common import Array
from chunkviz.optimize import evolution, landscapes, models
from chunkviz.optimize.evolution.rules import Rule
from chunkviz.optimize.landscapes import Landscape
from chunkviz.optimize.models import Model
from chunkviz.project.cache import Cache

OWN, MOST_PEAKS, _PEAK_REACH = "own", 12, 4
KNEE, _SQUEEZE = 1.0, 6
_FROM_ABOVE = np.array([[-0.866, -0.5], [0.866, -0.5], [0, 1]])


@dataclass(frozen=True)
class Side:
    """One population's settings. A method ignores the knobs that it does not have."""

    method: str
    population: int = 50
    sigma: float = 0.1
    min_size: int = 10

    def essential(self, arena: "Arena") -> "Side":
        """Without the knobs that change nothing, so that equal runs are cached as one."""
        knob = arena.methods[self.method].knob
        return replace(Side(self.method, self.population), **({knob: getattr(self, knob)} if knob else {}))


@dataclass(frozen=True)
class MethodChoice:
    """A method as the page offers it."""

    title: str
    says: str
    rule: Callable[[Side], Rule]
    knob: str = ""
    """The field of `Side` that it reads, besides the population."""


_RANDOM = MethodChoice("Random sampling", "Fresh random tries, keeping the best.", lambda _: evolution.RandomSampling())
FOR_PEAKS = {
    "none": MethodChoice("No niching", "The fitter breed and survive.", lambda _: evolution.NoNiching()),
    "sharing": MethodChoice(
        "Fitness sharing",
        "Height is divided by the crowd within σ.",
        lambda side: evolution.Sharing(side.sigma, worst=0),
        "sigma",
    ),
    "crowding": MethodChoice(
        "Crowding", "A child competes only with its nearer parent.", lambda _: evolution.Crowding()
    ),
    "clearing": MethodChoice(
        "Clearing",
        "Within σ of a better individual, fitness is zero.",
        lambda side: evolution.Clearing(side.sigma),
        "sigma",
    ),
    "chunk": MethodChoice(
        "CHUNK niches",
        "Breed and compete within a leaf.",
        lambda side: evolution.ChunkNiches(side.min_size, restart=False),
        "min_size",
    ),
    "random": _RANDOM,
}
FOR_FRONTS = {
    "score": MethodChoice("One score", "The farthest from the worst corner survive.", lambda _: evolution.OneScore()),
    "nsga2": MethodChoice("NSGA-II", "The unbeaten survive, the least crowded first.", lambda _: evolution.NSGA2()),
    "gale": MethodChoice(
        "GALE", "Evaluate only poles, and move toward the better.", lambda s: evolution.Gale(s.min_size), "min_size"
    ),
    "chunk": MethodChoice(
        "CHUNK niches",
        "The unbeaten survive, evenly from every leaf.",
        lambda side: evolution.ChunkFronts(side.min_size),
        "min_size",
    ),
    "random": _RANDOM,
}


@dataclass(frozen=True, eq=False)
class Arena:
    """A landscape with peaks to hold, or a model with a front to cover."""

    key: str
    title: str
    problem: Landscape | Model
    cache: ClassVar[Cache] = Cache(64 * 2**20)
    """Runs hold nothing of any visitor's, so all share them."""

    @property
    def has_peaks(self) -> bool:
        return isinstance(self.problem, Landscape)

    @property
    def methods(self) -> dict[str, MethodChoice]:
        return FOR_PEAKS if self.has_peaks else FOR_FRONTS

    @property
    def measure(self) -> str:
        return "peaks held" if self.has_peaks else "hypervolume"

    @property
    def perfect(self) -> int:
        return len(self.problem.peaks) if isinstance(self.problem, Landscape) else 1

    @cached_property
    def front(self) -> Array:
        """The true front, as costs."""
        front = self.problem.true_front() if isinstance(self.problem, Model) else None
        assert front is not None
        return front

    @cached_property
    def _whole_volume(self) -> float:
        assert isinstance(self.problem, Model)
        return self.problem.hypervolume(self.front)

    def result(self, solutions: Array, costs: Array) -> float:
        """The peaks that these hold, or their hypervolume as a share of the true front's."""
        if not len(solutions):
            return 0.0
        if isinstance(self.problem, Landscape):
            return float(self.problem.held(solutions).sum())
        return self.problem.hypervolume(costs) / self._whole_volume

    def shown(self, result: float) -> str:
        return f"{round(result, 1):g}" if self.has_peaks else f"{result:.0%}"

    def places(self, solutions: Array) -> Array:
        """Where individuals are drawn: on the curve, on the map, or among the goals."""
        if isinstance(self.problem, Model):
            return self.goal_places(self.problem.cost(solutions))
        return solutions if solutions.shape[1] == 2 else np.column_stack([solutions, self.problem.height(solutions)])

    def goal_places(self, costs: Array) -> Array:
        """Three goals are seen from a corner, and of more, the first two are drawn."""
        assert isinstance(self.problem, Model)
        goals = self.problem.sign * costs
        if goals.shape[1] == 3:
            return np.asarray(goals @ _FROM_ABOVE)
        return np.column_stack([goals[:, 0], squeezed(goals[:, 1])])


def squeezed(goal: Array) -> Array:
    """Fronts lie below the knee, and a random start may lie far above. This leaves the front most of the chart."""
    return np.minimum(goal, KNEE + (goal - KNEE) / _SQUEEZE)


ARENAS = {
    arena.key: arena
    for arena in (
        Arena("equal", "Five equal peaks", landscapes.EQUAL),
        Arena("falling", "Five falling peaks", landscapes.FALLING),
        Arena("himmelblau", "Himmelblau's four peaks", landscapes.HIMMELBLAU),
        Arena("uneven", "Ten peaks, wide and narrow", landscapes.UNEVEN),
        Arena("guns", "Two goals: guns and butter", models.GUNS_AND_BUTTER),
        Arena("zdt1", "Two goals: ZDT1", models.ZDT1),
        Arena("zdt3", "Two goals: ZDT3", models.ZDT3),
        Arena("dtlz2", "Three goals: DTLZ2", models.DTLZ2),
        Arena("demo", "Four goals: the demo model", models.DEMO),
    )
}

Peak = tuple[int, ...]
"""Across, up, height and width, each in hundredths."""


def parse_peaks(written: str) -> tuple[Peak, ...]:
    if not re.fullmatch(rf"(\d{{1,3}}(-\d{{1,3}}){{3}}(_(?=\d)|$)){{1,{MOST_PEAKS}}}", written):
        raise ValueError(written)
    peaks = tuple(tuple(map(int, peak.split("-"))) for peak in written.split("_"))
    if any(max(peak) > 100 or min(peak[2:]) < 1 for peak in peaks):
        raise ValueError(written)
    return peaks


def format_peaks(peaks: tuple[Peak, ...]) -> str:
    return "_".join("-".join(map(str, peak)) for peak in peaks)


def _hills(peaks: tuple[Peak, ...]) -> Landscape:
    x, y, heights, widths = (np.array(peaks) / 100).T
    return landscapes.hills(np.column_stack([x, y]).tolist(), heights, widths)


def own_arena(peaks: tuple[Peak, ...]) -> Arena:
    return Arena(f"{OWN} {format_peaks(peaks)}", "Peaks of your own", _hills(peaks))


def toggled(peaks: tuple[Peak, ...], new: Peak) -> tuple[Peak, ...]:
    """Without the peak at the new one's place, or else with the new one and without any that it buries."""
    nearest = min(peaks, key=lambda peak: math.dist(peak[:2], new[:2]))
    if math.dist(nearest[:2], new[:2]) <= _PEAK_REACH:
        changed = tuple(peak for peak in peaks if peak != nearest)
    else:
        tops = np.round(100 * _hills((*peaks, new)).peaks).tolist()
        changed = tuple(peak for peak in (*peaks, new) if [*peak[:2]] in tops)
        if new not in changed:
            raise ValueError("That peak would lie under a higher hill. Make it higher, or place it farther away.")
    if not 1 <= len(changed) <= MOST_PEAKS:
        raise ValueError(f"A landscape has from 1 to {MOST_PEAKS} peaks.")
    return changed
