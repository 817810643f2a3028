"""Which rows are within a user's limits."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from chunkviz.common import Array
from chunkviz.tables import yes_no
from chunkviz.tables.cells import MISSING, category_name, in_figures, show_cells
from chunkviz.tables.errors import TableError, quoted
from chunkviz.tables.table import Table
from chunkviz.tables.values import read_value, read_values

_STORED_DATE = re.compile(r"\d{4}-\d\d-\d\d(T[\d:.]+)?")

Limits = Mapping[str, Any]
"""By column: (low, high) for numbers and dates, either of them None; the values allowed; or a text to look for."""


def qualifying(table: Table, limits: Limits) -> Array:
    """A mask of the rows. A row that lacks a limited number does not qualify."""
    mask = np.ones(len(table), bool)
    for name, limit in limits.items():
        table.require_columns([name])
        if isinstance(limit, Collection) and is_open(limit):
            continue
        limit = _as_words(table, name, limit)
        if is_range(table, name, limit):
            values = table.numbers(name)
            for end, within in zip(_ends(table, name, limit), (np.greater_equal, np.less_equal), strict=True):
                if end is not None:
                    mask &= within(values, end)
        elif isinstance(limit, str):
            mask &= table.cells(name).astype("str").str.contains(limit, case=False, regex=False).to_numpy(bool)
        elif table.words_for(name):
            mask &= table.cells(name).fillna(MISSING).isin(_categories(table, name, limit)).to_numpy()
        else:
            (codes, names), wanted = table.categories(name), _categories(table, name, limit)
            listed = np.isin(codes, [at for at, category in enumerate(names) if category in wanted])
            mask &= listed | table.frame[name].isin([*limit, *wanted]).to_numpy()
    return mask


def checked_limits(table: Table, limits: Limits) -> dict[str, Any]:
    """In the plain form that is stored. Raises a TableError for one that does not fit its column."""
    table.require_columns(limits)
    return {name: _plain(table, name, limit) for name, limit in limits.items()}


def fitting(table: Table, limits: Limits) -> dict[str, Any]:
    """Those of the limits that fit the table as it now is."""
    kept: dict[str, Any] = {}
    for name, limit in limits.items():
        with suppress(TableError):
            kept |= checked_limits(table, {name: limit})
    return kept


def is_open(limit: Any) -> bool:
    """Whether a limit is still blank, and so lets every row through."""
    return all(end is None for end in limit)


def in_force(limits: Limits) -> dict[str, Any]:
    return {name: limit for name, limit in limits.items() if not is_open(limit)}


def is_range(table: Table, name: str, limit: Any) -> bool:
    """Whether a limit is (low, high). A goal of yes and no holds numbers, but may be limited by its words too."""
    if not table.words_for(name) or not isinstance(limit, Collection):
        return table.is_quantity(name)
    are_texts = all(isinstance(each, str) for each in limit)
    return not (isinstance(limit, str) or (are_texts and (len(limit) != 2 or yes_no.are_yes_no(limit))))


def _as_words(table: Table, name: str, limit: Any) -> Any:
    """A range that was set while a column of yes and no was a goal, as the words that lie in it."""
    is_pair = isinstance(limit, list | tuple) and len(limit) == 2
    if not (is_pair and all(end is None or isinstance(end, float) for end in limit) and table.is_yes_no(name)):
        return limit
    truths = yes_no.as_numbers(words := pd.Series(table.whole.categories(name)[1]))
    low, high = (usual if end is None else end for end, usual in zip(limit, (0, 1), strict=True))
    return [] if is_open(limit) else words[truths.between(low, high)].tolist() or limit


def _plain(table: Table, name: str, limit: Any) -> Any:
    limit = _as_words(table, name, limit)
    if table.kinds[name] == "date":
        return [day and day.isoformat().removesuffix("T00:00:00") for day in _read_ends(table, name, limit)]
    if is_range(table, name, limit):
        return [None if end is None or not np.isfinite(end) else end for end in _read_ends(table, name, limit)]
    if isinstance(limit, str):
        return limit
    if not isinstance(limit, Collection) or not all(map(pd.api.types.is_scalar, limit)):
        raise TableError(f"A limit on {quoted(name)} must be a list of its values, or a text to look for.")
    return _categories(table, name, limit)


def _categories(table: Table, name: str, limit: Collection[Any]) -> list[str]:
    """In the column's own spelling."""
    names = [category_name(value) for value in limit if value is not None]
    if table.kinds[name] == "category" and set(names) <= set(table.categories(name)[1]):
        return names
    read = read_values(table, name, names).values
    read = read.map(words) if (words := table.words_for(name)) else read
    return [own if pd.notna(own) else given for own, given in zip(read, names, strict=True)]


def _read_ends(table: Table, name: str, limit: Any) -> list[Any]:
    """As floats, or as dates by the clock on the wall."""
    try:
        low, high = [] if isinstance(limit, str | Mapping) else limit
        return [_read_end(table, name, end) for end in (low, high)]
    except TableError:
        raise
    except (TypeError, ValueError, OverflowError):
        raise TableError(f"A limit on {quoted(name)} must be (low, high), with None for no limit.") from None


def _read_end(table: Table, name: str, end: Any) -> Any:
    is_date = table.kinds[name] == "date"
    if isinstance(end, str) and not (is_date and _STORED_DATE.fullmatch(end)):
        end = read_value(table, name, end)
    if end is None:
        return None
    if not is_date:
        return float(end)
    if (day := pd.Timestamp(end)) is pd.NaT:
        raise ValueError(end)
    return day.tz_localize(None)


def _ends(table: Table, name: str, limit: Any) -> list[float | None]:
    ends = _read_ends(table, name, limit)
    if table.kinds[name] != "date":
        return ends
    if ends[1] is not None and ends[1] == ends[1].normalize():
        ends[1] += pd.Timedelta(days=1, milliseconds=-1)  # up to a day means through that day
    return [None if end is None else end.timestamp() for end in ends]


def in_words(table: Table, name: str, limit: Any) -> str:
    if is_range(table, name, limit):
        ends = zip(("at least", "at most"), limit, strict=True)
        return f"{name} " + " and ".join(
            f"{words} {in_figures(end)}" if isinstance(end, float) else f"{words} {end}"
            for words, end in ends
            if end is not None
        )
    if isinstance(limit, str):
        return f"{name} contains {limit}"
    return f"{name} is {' or '.join(show_cells(limit))}"
