"""A visitor's work on a served table, when the host serves another edition of its file.

Work goes by row number, so each edition has a key of its own, and the data folder keeps its table.
"""

import hashlib
from dataclasses import dataclass, replace
from functools import cache

import pandas as pd

from chunkviz.project.choices import Choices
from chunkviz.project.open_project import OpenProject
from chunkviz.project.project import Project
from chunkviz.project.results import matching_rows
from chunkviz.project.store import table_files
from chunkviz.project.store.folders import version_1_key
from chunkviz.project.store.shelf import Shelf
from chunkviz.project.store.store import SERVED
from chunkviz.project.work import Key, Work, difference, patch_of, work_of


@dataclass(frozen=True)
class Carried:
    """What became of the work on an earlier edition."""

    copy: str | None = None
    """If it did not fit the new one, the title under which it is now among the visitor's own tables."""


@cache
def key_of(offered: Project) -> str:
    """The editions of a file have one beginning. The host's own settings and roles are no part of it."""
    table = offered.original.table
    cells = pd.util.hash_pandas_object(table.frame).to_numpy().tobytes() + repr(list(table.kinds)).encode()
    return f"{SERVED}-{hashlib.sha256(table.name.encode()).hexdigest()[:12]}-{hashlib.sha256(cells).hexdigest()[:16]}"


def bring_along(shelf: Shelf, offered: Project) -> Carried | None:
    """Call this before the served table is opened. None if the visitor last worked on this very edition, or on none."""
    key = key_of(offered)
    table_files.keep_served(shelf.store.folder / SERVED / key, offered)
    shelf.rekey(version_1_key(offered), key, work_of(offered.choices))
    editions = [other for other, _ in shelf.last_used() if other.startswith(key.rpartition("-")[0])]
    if not editions or editions[0] == key or not (work := shelf.load(editions[0]).work):
        return None
    earlier = Project.of(*table_files.read_served(shelf.store.folder / SERVED / editions[0]))
    old = OpenProject(shelf, editions[0], Choices(), earlier).project
    if (moved := _moved(old, offered, work)) is not None:
        now = shelf.load(key)
        shelf.commit(key, now, patch_of(difference(now.work, moved)))
        return Carried()
    if key in editions:  # two files of one name, each with its own work
        return None
    title = f"{old.title} as it was"
    shelf.add(old.original, work_of(replace(old.choices, title=title)))
    return Carried(title)


def _moved(old: Project, new: Project, work: Work) -> Work | None:
    """The work, with each run on the row that has the same cells. None if any of it would be lost."""
    before, after, grouping = old.original.table, new.original.table, old.choices.grouping
    if not set(before.kinds) <= set(after.kinds):
        return None
    places = matching_rows(before, after)
    runs = {key: places.get(int(key.item)) for key in work if key.part == "runs" and key.item.isdecimal()}
    has_marks = Key("grouping") in work and grouping and (grouping.names or grouping.edits or grouping.shelved)
    if None in runs.values() or (has_marks and any(row != place for row, place in places.items())):
        return None
    return {Key("runs", str(runs[key])) if key in runs else key: value for key, value in work.items()}
