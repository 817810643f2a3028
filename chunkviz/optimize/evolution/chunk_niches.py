"""CHUNK niches for one goal: breed and compete within a leaf."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.tree import PoleSplits, Tree
from chunkviz.optimize.evolution.one_goal import duel, nearer
from chunkviz.optimize.evolution.population import Population
from chunkviz.optimize.evolution.rules import Method
from chunkviz.optimize.evolution.variation import nudge, some_decisions
from chunkviz.optimize.evolution.world import World

_RETIRE_EVERY, _MOST_ARCHIVED = 5, 2_000
_FLAT, _TIGHT = 1e-9, 1e-5


class Leaves:
    """Each individual's leaf-mates, from best to worst."""

    def __init__(self, tree: Tree[PoleSplits], costs: Array) -> None:
        self.number = tree.labels()
        self.size = tree.size[tree.leaves][self.number]
        self._start, self._ranked = tree.start[tree.leaves][self.number], np.lexsort((costs, self.number))

    def mate(self, rank: Array | int) -> Array:
        """For each individual, the row that has this rank in its leaf. Ranks wrap around."""
        return np.asarray(self._ranked[self._start + rank % self.size])


@dataclass(frozen=True)
class ChunkNiches(Method):
    """Grow a new tree in every generation. Parents mate within their leaf, and a child challenges the nearer one."""

    population: ClassVar[int] = 200
    min_size: int | None = None
    """The individuals that a node needs to be split. None is 4, and 3 more for each decision, but at least 8."""
    refine: int = 2
    restart: bool = True
    """Whether a leaf that has converged puts its best in the archive, and starts again elsewhere."""
    resolution: float = 0.01
    """With restarts, peaks closer than this count as one."""

    def __call__(self, parents: Population, world: World) -> Population:
        tree = world.chunk(parents.x, self.min_size or max(8, 4 + 3 * world.dimensions), self.refine)
        leaves = Leaves(tree, parents.cost)
        world.note(parents, niche=leaves.number)
        if self.restart and world.generation % _RETIRE_EVERY == 0:
            done = self.retire(parents, leaves, world)
            if done.any():
                world.note(parents[done], retired=True)
                return parents[~done] + world.evaluate(world.random(done.sum()))
        mothers, mates = np.arange(len(parents)), leaves.mate(world.rng.integers(leaves.size))
        fathers = np.where(parents.cost[mates] < parents.cost, mates, mothers)
        children = world.evaluate(self.breed(parents.x, fathers, leaves, world.rng))
        world.note(children, niche=leaves.number)
        return duel(parents, children, nearer(children, parents, mothers, fathers, world), world)

    def breed(self, x: Array, fathers: Array, leaves: Leaves, rng: np.random.Generator) -> Array:
        """Differential evolution: the father, plus part of the gap between two leaf-mates.

        `x` and the children are (n, d); `fathers` holds a row of `x` for each child.
        """
        one = rng.integers(leaves.size)
        other = one + 1 + rng.integers(np.maximum(1, leaves.size - 1))
        step = rng.uniform(0.3, 0.9, (len(x), 1)) * (x[leaves.mate(one)] - x[leaves.mate(other)])
        children, stuck = x[fathers] + step, ~step.any(axis=1)
        children[stuck] = nudge(children[stuck], rng)
        # Half of the children take only some of their decisions that way, and the rest from their mother.
        return np.where(some_decisions(x, rng) | (rng.random((len(x), 1)) < 0.5), children, x)

    def retire(self, parents: Population, leaves: Leaves, world: World) -> Array:
        """Who is done: a leaf whose better half has met on a peak, or is closing on one that is in the archive.

        A mask of the parents.
        """
        best, middle = leaves.mate(0), leaves.mate(np.maximum(2, leaves.size // 2))
        reach, flat = world.gaps(parents.x, parents.x[best]), _FLAT * world.cost_spread
        leaders = np.unique(best[(leaves.size > 2) & (reach[middle] < self.resolution)])
        leaders = leaders[np.isfinite(parents.cost[leaders])]
        costs, archive = parents.cost[leaders], world.archive
        is_near = world.distances(parents.x[leaders], archive.x) < self.resolution
        known = (is_near & (archive.cost <= costs[:, None] + flat)).any(axis=1)
        drop = parents.cost[middle[leaders]] - costs
        converged = (drop == 0) | ((drop <= flat) & (reach[middle[leaders]] < _TIGHT))
        world.archive = (archive + parents[leaders[converged & ~known]]).best(_MOST_ARCHIVED)
        return np.asarray(np.isin(best, leaders[converged | known]) & (reach < self.resolution))
