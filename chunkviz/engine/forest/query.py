"""Answer queries from a grown forest: descend, count votes, rank the candidates exactly."""

from typing import NamedTuple

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.kernels.simd import exact_absolute, exact_squared, lowest_bit, prefetch, take_at_least
from chunkviz.engine.runtime import kernel

_ROWS_AHEAD = 8


class Index(NamedTuple):
    """Every tree's nodes, end to end, and one permutation of the rows for each tree."""

    tests: Array
    ranges: Array
    roots: Array
    orders: Array


@kernel
def descend(index: Index, query: Array, nodes: Array) -> None:
    """Move each node down to the query's leaf. The trees step together, so their cache misses overlap."""
    moving = True
    while moving:
        moving = False
        for tree in range(len(nodes)):
            test = index.tests[np.uint32(nodes[tree])]
            child = test.left + (query[np.uint32(test.column)] > test.threshold)
            moving |= child != nodes[tree]
            nodes[tree] = child


@kernel
def _elect(index: Index, nodes: Array, needed: int, votes: Array, elected: Array) -> int:
    """List the rows that are in at least `needed` of these nodes, and count them. `votes` is left all zero."""
    for tree in range(len(nodes)):
        start, stop = index.ranges[nodes[tree], 0], index.ranges[nodes[tree], 1]
        for at in range(start, min(stop, start + 256), 64 // index.orders.itemsize):
            prefetch(index.orders, tree, at)
    orders, found = index.orders, 0
    for tree in range(len(nodes)):
        for at in range(np.uint64(index.ranges[nodes[tree], 0]), np.uint64(index.ranges[nodes[tree], 1])):
            votes[np.uint32(orders[tree, at])] += 1
    for start in range(0, len(votes), 64):
        enough = take_at_least(votes, start, needed)
        while enough:
            elected[found] = start + lowest_bit(enough)
            enough, found = enough & (enough - 1), found + 1
    return found


@kernel
def _widen(index: Index, query: Array, least: int, nodes: Array) -> None:
    """Stop each descent at the last node that still holds `least` rows."""
    for tree in range(len(nodes)):
        node = index.roots[tree]
        while True:
            test = index.tests[node]
            child = test.left + (query[test.column] > test.threshold)
            if child == node or index.ranges[child, 1] - index.ranges[child, 0] < least:
                break
            node = child
        nodes[tree] = node


@kernel
def rank(X: Array, query: Array, rows: Array, manhattan: bool, distances: Array, nearest: Array) -> None:
    """Fill in the nearest of these rows, nearest first; the lower row wins a tie."""
    held, room, line = 0, len(nearest), 64 // X.itemsize
    for at in range(-_ROWS_AHEAD, len(rows)):
        if at + _ROWS_AHEAD < len(rows):
            for column in range(0, min(X.shape[1] + line - 1, 16 * line), line):
                prefetch(X, rows[at + _ROWS_AHEAD], column)
        if at < 0:
            continue
        row = np.int64(rows[at])
        gap = float(exact_absolute(X, row, query) if manhattan else exact_squared(X, row, query))
        if held == room and (gap, row) > (distances[room - 1], nearest[room - 1]):
            continue
        place, held = min(held, room - 1), min(held + 1, room)
        while place > 0 and (gap, row) < (distances[place - 1], nearest[place - 1]):
            distances[place], nearest[place] = distances[place - 1], nearest[place - 1]
            place -= 1
        distances[place], nearest[place] = gap, row
    if not manhattan:
        for place in range(room):
            distances[place] = np.sqrt(distances[place])


def answer(index: Index, X: Array, queries: Array, k: int, min_votes: int, manhattan: bool) -> tuple[Array, ...]:
    """For each query: the distances, the rows, and how many rows were examined."""
    votes = np.zeros(-(-len(X) // 64) * 64, np.uint8 if len(index.roots) < 256 else np.int32)
    return _answer(index, X, queries, k, min_votes, manhattan, votes)


@kernel
def by_likeness(index: Index, queries: Array) -> Array:
    """The queries in the first tree's order, so that each finds its forerunner's candidates still in the cache."""
    places, node = np.empty(len(queries), np.int32), index.roots[:1].copy()
    for at in range(len(queries)):
        node[0] = index.roots[0]
        descend(index, queries[at], node)
        places[at] = index.ranges[node[0], 0]
    return np.argsort(places)


@kernel
def _answer(
    index: Index, X: Array, queries: Array, k: int, min_votes: int, manhattan: bool, votes: Array
) -> tuple[Array, Array, Array]:
    distances, nearest = np.empty((len(queries), k)), np.empty((len(queries), k), np.int64)
    examined, nodes = np.empty(len(queries), np.int64), np.empty_like(index.roots)
    elected = np.empty(len(X), np.int32)
    for at in range(len(queries)):
        query, needed = queries[at], min_votes
        nodes[:] = index.roots
        descend(index, query, nodes)
        found = _elect(index, nodes, needed, votes, elected)
        while found < k:  # too few: ask for fewer votes, and then take larger nodes
            if needed > 1:
                needed //= 2
            else:
                _widen(index, query, k, nodes)
            found = _elect(index, nodes, needed, votes, elected)
        rank(X, query, elected[:found], manhattan, distances[at], nearest[at])
        examined[at] = found
    return distances, nearest, examined


@kernel
def answer_exactly(X: Array, queries: Array, k: int, manhattan: bool) -> tuple[Array, Array]:
    """The true neighbours, from every row."""
    distances, nearest = np.empty((len(queries), k)), np.empty((len(queries), k), np.int64)
    everyone = np.arange(len(X)).astype(np.int32)
    for at in range(len(queries)):
        rank(X, queries[at], everyone, manhattan, distances[at], nearest[at])
    return distances, nearest
