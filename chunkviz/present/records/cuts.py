"""Where a tree on two columns cuts the plane."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.chunk import Chunk
from chunkviz.engine.forest.estimator import RandomBinaryForest
from chunkviz.engine.tree import Status, Tree
from chunkviz.project.cache import cached
from chunkviz.project.study import Study

_MOST_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class Partition:
    points: Array
    tree: Tree[Any]
    cuts: dict[int, Array]
    """By node, the two ends of its cut."""


def chunk_partition(points: Array, model: Chunk) -> Partition:
    tree, placement = model.fit(points).tree_, model.placement_

    def side(node: int, places: Array) -> Array:
        origin, direction = tree.splits.lines[tree.splits.line[node]]
        return (placement.place(places) - origin) @ direction - tree.splits.threshold[node]

    return Partition(points, tree, plane_cuts(tree, points, side))


def forest_partition(points: Array, model: RandomBinaryForest) -> Partition:
    tree = model.fit(points).tree(0)

    def side(node: int, places: Array) -> Array:
        return places[:, tree.splits.column[node]] - tree.splits.threshold[node]

    return Partition(points, tree, plane_cuts(tree, points, side))


def plane_cuts(tree: Tree[Any], points: Array, side: Callable[[int, Array], Array]) -> dict[int, Array]:
    """Clip the points' bounding box down the tree. `side` is negative to the west of a node's cut."""
    margin = 0.03 * (np.ptp(points, axis=0).max() or 1)
    (left, low), (right, high) = points.min(axis=0) - margin, points.max(axis=0) + margin
    regions, cuts = {0: np.array([[left, low], [right, low], [right, high], [left, high]], float)}, {}
    for node in np.flatnonzero(tree.status == Status.SPLIT).tolist():
        corners = regions[node]
        sides = side(node, corners)
        halves: tuple[list[Array], list[Array]] = [], []
        crossings = []
        for a, b, at_a, at_b in zip(corners, np.roll(corners, -1, axis=0), sides, np.roll(sides, -1), strict=True):
            halves[int(at_a >= 0)].append(a)
            if (at_a >= 0) != (at_b >= 0):
                crossings.append(a + (b - a) * at_a / (at_a - at_b))
                for half in halves:
                    half.append(crossings[-1])
        cuts[node] = np.array(crossings[:2]).reshape(-1, 2)
        regions[tree.left[node]], regions[tree.right[node]] = (np.array(half or corners) for half in halves)
    return cuts


@cached
def both_partitions(study: Study, columns: tuple[int, int], depth: int, rule: str, seed: int) -> list[Partition]:
    """One forest tree and CHUNK's tree, on two columns of the decision matrix."""
    points = np.ascontiguousarray(study.matrix("decisions")[study.sample(_MOST_ROWS)][:, columns])
    return [
        forest_partition(points, RandomBinaryForest(1, 2, depth, 2, rule, random_state=seed)),
        chunk_partition(points, Chunk(2, depth, scale=False, random_state=seed)),
    ]
