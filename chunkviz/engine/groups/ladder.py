"""The ladder: the sample's cells, joined two at a time until one group is left."""

from dataclasses import dataclass

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.groups.clusters import Clusters
from chunkviz.engine.groups.communities import between_sets
from chunkviz.engine.groups.neighbourhoods import Neighbourhoods


@dataclass(frozen=True, eq=False)
class Ladder:
    cells: Array
    """Each row's cell: its mass or, where there are neighbourhoods, a part of one."""
    masses: Array
    """Each cell's mass."""
    rungs: Array
    """`rungs[k - 1]` is each cell's group when there are k. (cells, cells)."""
    best: int
    """How many neighbourhoods there are, or else masses."""

    @classmethod
    def of(cls, clusters: Clusters, found: Neighbourhoods | None) -> "Ladder":
        """Each neighbourhood must lie within one mass."""
        cells, groups = (found.cells, found.labels) if found else (clusters.labels, clusters.labels)
        first = np.unique(cells, return_index=True)[1]
        masses, groups = clusters.labels[first], groups[first]
        links = between_sets(found.links, cells).toarray() if found else np.eye(len(first))
        borders = (groups[:, None] != groups).astype(int) + (masses[:, None] != masses)
        rungs = _rungs(borders, links, clusters.widths[np.ix_(masses, masses)])
        return cls(cells, masses, rungs, int(groups.max()) + 1)

    def __len__(self) -> int:
        return len(self.rungs)

    def halves(self, cells: Array) -> Array:
        """The side, 0 or 1, of each of two or more cells on the first rung that parts them."""
        groups = self.rungs[:, cells]
        return np.unique(groups[np.ptp(groups, axis=1).nonzero()[0][0]], return_inverse=True)[1]


def _rungs(borders: Array, links: Array, widths: Array) -> Array:
    """Join across the lowest kind of border first; of those the most closely linked, and then the narrowest gap.

    All are (cells, cells).
    """
    groups, degrees, links, widths = np.arange(len(links)), links.sum(axis=1), links.copy(), widths.copy()
    rungs = [groups]
    for _ in range(len(links) - 1):
        left = np.unique(groups)
        a, b = (left[ends] for ends in np.triu_indices(len(left), 1))
        is_next = np.ones(len(a), bool)
        for cost in (borders[a, b], -links[a, b] / (degrees[a] * degrees[b]), widths[a, b]):
            is_next &= cost == cost[is_next].min()
        kept, gone = a[is_next][0], b[is_next][0]
        links[kept] = links[:, kept] = links[kept] + links[gone]
        widths[kept] = widths[:, kept] = np.minimum(widths[kept], widths[gone])
        degrees[kept] += degrees[gone]
        groups = np.where(groups == gone, kept, groups)
        rungs.append(np.unique(groups, return_inverse=True)[1])
    return np.array(rungs[::-1])
