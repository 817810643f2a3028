"""What Python says to sheet.js, and what it answers."""

from collections.abc import Sequence

from typing_extensions import TypedDict


class SheetRow(TypedDict):
    line: int
    cells: Sequence[str]
    mark: str
    why: str
    marks: list[str]
    """What the line can be made."""


class SheetData(TypedDict):
    rows: list[SheetRow]
    word: str
    """What this kind of file calls a line."""


class Marking(TypedDict):
    line: int
    mark: str


class SheetAnswer(TypedDict):
    mark: Marking
