"""How much of a shortlist is the data, and how much the seed."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from sklearn.metrics.cluster import contingency_matrix

from chunkviz.common import Array, Progress, no_progress
from chunkviz.features.options.records.shortlist import Option, Pool, niches

NICHE_SEEDS = 30
SAME_NICHE = 0.75
"""A niche has come back if one of another seed's shares this much of the rows in either."""


_ALIKE = 0.03


@dataclass(frozen=True, eq=False)
class NicheStability:
    comebacks: Array
    """For each option, in how many of the other seeds its niche came back."""
    twins: list[tuple[int, int]]
    """Options that are really one: nearly the same row, or in one niche under most other seeds."""


def trust(pool: Pool, options: list[Option], k: int, seed: int, progress: Progress = no_progress) -> NicheStability:
    ours, centres = np.zeros(len(pool.rows), int), np.searchsorted(pool.rows, [option.row for option in options])
    for at, option in enumerate(options):
        ours[np.searchsorted(pool.rows, option.members)] = at
    comebacks, together = np.zeros(len(options), int), np.zeros((len(options), len(options)))
    for step in range(1, NICHE_SEEDS + 1):
        theirs = niches(pool, k, seed + step)
        shared = contingency_matrix(ours, theirs)
        overlap = shared / (shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared)
        comebacks += overlap.max(axis=1) >= SAME_NICHE
        together += theirs[centres, None] == theirs[centres]
        progress(step / NICHE_SEEDS)
    # Goals go by the front's own extent, which may be a speck beside the range of the poor rows.
    points = pool.points[centres] / (np.ptp(pool.points, axis=0).clip(1e-30) if pool.space == "goals" else 1)
    return NicheStability(
        comebacks,
        [
            (one, other)
            for one, other in combinations(range(len(options)), 2)
            if together[one, other] > NICHE_SEEDS / 2 or np.abs(points[one] - points[other]).max() < _ALIKE
        ],
    )
