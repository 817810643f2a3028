"""Which rows are within a user's limits."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from chunkviz.common import Array
from chunkviz.tables.errors import TableError, quoted
from chunkviz.tables.table import Table, show

Limits = Mapping[str, Any]
"""By column: (low, high) for numbers and dates, either of them None; the values allowed; or a text to look for."""


def qualifying(table: Table, limits: Limits) -> Array:
    """A mask of the rows. A row that lacks a limited number does not qualify."""
    mask = np.ones(len(table), bool)
    for name, limit in limits.items():
        if name not in table.kinds:
            raise TableError(f"There is no column {quoted(name)} to limit.")
        if table.is_quantity(name):
            values = table.numbers(name)
            for end, within in zip(_ends(table, name, limit), (np.greater_equal, np.less_equal), strict=True):
                if end is not None:
                    mask &= within(values, end)
        elif isinstance(limit, str):
            mask &= table.frame[name].astype("str").str.contains(limit, case=False, regex=False).to_numpy(bool)
        else:
            codes, names = table.categories(name)
            listed = np.isin(codes, [at for at, category in enumerate(names) if category in limit])
            mask &= listed | table.frame[name].isin(list(limit)).to_numpy()
    return mask


def _ends(table: Table, name: str, limit: Any) -> list[float | None]:
    try:
        low, high = limit
        if table.kinds[name] != "date":
            return [None if end is None else float(end) for end in (low, high)]
        ends = [None if end is None else pd.Timestamp(end) for end in (low, high)]
    except (TypeError, ValueError):
        raise TableError(f"A limit on {quoted(name)} must be (low, high), with None for no limit.") from None
    if ends[1] is not None and ends[1] == ends[1].normalize():
        ends[1] += pd.Timedelta(days=1, milliseconds=-1)  # up to a day means through that day
    return [None if end is None else end.timestamp() for end in ends]


def in_words(table: Table, name: str, limit: Any) -> str:
    if table.is_quantity(name):
        ends = zip(("at least", "at most"), limit, strict=True)
        return f"{name} " + " and ".join(
            f"{words} {end:.15g}" if isinstance(end, float) else f"{words} {end}"
            for words, end in ends
            if end is not None
        )
    if isinstance(limit, str):
        return f"{name} contains {limit}"
    return f"{name} is {' or '.join(map(show, limit))}"
