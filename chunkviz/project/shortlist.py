"""`shortlist`: from a Pareto front to a few good rows that are unlike each other."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from chunkviz.common import Array
from chunkviz.engine.chunk import Chunk
from chunkviz.engine.goals import complete, merit, pareto_front
from chunkviz.engine.runtime import require_choice, require_whole
from chunkviz.project.limits import Limits, qualifying
from chunkviz.project.rules import Description, describe
from chunkviz.project.settings import SPACES
from chunkviz.project.study import ChunkTree, Study
from chunkviz.tables.errors import TableError
from chunkviz.tables.table import Table

_REFINE = 5


@dataclass(frozen=True, eq=False)
class Option:
    row: int
    """The niche's most central row."""
    members: Array
    rule: Description | None
    """What tells the niche from the other niches' rows; None if no short rule does."""
    dominated: bool
    """Whether another qualifying row beats this one outright."""
    path: str


@dataclass(frozen=True, eq=False)
class Pool:
    """The rows to be split into niches."""

    qualifies: Array
    front: Array
    rows: Array
    """The front with as many further layers as it takes to tell k rows apart or, with one goal, the best tenth."""
    space: str
    points: Array


def shortlist(
    table: Table, k: int = 5, space: str = "goals", random_state: int = 0, limits: Limits | None = None
) -> list[Option]:
    """Up to k options: one row from each niche of the front within the limits, in order of the first goal."""
    study = Study(table)
    return options_of(study, pool_of(study, k, space, limits or {}), k, random_state)


def pool_of(study: Study, k: int, space: str, limits: Limits) -> Pool:
    require_whole("k", k, 1)
    require_choice("space", space, SPACES)
    if not study.table.goals:
        raise TableError("The table has no goals. Give at least one column the role minimize or maximize.")
    goals, qualifies = study.goals().values, qualifying(study.table, limits)
    scored = np.flatnonzero(qualifies & complete(goals))
    if not len(scored):
        raise TableError("No row with every goal is within the limits. Loosen or remove a limit.")
    front = study.goals().front if qualifies.all() else scored[pareto_front(goals[scored])]
    space = "decisions" if goals.shape[1] == 1 else space
    matrix, rows = study.matrix(space), front
    if goals.shape[1] == 1:
        rows = scored[goals[scored, 0] <= np.quantile(goals[scored, 0], 0.1, method="inverted_cdf")]
    while len(rows) < len(scored) and not _has_distinct(matrix[rows], k):
        rest = np.setdiff1d(scored, rows, assume_unique=True)
        if not _has_distinct(matrix[np.append(rows, rest)], len(np.unique(matrix[rows], axis=0)) + 1):
            break  # no layer would add anything new
        rows = np.union1d(rows, rest[pareto_front(goals[rest])])
    return Pool(qualifies, front, rows, space, matrix[rows])


def _has_distinct(points: Array, count: int) -> bool:
    for _ in range(count - 1):
        if not len(points):
            break
        points = points[(points != points[0]).any(axis=1)]
    return len(points) > 0


def niches(pool: Pool, k: int, seed: int) -> ChunkTree:
    """A tree over the pool's rows, by their places in the pool."""
    model = Chunk(min_size=2, max_depth=None, max_leaves=k, refine=_REFINE, scale=False, random_state=seed)
    return model.fit(pool.points).tree_


def options_of(study: Study, pool: Pool, k: int, seed: int) -> list[Option]:
    tree, on_front = niches(pool, k, seed), np.isin(pool.rows, pool.front)
    features = study.features("decisions") if study.table.decisions else []
    options = []
    for leaf in tree.leaves:
        places = np.sort(tree.rows(leaf))
        points = pool.points[places].astype(float)
        offsets = np.linalg.norm(points - points.mean(axis=0), axis=1).round(9)
        centre = places[np.lexsort((-study.goals().scores[pool.rows[places]], ~on_front[places], offsets))[0]]
        members = pool.rows[places]
        rule = describe(study.table, features, members, pool.rows)
        options.append(Option(int(pool.rows[centre]), members, rule, not on_front[centre], tree.path(leaf)))
    return sorted(options, key=lambda option: study.goals().values[option.row].tolist())


def best_scores(study: Study, pool: Pool, k: int) -> Array:
    """The k qualifying rows that one score would pick."""
    scores = study.goals().scores
    rows = np.flatnonzero(pool.qualifies & np.isfinite(scores))
    return rows[np.argsort(-scores[rows], kind="stable")[:k]]


def coverage_gap(study: Study, front: Array, chosen: Array | list[int]) -> float:
    """The mean distance, in scaled goals, from a front row to the nearest chosen row."""
    goals = study.goals()
    places, picks = (merit(goals.values[rows], goals.bounds) for rows in (front, chosen))
    return float(cdist(places, picks).min(axis=1).mean() / places.shape[1] ** 0.5)
