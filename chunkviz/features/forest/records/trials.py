"""The forest tried on rows that were kept out of it: how many neighbours it misses, and how well they predict."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from chunkviz.common import Array, Progress, no_progress, part_of
from chunkviz.engine.forest.estimator import majority
from chunkviz.engine.forest.grow import SPLITS
from chunkviz.engine.forest.search import recall_of
from chunkviz.features.forest.records.neighbours import ForestSettings
from chunkviz.project.cache import cached
from chunkviz.project.study import Study, sample_of
from chunkviz.tables.cells import show_cell

LEAST_LABELLED = 5
_RECALL_ROWS, _PREDICTED_ROWS = 200, 500


@dataclass(frozen=True, eq=False)
class Trial:
    """Held-out rows as queries against the rest. For each rule, an array has an entry for each count of trees."""

    queries: int
    trees: list[int]
    examined: dict[str, Array]
    recall: dict[str, Array]
    lowered: dict[str, int]
    """For how many queries too few rows had the votes asked for, with every tree."""


@dataclass(frozen=True)
class Prediction:
    """How often a vote among a held-out row's neighbours gets its label. Rows with no label take no part."""

    labelled: int
    queries: int
    by_forest: float
    exactly: float
    commonest: str
    commonest_share: float
    """Of the labelled rows."""


def _held_out(rows: Array, most: int, seed: int) -> tuple[Array, Array]:
    """A fifth of the rows at most, and the rest."""
    held_out = sample_of(rows, min(most, max(1, len(rows) // 5)), seed)
    return held_out, rows[~np.isin(rows, held_out)]


@cached
def trial(study: Study, settings: ForestSettings, votes: int, k: int, *, progress: Progress = no_progress) -> Trial:
    held_out, rest = _held_out(np.arange(len(study)), _RECALL_ROWS, settings.seed)
    queries, data = study.matrix("decisions")[held_out], study.matrix("decisions")[rest]
    counts = sorted({round(count) for count in np.geomspace(min(2 * votes, settings.trees), settings.trees, 9)})
    examined, recall, lowered, exact = {}, {}, {}, None
    for at, rule in enumerate(SPLITS):
        stage = part_of(progress, at, len(SPLITS))
        model = replace(settings, rule=rule).estimator().fit(data, progress=part_of(stage, 0, 10, size=7))
        if exact is None:
            exact = model.exact_kneighbors(queries, k, progress=part_of(stage, 7, 10))[0]
        examined[rule], recall[rule] = np.empty((2, len(counts)))
        for step, count in enumerate(counts):
            asking = part_of(part_of(stage, 8, 10), step, len(counts))
            distances, _, rows = model.query(queries, k, n_trees=count, min_votes=votes, progress=asking)
            examined[rule][step], recall[rule][step] = rows.mean() / len(rest), recall_of(distances, exact)
        lowered[rule] = int((model.votes_needed(queries, k, min_votes=votes) < votes).sum())
        stage(1)
    return Trial(len(held_out), counts, examined, recall, lowered)


@cached
def prediction(
    study: Study, label: str, settings: ForestSettings, votes: int, k: int, *, progress: Progress = no_progress
) -> Prediction | None:
    """None if too few rows have a label."""
    classes, names = pd.factorize(study.table.frame[label])
    labelled, matrix = np.flatnonzero(classes >= 0), study.matrix("decisions")
    if len(labelled) < LEAST_LABELLED:
        return None
    held_out, rest = _held_out(labelled, _PREDICTED_ROWS, settings.seed)
    model = settings.estimator().fit(matrix[rest], progress=part_of(progress, 0, 10, size=6))
    found = model.query(matrix[held_out], k, min_votes=votes, progress=part_of(progress, 6, 10))[1]
    exact = model.exact_kneighbors(matrix[held_out], k, progress=part_of(progress, 7, 10, size=3))[1]
    by_forest, exactly = (float((majority(classes[rest[rows]]) == classes[held_out]).mean()) for rows in (found, exact))
    sizes = np.bincount(classes[labelled])
    commonest = show_cell(names[int(sizes.argmax())])
    return Prediction(len(labelled), len(held_out), by_forest, exactly, commonest, int(sizes.max()) / len(labelled))
