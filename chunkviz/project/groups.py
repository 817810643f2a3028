"""A project's groups: found in its table, then merged, split and named as the user chose."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from chunkviz.common import Array, Progress, counted, no_progress
from chunkviz.engine.groups.division import Division
from chunkviz.engine.groups.estimator import seed_of
from chunkviz.project.cache import cached
from chunkviz.project.group_marks import group_with, mark_of, marked_size
from chunkviz.project.group_names import suggested_names
from chunkviz.project.grouping import Edit, Grouping, Name
from chunkviz.project.settings import Settings
from chunkviz.project.study import Study
from chunkviz.tables.errors import TableError, quoted
from chunkviz.tables.export import LEFT_OUT

Group = int | str
"""A group's number or its name."""


@dataclass(frozen=True, eq=False)
class Grouped:
    """The answer to one `Grouping`. It hashes by what it was made from, so results can be cached by it."""

    space: str
    seed: int
    grouping: Grouping
    division: Division
    names: tuple[str, ...]
    named_by: tuple[Name | None, ...]
    """For each group, the user's name for it, if there is one."""
    set_aside: tuple[Edit | Name, ...]
    """The user's choices about groups that are not there now."""
    notes: tuple[str, ...]

    def __hash__(self) -> int:
        return hash((self.space, self.seed, self.grouping))

    def __eq__(self, other: object) -> bool:
        same = ("space", "seed", "grouping")
        return isinstance(other, Grouped) and all(getattr(self, name) == getattr(other, name) for name in same)

    @property
    def labels(self) -> Array:
        return self.division.labels

    @property
    def nameless(self) -> "Grouped":
        """To cache by, so that a new name costs nothing."""
        return replace(self, grouping=replace(self.grouping, names=()), names=(), named_by=(), set_aside=(), notes=())

    def names_of(self, labels: Array) -> Array:
        return np.array(self.names, object)[labels]

    def number(self, group: Group) -> int:
        if group in self.names:
            return self.names.index(group)
        if isinstance(group, int | np.integer) and 0 <= group < len(self.names):
            return int(group)
        raise TableError(f"There is no group {quoted(group)}. They are numbered from 0 to {len(self.names) - 1}.")


@cached
def by_gaps(study: Study, space: str, seed: int, progress: Progress = no_progress) -> Division:
    return Division.by_gaps(study.matrix(space), seed_of(seed), progress)


@cached
def _found(study: Study, space: str, seed: int, count: int | None, progress: Progress = no_progress) -> Division:
    masses = by_gaps(study, space, seed, lambda done: progress(0.8 * done))
    return masses.into(study.matrix(space), count, lambda done: progress(0.8 + 0.2 * done))


def grouped(study: Study, settings: Settings, grouping: Grouping | None, progress: Progress = no_progress) -> Grouped:
    """Of CHUNK's settings only the seed, and whether it clusters on goals, bear on the groups."""
    return _grouped(study, settings.space, settings.random_state, grouping or Grouping(), progress)


@cached
def _grouped(study: Study, space: str, seed: int, grouping: Grouping, progress: Progress = no_progress) -> Grouped:
    table, matrix = study.table, study.matrix(space)
    division = _found(study, space, seed, grouping.n_groups, progress)
    stages, set_aside = [division.labels], list[Edit | Name]()
    for edit in grouping.edits:
        groups = [group for mark in edit.groups if (group := group_with(table, division.labels, mark)) is not None]
        if len(set(groups)) < len(edit.groups):
            set_aside.append(edit)
            continue
        division = division.split(matrix, groups[0]) if edit.action == "split" else division.merged(matrix, groups)
        stages.append(division.labels)
        progress(1.0)
    owners = {group_with(table, division.labels, name.group): name for name in grouping.names}
    named_by = tuple(map(owners.get, range(division.count)))
    # A name whose group the user has merged or split away is no news. It comes back if that is undone.
    set_aside += [n for n in grouping.names if all(group_with(table, labels, n.group) is None for labels in stages)]
    suggested = suggested_names(matrix, study.features(space), division.labels, [n.text for n in named_by if n])
    names = tuple(name.text if name else usual for name, usual in zip(named_by, suggested, strict=True))
    notes = _set_aside_notes(set_aside) + [
        f"{quoted(name.text)} had {counted(then, 'row')} when you named it, and has {now:,} now."
        for name, now in zip(named_by, division.sizes.tolist(), strict=True)
        if name and (then := marked_size(table, name.group)) != now
    ]
    if (made := int(stages[0].max()) + 1) < (grouping.n_groups or 0):
        notes.append(f"The rows are too much alike for {grouping.n_groups} groups: they make {made}.")
    return Grouped(space, seed, grouping, division, names, named_by, tuple(set_aside), tuple(notes))


def _set_aside_notes(set_aside: list[Edit | Name]) -> list[str]:
    said = [f"the name {quoted(name.text)}" for name in set_aside if isinstance(name, Name)]
    actions = [edit.action for edit in set_aside if isinstance(edit, Edit)]
    said += [counted(actions.count(action), action) for action in dict.fromkeys(actions)]
    return [f"The groups have changed, so these are set aside until theirs come back: {', '.join(said)}."] * bool(said)


def renamed(study: Study, now: Grouped, group: Group, text: str) -> Grouping:
    """An empty name brings back the suggested one."""
    at, text = now.number(group), " ".join(text.split())
    others = [name.casefold() for other, name in enumerate(now.names) if other != at]
    if text.casefold() in others:
        raise TableError(f"Another group is called {quoted(text)}.")
    if text.casefold() == LEFT_OUT:
        raise TableError(f"Exports keep {quoted(LEFT_OUT)} for the rows that a filter leaves out.")
    names = [
        name
        for name in now.grouping.names
        if name.text.casefold() != text.casefold() and group_with(study.table, now.labels, name.group) != at
    ]
    return replace(now.grouping, names=(*names, *([Name(text, mark_of(study.table, now.labels, at))] if text else [])))


def merged(study: Study, now: Grouped, groups: Iterable[Group]) -> Grouping:
    if len(numbers := sorted(set(map(now.number, groups)))) < 2:
        raise TableError("Choose at least two groups to merge.")
    marks = tuple(mark_of(study.table, now.labels, at) for at in numbers)
    return replace(now.grouping, edits=(*now.grouping.edits, Edit("merge", marks)))


def split(study: Study, now: Grouped, group: Group) -> Grouping:
    at = now.number(group)
    if now.division.split(study.matrix(now.space), at).count == now.division.count:
        raise TableError(f"The rows of {quoted(now.names[at])} are all alike, so it cannot be split.")
    edit = Edit("split", (mark_of(study.table, now.labels, at),))
    return replace(now.grouping, edits=(*now.grouping.edits, edit))


def undone(grouping: Grouping | None) -> Grouping | None:
    return grouping and replace(grouping, edits=grouping.edits[:-1])


def resized(study: Study, grouping: Grouping | None, count: int | None) -> Grouping:
    """Merges and splits go, since they would change the number. Names stay with their rows."""
    if count is not None and not isinstance(count, int | np.integer):
        raise TableError(f"The number of groups must be a whole number, not {quoted(count)}.")
    if count is not None and count > len(study):
        raise TableError(f"{counted(len(study), 'row')} cannot make {count:,} groups.")
    return replace(grouping or Grouping(), n_groups=None if count is None else int(count), edits=())
