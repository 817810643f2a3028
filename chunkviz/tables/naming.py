"""What a table's rows are called, and which row a user means. These serve as methods of `Table`."""

import re
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from chunkviz.tables.cells import show_cell

if TYPE_CHECKING:
    from chunkviz.tables.table import Table


def name_column(table: "Table") -> str | None:
    """The label that best tells rows apart, words before numbers."""
    labels = [name for name in table.frame if table.roles[name] == "label" and table.kinds[name] != "empty"]
    top = table.frame.head(2000)
    return max(labels, key=lambda name: (table.kinds[name] == "text", top[name].nunique()), default=None)


def row_names(table: "Table", rows: Any) -> list[str]:
    """'datsun 1200 (row 61)', or just 'row 61'."""
    numbers = table.row_numbers(rows).tolist()
    if table.name_column is None:
        return [f"row {number}" for number in numbers]
    names = map(show_cell, table.frame[table.name_column].take(rows).tolist())
    kind = "" if table.kinds[table.name_column] == "text" else f"{table.name_column[:20]} "
    return [f"{kind}{name[:60]} (row {row})" for name, row in zip(names, numbers, strict=True)]


def row_name(table: "Table", row: int) -> str:
    return table.row_names([row])[0]


def find_row(table: "Table", text: str) -> int | None:
    """The position of the row that a user means, if there is one.

    That is the row with this name, or else this number, or else the first whose name holds the text.
    A number may be written "61", "row 61", or as `row_name` has it.
    """
    if not (text := text.strip().casefold()):
        return None
    cells = table.frame[table.name_column] if table.name_column else pd.Series([], dtype="str")
    names = cells.astype("str").str.casefold()
    written = re.fullmatch(r"(?:row )?(\d{1,9})|.*\(row (\d{1,9})\)", text, re.DOTALL)
    numbered = table.position_of(int(written[1] or written[2])) if written else None
    if numbered is not None and text == table.row_name(numbered).strip().casefold():
        return numbered
    found = [
        *np.flatnonzero(names == text)[:1],
        *([] if numbered is None else [numbered]),
        *np.flatnonzero(names.str.contains(text, regex=False))[:1],
    ]
    return int(found[0]) if found else None
