"""The forest on a table, and one query's votes and neighbours."""

from dataclasses import dataclass

import numpy as np

from chunkviz.common import Array, Progress, no_progress
from chunkviz.engine.forest.estimator import RandomBinaryForest
from chunkviz.present.records.maps import row_names
from chunkviz.present.records.similar import usual_forest, without_own_row
from chunkviz.project.cache import cached
from chunkviz.project.study import Study, sample_of

_VOTE_ROWS = 800
_SAME_DISTANCE = 1e-9


@dataclass(frozen=True)
class ForestSettings:
    trees: int
    leaf_size: int
    depth: int
    columns: int
    rule: str = "means"
    seed: int = 0

    def estimator(self) -> RandomBinaryForest:
        return RandomBinaryForest(
            self.trees, self.leaf_size, self.depth, self.columns, self.rule, random_state=self.seed
        )


@cached
def usual_settings(study: Study, *, progress: Progress = no_progress) -> tuple[ForestSettings, int]:
    """What the engine chooses for this table, and its votes. It has to grow a forest to find out."""
    usual = usual_forest(study, progress=progress).settings_
    shape = ForestSettings(usual["n_trees"], usual["leaf_size"], usual["max_depth"], usual["n_candidates"])
    return shape, usual["min_votes"]


def least_leaf_size(study: Study, trees: int) -> int:
    """Keeps the nodes of a forest that a visitor asks for within about 100 MB."""
    return max(2, len(study) * trees // 1_500_000)


@cached
def _other_forest(study: Study, settings: ForestSettings, *, progress: Progress = no_progress) -> RandomBinaryForest:
    return settings.estimator().fit(study.matrix("decisions"), progress=progress)


def forest(study: Study, settings: ForestSettings, *, progress: Progress = no_progress) -> RandomBinaryForest:
    if settings == usual_settings(study, progress=progress)[0]:
        return usual_forest(study, progress=progress)
    return _other_forest(study, settings, progress=progress)


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The query's own row is counted nowhere."""

    found: Array
    found_distances: Array
    exact: Array
    exact_distances: Array
    missed: Array
    """For each exact neighbour. A row found at the same distance stands in for it."""
    examined: Array
    others: int
    """How many rows might have been examined."""
    asked: int
    needed: int
    """The votes that a row really needed, which are fewer than those `asked` if too few rows had those."""
    widened: bool
    """Whether the leaves held too few rows, so that larger nodes voted."""
    hits: list[Array]
    """The rows that each tree voted for."""


def neighbours(
    study: Study, model: RandomBinaryForest, query: Array, row: int | None, k: int, votes: int
) -> Neighbours:
    """`row` is the query's own row, if it is one of the table's."""
    wanted = k + (row is not None)
    found_distances, found = without_own_row(row, *model.query([query], wanted, min_votes=votes)[:2], k)
    exact_distances, exact = without_own_row(row, *model.exact_kneighbors([query], wanted), k)
    missed = ~np.isin(exact, found)
    for stand_in in found_distances[~np.isin(found, exact)]:
        missed[np.flatnonzero(missed & (np.abs(exact_distances - stand_in) <= _SAME_DISTANCE))[:1]] = False
    election = model.election(query, wanted, min_votes=votes)
    hits = [rows[rows != row] for rows in election.hits]
    examined = np.flatnonzero(np.bincount(np.concatenate(hits)) >= election.needed)
    answers = found, found_distances, exact, exact_distances, missed
    return Neighbours(
        *answers, examined, len(study) - (row is not None), votes, election.needed, election.widened, hits
    )


def pictures(study: Study, points: Array) -> Array:
    """Rows of the matrix whose columns are the pixels of a square, as squares of ink from 0 to 1."""
    side, features = study.table.picture_side, study.features("decisions")
    ink = np.column_stack([feature.unscaled(values) for feature, values in zip(features, points.T, strict=True)])
    return np.asarray(ink / (max(feature.high for feature in features) or 1)).clip(0, 1).reshape(-1, side, side)


@dataclass(frozen=True, eq=False)
class VoteCounts:
    """The true neighbours, and all the other rows with a vote or a sample of them."""

    names: Array
    is_true: Array
    distances: Array
    votes: Array
    """For each number of trees, each row's votes so far."""
    total: int
    needed: int


def vote_counts(study: Study, near: Neighbours, query: Array) -> VoteCounts:
    """A sample keeps rows on both sides of the threshold, however few are above it."""
    voted = np.setdiff1d(np.concatenate(near.hits), near.exact)
    is_examined = np.isin(voted, near.examined)
    sides = [voted] if len(voted) <= _VOTE_ROWS else [voted[is_examined], voted[~is_examined]]
    shown = np.concatenate([near.exact, *(sample_of(side, _VOTE_ROWS // len(sides)) for side in sides)])
    votes = np.array([np.isin(shown, rows) for rows in near.hits]).cumsum(axis=0, dtype=np.int16)
    distances = np.linalg.norm(study.matrix("decisions")[shown].astype(float) - query, axis=1)
    is_true = np.arange(len(shown)) < len(near.exact)
    return VoteCounts(row_names(study, shown), is_true, distances, votes, len(voted) + len(near.exact), near.needed)
