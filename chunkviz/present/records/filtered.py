"""Which rows an answer rests on, when the user's filter or trail leaves some out."""

from dataclasses import dataclass

from chunkviz.project import trail
from chunkviz.project.limits import in_force, in_words
from chunkviz.project.project import Project


@dataclass(frozen=True)
class RowFilter:
    terms: list[str]
    kept: int
    total: int


def row_filter(project: Project) -> RowFilter | None:
    """None if all the rows are used."""
    table, whole = project.table, project.table.whole
    terms = [in_words(whole, name, limit) for name, limit in in_force(project.filter).items()]
    terms += map(trail.step_words, trail.in_force(project.choices.trail, table))
    return RowFilter(terms, len(table), len(whole)) if terms else None
