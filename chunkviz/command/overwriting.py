"""What would be lost if a command's output took the place of a file. What a command can make again is no loss."""

import re
from dataclasses import fields
from itertools import islice
from pathlib import Path

import pandas as pd

from chunkviz.project.choices import Choices
from chunkviz.project.file import is_project
from chunkviz.project.original import Original
from chunkviz.project.project import Project
from chunkviz.tables import trials
from chunkviz.tables.errors import TableError
from chunkviz.tables.read.source import read_table
from chunkviz.tables.table import Table

_ADDED_LAST = re.compile(r"(leaf|group|caveats)(_\d+)?")
"""An export ends in one of these columns. A column after it is the user's."""
_WAYS_OF_LOOKING = ("settings", "selection", "views")
_LONGEST_HEADER = 2**20


def work_lost(path: Path, new: bytes, is_table: bool) -> str | None:
    """What the file is or holds, to follow its name in a sentence; None if it may go."""
    with path.open("rb") as file:
        head = list(islice(iter(lambda: file.readline(_LONGEST_HEADER), b""), 2))
    try:
        if is_project(path.name, head[0]):
            return _lost_from_project(Project.open(path), new)
        return _lost_from_table(path, head, new) if is_table else None
    except TableError:
        return "cannot be read, and may hold work"


def _lost_from_project(old: Project, data: bytes) -> str | None:
    if not is_project("", data[:64]):
        return "is a project"
    new, blank = Project.open(data), Choices()
    if not _is_made_again(old.original, new.original):
        return "is another project"
    for name in (part.name for part in fields(Choices) if part.name not in _WAYS_OF_LOOKING):
        if getattr(old.choices, name) not in (getattr(blank, name), getattr(new.choices, name)):
            return "is a project with work that this one lacks"
    return None


def _is_made_again(old: Original, new: Original) -> bool:
    """The same table, or the same file with an answer, perhaps another one, wherever the old reading had one."""
    if old.table.roles == new.table.roles and old.table.frame.equals(new.table.frame):
        return True
    if old.source is None or new.source is None or old.source.data != new.source.data:
        return False
    said = new.source.options
    return all(
        option in said and (not isinstance(value, dict) or value.keys() <= said[option].keys())
        for option, value in old.source.options.items()
    )


def _lost_from_table(path: Path, head: list[bytes], new: bytes) -> str | None:
    if not head[0].startswith(b"PK"):  # most often the first line tells, and a large file need not be read
        header = head[0].decode(errors="replace").strip()
        is_one_line = len(head) == 1 and "\r" not in header
        if is_one_line or (trials.STATUS not in header and _ADDED_LAST.fullmatch(header.rpartition(",")[2])):
            return None
    old = _read(path)
    if len(old.reading.sheets) > 1:
        return "is a workbook with several sheets"
    if trials.STATUS in old.kinds:
        return (
            None if _is_within(old, _read(new)) else "is a sheet with results or other entries that the new one lacks"
        )
    return None if _ADDED_LAST.fullmatch(list(old.kinds)[-1]) else "is a table with columns or entries of your own"


def _read(source: Path | bytes) -> Table:
    return read_table(source, hidden_columns=True, strict=False)


def _is_within(old: Table, new: Table) -> bool:
    """Whether the new sheet has every cell of the old one. Which rows are to be tried next is not an entry."""
    before, after = _entries(old), _entries(new)
    if not all(trials.ROW in table.kinds for table in (old, new)) or not after.index.is_unique:
        return False
    after = after.reindex(index=before.index, columns=before.columns)
    return bool((before.isna().to_numpy() | (before.to_numpy(object) == after.to_numpy(object))).all())


def _entries(sheet: Table) -> pd.DataFrame:
    """By `chunkviz row`, the cells as they were written; None where nothing was entered."""
    cells = sheet.frame.astype(object)
    for name, written in sheet.as_written.items():
        cells.loc[written.index, name] = written
    if trials.STATUS in cells:
        states = trials.stated(sheet)
        cells.loc[(states == trials.UNDER_WAY) | (states == trials.UNTRIED), trials.STATUS] = None
    made = [name for name in cells if name in (trials.ORDER, trials.STAMP) or re.fullmatch(r"leaf(_\d+)?", name)]
    cells = cells.drop(columns=made).where(lambda frame: frame.notna(), None)
    return cells.set_index(trials.ROW) if trials.ROW in cells else cells
