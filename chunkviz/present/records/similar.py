"""A table's forest with the usual settings, and the rows that it finds like one."""

from chunkviz.common import Array, Progress, no_progress
from chunkviz.engine.forest.estimator import RandomBinaryForest
from chunkviz.project.cache import cached
from chunkviz.project.study import Study


@cached
def usual_forest(study: Study, *, progress: Progress = no_progress) -> RandomBinaryForest:
    return RandomBinaryForest().fit(study.matrix("decisions"), progress=progress)


def without_own_row(row: int | None, distances: Array, rows: Array, k: int) -> tuple[Array, Array]:
    """A row is not its own neighbour."""
    others = rows[0] != row
    return distances[0][others][:k], rows[0][others][:k]


def similar_rows(study: Study, row: int, k: int = 10, progress: Progress = no_progress) -> tuple[Array, Array]:
    """Distances and rows, from a forest with the usual settings."""
    distances, rows = usual_forest(study, progress=progress).kneighbors(study.matrix("decisions")[[row]], k + 1)
    return without_own_row(row, distances, rows, k)
