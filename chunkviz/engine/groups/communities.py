"""Louvain's method: sets of a graph's nodes that have more links among them than chance would give."""

import numpy as np
from scipy.sparse import csr_array

from chunkviz.common import Array
from chunkviz.engine.groups.pieces import renumbered
from chunkviz.engine.runtime import kernel

_MOST_ROUNDS = 30


def communities(links: csr_array, resolution: float, rng: np.random.Generator, degrees: Array | None = None) -> Array:
    """Labels of high modularity. A higher resolution gives smaller sets. `links` is symmetric. (n, n) to (n,)."""
    degrees = links.sum(axis=1) if degrees is None else degrees
    ends, others = links.indptr.astype(np.int64), links.indices.astype(np.int64)

    def settled(labels: Array) -> Array:
        _move(ends, others, links.data, degrees, labels, rng.permutation(len(labels)), resolution / degrees.sum())
        return renumbered(labels)

    labels = settled(np.arange(len(degrees)))
    if labels.max() + 1 == len(degrees):
        return labels
    return settled(communities(between_sets(links, labels), resolution, rng, np.bincount(labels, degrees))[labels])


def modularity(links: csr_array, labels: Array, resolution: float) -> float:
    """The share of the links that lie within sets, less `resolution` times the share that chance would put there."""
    shares = between_sets(links, labels) / links.sum()
    return float(shares.trace() - resolution * (shares.sum(axis=1) ** 2).sum())


def between_sets(links: csr_array, labels: Array) -> csr_array:
    """The links, summed for each two sets. (n, n) and (n,) to (k, k)."""
    members = csr_array((np.ones(len(labels)), (np.arange(len(labels)), labels)))
    return csr_array(members.T @ links @ members)


@kernel
def _move(ends: Array, others: Array, weights: Array, degrees: Array, labels: Array, order: Array, cost: float) -> None:
    """Move each node in turn to the set that gains most by it, until none moves."""
    totals, ties = np.zeros(len(labels)), np.zeros(len(labels))
    for node in order:
        totals[labels[node]] += degrees[node]
    for _ in range(_MOST_ROUNDS):
        has_moved = False
        for node in order:
            best = own = labels[node]
            totals[own] -= degrees[node]
            for link in range(ends[node], ends[node + 1]):
                if others[link] != node:
                    ties[labels[others[link]]] += weights[link]
            most = ties[own] - cost * degrees[node] * totals[own] + 1e-9
            for link in range(ends[node], ends[node + 1]):
                label = labels[others[link]]
                gain = ties[label] - cost * degrees[node] * totals[label]
                if gain > most:
                    best, most = label, gain
            for link in range(ends[node], ends[node + 1]):
                ties[labels[others[link]]] = 0
            labels[node] = best
            totals[best] += degrees[node]
            has_moved |= best != own
        if not has_moved:
            break
