"""The one tree structure: flat arrays over a permutation of the rows."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Generic, Self, TypeVar

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.runtime import kernel


class Status(IntEnum):
    """Whether a node was split and, if not, why."""

    SPLIT = 0
    SMALL = 1
    DEEP = 2
    IDENTICAL = 3
    ENOUGH_LEAVES = 4
    PRUNED = 5


@dataclass(frozen=True)
class PoleSplits:
    """CHUNK's splits, one entry a node. Entries of leaves mean nothing."""

    first: Array
    """The row from which the search for poles began."""
    west: Array
    east: Array
    cut: Array
    """Measured from the west pole, in CHUNK's distance."""
    threshold: Array
    """The same cut, measured as the kernels do: from the line's origin, between points."""
    distances: Array
    """How many the kernel measured at this node while it grew the tree, a projection counting as one."""
    line: Array
    """Index into `lines`."""
    lines: Array
    """For each split, its origin and its direction."""

    def take(self, nodes: Array) -> Self:
        return replace(self, **{name: value[nodes] for name, value in vars(self).items() if name != "lines"})


@dataclass(frozen=True)
class AxisSplits:
    """The forest's splits, one entry a node: values at or below the threshold go left."""

    column: Array
    threshold: Array

    def take(self, nodes: Array) -> Self:
        return replace(self, column=self.column[nodes], threshold=self.threshold[nodes])


Splits = TypeVar("Splits", PoleSplits, AxisSplits)


@dataclass(frozen=True, eq=False)
class Tree(Generic[Splits]):
    """Nodes in pre-order. Node i holds order[start[i]:stop[i]]; left is west; -1 is no node."""

    order: Array
    start: Array
    stop: Array
    depth: Array
    status: Array
    parent: Array
    left: Array
    right: Array
    splits: Splits

    @classmethod
    def linked(cls, order: Array, start: Array, stop: Array, depth: Array, status: Array, splits: Splits) -> Self:
        """A tree from its nodes in any order: their ranges and depths say how they nest.

        `order` is (rows,), and the others (nodes,).
        """
        nodes = np.lexsort((depth, start))
        depth = depth[nodes]
        parent, left, right = _links(depth)
        return cls(order, start[nodes], stop[nodes], depth, status[nodes], parent, left, right, splits.take(nodes))

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def size(self) -> Array:
        return self.stop - self.start

    @cached_property
    def leaves(self) -> Array:
        """Every leaf from west to east, pruned ones too."""
        return np.flatnonzero(self.status != Status.SPLIT)

    @cached_property
    def leaf_number(self) -> Array:
        """For each node, its number among the leaves that were kept, or -1. (nodes,)."""
        kept = (self.status != Status.SPLIT) & (self.status != Status.PRUNED)
        return np.where(kept, np.cumsum(kept) - 1, -1)

    @cached_property
    def levels(self) -> list[Array]:
        """The nodes at each depth."""
        return np.split(np.argsort(self.depth, kind="stable"), np.cumsum(np.bincount(self.depth))[:-1])

    def rows(self, node: int) -> Array:
        return self.order[self.start[node] : self.stop[node]]

    def places(self) -> Array:
        """Where each row stands in `order`. (rows,)."""
        places = np.empty(len(self.order), np.int32)
        places[self.order] = np.arange(len(self.order), dtype=np.int32)
        return places

    def leaf_at(self, places: Array | int) -> Array:
        """The leaves that hold these places of `order`."""
        return self.leaves[np.searchsorted(self.stop[self.leaves], places, side="right")]

    def labels(self) -> Array:
        """Each row's leaf number; -1 where pruned. (rows,)."""
        labels = np.empty(len(self.order), np.int32)
        _label(self.order, self.start, self.stop, self.leaves, self.leaf_number, labels)
        return labels

    def lineage(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        nodes = [int(node)]
        while self.parent[nodes[-1]] >= 0:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def path(self, node: int) -> str:
        """The turns from the root, such as 'WEE'. A path names the same rows under any trimming."""
        return "".join("W" if self.left[self.parent[step]] == step else "E" for step in self.lineage(node)[1:])

    def find(self, path: str) -> int:
        """The node at a path, or its nearest ancestor that exists."""
        node = 0
        for turn in path:
            if self.status[node] != Status.SPLIT:
                break
            node = int((self.left if turn == "W" else self.right)[node])
        return node

    def with_status(self, status: Array) -> Self:
        """This tree without whatever lies below the nodes that `status` makes leaves. `status` is (nodes,)."""
        nodes = np.flatnonzero(_reachable(self.parent, status))
        ranges = self.start[nodes], self.stop[nodes], self.depth[nodes]
        return self.linked(self.order, *ranges, status[nodes], self.splits.take(nodes))

    def trimmed(self, min_size: int, max_depth: int) -> Self:
        """The tree that tighter limits would have grown."""
        status = self.status.copy()
        status[self.depth >= max_depth] = Status.DEEP
        status[self.size < min_size] = Status.SMALL
        return self.with_status(status)


@kernel
def _links(depth: Array) -> Array:
    links = np.full((3, len(depth)), -1, np.int32)
    parent, left, right = links[0], links[1], links[2]
    latest = np.zeros(len(depth), np.int32)  # the last node seen at each depth
    for node in range(1, len(depth)):
        parent[node] = above = latest[depth[node] - 1]
        (left if left[above] < 0 else right)[above] = node
        latest[depth[node]] = node
    return links


@kernel
def _reachable(parent: Array, status: Array) -> Array:
    reachable = np.ones(len(parent), np.bool_)
    for node in range(1, len(parent)):
        reachable[node] = reachable[parent[node]] and status[parent[node]] == Status.SPLIT.value
    return reachable


@kernel
def _label(order: Array, start: Array, stop: Array, leaves: Array, number: Array, labels: Array) -> None:
    for leaf in leaves:
        for row in order[start[leaf] : stop[leaf]]:
            labels[row] = number[leaf]
