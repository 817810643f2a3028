"""Rules for several goals."""

from dataclasses import dataclass
from typing import ClassVar

import moocore
import numpy as np

from chunkviz.common import Array
from chunkviz.engine.goals import complete, dominates, merit, pareto_front, score
from chunkviz.engine.tree import Status
from chunkviz.optimize.evolution.population import Population
from chunkviz.optimize.evolution.rules import Method
from chunkviz.optimize.evolution.variation import crossover, mutate, tournament
from chunkviz.optimize.evolution.world import World

_MOST_ARCHIVED = 200


def offspring(parents: Population, world: World, ranks: Array) -> Population:
    """As many children as parents, each from the winners of two tournaments."""
    mothers, fathers = (parents.x[tournament(ranks, len(parents), world.rng)] for _ in range(2))
    return world.evaluate(mutate(crossover(mothers, fathers, world.rng), world.rng))


def pareto_layers(goals: Array) -> Array:
    """1 for the front, 2 for the front of the rest, and so on. Failures come last. (n, goals) to (n,)."""
    layers, known = np.zeros(len(goals), int), complete(goals)
    if known.any():
        ranks = moocore.pareto_rank(np.tile(goals[known], 2 if goals.shape[1] == 1 else 1))
        layers[known] = ranks - ranks.min() + 1
    return np.where(known, layers, layers.max() + 1)


def _merits(goals: Array) -> Array:
    """Goals scaled to 0..1, with 1 best and failures 0."""
    return np.nan_to_num(merit(np.where(np.isfinite(goals), goals, np.nan)))


def crowding_distances(goals: Array) -> Array:
    """The gap between each row's two neighbours, as a share of the range, summed over the goals. Ends are infinite.

    (n, goals) to (n,).
    """
    distances = np.zeros(len(goals))
    for values in _merits(goals).T:
        order = np.argsort(values, kind="stable")
        if values[order[0]] < values[order[-1]]:
            distances[order[1:-1]] += values[order[2:]] - values[order[:-2]]
            distances[order[[0, -1]]] = np.inf
    return distances


@dataclass(frozen=True)
class OneScore(Method):
    """Select by distance from hell alone."""

    bounds: tuple[Array, Array] | None = None
    """Each goal's best and worst value. None takes them from the first population, and does not cap the score."""

    def __call__(self, parents: Population, world: World) -> Population:
        everyone = parents + offspring(parents, world, -self.scores(parents, world))
        scores = self.scores(everyone, world)
        order = np.argsort(-scores, kind="stable")
        world.note(everyone[order], score=scores[order], rank=np.arange(1, len(order) + 1))
        return everyone[order[: len(parents)]]

    def scores(self, individuals: Population, world: World) -> Array:
        best, hell = world.goal_range if self.bounds is None else map(np.asarray, self.bounds)
        merits = np.maximum(hell - individuals.goals, 0) / np.where(hell > best, hell - best, 1)
        return np.where(complete(individuals.goals), score(merits), -np.inf)


@dataclass(frozen=True)
class NSGA2(Method):
    """Select by Pareto layer, then by crowding distance (Deb, Pratap, Agarwal and Meyarivan, 2002)."""

    def __call__(self, parents: Population, world: World) -> Population:
        # Survivors come back best first, so a parent's row is its rank.
        ranks = np.arange(len(parents)) if world.generation > 1 else pareto_layers(parents.goals)
        everyone = parents + offspring(parents, world, ranks)
        layers, room = pareto_layers(everyone.goals), np.zeros(len(everyone))
        for layer in range(1, np.sort(layers)[len(parents) - 1] + 1):
            room[layers == layer] = crowding_distances(everyone.goals[layers == layer])
            world.distances_measured += int((layers == layer).sum())  # one for each individual that was given one
            world.note(everyone[layers == layer], crowding_distance=room[layers == layer])
        world.note(everyone, layer=layers)
        return everyone[np.lexsort((-room, layers))[: len(parents)]]


