"""The links between neighbours, which hold the map together."""

from typing import NamedTuple

import numpy as np

from chunkviz.common import Array, Progress, part_of
from chunkviz.engine.runtime import blocks, kernel, thread_steps

_FADING = 0.7
"""The r-th neighbour weighs r to minus this power."""
_ROWS_AT_ONCE = 50_000


class Links(NamedTuple):
    """Row i is pulled by others[starts[i] : starts[i + 1]], with those weights, which sum to 1 on average."""

    starts: Array
    others: Array
    weights: Array


def link(found: Array, progress: Progress) -> Links:
    """Join each row to its neighbours, (n, k), and to those whose neighbour it is."""
    (count, k), parts = found.shape, blocks(len(found), _ROWS_AT_ONCE)
    by_rank = np.arange(1, k + 1) ** -_FADING
    by_rank = (by_rank / by_rank.sum() / 2).astype(np.float32)
    back, sizes = np.empty((count, k), np.uint8), np.full(count, k, np.int64)
    thread_steps(lambda p: _rank_back(found, p.start, p.stop, back, sizes), parts, 1, part_of(progress, 0, 2))
    starts = np.append(0, np.cumsum(sizes))
    links, free = Links(starts, np.empty(starts[-1], np.uint32), np.empty(starts[-1], np.float32)), starts[:-1] + k
    thread_steps(lambda p: _fill(found, back, by_rank, p.start, p.stop, free, links), parts, 1, part_of(progress, 1, 2))
    return links


@kernel
def _rank_back(found: Array, start: int, stop: int, back: Array, sizes: Array) -> None:
    """Each row's rank in its neighbours' lists. Where it has none, that is k, and the neighbour gains a link."""
    k = found.shape[1]
    for row in range(start, stop):
        for rank in range(k):
            other, answer = found[row, rank], k
            for at in range(k):
                answer = at if found[other, at] == row else answer
            back[row, rank] = answer
            sizes[other] += answer == k


@kernel
def _fill(found: Array, back: Array, by_rank: Array, start: int, stop: int, free: Array, links: Links) -> None:
    starts, others, weights = links
    for row in range(start, stop):
        for rank in range(len(by_rank)):
            other, weight = found[row, rank], by_rank[rank]
            if back[row, rank] < len(by_rank):
                weight += by_rank[back[row, rank]]
            else:
                others[free[other]], weights[free[other]] = row, weight
                free[other] += 1
            others[starts[row] + rank], weights[starts[row] + rank] = other, weight
