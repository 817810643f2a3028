"""What all rules share.

A rule is any function `rule(parents, world)` that returns the next `Population`. The built-in ones are dataclasses,
so that their knobs have names.
"""

import numbers
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from chunkviz.engine.runtime import require_whole
from chunkviz.optimize.evolution.population import Population
from chunkviz.optimize.evolution.world import World

Rule = Callable[[Population, World], Population]


@dataclass(frozen=True)
class Method:
    """A built-in rule. A rule of your own may set these attributes too."""

    population: ClassVar[int] = 100
    """How many individuals, unless `evolve` is told."""
    evaluates_start: ClassVar[bool] = True

    def __post_init__(self) -> None:
        knobs = vars(self)
        require_whole("min_size", knobs.get("min_size"), 2, optional=True)
        require_whole("refine", knobs.get("refine"), 0, optional=True)
        require_whole("capacity", knobs.get("capacity"), 1, optional=True)
        for name in knobs.keys() & {"sigma", "resolution", "step", "power"}:
            if not (isinstance(knobs[name], numbers.Real) and 0 < float(knobs[name]) < float("inf")):
                raise ValueError(f"{name} must be a number above 0, not {knobs[name]!r}.")

    def __call__(self, parents: Population, world: World) -> Population:
        raise NotImplementedError
