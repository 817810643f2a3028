"""`shortlist`: from a Pareto front to a few good rows that are unlike each other."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from chunkviz.common import Array
from chunkviz.engine.chunk import Chunk
from chunkviz.engine.goals import Bounds, comparable, complete, goal_range, merit, pareto_front, score
from chunkviz.engine.peaks import basins
from chunkviz.engine.runtime import require_choice, require_whole
from chunkviz.project.limits import Limits, qualifying
from chunkviz.project.rules import Description, describe
from chunkviz.project.settings import SPACES
from chunkviz.project.study import Study
from chunkviz.tables.errors import TableError
from chunkviz.tables.table import Table
from chunkviz.tables.trials import unfinished

MOST_OPTIONS = 12
"""On a page or in a report, where each has a letter and a colour."""
_REFINE = 5


@dataclass(frozen=True, eq=False)
class Option:
    row: int
    """The niche's most central row or, with one goal, its best."""
    members: Array
    rule: Description | None
    """What tells the niche, with this row, from the other niches' rows; None if no short rule does."""
    dominated: bool
    """Whether another qualifying row beats this one outright."""


@dataclass(frozen=True, eq=False)
class Pool:
    """The rows to be split into niches. Rows outside the limits play no part, not even in a column's scale."""

    qualifies: Array
    front: Array
    rows: Array
    """The front with as many further layers as it takes to tell k rows apart or, with one goal, each peak's best."""
    space: str
    points: Array
    settled: Array
    """For each of `rows`, its own niche if its whole layer or its peak is to be offered, and otherwise -1."""
    bounds: Bounds
    """The goals' scale."""
    merits: Array
    """By which a compromise is chosen, (table's rows, goals); NaN for a row that does not qualify."""

    @property
    def peaks(self) -> int:
        """With one goal, how many real niches are offered."""
        return int(self.settled.max()) + 2


def shortlist(
    table: Table, k: int = 5, space: str = "goals", random_state: int = 0, limits: Limits | None = None
) -> list[Option]:
    """Up to k options: one row from each niche of the front within the limits, in order of the first goal."""
    study = Study(table)
    return options_of(study, pool_of(study, k, space, limits or {}), k, random_state)


def pool_of(study: Study, k: int, space: str, limits: Limits) -> Pool:
    require_whole("k", k, 1)
    require_choice("space", space, SPACES)
    study.require_goals()
    finished = ~unfinished(study.table)
    qualifies, usable = qualifying(study.table, limits) & finished, complete(study.goals().values) & finished
    if not usable.any():
        raise TableError("No finished row has every goal yet, so there is nothing to choose between.")
    if not (qualifies & usable).any():
        raise TableError("No row with every goal is within the limits. Loosen or remove a limit.")
    kept = np.flatnonzero(qualifies)
    within = study if qualifies.all() else Study(study.table.only(kept))
    if len(study.table.goals) == 1:
        space, (rows, settled) = "decisions", _tops(within, k)
    else:
        rows, settled = _layers(within, k)
    points, wanted = within.matrix(space)[rows], k - settled.max() - 1
    if len(study.table.goals) > 1 and (settled < 0).any() and len(_firsts(points[settled < 0], wanted)) < wanted:
        points = np.hstack([within.matrix(either)[rows] for either in SPACES])  # ties are parted by the other space
    merits = comparable(np.where(qualifies[:, None], study.goals().values, np.nan))
    return Pool(
        qualifies, kept[within.goals().front], kept[rows], space, points, settled, within.goals().bounds, merits
    )


def _firsts(points: Array, most: int) -> list[int]:
    """Where each distinct point first stands, up to `most` of them."""
    firsts, rest = list[int](), np.arange(len(points))
    while len(rest) and len(firsts) < most:
        firsts.append(int(rest[0]))
        rest = rest[(points[rest] != points[rest[0]]).any(axis=1)]
    return firsts


