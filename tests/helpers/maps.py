"""Measures of a map, shared by its tests and its benchmark."""

import numpy as np
from scipy.spatial import KDTree

from chunkviz.common import Array


def triplets_in_order(X: Array, places: Array, count: int = 20_000) -> float:
    """The share of random triplets in which the nearer of two rows stays the nearer. Ties in X are left out."""
    row, one, other = np.random.default_rng(0).integers(len(X), size=(3, count))

    def lead(Z: Array) -> Array:
        return np.linalg.norm(Z[row] - Z[one], axis=1) - np.linalg.norm(Z[row] - Z[other], axis=1)

    true, shown = lead(X), lead(places)
    return float(np.mean((true * shown > 0)[np.abs(true) > 1e-6]))


def empty_share(places: Array, reach: int = 200) -> float:
    """The share of spots among the rows where a disc that should hold four rows holds none.

    A spot lies halfway from a row to its `reach`-th nearest. Rows strewn at random leave e⁻⁴ = 0.018 of them empty.
    """
    tree, some = KDTree(places), places[:1_500]
    spots = (some + places[tree.query(some, [reach])[1][:, 0]]) / 2
    nearest, farthest = tree.query(spots, [1, reach])[0].T
    return float(np.mean(nearest > farthest * (4 / reach) ** 0.5))
