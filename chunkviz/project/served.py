"""A visitor's work on a served table, when the host serves another edition of its file.

Work goes by row number, so each edition has a key of its own, and the data folder keeps its table.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

import pandas as pd

from chunkviz.project import trail
from chunkviz.project.choices import Choices
from chunkviz.project.grouping import Grouping
from chunkviz.project.open_project import OpenProject
from chunkviz.project.project import Project
from chunkviz.project.results import matching_rows
from chunkviz.project.store import table_files
from chunkviz.project.store.folders import version_1_key
from chunkviz.project.store.shelf import Shelf
from chunkviz.project.store.store import SERVED
from chunkviz.project.work import Key, Work, work_of


@dataclass(frozen=True)
class Carried:
    """What became of the work on an earlier edition."""

    has_followed: bool
    copy: str | None
    """If any of it could not, the title under which all of it is now among the visitor's own tables."""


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
    if (old_key := version_1_key(offered)) in dict(shelf.last_used()):
        shelf.rekey(old_key, key, work_of(offered.choices))
    editions = [other for other, _ in shelf.last_used() if other.startswith(key.rpartition("-")[0])]
    if not editions or editions[0] == key or not (work := shelf.load(editions[0]).work):
        return None
    earlier = Project.of(*table_files.read_served(shelf.store.folder / SERVED / editions[0]))
    old = OpenProject(shelf, editions[0], Choices(), earlier).project
    if not set(old.original.table.kinds) <= set(offered.original.table.kinds):
        return None if key in editions else Carried(False, _copy(shelf, old))  # else two files have one name
    places, now = matching_rows(old.original.table, offered.original.table), shelf.load(key)
    steps = trail.moved(old.choices.trail, old.original.table, offered.original.table, places)
    moved = _moved(work, places, old.choices.grouping) | work_of(Choices(trail=steps))
    # What the visitor did here earlier stays, if the other edition had no place for it.
    replaceable = _moved(now.work, {place: place for place in places.values()}, None)
    patch = {entry: None for entry in replaceable if entry.part != "grouping"} | moved
    if now.work:
        shelf.commit(key, now, patch)
    else:
        shelf.commit(key, now, aside=patch)  # no step, or one Undo would take all of it away
    return Carried(bool(moved), _copy(shelf, old) if len(moved) < len(work) else None)


def _moved(work: Work, places: Mapping[int, int], grouping: Grouping | None) -> Work:
    """Each run on its row's new place, if it has one. Group names and merges follow only if no row has moved."""
    has_marks = grouping and (grouping.names or grouping.edits or grouping.shelved)
    moved = {}
    for key, value in work.items():
        if key.part == "runs":
            if key.item.isdecimal() and int(key.item) in places:
                moved[Key("runs", str(places[int(key.item)]))] = value
        elif key.part == "trail":
            continue
        elif key.part != "grouping" or not has_marks or (places and list(places) == list(places.values())):
            moved[key] = value
    return moved


def _copy(shelf: Shelf, old: Project) -> str:
    """Keep the earlier table with all its work among the visitor's own, once."""
    title = f"{old.title} as it was"
    work = work_of(replace(old.choices, title=title))
    if not any(entry.title == title and shelf.load(entry.id).work == work for entry in shelf.entries()):
        shelf.add(old.original, work)
    return title
