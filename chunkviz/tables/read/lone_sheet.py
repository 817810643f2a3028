"""One sheet's cells, apart from its workbook. A saved project stores this in place of the workbook, as JSON."""

import gzip
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from chunkviz.tables.errors import SPARE_ROWS, TableError, check_size
from chunkviz.tables.read.grid import spell

START = b'{"format":"chunkviz sheet"'


@dataclass(frozen=True, slots=True)
class Shown:
    """A cell that is neither text nor a plain number, such as a date or a padded code."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """Its field names are a stored format."""

    format: Literal["chunkviz sheet"] = "chunkviz sheet"
    name: str
    corner: tuple[int, int]
    """The first cell's row and column, from 0."""
    rows: list[list[str | bool | int | float | Shown]]
    hidden: list[int] = field(default_factory=list)
    """The places in a row of the hidden columns that hold anything."""
    headings: list[int] = field(default_factory=list)
    """The rows that are one cell from side to side."""
    has_merges: bool = False
    has_unsaved_formulas: bool = False
    may_hide_columns: bool = False
    """Which of them are hidden could not be told."""

    def without_hidden(self) -> "Sheet":
        if not (hidden := set(self.hidden)):
            return self
        rows = [[cell for at, cell in enumerate(row) if at not in hidden] for row in self.rows]
        return replace(self, rows=rows, hidden=[])

    def packed(self) -> bytes:
        def stored(cell: Any) -> Any:
            return cell if isinstance(cell, str | int | float) else Shown(spell(cell, "."))

        plain = replace(self, rows=[list(map(stored, row)) for row in self.rows])
        return gzip.compress(to_json(plain), compresslevel=1, mtime=0)


_SHEETS = TypeAdapter(Sheet)


def parsed_sheet(text: bytes) -> Sheet:
    damaged = TableError("The stored sheet is damaged.")
    try:
        sheet = _SHEETS.validate_json(text)
    except ValidationError:
        raise damaged from None
    height, width = len(sheet.rows), max(map(len, sheet.rows), default=0)
    check_size(height, width, SPARE_ROWS)
    places = ((sheet.hidden, width), (sheet.headings, height), (sheet.corner, 2**30))
    if any(len(row) != width for row in sheet.rows) or not all(0 <= at < end for some, end in places for at in some):
        raise damaged
    return sheet
