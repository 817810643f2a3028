"""Why a table is refused, and the limits on its size."""

import difflib
from collections.abc import Collection, Iterable

from chunkviz.tables.reading import Question, Reading

MAX_BYTES = 200 * 2**20
MAX_UNPACKED_BYTES = 2**30
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000
SPARE_ROWS = 1_000
"""Allowed on top of the limits while titles and footnotes are still among the rows."""


class TableError(ValueError):
    """The table cannot be used, and the message says why."""

    def __init__(self, message: str, question: Question | None = None) -> None:
        super().__init__(message)
        self.question = question
        self.sheets: tuple[str, ...] = ()
        """The sheets to choose from, if it was one sheet of a workbook that was refused."""
        self.reading: Reading | None = None
        """What was learnt before the refusal, if the file got as far as rows and columns."""


class NoGoalsError(TableError):
    """Something needs goals. Each way in says how to give them there."""


def check_size(rows: int, columns: int, spare_rows: int = 0) -> None:
    if columns > MAX_COLUMNS:
        raise TableError(f"The table has {columns:,} columns; the limit is 2,000 columns.")
    if rows - spare_rows > MAX_ROWS:
        raise TableError(f"The table has {rows:,} rows; the limit is 2 million rows.")
    if (rows - spare_rows) * columns > MAX_CELLS:
        raise TableError(f"The table has {rows:,} rows of {columns:,} columns; the limit is 50 million cells.")


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise TableError("The file unpacks to more than the limit of 1 GB.")


def require_columns(names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            alike = difflib.get_close_matches(str(name), known, 1)
            raise TableError(f"There is no column {quoted(name)}." + "".join(f" Is it {quoted(n)}?" for n in alike))


def quoted(text: object) -> str:
    """A user's text for a message, cut short if it is long. Pages show whatever stands in “ ” literally."""
    words = " ".join(str(text).replace("“", '"').replace("”", '"').split())
    return f"“{words[:57] + '…' if len(words) > 60 else words}”"


def listed(texts: Collection[str], most: int = 8) -> str:
    """“a”, “b” and “c”; past `most`, the rest are counted."""
    *first, last = [
        *map(quoted, list(texts)[:most]),
        *([f"{len(texts) - most:,} more"] if len(texts) > most else []),
    ] or ["none"]
    return f"{', '.join(first)} and {last}" if first else last


def grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """From (column, remark) pairs, the columns that share each remark."""
    columns: dict[str, list[str]] = {}
    for name, remark in pairs:
        columns.setdefault(remark, []).append(name)
    return columns
