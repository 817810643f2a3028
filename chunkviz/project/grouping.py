"""What the user chose about the groups. It is stored in project files."""

from dataclasses import dataclass
from typing import Literal

from chunkviz.tables.errors import TableError

MOST_GROUPS, MOST_EDITS, MOST_NAMES, LONGEST_NAME, MARK_ROWS = 100, 50, 200, 80, 48
MOST_SHELVED = 10


@dataclass(frozen=True)
class Mark:
    """How a group is known again when its number, or a few of its rows, have changed."""

    rows: tuple[int, ...]
    """A sample of its rows, numbered as in the file."""
    share: float
    """Its share of all the file's rows, those that a filter leaves out too."""
    members: str = ""
    others: str = ""
    """Its rows, and those of the other groups, from `pack_rows`. Marks from earlier releases have neither."""

    def __post_init__(self) -> None:
        if not (0 < len(self.rows) <= MARK_ROWS and all(0 <= row < 2**31 for row in self.rows) and 0 < self.share <= 1):
            raise TableError(f"A group is marked by 1 to {MARK_ROWS} row numbers, and a share above 0 and up to 1.")


@dataclass(frozen=True)
class Edit:
    action: Literal["merge", "split"]
    groups: tuple[Mark, ...]
    part: Mark | None = None
    """The rows that a split took off, so that the same rows part under another weight or filter."""

    def __post_init__(self) -> None:
        if not (len(self.groups) == 1 if self.action == "split" else 2 <= len(self.groups) <= MOST_GROUPS):
            raise TableError(f"A split takes one group, and a merge 2 to {MOST_GROUPS}.")


@dataclass(frozen=True)
class Name:
    text: str
    group: Mark

    def __post_init__(self) -> None:
        if not self.text.strip() or len(self.text) > LONGEST_NAME:
            raise TableError(f"A group's name has 1 to {LONGEST_NAME} characters.")


@dataclass(frozen=True)
class Shelved:
    """Merges and splits that another number of groups has replaced."""

    n_groups: int | None
    edits: tuple[Edit, ...]
    numbers: tuple[int | None, ...]
    """Setting the number of groups to one of these brings them back."""


@dataclass(frozen=True)
class Grouping:
    """The groups are found, then edited in order, then named. An edit or name whose group is gone is set aside."""

    n_groups: int | None = None
    """None lets the data decide."""
    edits: tuple[Edit, ...] = ()
    names: tuple[Name, ...] = ()
    shelved: tuple[Shelved, ...] = ()
    """The latest first."""
    with_blank_rows: bool = False
    """Rows that are mostly blank are grouped too."""
    joins_replicates: bool = True
    """Each set of rows that seem to be replicates counts once."""

    def __post_init__(self) -> None:
        if self.n_groups is not None and not 1 <= self.n_groups <= MOST_GROUPS:
            raise TableError(f"The number of groups must be from 1 to {MOST_GROUPS}, not {self.n_groups}.")
        if len(self.edits) > MOST_EDITS or len(self.names) > MOST_NAMES:
            raise TableError(f"A project keeps at most {MOST_EDITS} merges and splits, and {MOST_NAMES} names.")