def _tops(study: Study, k: int) -> tuple[Array, Array]:
    """The pool's rows, and `Pool.settled`. Each lesser peak is one niche, and the best is split into those left."""
    goals, points = study.goals(), study.matrix("decisions")
    values, known = goals.values[:, 0], np.flatnonzero(complete(goals.values))
    peak_of = basins(points[known], values[known]) if study.table.decisions else np.zeros(len(known), int)
    best, *lesser = (known[peak_of == peak] for peak in np.unique(peak_of)[:k])
    niche = np.full(len(study), -2)
    niche[_best_tenth(best, values, points, k - len(lesser))] = -1
    for at, rows in enumerate(lesser):
        niche[_best_tenth(rows, values, points, 1)] = at
    return np.flatnonzero(niche > -2), niche[niche > -2]


def _best_tenth(rows: Array, values: Array, points: Array, k: int) -> Array:
    """And as many more as it takes to hold k different sets of decisions."""
    ranked = rows[np.argsort(values[rows], kind="stable")]
    last = max((len(ranked) - 1) // 10, _firsts(points[ranked], k)[-1])
    return np.asarray(rows[values[rows] <= values[ranked[last]]])


def _layers(study: Study, k: int) -> tuple[Array, Array]:
    """The pool's rows, and `Pool.settled`. No row comes before one of an earlier layer; copies of a row count once."""
    goals, layer, count = study.goals().values, study.goals().front, 0
    niche = np.full(len(study), -2)
    while len(layer) and count < k:
        cells = np.hstack([goals[layer], study.matrix("decisions")[layer]])
        if len(firsts := _firsts(cells, k - count + 1)) > k - count:
            niche[layer] = -1
            break
        for first in firsts:
            niche[layer[(cells == cells[first]).all(axis=1)]] = count
            count += 1
        rest = np.flatnonzero(niche == -2)
        layer = rest[pareto_front(goals[rest])]
    return np.flatnonzero(niche > -2), niche[niche > -2]


def niches(pool: Pool, k: int, seed: int) -> Array:
    """The niche of each of the pool's rows."""
    labels, count = pool.settled.copy(), int(pool.settled.max()) + 1
    if (labels < 0).any():
        model = Chunk(min_size=2, max_depth=None, max_leaves=k - count, refine=_REFINE, scale=False, random_state=seed)
        labels[labels < 0] = count + model.fit(pool.points[labels < 0]).labels_
    return labels


def options_of(study: Study, pool: Pool, k: int, seed: int) -> list[Option]:
    labels, goals = niches(pool, k, seed), study.goals().values
    features = study.features("decisions") if study.table.decisions else []
    options = []
    for niche in range(labels.max() + 1):
        members, points = pool.rows[labels == niche], pool.points[labels == niche].astype(float)
        offsets = np.linalg.norm(points - points.mean(axis=0), axis=1).round(9)
        keys = (offsets, goals[members, 0]) if goals.shape[1] == 1 else (-scores_of(pool, members), offsets)
        row = int(members[np.lexsort(keys)[0]])
        rule = describe(study.table, features, members, pool.rows, true_of=row)
        options.append(Option(row, members, rule, row not in pool.front))
    return sorted(options, key=lambda option: goals[option.row].tolist())


def scores_of(pool: Pool, rows: Array) -> Array:
    return score(merit(-pool.merits[rows], goal_range(-pool.merits)))


def best_scores(study: Study, pool: Pool, k: int) -> Array:
    """The k qualifying rows that one score would pick."""
    rows = np.flatnonzero(pool.qualifies & complete(study.goals().values))
    return rows[np.lexsort((study.goals().values[rows, 0], -scores_of(pool, rows)))[:k]]


def coverage_gap(study: Study, pool: Pool, chosen: Array | list[int]) -> float:
    """The mean distance, in scaled goals, from a front row to the nearest chosen row."""
    places, picks = (merit(study.goals().values[rows], pool.bounds) for rows in (pool.front, chosen))
    return float(cdist(places, picks).min(axis=1).mean() / places.shape[1] ** 0.5)
