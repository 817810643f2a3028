"""A segment's rule as limits on columns, so that it can be selected as terms that can be changed or removed."""

from typing import Any

import numpy as np
import pandas as pd

from chunkviz.common import Array
from chunkviz.project.limits import fitting, qualifying
from chunkviz.project.rules import Condition, roundest_between
from chunkviz.project.segments import Segment
from chunkviz.tables.cells import category_name
from chunkviz.tables.table import Table


def limits_of(table: Table, segment: Segment) -> dict[str, Any] | None:
    """None unless limits pass just the rows that the rule does. None can ask for a blank number, say."""
    rows, limits = np.arange(len(table)), dict[str, Any]()
    for column in dict.fromkeys(condition.column for condition in segment.conditions):
        conditions = [condition for condition in segment.conditions if condition.column == column]
        passes = np.logical_and.reduce([condition.holds(table, rows) for condition in conditions])
        found = fitting(table, {column: _limit(table, column, conditions, passes)})
        if not found or not np.array_equal(qualifying(table, found), passes):
            return None
        limits |= found
    return limits


def _limit(table: Table, column: str, conditions: list[Condition], passes: Array) -> list[Any] | str:
    if table.has_sentences(column):  # a text to look for, and never a list of whole sentences
        return str(conditions[0].shown or conditions[0].value)
    if not table.is_quantity(column) or table.words_for(column):
        return [category_name(value) for value in table.cells(column)[passes].drop_duplicates().tolist()]
    values = table.numbers(column)
    if not len(inside := values[passes & ~np.isnan(values)]):
        return []
    low, high = float(inside.min()), float(inside.max())
    below, above = values[values < low], values[values > high]
    if table.kinds[column] == "date":
        ends = ((low, below), (high, above))
        return [pd.Timestamp(end, unit="s").isoformat() if len(beyond) else None for end, beyond in ends]
    # A limit takes in its ends, so a bound stays as it is written only if no row outside lies on it.
    written = [end for one in conditions for end in (one.value, one.last) if isinstance(end, float)]
    first = last = None
    if len(below):
        first = next((end for end in written if below.max() < end <= low), 0.0 - roundest_between(-low, -below.max()))
    if len(above):
        last = next((end for end in written if high <= end < above.min()), roundest_between(high, above.min()))
    return [first, last]
