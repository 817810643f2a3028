"""Clusterers that CHUNK races in the lesson. Compiled with the same distance loop; nothing else uses them."""

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.kernels.simd import add_row, squared_distance
from chunkviz.engine.runtime import kernel


@kernel
def gac(points: Array, clusters: int) -> tuple[Array, int]:
    """Greedy agglomerative clustering: its merges in order, each as a row of either side, and the distances it took.

    Each round finds every item's nearest neighbour and merges those pairs, closest first, each item at most once.
    It stops when `clusters` are left.
    """
    items, sizes, names = points.copy(), np.ones(len(points)), np.arange(len(points))
    merges, made, measured = np.empty((len(points) - clusters, 2), np.int64), 0, 0
    while made < len(merges):
        nearest, gaps = _nearest_neighbours(items)
        measured += len(items) * (len(items) - 1) // 2
        merged, remains = np.zeros(len(items), np.bool_), np.ones(len(items), np.bool_)
        for one in np.argsort(gaps):
            other = nearest[one]
            if merged[one] or merged[other] or made == len(merges):
                continue
            share = sizes[other] / (sizes[one] + sizes[other])
            for column in range(items.shape[1]):
                items[one, column] += share * (items[other, column] - items[one, column])
            sizes[one] += sizes[other]
            merged[one], merged[other], remains[other] = True, True, False
            merges[made, 0], merges[made, 1] = names[one], names[other]
            made += 1
        items, sizes, names = items[remains], sizes[remains], names[remains]
    return merges, measured


@kernel
def _nearest_neighbours(items: Array) -> tuple[Array, Array]:
    nearest, gaps = np.zeros(len(items), np.int64), np.full(len(items), np.inf)
    for one in range(len(items)):
        item = items[one]
        for other in range(one):
            gap = squared_distance(items, other, item)
            if gap <= gaps[one]:  # a tie goes to the latest, so that identical items pair off in one round
                nearest[one], gaps[one] = other, gap
            if gap < gaps[other]:
                nearest[other], gaps[other] = one, gap
    return nearest, gaps


@kernel
def gac_labels(merges: Array, rows: int) -> Array:
    """Each row's cluster after these merges, named by one of its rows."""
    labels = np.arange(rows)
    for at in range(len(merges) - 1, -1, -1):
        labels[merges[at, 1]] = labels[merges[at, 0]]
    return labels


@kernel
def canopy(points: Array, tight: float, loose: float, rounds: int) -> tuple[Array, int]:
    """Canopy clustering, then k-means within the canopies: each row's cluster, and the distances it took.

    A row starts a canopy unless it is within `tight` of an earlier start. The canopy covers every row within
    `loose`, and from then on a row is compared only with the centres of canopies that cover it.
    """
    covered, starts, cover = np.zeros(len(points), np.bool_), [0][:0], [(0, 0)][:0]
    for start in range(len(points)):
        if not covered[start]:
            centre = points[start]
            for row in range(len(points)):
                gap = squared_distance(points, row, centre)
                covered[row] |= gap <= tight**2
                if gap <= loose**2:
                    cover.append((len(starts), row))
            starts.append(start)
    centres, labels = points[np.array(starts)], np.zeros(len(points), np.int64)
    for _ in range(rounds):
        gaps, sums = np.full(len(points), np.inf), np.zeros(centres.shape)
        for cluster, row in cover:
            gap = squared_distance(points, row, centres[cluster])
            if gap < gaps[row]:
                labels[row], gaps[row] = cluster, gap
        for row in range(len(points)):
            add_row(sums, labels[row], points, row)
        for cluster, size in enumerate(np.bincount(labels)):
            for column in range(points.shape[1] if size else 0):
                centres[cluster, column] = sums[cluster, column] / size
    return labels, len(starts) * len(points) + rounds * len(cover)


def compile_kernels() -> None:
    few = np.random.default_rng(0).random((50, 2), np.float32)
    gac_labels(gac(few, 2)[0], len(few))
    canopy(few, 0.1, 0.2, 1)
