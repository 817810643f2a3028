"""A row that someone typed, as the forest sees it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from chunkviz.common import Array
from chunkviz.tables.cells import seconds
from chunkviz.tables.table import Table
from chunkviz.tables.values import read_values


@dataclass(frozen=True)
class Outside:
    """A value beyond all that its column holds, as `Table.numbers` has them."""

    column: str
    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class TypedRow:
    query: Array
    """Shape (features,)."""
    outside: list[Outside]
    notes: list[str]
    is_stretched: bool
    """Whether it lies farther out than the table's encoder would put it."""
    values: dict[str, float]
    """By column: a quantity as `Table.numbers` has it, or a category's code."""


def typed_row(table: Table, cells: Mapping[str, Any]) -> TypedRow:
    """A scale that stops at its ends, for strays or by ranks, runs on for a typed value: far must not pass for near."""
    encoder = table.encoder(list(cells))
    encoded, notes = encoder.encode(pd.DataFrame([cells]))
    query, outside, widths = encoded[0].copy(), [], Counter(feature.column for feature in encoder.features)
    values = {name: _value(table, name, cell) for name, cell in cells.items()}
    for at, feature in enumerate(encoder.features):
        if not table.is_quantity(name := feature.column) or widths[name] > 1:
            continue
        value, own = values[name], table.numbers(name)
        if not np.isfinite(value) or not len(own := own[np.isfinite(own)]) or value in own:
            continue
        if not own.min() <= value <= own.max():
            outside.append(Outside(name, value, float(own.min()), float(own.max())))
        end = float(np.clip(value, feature.low, feature.high))
        if value != end and feature.high > feature.low and feature.scaled(value) == feature.scaled(end):
            query[at] += feature.weight * np.clip((value - end) / (feature.high - feature.low), -1e6, 1e6)
    return TypedRow(query, outside, notes, bool((query != encoded[0]).any()), values)


def _value(table: Table, name: str, cell: Any) -> float:
    if not table.is_quantity(name):
        names = list(table.categories(name)[1])
        return float(names.index(cell)) if cell in names else np.nan
    read = read_values(table, name, [cell]).values
    return float((seconds(read, table.frame[name].dt.tz) if table.kinds[name] == "date" else read)[0])
