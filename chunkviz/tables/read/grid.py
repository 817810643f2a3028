"""What every file format is reduced to before it is tidied."""

import datetime
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa

from chunkviz.common import Array
from chunkviz.tables.read.numerals import decimal_mark
from chunkviz.tables.reading import Layout


@dataclass(frozen=True)
class Grid:
    """Cells by column: text, with '' for an empty cell, or numbers and dates where the format has types."""

    columns: list[pa.Array]
    layout: Layout
    names: list[str] | None = None
    """Given by formats that name their columns. Otherwise any header is still among the cells."""
    lines: Array | None = None
    """Each row's line in the file, where that is not just its position."""
    fields: Array | None = None
    """How many fields each line of a text file had."""
    line_word: str = "line"
    kinds: dict[int, str] = field(default_factory=dict)
    """The types that the file declares, by column."""
    roles: dict[int, str] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)

    def line_numbers(self) -> Array:
        return np.arange(1, len(self.columns[0]) + 1) if self.lines is None else self.lines


def text_array(cells: Sequence[str]) -> pa.Array:
    return pa.array(cells, pa.string())


def grid_of_values(columns: Sequence[Sequence[Any]], layout: Layout, **details: Any) -> Grid:
    """A grid from Python values of any type.

    Only cells that were already text can tell the decimal mark. True numbers are then spelled to match it.
    """
    texts = [text_array([cell for cell in column if isinstance(cell, str)]) for column in columns]
    mark = layout.decimal or decimal_mark(texts, None, [])
    spelled = [text_array([_spell(cell, mark) for cell in column]) for column in columns]
    return Grid(spelled, replace(layout, decimal=mark), **details)


def _spell(cell: Any, mark: str) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", mark)
    if isinstance(cell, bool | list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return "" if cell is None else str(cell)
