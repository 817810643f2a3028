"""Which rows an answer rests on, when the user's filter leaves some out."""

from dataclasses import dataclass

from chunkviz.project.limits import in_force, in_words
from chunkviz.project.project import Project


@dataclass(frozen=True)
class RowFilter:
    terms: list[str]
    kept: int
    total: int


def row_filter(project: Project) -> RowFilter | None:
    """None if there is no filter."""
    table, whole = project.table, project.table.whole
    terms = [in_words(whole, name, limit) for name, limit in in_force(project.filter).items()]
    return RowFilter(terms, len(table), len(whole)) if terms else None
