"""The forest on a table: one query's votes and neighbours, one node's choice, and recall over many queries."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from chunkviz.analysis.maps import Drawn, drawn, pca_plane, row_names
from chunkviz.common import Array, Progress, no_progress
from chunkviz.engine.forest.bins import Bins, bin_columns
from chunkviz.engine.forest.estimator import SPLITS, RandomBinaryForest, default_settings, majority
from chunkviz.engine.tree import AxisSplits, Tree
from chunkviz.project.cache import cached
from chunkviz.project.study import Study, sample_of
from chunkviz.tables.table import Feature, Table

HELD_OUT = 200
_VOTE_ROWS = 800
_SAME_DISTANCE = 1e-9


@dataclass(frozen=True)
class ForestSettings:
    trees: int
    leaf_size: int
    depth: int
    columns: int
    rule: str = "spread"
    seed: int = 0

    def estimator(self) -> RandomBinaryForest:
        return RandomBinaryForest(
            self.trees, self.leaf_size, self.depth, self.columns, self.rule, random_state=self.seed
        )


def usual_settings(study: Study) -> tuple[ForestSettings, int]:
    """The engine's defaults for this table, and its votes."""
    usual = default_settings(len(study), len(study.features("decisions")))
    shape = ForestSettings(usual["n_trees"], usual["leaf_size"], usual["max_depth"], usual["n_candidates"])
    return shape, usual["min_votes"]


