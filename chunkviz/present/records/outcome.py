"""The project's outcome as the pages meet it: what it can be, and what it is in the rows looked at."""

from chunkviz.project.cache import cached
from chunkviz.project.outcomes import Outcome, outcome_of
from chunkviz.project.project import Project
from chunkviz.project.study import Study
from chunkviz.tables.cells import category_name
from chunkviz.tables.codes import is_code
from chunkviz.tables.columns import MAX_CATEGORIES
from chunkviz.tables.errors import TableError
from chunkviz.tables.table import Table


def outcome_in(project: Project) -> Outcome | None:
    """None if none is chosen, or if these rows leave nothing to explain."""
    try:
        return outcome_of(project.study, *project.outcome_for(None))
    except TableError:
        return None


def explainable(table: Table) -> list[str]:
    return [name for name, kind in table.kinds.items() if kind in ("number", "category")]


@cached
def values_to_explain(study: Study, column: str) -> list[str]:
    """The commonest first."""
    counts = study.table.cells(column).value_counts().head(MAX_CATEGORIES)
    return [category_name(value) for value in counts.index[counts > 0].tolist()]


def first_value(study: Study, column: str) -> str | None:
    """For a column that was picked with no value: the commonest of many categories, where nothing else decides."""
    table = study.table
    if table.is_quantity(column) and not is_code(table, column):
        return None
    return values[0] if len(values := values_to_explain(study, column)) > 2 else None
