"""Join neighbouring pieces wherever the rows do not thin out between them. Chains of pieces follow any shape."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist

from chunkviz.common import Array, Progress
from chunkviz.engine.groups.pieces import centroids, pieces, renumbered, squared_distances
from chunkviz.engine.runtime import kernel

_RUNS, _PIECE_ROWS, _FEWEST_PIECES, _MOST_PIECES, _VARIED = 15, 30, 6, 100, 1.5
_WINDOW, _TUBE = 0.2, 0.8
"""Rows count at a place if they are this share of the edge from it, and no farther aside than this share of them."""
_LOWEST_PASS = 0.65
_MOST_DIMENSIONS = 3
"""Crowding goes by reach to this power at most: in many columns the true power would magnify every wobble."""
_VOTERS = 1_000
_PLACES = 9


def chained(points: Array, rng: np.random.Generator, progress: Progress) -> Array:
    """Labels that keep together the points which most runs chained together."""
    usual = np.clip(len(points) / _PIECE_ROWS, _FEWEST_PIECES, _MOST_PIECES)
    counts = np.geomspace(usual / _VARIED, usual * _VARIED, _RUNS).round().astype(int)
    runs = np.empty((len(points), len(counts)), int)
    for at, count in enumerate(counts):
        runs[:, at] = _run(points, max(2, min(count, len(points) // 4)), rng)
        progress((at + 1) / len(counts))
    return _agreed(runs, rng)


def _run(points: Array, count: int, rng: np.random.Generator) -> Array:
    piece = pieces(points, count, rng)
    sizes, centres = np.bincount(piece), centroids(points, piece)
    if len(sizes) < 2:
        return piece
    distances = squared_distances(points, centres)
    # A row pulls its own centroid toward itself, which in many columns would open a gap around every piece.
    distances[np.arange(len(points)), piece] *= (sizes / np.maximum(sizes - 1, 1))[piece] ** 2
    two = np.sort(np.argpartition(distances, 1, axis=1)[:, :2], axis=1)
    edges = np.column_stack(np.divmod(np.unique(two[:, 0] * len(sizes) + two[:, 1]), len(sizes)))
    lengths = ((centres[edges[:, 0]] - centres[edges[:, 1]]) ** 2).sum(axis=1)
    counts = _along(np.ascontiguousarray(distances.T), piece, edges, lengths, _WINDOW, _TUBE) + 1
    usual = len(points) // len(sizes)
    reach = np.sqrt(np.partition(distances, usual, axis=0)[:usual].mean(axis=0))
    heights = -min(points.shape[1], _MOST_DIMENSIONS) * np.log(reach + 1e-12)
    logs = np.log(counts)
    inner = logs[:, 1:-1].argmin(axis=1) + 1
    before = np.arange(_PLACES) < inner[:, None]
    low = logs[np.arange(len(logs)), inner]
    drop = (
        np.column_stack([np.where(before, logs, -9).max(axis=1), np.where(before, -9, logs).max(axis=1)]) - low[:, None]
    )
    passes = heights[edges].min(axis=1) - np.maximum(drop.min(axis=1), 0)
    return _flooded(heights, sizes, edges, passes)[piece]


@kernel
def _along(distances: Array, piece: Array, edges: Array, lengths: Array, width: float, tube: float) -> Array:
    """For each edge, the rows near evenly spaced places on it, within a tube as wide as its two pieces."""
    counts = np.zeros((len(edges), _PLACES))
    for edge in range(len(edges)):
        a, b = edges[edge]
        at = (distances[a] - distances[b] + lengths[edge]) / (2 * lengths[edge] + 1e-30)
        aside = distances[a] - at * at * lengths[edge]
        own = np.sort(aside[(piece == a) | (piece == b)])
        radius = own[int(tube * len(own))] + 1e-9 * lengths[edge]
        for row in range(len(at)):
            if aside[row] <= radius and -1 < at[row] < 2:
                for place in range(_PLACES):
                    counts[edge, place] += max(0.0, 1.5 - 0.75 * abs(at[row] - place / (_PLACES - 1)) / width) / 1.5
    return counts


def _flooded(heights: Array, sizes: Array, edges: Array, passes: Array) -> Array:
    """Join the pieces from the highest pass down, unless the pass is far below the hills on both of its sides."""
    hill, mass, total = np.arange(len(heights)), sizes.astype(float), heights * sizes
    for edge in np.argsort(-passes, kind="stable"):
        a, b = hill[edges[edge]]
        if a != b and passes[edge] > min(total[a] / mass[a], total[b] / mass[b]) + np.log(_LOWEST_PASS):
            hill[hill == b] = a
            mass[a] += mass[b]
            total[a] += total[b]
    return hill


def _agreed(runs: Array, rng: np.random.Generator) -> Array:
    """Cluster some rows by how often the runs parted them. Each row then joins those it was most often with."""
    voters = runs[rng.permutation(len(runs))[:_VOTERS]]
    labels = fcluster(linkage(pdist(voters, "hamming"), "average"), 0.5, "distance") - 1
    together = np.zeros((len(runs), labels.max() + 1))
    for run, voted in zip(runs.T, voters.T, strict=True):
        table = np.zeros((run.max() + 1, labels.max() + 1))
        np.add.at(table, (voted, labels), 1)
        together += table[run]
    return renumbered((together / np.bincount(labels)).argmax(axis=1))
