"""A project's choices are work or view. Work is a set of small entries, so that an edit touches only its own."""

import json
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from chunkviz.project.choices import Choices
from chunkviz.project.grouping import Grouping

VIEW = ("settings", "selection", "views")
"""The fields of `Choices` that say how to look. They go back by the browser's Back, and all others by Undo."""
WORK = tuple(part.name for part in fields(Choices) if part.name not in VIEW)
READING = "reading"
"""The one part of a stored project's work that is no field of `Choices`: which reading of its file is in use."""
MOST_UNDOS = 1000

_CHOICES = TypeAdapter(Choices)
_BLANK = _CHOICES.dump_python(Choices(), mode="json")
_NO_GROUPING = _CHOICES.dump_python(Choices(grouping=Grouping()), mode="json")["grouping"]


class Key(NamedTuple):
    part: str
    """A field of `Choices`."""
    item: str = ""
    """If that field is a dict: the column's name, or the row's number."""


Work = dict[Key, str]
"""Each value is JSON. What was never chosen has no entry."""
Patch = Mapping[Key, str | None]
"""None removes an entry."""


class Change(NamedTuple):
    key: Key
    before: str | None
    after: str | None


Edit = tuple[Change, ...]
"""One step of Undo."""


def work_of(choices: Choices) -> Work:
    return entries_of(_CHOICES.dump_python(choices, mode="json", include=set(WORK)))


def entries_of(record: Mapping[str, Any]) -> Work:
    """From `Choices` as JSON has it."""
    work: Work = {}
    for part, value in record.items():
        if isinstance(value, dict) and _BLANK.get(part) == {}:
            work |= {Key(part, item): json.dumps(entry) for item, entry in value.items()}
        elif value != _BLANK.get(part) and value != _NO_GROUPING:
            work[Key(part)] = json.dumps(value)
    return work


def choices_of(work: Work) -> tuple[Choices, list[Key]]:
    """The choices, and the entries that are too damaged to be among them."""
    try:
        return _parsed(work), []
    except ValueError:
        damaged = [key for key, value in work.items() if not _is_sound(key, value)]
        return _parsed(patched(work, dict.fromkeys(damaged))), damaged


def _parsed(work: Work) -> Choices:
    record: dict[str, Any] = {}
    for (part, item), value in work.items():
        if part not in WORK:
            raise ValueError(f"There is no work called {part}.")
        if _BLANK[part] == {}:
            record.setdefault(part, {})[item] = json.loads(value)
        else:
            record[part] = json.loads(value)
    return _CHOICES.validate_json(json.dumps(record))


def _is_sound(key: Key, value: str) -> bool:
    try:
        _parsed({key: value})
    except ValueError:
        return False
    return True


def difference(before: Work, after: Work) -> Edit:
    keys = (key for key in before | after if before.get(key) != after.get(key))
    return tuple(Change(key, before.get(key), after.get(key)) for key in keys)


def patch_of(edit: Edit) -> dict[Key, str | None]:
    return {change.key: change.after for change in edit}


def patched(work: Work, patch: Patch) -> Work:
    return {key: value for key, value in {**work, **patch}.items() if value is not None}


def has_same_work(one: Choices, other: Choices) -> bool:
    return all(getattr(one, part) == getattr(other, part) for part in WORK) or work_of(one) == work_of(other)


def with_view(work: Choices, view: Choices) -> Choices:
    """The work of one, looked at as the other is. Groups that were asked for stay in sight."""
    grouping = work.grouping or (view.grouping and Grouping())
    return replace(work, grouping=grouping, **{part: getattr(view, part) for part in VIEW})


def view_record(choices: Choices) -> dict[str, Any]:
    record = _CHOICES.dump_python(choices, mode="json", include=set(VIEW))
    return dict(record, grouping=choices.grouping and {})


def viewed(record: Mapping[str, Any], usual: Choices) -> Choices:
    """The way back from `view_record`. A view is not worth a message, so a damaged one gives way to the usual."""
    try:
        return _CHOICES.validate_json(json.dumps(record)) if record else usual
    except ValueError:
        return usual