def least_leaf_size(study: Study, trees: int) -> int:
    """Keeps the nodes of a forest that a visitor asks for within about 100 MB."""
    return max(2, len(study) * trees // 1_500_000)


@cached
def forest(study: Study, settings: ForestSettings, *, progress: Progress = no_progress) -> RandomBinaryForest:
    return settings.estimator().fit(study.matrix("decisions"), progress=progress)


def _without(row: int | None, distances: Array, rows: Array, k: int) -> tuple[Array, Array]:
    """A row is not its own neighbour."""
    others = rows[0] != row
    return distances[0][others][:k], rows[0][others][:k]


def similar_rows(study: Study, row: int, k: int = 10, progress: Progress = no_progress) -> tuple[Array, Array]:
    """Distances and rows, from a forest with the usual settings."""
    model = forest(study, usual_settings(study)[0], progress=progress)
    distances, rows = model.kneighbors(study.matrix("decisions")[[row]], k + 1)
    return _without(row, distances, rows, k)


@dataclass(frozen=True, eq=False)
class Neighbours:
    found: Array
    found_distances: Array
    exact: Array
    exact_distances: Array
    missed: Array
    """For each exact neighbour. A row found at the same distance stands in for it."""
    examined: int
    candidates: Array
    """Every row with a vote, and the exact neighbours."""
    candidate_distances: Array
    votes: Array
    """For each number of trees, each candidate's votes so far."""


def neighbours(
    study: Study, model: RandomBinaryForest, query: Array, row: int | None, k: int, votes: int
) -> Neighbours:
    """`row` is the query's own row, if it is one of the table's."""
    asked = k + (row is not None)
    distances, rows, examined = model.query([query], asked, min_votes=votes)
    found_distances, found = _without(row, distances, rows, k)
    exact_distances, exact = _without(row, *model.exact_kneighbors([query], asked), k)
    missed = ~np.isin(exact, found)
    for stand_in in found_distances[~np.isin(found, exact)]:
        missed[np.flatnonzero(missed & (np.abs(exact_distances - stand_in) <= _SAME_DISTANCE))[:1]] = False
    hits = model.hits(query)
    candidates = np.setdiff1d(np.concatenate([*hits, exact]), [-1 if row is None else row])
    tally = np.array([np.isin(candidates, leaf) for leaf in hits]).cumsum(axis=0, dtype=np.int16)
    gaps = np.linalg.norm(study.matrix("decisions")[candidates] - query, axis=1)
    return Neighbours(found, found_distances, exact, exact_distances, missed, int(examined[0]), candidates, gaps, tally)


def neighbourhood(study: Study, near: Neighbours, row: int | None) -> Drawn:
    """The table's map, sure to hold the query's row and its neighbours."""
    rows = study.drawn(None, near.found, near.exact, [] if row is None else [row])
    return drawn(study, pca_plane(study, "decisions"), rows)


@dataclass(frozen=True, eq=False)
class Ballot:
    """The true neighbours, and all the other rows with a vote or a sample of them."""

    names: Array
    is_true: Array
    distances: Array
    votes: Array
    """For each number of trees, each row's votes so far."""
    total: int


def ballot(study: Study, near: Neighbours) -> Ballot:
    is_true = np.isin(near.candidates, near.exact)
    shown = np.append(np.flatnonzero(is_true), sample_of(np.flatnonzero(~is_true), _VOTE_ROWS))
    names = row_names(study, near.candidates[shown])
    return Ballot(names, is_true[shown], near.candidate_distances[shown], near.votes[:, shown], len(is_true))


def encode(study: Study, values: pd.Series) -> Array:
    """A typed row as the forest sees it. What is left empty takes the column's median."""
    matrix, features = study.matrix("decisions"), study.features("decisions")
    query = np.zeros(len(features), np.float32)
    for at, feature in enumerate(features):
        value = values[feature.column]
        if feature.category is not None:
            query[at] = feature.level * (value == feature.category)
        elif pd.isna(value):
            query[at] = np.median(matrix[:, at])
        else:
            number = value.timestamp() if isinstance(value, pd.Timestamp) else float(value)
            query[at] = np.clip(feature.scaled(number), -1e6, 1e6)
    return query


def _in_words(table: Table, feature: Feature, threshold: float, goes_left: bool) -> str:
    if feature.category is None:
        value = feature.unscaled(threshold)
        # Enough digits to stay between the rows on either side, but not float32's noise.
        digits = 5 - math.floor(math.log10(feature.high / 2 - feature.low / 2))
        is_date = table.kinds[feature.column] == "date"
        bound = table.show_quantity(feature.column, value) if is_date else f"{round(float(value), digits):.15g}"
        return f"{feature.column} {'≤' if goes_left else '>'} {bound}"
    return f"{feature.column} {'≠' if goes_left else '='} {feature.category}"


def route(study: Study, tree: Tree[AxisSplits], query: Array) -> tuple[list[int], list[str]]:
    """The nodes that a query passes, root to leaf, and each test that it passes on the way."""
    nodes, tests, features = [0], [], study.features("decisions")
    while tree.left[node := nodes[-1]] >= 0:
        column, threshold = tree.splits.column[node], tree.splits.threshold[node]
        goes_left = bool(query[column] <= threshold)
        tests.append(_in_words(study.table, features[column], threshold, goes_left))
        nodes.append(int((tree.left if goes_left else tree.right)[node]))
    return nodes, tests


@dataclass(frozen=True, eq=False)
class Weighed:
    """A column that a node drew, on the rows that it counted, in the column's own units."""

    feature: Feature
    values: Array
    threshold: float | None
    spread: float
    """The mean distance from the threshold, as a share of the column's range."""
    left: int
    chosen: bool


@cached
def _bins(study: Study) -> Bins:
    return bin_columns(study.matrix("decisions"))


def weighed_columns(study: Study, model: RandomBinaryForest, number: int, path: str) -> list[Weighed]:
    """The engine's own weighing at one node, run again."""
    bins, features = _bins(study), study.features("decisions")
    candidates, rows, chosen = model.replay(number, path, bins)
    weighed = []
    for candidate in candidates:
        feature, scaled = (features[candidate.column], study.matrix("decisions")[rows, candidate.column].astype(float))
        edge = bins.edges[candidate.column, candidate.last_left]
        threshold = feature.unscaled(edge) if candidate.last_left >= 0 else None
        spread, left = candidate.spread / len(rows), int((scaled <= edge).sum())
        weighed.append(Weighed(feature, feature.unscaled(scaled), threshold, spread, left, candidate == chosen))
    return weighed


@dataclass(frozen=True, eq=False)
class Trial:
    """Held-out rows as queries against the rest. Each array has an entry for each count of trees."""

    queries: int
    trees: list[int]
    examined: dict[str, Array]
    recall: dict[str, Array]
    found: Array
    """Neighbours by the chosen rule with every tree."""
    exact: Array
    held_out: Array


def recall_of(found_distances: Array, exact_distances: Array) -> float:
    """A row tied in distance with the last true neighbour counts as found."""
    return float((found_distances <= exact_distances[:, -1:] + _SAME_DISTANCE).mean())


@cached
def trial(study: Study, settings: ForestSettings, votes: int, k: int, *, progress: Progress = no_progress) -> Trial:
    everyone, matrix = np.arange(len(study)), study.matrix("decisions")
    held_out = sample_of(everyone, min(HELD_OUT, max(1, len(study) // 5)), settings.seed)
    rest, queries = np.delete(everyone, held_out), matrix[held_out]
    counts = sorted({round(count) for count in np.geomspace(min(2 * votes, settings.trees), settings.trees, 9)})
    examined, recall, found = {}, {}, {}

    def report(forests: int, done: float) -> None:
        progress((forests + done) / len(SPLITS))

    for at, rule in enumerate(SPLITS):
        model = replace(settings, rule=rule).estimator()
        model.fit(matrix[rest], progress=partial(report, at))
        if not at:
            exact_distances, exact = model.exact_kneighbors(queries, k)
        answers = [model.query(queries, k, n_trees=count, min_votes=votes) for count in counts]
        examined[rule] = np.array([answer[2].mean() / len(rest) for answer in answers])
        recall[rule] = np.array([recall_of(answer[0], exact_distances) for answer in answers])
        found[rule] = answers[-1][1]
    return Trial(len(held_out), counts, examined, recall, rest[found[settings.rule]], rest[exact], held_out)


def accuracies(table: Table, label: str, tried: Trial) -> tuple[float, float]:
    """How often a vote among the neighbours gets a held-out row's label: by the forest, and exactly."""
    classes = pd.factorize(table.frame[label], use_na_sentinel=False)[0]
    by_forest, exactly = (
        (majority(classes[rows]) == classes[tried.held_out]).mean() for rows in (tried.found, tried.exact)
    )
    return float(by_forest), float(exactly)
