"""An edit in words that follow “Undo” or “Redo”."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from chunkviz.common import counted
from chunkviz.project.work import READING, Change, Edit, Key
from chunkviz.tables.errors import quoted

ANSWERS = "answers"
_BY_COLUMN = {
    "roles": "the role of",
    "names": "the name of",
    "filter": "the filter on",
    "limits": "the limit on",
    "weights": "the weight of the goal",
}
_NOUNS = {"roles": "role", "names": "name", "filter": "filter", "limits": "limit", "weights": "weight", "runs": "run"}
_WHOLE = {"title": "the table's name", "aim": "the aim", READING: "how the file is read"}


def describe(edit: Edit, names: Mapping[str, str] | None = None) -> str:
    """`names` gives the user's names for columns."""

    def columns(items: Sequence[str]) -> str:
        return quoted((names or {}).get(items[0], items[0])) if len(items) == 1 else counted(len(items), "column")

    parts: dict[str, list[Change]] = {}
    for change in edit:
        parts.setdefault(change.key.part, []).append(change)
    if READING in parts:  # whatever else changed followed from it
        return _WHOLE[READING]
    *others, last = [_part(part, changes, columns) for part, changes in parts.items()]
    return f"{', '.join(others)} and {last}" if others else last


def damage_in_words(damaged: Sequence[Key]) -> str:
    parts = Counter(key.part for key in damaged)
    lost = [counted(count, _NOUNS[part]) for part, count in parts.items() if part in _NOUNS]
    what = ", ".join(lost) if len(lost) == len(parts) else "some of your choices or results"
    return (
        f"This table's stored work is damaged: {what} could not be read. All the rest is here. "
        "What is damaged stays in the data folder, and is not written over."
    )


def _part(part: str, changes: list[Change], columns: Callable[[Sequence[str]], str]) -> str:
    items = [change.key.item for change in changes]
    is_removal = all(not _value(change.after) for change in changes)
    if part in _BY_COLUMN:
        words = f"{_BY_COLUMN[part]} {columns(items)}"
        return f"removing {words}" if is_removal and part in ("filter", "limits") else words
    if part == "categories":
        return f"the type of {columns(sorted({*_value(changes[0].before)} ^ {*_value(changes[0].after)}) or items)}"
    if part == "preparations":
        return f"the preparation of {columns(items)}"
    if part == "runs":
        return _runs(changes, is_removal)
    if part == "grouping":
        return _groups(_value(changes[0].before), _value(changes[0].after))
    if part == ANSWERS:
        return f"forgetting {counted(len(items), 'answer')}" if is_removal else "your answer"
    return _WHOLE.get(part, f"the choice of {part.replace('_', ' ')}")


def _value(text: str | None) -> Any:
    try:
        return json.loads(text or "null") or {}
    except ValueError:  # it replaced a damaged entry
        return {}


def _runs(changes: list[Change], is_removal: bool) -> str:
    runs = f"the run of row {changes[0].key.item}" if len(changes) == 1 else counted(len(changes), "run")
    if is_removal:
        return f"clearing {runs}"
    if all(change.before is None and not _value(change.after).get("results") for change in changes):
        return f"starting {runs}"
    return f"the change to {runs}"


def _groups(before: dict[str, Any], after: dict[str, Any]) -> str:
    if before.get("n_groups") != after.get("n_groups"):
        return "the number of groups"
    if bool(before.get("with_blank_rows")) != bool(after.get("with_blank_rows")):
        return "taking in the blank rows" if after.get("with_blank_rows") else "setting the blank rows aside"
    if edits := [edit for edit in after.get("edits", ()) if edit not in before.get("edits", ())]:
        return f"the {edits[-1]['action']} of {counted(len(edits[-1]['groups']), 'group')}"
    if names := [name for name in after.get("names", ()) if name not in before.get("names", ())]:
        return f"the group name {quoted(names[-1]['text'])}"
    return "the change to the groups"
