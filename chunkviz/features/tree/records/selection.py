"""What is selected on Explore: a node or a lasso, narrowed by terms on columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from chunkviz.common import Array
from chunkviz.project.cache import cached
from chunkviz.project.limits import qualifying
from chunkviz.project.project import Project
from chunkviz.project.study import Study
from chunkviz.tables.naming import ROW_NUMBER
from chunkviz.tables.table import Table


@dataclass(frozen=True, eq=False)
class Term:
    """A limit on one column, with the positions of the rows that meet it."""

    column: str
    limit: str | tuple[Any, ...]
    rows: Array


@dataclass(frozen=True, eq=False)
class Selected:
    node: int
    """In the project's tree. It is the root if there is a lasso, or a row is selected among terms."""
    row: int | None
    lasso: Array
    terms: list[Term]
    rows: Array
    """The positions of those that meet all of it. A selected row stands for its leaf."""

    @property
    def is_node(self) -> bool:
        return not self.terms and not len(self.lasso)


@cached
def _term(study: Study, column: str, limit: str | tuple[Any, ...]) -> Term:
    return Term(column, limit, np.flatnonzero(qualifying(study.table, {column: limit})))


def terms_of(project: Project) -> list[Term]:
    limits = project.terms.items()
    return [_term(project.study, name, limit if isinstance(limit, str) else tuple(limit)) for name, limit in limits]


def selected(project: Project) -> Selected:
    chosen, clustering, lasso, terms = project.choices.selection, project.clustering, project.lasso, terms_of(project)
    row = None if chosen.row is None or len(lasso) else project.table.position_of(chosen.row)
    if len(lasso) or (terms and row is not None):
        node = 0
    else:
        node = clustering.tree.find(chosen.node) if row is None else int(clustering.leaves_of(row))
    parts = [lasso if len(lasso) else clustering.tree.rows(node), *(term.rows for term in terms)]
    passed = np.zeros(len(project.table), np.int16)
    for rows in parts:
        passed[rows] += 1
    return Selected(node, row, lasso, terms, np.flatnonzero(passed == len(parts)))


def matches(table: Table, text: str) -> tuple[Array, list[str]]:
    """The rows that a user means, and the columns in which the text was found.

    A row's number or its full name means that row. Anything else means every row that holds it in some column of words.
    """
    row = table.find_row(text := text.strip())
    if not text or (row is not None and ROW_NUMBER.fullmatch(text)):
        return np.array([row] if text else [], int), []
    worded = [name for name in table.kinds if not table.is_quantity(name) and table.kinds[name] != "empty"]
    found = {name: mask for name in worded if (mask := qualifying(table, {name: text})).any()}
    if not found:
        return np.array([] if row is None else [row], int), []
    return np.flatnonzero(np.any(list(found.values()), axis=0)), list(found)
