"""How a table was read. A project file stores this record, so it holds only what JSON can."""

from dataclasses import dataclass, field

from chunkviz.tables.errors import Question

KINDS = ("number", "category", "date", "text")
"""The types that a column can be given."""


@dataclass(frozen=True)
class Layout:
    """How a file is laid out. None is 'work it out' going in, and 'does not apply' coming out."""

    separator: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    header: int | None = None
    """The header's line, counted from 1; 0 if there is none."""
    sheet: str | None = None
    day_first: bool | None = None


@dataclass(frozen=True)
class Reading:
    layout: Layout = field(default_factory=Layout)
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()
