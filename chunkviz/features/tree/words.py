"""A selection, in words."""

from collections.abc import Sequence
from typing import Any

from chunkviz.features.tree.records.selection import Selected, Term
from chunkviz.present.records.outline import node_name
from chunkviz.project.limits import is_range
from chunkviz.project.study import ChunkTree
from chunkviz.tables.cells import in_figures
from chunkviz.tables.table import Table

_MOST_LISTED = 4


def end_words(end: Any) -> str:
    """One end of a range: a number, or a date as a limit stores it."""
    return in_figures(end) if isinstance(end, float) else str(end or "").replace("T", " ")


def categories_words(categories: Sequence[str]) -> str:
    if len(categories) <= _MOST_LISTED:
        return " or ".join(categories)
    return f"{categories[0]} or one of {len(categories) - 1} others"


def term_words(table: Table, term: Term) -> str:
    name, limit = term.column, term.limit
    if isinstance(limit, str):
        return f"{name} contains “{limit}”"
    if not is_range(table, name, limit):
        return f"{name} is {categories_words(limit)}"
    low, high = map(end_words, limit)
    if low and high:
        return f"{name} = {low}" if low == high else f"{name} {low} to {high}"
    return f"{name} ≥ {low}" if low else f"{name} ≤ {high}"


def selection_words(table: Table, tree: ChunkTree, selected: Selected) -> str:
    first = ["the lasso"] if len(selected.lasso) else [node_name(tree, selected.node)] if selected.node else []
    return " and ".join([*first, *(term_words(table, term) for term in selected.terms)]) or "all rows"
