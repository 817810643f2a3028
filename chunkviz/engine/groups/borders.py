"""Move borders to where the rows lie farthest apart.

Where strands lie closer than a piece is long, one piece spans several, and a strand's end goes to its neighbour.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from chunkviz.common import Array
from chunkviz.engine.groups.smoothing import SmoothedRows

_CORE = 0.25
_TINY = 1e-300
"""A sparse graph takes a length of zero for no link."""


def regrown(smoothed: SmoothedRows, labels: Array) -> Array:
    """Each set keeps its most crowded quarter, and any other row goes where the shortest steps lead. (n,) to (n,).

    Only runs of rows that outnumber a neighbourhood move: single rows would just fray a border.
    """
    points, (count, near) = smoothed.measured, smoothed.neighbours.shape
    usual = np.array([np.quantile(smoothed.reach[labels == at], _CORE) for at in np.unique(labels)])
    cores = np.flatnonzero(smoothed.reach <= usual[np.unique(labels, return_inverse=True)[1]])
    steps = np.concatenate([np.linalg.norm(points - points[others], axis=1) for others in smoothed.neighbours.T])
    # All cores hang from one root, so the tree without it falls into one branch for each.
    ends = (
        np.r_[np.tile(np.arange(count), near), cores],
        np.r_[smoothed.neighbours.T.ravel(), np.full(len(cores), count)],
    )
    lengths = np.r_[steps + 2 * _TINY, np.full(len(cores), _TINY)]
    tree = minimum_spanning_tree(coo_array((lengths, ends), (count + 1, count + 1)).tocsr())
    branch = connected_components(tree[:count, :count], directed=False)[1]
    owner = np.full(branch.max() + 1, -1)
    owner[branch[cores]] = labels[cores]
    moves = (owner[branch] >= 0) & (owner[branch] != labels)
    return np.where(moves & (np.bincount(branch, moves)[branch] > near), owner[branch], labels)
