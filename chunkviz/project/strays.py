"""The stray numbers and dates of a table: in their whole column, or among the rows of their category."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from chunkviz.common import Array
from chunkviz.engine.strays import strayness
from chunkviz.project.study import sample_of
from chunkviz.tables.table import Table

_FALSE_ALARMS = 0.002
"""For a whole table."""
_SAMPLE, _LEAST_EXPLAINED = 5_000, 0.5


class Stray(NamedTuple):
    times: float
    """How many times farther out than allowed it lies."""
    among: str | None
    """The column of categories, if it is a stray only among the rows of its own category."""


def stray_values(table: Table, quantities: list[str], categories: list[str]) -> dict[int, dict[str, Stray]]:
    """By the row's position, and then by column."""
    some = sample_of(np.arange(len(table)), _SAMPLE)
    codes = {name: table.categories(name)[0] for name in categories}
    found: dict[int, dict[str, Stray]] = {}
    for name in quantities:
        values, chance = table.numbers(name), _FALSE_ALARMS / (2 * len(quantities))
        overall, within = strayness(values, chance), np.zeros(len(values))
        if (among := _setting(values, codes, some)) is not None:
            for kind in (present := np.flatnonzero(np.bincount(codes[among]))):
                rows = np.flatnonzero(codes[among] == kind)
                within[rows] = strayness(values[rows], chance / len(present))
        for row in np.flatnonzero(times := np.maximum(overall, within)):
            found.setdefault(int(row), {})[name] = Stray(float(times[row]), None if overall[row] else among)
    return found


def _setting(values: Array, codes: dict[str, Array], some: Array) -> str | None:
    """The category that explains most of a column, if one explains half. By ranks, which no stray sways."""
    some = some[np.isfinite(values[some])]
    if not codes or not len(some):
        return None
    ranks = pd.Series(values[some]).rank().to_numpy() - (len(some) + 1) / 2
    between = {
        name: (np.bincount(one[some], ranks) ** 2 / np.maximum(np.bincount(one[some]), 1)).sum()
        for name, one in codes.items()
    }
    best = max(between, key=between.__getitem__)
    return best if between[best] > _LEAST_EXPLAINED * (ranks @ ranks) else None
