"""A run's generations, thinned as they come so that a long run takes no more room than a short one."""

from dataclasses import dataclass

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.tree import PoleSplits, Tree
from chunkviz.optimize.evolution.population import Population
from chunkviz.optimize.evolution.world import World

_MOST_BYTES = 32 * 2**20


@dataclass(frozen=True, eq=False)
class Generation:
    """Everyone who took part in one generation, a row each, and the counts at its end."""

    number: int
    evaluations: int
    distances: int
    solutions: Array
    goals: Array
    """Infinite where the evaluation failed, or was never made."""
    ids: Array
    alive: Array
    """Who is in the population that this generation left."""
    archived: Array
    notes: dict[str, Array]
    """What the rule noted, such as `niche` or `rival` (an id); NaN for those of whom it said nothing."""
    tree: Tree[PoleSplits] | None
    """The tree that the rule grew, if any. A tree over the parents numbers them as they stand here, first."""

    @classmethod
    def of(cls, parents: Population, survivors: Population, world: World) -> "Generation":
        listed = sum([*world.born, survivors, world.archive], parents)
        first = np.unique(listed.ids, return_index=True)[1]
        # Someone listed twice keeps their first place, with the goals that were found for them.
        informed = np.lexsort((~listed.evaluated, listed.ids))
        fullest = informed[np.searchsorted(listed.ids[informed], listed.ids[first])]
        everyone = listed[fullest[np.argsort(first)]]
        notes: dict[str, Array] = {}
        by_id = np.argsort(everyone.ids)
        for ids, facts in world.notes:
            present = np.isin(ids, everyone.ids)
            rows = by_id[np.searchsorted(everyone.ids[by_id], ids[present])]
            for name, values in facts.items():
                column = notes.setdefault(name, np.full(len(everyone), np.nan))
                column[rows] = np.broadcast_to(values, len(ids))[present]
        return cls(
            world.generation,
            world.evaluations,
            world.distances_measured,
            world.unscaled(everyone.x),
            everyone.goals,
            everyone.ids,
            np.isin(everyone.ids, survivors.ids),
            np.isin(everyone.ids, world.archive.ids),
            notes,
            world.tree,
        )

    @property
    def nbytes(self) -> int:
        parts = [*vars(self).values(), *self.notes.values()]
        parts += [*vars(self.tree).values(), *vars(self.tree.splits).values()] if self.tree else []
        return sum(part.nbytes for part in parts if isinstance(part, np.ndarray))


class History:
    """Keeps every generation, then every second, then every fourth, and so on. The first and last always stay."""

    def __init__(self, most: int) -> None:
        self._most, self._stride, self._bytes = most, 1, 0
        self.kept: list[Generation] = []

    def offer(self, parents: Population, survivors: Population, world: World, is_last: bool) -> None:
        if world.generation % self._stride and not is_last:
            return
        newest = Generation.of(parents, survivors, world)
        self.kept.append(newest)
        self._bytes += newest.nbytes
        while len(self.kept) > 2 and (len(self.kept) > self._most or self._bytes > _MOST_BYTES):
            self._stride *= 2
            self.kept = [one for one in self.kept if one.number % self._stride == 0 or (is_last and one is newest)]
            self._bytes = sum(one.nbytes for one in self.kept)
