"""Know a group again by its rows, so that a name or an edit never passes to other rows."""

import numpy as np

from chunkviz.common import Array
from chunkviz.project.grouping import MARK_ROWS, Mark
from chunkviz.project.study import sample_of
from chunkviz.tables.table import Table

_LEAST_KEPT, _MOST_GROWTH = 0.85, 1.15


def mark_of(table: Table, labels: Array, group: int) -> Mark:
    rows = np.flatnonzero(labels == group)
    return Mark(tuple(table.row_numbers(sample_of(rows, MARK_ROWS)).tolist()), len(rows) / len(table.whole))


def marked_size(table: Table, mark: Mark) -> int:
    return round(mark.share * len(table.whole))


def group_with(table: Table, labels: Array, mark: Mark) -> int | None:
    """The group that has nearly all of the marked rows that a filter has left, and few others."""
    places = [at for at in map(table.position_of, mark.rows) if at is not None]
    if not places:
        return None
    hits = np.bincount(labels[places])
    group, expected = int(hits.argmax()), marked_size(table, mark) * len(places) / len(mark.rows)
    is_same = hits[group] >= _LEAST_KEPT * len(places) and (labels == group).sum() <= _MOST_GROWTH * expected
    return group if is_same else None
