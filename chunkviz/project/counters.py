"""Columns that only count the rows, such as order numbers. They say nothing about a row."""

import numpy as np

from chunkviz.tables.table import Table

_LEAST_ROWS, _MOSTLY = 10, 0.9
_YEARS = (1500, 2200)


def counts_rows(table: Table, name: str) -> bool:
    """Whether whole numbers go up or down by one with the rows, or did before the table was sorted or thinned."""
    if table.kinds[name] != "number" or name in table.goals:
        return False
    values = table.numbers(name)
    rows = np.flatnonzero(np.isfinite(values))
    values = values[rows]
    if len(rows) < _LEAST_ROWS or (values != values.round()).any():
        return False
    low, high = values.min(), values.max()
    if _YEARS[0] <= low and high <= _YEARS[1]:
        return False
    steps = np.diff(values) / np.diff(table.row_numbers(rows))
    if max(np.mean(steps == 1), np.mean(steps == -1)) >= _MOSTLY:
        return True
    # Shuffled numbers from 0 or 1 may as well be a ranking, or the levels of a design.
    return bool(
        low > 1 and _MOSTLY * (high - low) <= len(rows) <= high - low + 1 and len(np.unique(values)) == len(rows)
    )
