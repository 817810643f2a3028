"""The kinds of value that a link can carry, and how the project stores each.

A link names a column by its position, which is short and gives nothing away. The project stores its name.
"""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from chunkviz.common import counted
from chunkviz.project.project import Project
from chunkviz.tables.errors import MAX_COLUMNS, MAX_ROWS, TableError

AS_WRITTEN = "as the app wrote it"
_LONGEST_LASSO = 12_000


def _as_text(value: Any) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _same(_: Project, value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Param:
    default: Any
    parse: Callable[[str], Any]
    """Raises ValueError for anything but what `expects` describes."""
    expects: str
    least: float = 0
    most: float = 0
    format: Callable[[Any], str] = _as_text
    store: Callable[[Project, Any], Any] = _same
    restore: Callable[[Project, Any], Any] = _same
    """To and from what is kept among the page's views. Either may raise a ValueError or a LookupError."""
    get: Callable[[Project], Any] | None = None
    put: Callable[[Project, Any], object] | None = None
    """For a value that has a home of its own in the project."""
    resets: bool = True
    """Whether Reset puts it back."""
    follows: bool = False
    """Whether it stays when the user turns to another table."""
    private: bool = False
    """It tells of the table's cells or is work to keep, so an upload's links do not carry it."""

    @property
    def is_work(self) -> bool:
        """Then changing it is an edit, and a link that carries it only shows it."""
        return self.private and self.put is not None


def number(kind: type, default: float | None, least: float, most: float) -> Param:
    def parse(text: str) -> Any:
        if not least <= (value := kind(text)) <= most:
            raise ValueError(text)
        return value

    return Param(default, parse, f"a {'whole ' if kind is int else ''}number from {least:,} to {most:,}", least, most)


def choice(default: str | None, *others: str) -> Param:
    choices = [*([default] if default else []), *others]
    return Param(default, lambda text: choices[choices.index(text.lower())], f"one of {', '.join(choices)}")


def tab(default: str, *others: str) -> Param:
    """A way of looking, such as a tab or a kind of chart: neither Reset nor another table changes it."""
    return replace(choice(default, *others), resets=False, follows=True)


def flag() -> Param:
    words = ["false", "0", "off", "no", "true", "1", "on", "yes"]
    return Param(False, lambda text: words.index(text.lower()) >= 4, "true or false")


def text(pattern: str) -> Param:
    def parse(written: str) -> str:
        if not re.fullmatch(pattern, written):
            raise ValueError(written)
        return written

    return Param("", parse, AS_WRITTEN)


def path() -> Param:
    return text("[WE]{0,64}")


def names_as_read(project: Project) -> list[str]:
    return list(project.original.table.kinds)


def column() -> Param:
    return replace(
        number(int, None, 0, MAX_COLUMNS - 1),
        store=lambda project, at: names_as_read(project)[at],
        restore=lambda project, name: names_as_read(project).index(name),
        resets=False,
    )


def row(default: int | None = None) -> Param:
    """A position in the table on screen. The project stores the row's number, which a filter does not change."""

    def store(project: Project, at: int) -> int:
        if at >= len(project.table):
            raise TableError(f"There is no row {at}: the table has {counted(len(project.table), 'row')}, from 0.")
        return int(project.table.row_numbers([at])[0])

    return replace(
        number(int, default, 0, MAX_ROWS),
        store=store,
        restore=lambda project, stored: project.table.position_of(stored),
        resets=False,
    )


def by_column() -> Param:
    """A JSON value for each of some columns: {position: value}, and in a link [[position, value], …]."""

    def parse(written: str) -> dict[int, Any]:
        try:
            values = dict(json.loads(written, parse_constant=int))
        except (TypeError, RecursionError):
            raise ValueError(written) from None
        if not all(type(at) is int and 0 <= at < MAX_COLUMNS for at in values):
            raise ValueError(written)
        return values

    return Param(
        {},
        parse,
        AS_WRITTEN,
        format=lambda values: json.dumps(list(values.items()), separators=(",", ":")),
        store=lambda project, values: {names_as_read(project)[at]: value for at, value in values.items()},
        restore=lambda project, stored: {at: stored[n] for at, n in enumerate(names_as_read(project)) if n in stored},
        resets=False,
        private=True,
    )


def limits(field: str) -> Param:
    """The project's `limits` or its `filter`."""

    def get(project: Project) -> dict[int, Any]:
        return {list(project.table.kinds).index(name): limit for name, limit in getattr(project, field).items()}

    def put(project: Project, values: dict[int, Any]) -> None:
        getattr(project, f"set_{field}")({list(project.table.kinds)[at]: limit for at, limit in values.items()})

    return replace(by_column(), get=get, put=put)


def _selecting(field: str, param: Param) -> Param:
    def get(project: Project) -> Any:
        stored = getattr(project.choices.selection, field)
        return stored if stored == param.default else param.restore(project, stored)

    def put(project: Project, value: Any) -> None:
        stored = value if value == param.default else param.store(project, value)
        project.choose(selection=replace(project.choices.selection, **{field: stored}))

    return replace(param, get=get, put=put, resets=True)


def short_for(project: Project, packed: str) -> str:
    """Rows that are too many for a link go by a digest, which the table's cache can turn back."""
    if len(packed) <= _LONGEST_LASSO:
        return packed
    digest = "~" + hashlib.sha256(packed.encode()).hexdigest()[:24]
    project.original.cache.get(("lasso", digest), lambda: packed)
    return digest


def in_full(project: Project, written: str) -> str:
    def forgotten() -> str:
        raise TableError("Those rows were too many for a link, and this server no longer has them.")

    return project.original.cache.get(("lasso", written), forgotten) if written.startswith("~") else written


SELECTION = {
    "node": _selecting("node", path()),
    "row": _selecting("row", row()),
    "lasso": _selecting("lasso", replace(text(r"~?[\w-]*"), store=in_full, restore=short_for)),
}
"""For the pages that show the selection."""