@dataclass(frozen=True)
class ChunkFronts(Method):
    """CHUNK niches for several goals: select by Pareto layer, then evenly from the leaves of the last layer."""

    min_size: int | None = None
    """None splits the widest leaf first, until there is one for each place left."""

    def __call__(self, parents: Population, world: World) -> Population:
        everyone = parents + offspring(parents, world, pareto_layers(parents.goals))
        layers = pareto_layers(everyone.goals)
        last = np.sort(layers)[len(parents) - 1]
        safe, contested = everyone[layers < last], everyone[layers == last]
        places = len(parents) - len(safe)
        merits = _merits(contested.goals)
        leaf = world.chunk(merits, self.min_size or 2, max_leaves=None if self.min_size else places).labels()
        # Every leaf's first pick comes before any leaf's second. Within a leaf, the best at some goal goes first.
        order = np.lexsort((world.rng.random(len(leaf)), ~(merits == 1).any(axis=1), leaf))
        turn = np.empty(len(leaf), int)
        turn[order] = np.arange(len(leaf)) - np.searchsorted(leaf[order], leaf[order])
        world.note(everyone, layer=layers)
        world.note(contested, niche=leaf, turn=turn + 1)
        return safe + contested[np.lexsort((world.rng.random(len(leaf)), turn))[:places]]


@dataclass(frozen=True)
class Gale(Method):
    """Evaluate only poles and drop dominated halves; move each leaf toward its better pole; refill at random.

    After Krall, Menzies and Davies, 2015. Most individuals are never evaluated, so the archive keeps the best poles.
    """

    evaluates_start: ClassVar[bool] = False
    min_size: int | None = None
    """None is 3√N."""
    step: float = 0.5
    """How far a leaf moves, at most, as a multiple of the line between its poles."""

    def __call__(self, parents: Population, world: World) -> Population:
        tree = world.chunk(parents.x, self.min_size or round(3 * len(parents) ** 0.5))
        known: dict[int, Population] = {}
        moved, waiting = [np.empty((0, world.dimensions))], [0]
        while waiting:
            rows, is_split = tree.rows(node := waiting.pop()), tree.status[node] == Status.SPLIT
            poles = (
                (tree.splits.west[node], tree.splits.east[node]) if is_split else rows[[*world.poles(parents.x[rows])]]
            )
            known |= {row: world.evaluate(parents[row]) for row in dict.fromkeys(poles) if row not in known}
            west, east = (known[row] for row in poles)
            if is_split:
                for half, own, other in ((tree.left[node], west, east), (tree.right[node], east, west)):
                    if dominates(other.goals, own.goals)[0]:
                        world.note(parents[tree.rows(half)], dropped=True, rival=other.ids[0])
                    else:
                        waiting.append(half)
            else:
                worse, better = (east, west) if _shortfall(west, world) <= _shortfall(east, world) else (west, east)
                strides = self.step * world.rng.random((len(rows), world.dimensions))
                moved.append(parents.x[rows] + strides * (better.x - worse.x))
                world.note(parents[rows], niche=tree.leaf_number[node], toward=better.ids[0])
        world.archive = thinned_front(sum(known.values(), world.archive))
        survivors = np.concatenate(moved)
        return world.conceive(np.vstack([survivors, world.random(len(parents) - len(survivors))]))


def _shortfall(pole: Population, world: World) -> float:
    """The sum of the goals, each as a share of its range. A pole that dominates another has less."""
    best, worst = world.goal_range
    return float((pole.goals / np.where(worst > best, worst - best, 1)).sum())


@dataclass(frozen=True)
class RandomSampling(Method):
    """The baseline: a fresh random population every time, with the best in the archive."""

    def __call__(self, parents: Population, world: World) -> Population:
        world.archive = thinned_front(world.archive + parents)
        return world.evaluate(world.random(len(parents)))


def thinned_front(individuals: Population) -> Population:
    """Those that nobody dominates; if they are too many for an archive, those with the most room."""
    front = individuals[pareto_front(individuals.goals)]
    if len(front) <= _MOST_ARCHIVED:
        return front
    return front[np.argsort(-crowding_distances(front.goals), kind="stable")[:_MOST_ARCHIVED]]
