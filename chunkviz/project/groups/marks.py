"""Know a group again by its rows, so that a name or an edit never passes to other rows."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from chunkviz.common import Array
from chunkviz.project.choices import pack_rows, unpack_rows
from chunkviz.project.grouping import MARK_ROWS, Mark
from chunkviz.project.study import sample_of
from chunkviz.tables.table import Table

_LEAST_KEPT, _MOST_GROWTH = 0.85, 1.15
_MOST_ROWS = 20_000
"""A larger table is marked by a sample, unless that would hold too few of the group's rows."""


@dataclass(frozen=True, eq=False)
class Remaining:
    """The positions of the marked rows that a table has now."""

    members: Array
    others: Array | None
    """Those that were there too, in other groups. None if the mark does not tell."""


def mark_of(table: Table, labels: Array, group: int) -> Mark:
    rows = np.flatnonzero(labels == group)
    seen = sample_of(np.arange(len(table)), max(_MOST_ROWS, MARK_ROWS * len(table) // len(rows)))
    members, others = (pack_rows(table.row_numbers(seen[(labels[seen] == group) == side])) for side in (True, False))
    sample = tuple(table.row_numbers(sample_of(rows, MARK_ROWS)).tolist())
    return Mark(sample, len(rows) / len(table.whole), members, others)


def marked_size(table: Table, mark: Mark) -> int:
    return round(mark.share * len(table.whole))


def positions(table: Table, numbers: Array) -> Array:
    """Where the table has the rows with these numbers, if it has them."""
    if table.subset:
        return np.flatnonzero(np.isin(table.subset.rows, numbers))
    return np.asarray(numbers[numbers < len(table)])


def remaining(table: Table, mark: Mark) -> Remaining:
    if mark.members:
        with suppress(ValueError):  # damaged: the sample still serves
            return Remaining(positions(table, unpack_rows(mark.members)), positions(table, unpack_rows(mark.others)))
    return Remaining(positions(table, np.array(mark.rows)), None)


def group_with(table: Table, labels: Array, mark: Mark) -> int | None:
    """The group that has nearly all of the marked rows, and few others. Only rows there both then and now count."""
    rows = remaining(table, mark)
    if not len(rows.members):
        return None
    hits = np.bincount(labels[rows.members])
    group = int(hits.argmax())
    if rows.others is None:
        # The share of the sample that a filter has left tells the group's size only roughly.
        left = len(rows.members) / len(mark.rows)
        then = marked_size(table, mark) * min(1, left + 2 * np.sqrt(left * (1 - left) / len(mark.rows)))
        now = (labels == group).sum()
    else:
        then, now = len(rows.members), hits[group] + (labels[rows.others] == group).sum()
    return group if hits[group] >= _LEAST_KEPT * len(rows.members) and now <= _MOST_GROWTH * then else None


def is_unchanged(table: Table, labels: Array, mark: Mark, group: int) -> bool:
    """Whether no row has moved into the group or out of it. A filter moves none."""
    rows = remaining(table, mark)
    if rows.others is None:
        return marked_size(table, mark) == int((labels == group).sum())
    return bool((labels[rows.members] == group).all() and (labels[rows.others] != group).all())
