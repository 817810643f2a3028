"""What the link of every page that shows a table carries: its roles and preparation, and CHUNK's settings."""

import re
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from chunkviz.app.param_kinds import (
    Param,
    by_column,
    choice,
    flag,
    in_full,
    limits,
    names_as_read,
    number,
    short_for,
    text,
)
from chunkviz.project.choices import ChosenOutcome
from chunkviz.project.project import Project
from chunkviz.project.settings import MOST_DEPTH, Settings
from chunkviz.project.trail import Trail
from chunkviz.tables.columns import ROLES
from chunkviz.tables.errors import MAX_ROWS
from chunkviz.tables.preparation import PLAIN, Preparation
from chunkviz.tables.samples import SAMPLES, Recipe

UPLOAD, OFFERED = "upload", "class"
_AS_CATEGORY, _MOST_SEED = "cat", 2**31 - 1
_TRAILS = TypeAdapter(Trail)

WHICH_TABLE = {
    "sample": choice(None, *SAMPLES, UPLOAD, OFFERED),
    "project": text("[0-9a-f]{12}"),
    "rows": number(int, Recipe.rows, 20, 100_000),
    "dataSeed": number(int, Recipe.seed, 0, _MOST_SEED),
    "noise": number(int, Recipe.noise, 0, 20),
}

_SETTINGS = {
    "minSize": ("min_size", number(int, None, 2, MAX_ROWS)),
    "depth": ("max_depth", number(int, Settings.max_depth, 0, MOST_DEPTH)),
    "prune": ("prune", flag()),
    "wriggle": ("wriggle", number(float, Settings.wriggle, 0, 1)),
    "wriggleUnit": ("wriggle_unit", choice("score", "sd")),
    "depthMin": ("prune_depth", number(int, Settings.prune_depth, 0, MOST_DEPTH)),
    "seed": ("random_state", number(int, Settings.random_state, 0, _MOST_SEED)),
    "on": ("space", choice("decisions", "goals")),
    "rule": ("rule", choice("score", "pareto")),
    "refine": ("refine", number(int, Settings.refine, 0, 10)),
    "leaves": ("max_leaves", number(int, None, 1, 1024)),
}


def _setting(field: str, param: Param) -> Param:
    return replace(
        param,
        get=lambda project: getattr(project.choices.settings, field),
        put=lambda project, value: project.choose(settings=replace(project.choices.settings, **{field: value})),
    )


SETTINGS = {name: _setting(*parts) for name, parts in _SETTINGS.items()}


def settings_link(settings: Settings) -> dict[str, str]:
    values = {name: (getattr(settings, field), param) for name, (field, param) in _SETTINGS.items()}
    return {name: param.format(value) for name, (value, param) in values.items() if value != param.default}


def _roles(project: Project) -> str:
    """Such as '3max.4lab.1cat': columns by position, each with a role or as a category."""
    choices, words = project.choices, []
    for at, name in enumerate(names_as_read(project)):
        words += [f"{at}{choices.roles[name][:3]}"] if name in choices.roles else []
        if name in choices.categories:
            words.append(f"{at}{_AS_CATEGORY}")
    return ".".join(words)


def _put_roles(project: Project, written: str) -> None:
    names, full = names_as_read(project), {role[:3]: role for role in ROLES}
    pairs = [(names[int(at)], word) for at, word in re.findall(r"(\d+)([a-z]{3})", written)]
    roles = {name: full[word] for name, word in pairs if word != _AS_CATEGORY}
    categories = tuple(name for name, word in pairs if word == _AS_CATEGORY)
    project.original.table.with_roles(roles, categories)
    project.choose(roles=roles, categories=categories)


def _preparations(project: Project) -> dict[int, Any]:
    choices, values = project.choices, {}
    for at, name in enumerate(names_as_read(project)):
        parts = vars(choices.preparations.get(name, PLAIN)).items()
        changed = {
            part: list(value) if part == "order" else value for part, value in parts if value != vars(PLAIN)[part]
        }
        if changed := changed | ({"name": choices.names[name]} if name in choices.names else {}):
            values[at] = changed
    return values


def _put_preparations(project: Project, values: dict[int, Any]) -> None:
    parts = {names_as_read(project)[at]: dict(value) for at, value in values.items()}
    names = {name: str(part.pop("name"))[:200] for name, part in parts.items() if "name" in part}
    preparations: dict[str, Preparation] = {name: PLAIN.changed(**part) for name, part in parts.items() if part}
    project.choose(names=names, preparations=preparations)


def _trail(project: Project) -> str:
    steps = project.choices.trail
    return short_for(project, _TRAILS.dump_json(steps).decode()) if steps else ""


def _put_trail(project: Project, written: str) -> None:
    project.choose(trail=_TRAILS.validate_json(in_full(project, written or "[]")))


def _outcome(project: Project) -> str:
    """Such as '20' or '20:Yes': a column by its position, and one of its values."""
    chosen, names = project.choices.outcome, names_as_read(project)
    if not chosen or chosen.column not in names:
        return ""
    return str(names.index(chosen.column)) + ("" if chosen.value is None else f":{chosen.value}")


def _put_outcome(project: Project, written: str) -> None:
    """It is not tried here: the rows that the link looks at may all share it, which the page then says."""
    at, has_value, value = written.partition(":")
    project.choose(outcome=ChosenOutcome(names_as_read(project)[int(at)], value if has_value else None) if at else None)


COLUMN_CHOICES = ("roles", "categories", "names", "preparations", "filter", "trail", "outcome")
"""The fields of `Choices` that these parameters stand for."""
COLUMNS = {
    "roles": replace(text(r"(\d{1,4}[a-z]{3}\.?)*"), get=_roles, put=_put_roles, resets=False, private=True),
    "prepare": replace(by_column(), get=_preparations, put=_put_preparations),
    "filter": limits("filter"),
    "trail": replace(text(".*"), get=_trail, put=_put_trail, resets=False, private=True),
    "outcome": replace(text(r"(?s)\d{1,4}(:.*)?|"), get=_outcome, put=_put_outcome, resets=False, private=True),
}
