"""Which project is open: a sample, the table that the host offers, or one of the visitor's own."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from itertools import count
from typing import Any

import streamlit as st

from chunkviz.app import hosting, memory, sessions, visit
from chunkviz.app.table_params import OFFERED, SETTINGS
from chunkviz.app.visit import Refusal
from chunkviz.project import served
from chunkviz.project.cache import Cache
from chunkviz.project.choices import Choices, Selection
from chunkviz.project.edit_words import damage_in_words
from chunkviz.project.open_project import OpenProject
from chunkviz.project.opening import carried_over, open_source
from chunkviz.project.original import Original, Source
from chunkviz.project.project import Project
from chunkviz.project.store.database import StoreError
from chunkviz.project.study import Study
from chunkviz.project.work import viewed, work_of
from chunkviz.tables.errors import TableError, quoted
from chunkviz.tables.read.unpacking import unpacked_size
from chunkviz.tables.samples import SAMPLES, Recipe, load_sample
from chunkviz.tables.table import Table

_SAMPLES_CACHE = Cache(512 * 2**20)


def opened() -> OpenProject:
    here = visit.current()
    if here.open is None and not turn_to(here.key or _last_used()):
        here.was_changed = True
        turn_to(opening())
    assert here.open is not None
    return here.open


def put_away() -> str:
    """Let go of the open project until it is next needed. Returns its title."""
    here, now = visit.current(), opened()
    here.remember_view()
    if not now.unkept:  # else this is the only copy
        here.open, here.refusal, here.footprint.size = None, None, 0
    return now.project.title


def project() -> Project:
    return opened().project


def study() -> Study:
    return project().study


def current() -> str:
    opened()
    return visit.current().key


def is_upload() -> bool:
    return opened().shared is None


def opening() -> str:
    """The table of a link that names none."""
    return OFFERED if hosting.offered else "cars"


def _last_used() -> str:
    """The table of the plain address. One that the host serves comes first: for a class always, else at each start."""
    shelf = visit.current().shelf
    if hosting.offered and shelf.store.for_class:
        return OFFERED
    since, offered = (hosting.started, served.key_of(hosting.offered)) if hosting.offered else (0, None)
    keys = (OFFERED if key == offered else key for key, used in shelf.last_used() if used >= since)
    return next(filter(may_open, keys), opening())


def may_open(key: str) -> bool:
    return key in SAMPLES or key == opening() or visit.current().shelf.has(key)


def upload_titles() -> dict[str, str]:
    """By id. No two are the same."""
    found: dict[str, str] = {}
    for entry in sorted(visit.current().shelf.entries(), key=lambda entry: entry.id):
        tries = (f"{entry.title}{f' {at}' if at > 1 else ''}" for at in count(1))
        found[entry.id] = next(title for title in tries if title not in found.values())
    return found


def titles() -> dict[str, str]:
    """Every table that this visitor may open, by key."""
    found = {id_: f"{title} (yours)" for id_, title in upload_titles().items()}
    found |= {OFFERED: f"{hosting.offered.title} (shared)"} if hosting.offered else {}
    return found | {key: sample.title for key, sample in SAMPLES.items()}


@contextmanager
def acting() -> Iterator[None]:
    """For a control's callback. What is refused becomes a message."""
    here = visit.current()
    here.was_changed = True
    try:
        yield
    except TableError as error:
        here.complaints.append(str(error))


@contextmanager
def changing() -> Iterator[Project]:
    """The only way to change the user's work. It gives the project as it is stored now, and is one step of Undo."""
    with acting(), opened().editing() as changed:
        yield changed


def recipe_for(key: str, recipe: Recipe) -> Recipe:
    """As much of a recipe as this sample takes."""
    sample = SAMPLES[key]
    return replace(recipe, noise=recipe.noise * sample.takes_noise) if sample.generated else Recipe()


def _sample(key: str, recipe: Recipe) -> Original:
    name = key, recipe_for(key, recipe)
    return Original(_SAMPLES_CACHE.get(name, lambda: load_sample(*name)), _SAMPLES_CACHE, name)


def sample_study(key: str, recipe: Recipe | None = None) -> Study:
    return _sample(key, recipe or Recipe()).study(Choices())


def _open(key: str, recipe: Recipe | None) -> OpenProject:
    here, shared = visit.current(), None
    if key == OFFERED and (shared := hosting.offered):
        key = served.key_of(shared)
        _bring_work_along(shared)
    view = here.shelf.view(key)
    if key in SAMPLES:
        with suppress(KeyError, TypeError):
            here.recipe = recipe or Recipe(**view["recipe"])
        shared = Project.of(_sample(key, here.recipe))
    with _room_for(0 if shared else here.shelf.size_to_open(key)):
        return OpenProject(here.shelf, key, viewed(view, shared.choices if shared else Choices()), shared)


def _bring_work_along(offered: Project) -> None:
    changed = "The host has changed this table since you last worked on it."
    try:
        carried = served.bring_along(visit.current().shelf, offered)
    except TableError as error:
        visit.current().complaints.append(f"If you have worked on an earlier edition of this table: {error}")
        return
    if carried and carried.copy:
        kept = f"Your work does not fit its new rows or columns, so it is kept whole as {quoted(carried.copy)}"
        visit.current().news.append(f"{changed} {kept}, in the sidebar's list of tables.")
    elif carried:
        visit.current().news.append(f"{changed} Your work has followed its rows.")


def _leave_for(key: str, new: OpenProject) -> None:
    here = visit.current()
    if here.open and here.open.unkept:
        here.unkept[here.key] = here.open
    here.open, here.key = new, key
    if new.damaged:
        here.complaints.append(damage_in_words(new.damaged))


def turn_to(key: str, recipe: Recipe | None = None) -> bool:
    """Open a project as it was left. False, with a message, if it cannot be."""
    here = visit.current()
    here.remember_view()
    try:
        if (now := here.open) is None or key != here.key:
            _leave_for(key, here.unkept.pop(key) if key in here.unkept else _open(key, recipe))
        elif key in SAMPLES and recipe:
            here.recipe, choices = recipe, now.project.choices
            if (original := _sample(key, recipe)).key != now.project.original.key:
                now.show_other_rows(Project.of(original), replace(choices, selection=Selection(choices.selection.node)))
    except TableError as error:
        here.complaints.append(str(error))
        return False
    return True


def switch_to(key: str) -> None:
    """The user's own turn to another table. The open tabs come along and, to a sample, the settings too."""
    here, before = visit.current(), project().choices
    here.was_changed = True
    if key == current() or not may_open(key) or not turn_to(key):
        return
    page, views = here.page, project().choices.views
    following = {name for name, param in page.params.items() if param.follows}
    view = {name: value for name, value in views.get(page.name, {}).items() if name not in following}
    view |= {name: value for name, value in before.views.get(page.name, {}).items() if name in following}
    project().choose(views=views | {page.name: view})
    if key in SAMPLES:
        project().choose(settings=replace(before.settings, min_size=project().choices.settings.min_size))


def resize(**changes: int) -> None:
    """Generate the sample again with other rows, seed or noise."""
    visit.current().was_changed = True
    turn_to(current(), replace(visit.current().recipe, **changes))


def refresh() -> None:
    """Follow what the visitor's other tabs did to the open project. Each tab keeps its own way of looking."""
    here = visit.current()
    for key, left in list(here.unkept.items()):
        with suppress(TableError):
            left.refresh()
        if not left.unkept:
            del here.unkept[key]
    try:
        if here.open:
            here.open.refresh()
    except TableError as error:
        here.complaints.append(str(error))
        here.open, here.key, here.was_changed = None, "", True


def load(source: Source, family: str | None = None) -> None:
    """Read a file, or open a saved project, and switch to it. If it is refused, all stays as it was."""
    sessions.forget_uploads()
    with _reporting(source), _reading(source):
        loaded = open_source(source)
        if loaded.original.source is source:
            loaded.choose(settings=replace(project().choices.settings, min_size=None))
        _keep(loaded, family)


def adopt(table: Table) -> None:
    """Make a project of a table that the app made, and switch to it."""
    with acting():
        _keep(Project(table))


def reread(**options: Any) -> None:
    """Read the open table's file again with other options; None is 'work it out'. Every choice that fits stays."""
    if source := project().original.source:
        read_again(source.with_options(**options))


def read_again(source: Source) -> None:
    """A file that was read or refused before. Each sheet of the open one is a project of its own."""
    here, now = visit.current(), opened()
    entry = next((entry for entry in here.shelf.entries() if entry.id == now.key), None)
    if (own := now.project.original.source) is None or own.data != source.data:
        load(source)
    elif (sheet := source.options.get("sheet")) in (None, now.project.original.table.reading.layout.sheet):
        with _reporting(source), _reading(source), now.editing() as stored:
            options = _merged((stored.original.source or own).options, own.options, source.options)
            again = carried_over(stored, replace(source, options=options).read())
            if now.shared:  # the host's file stays as it is for everyone else
                _keep(again, now.key)
            else:
                now.project = again
    else:
        family = entry.about.family if entry else now.key
        kin = [other.id for other in here.shelf.entries() if (other.about.family, other.about.sheet) == (family, sheet)]
        if kin:
            here.refusal = None
            switch_to(kin[0])
        else:
            is_retry = here.refusal is not None and here.refusal.source.options.get("sheet") == sheet
            load(source if is_retry else replace(source, options={"sheet": sheet}), family)


def _merged(stored: Mapping[str, Any], old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """The stored options, with the changes that lead from those that this tab showed to the new ones."""
    result = {key: value for key, value in stored.items() if key in new or key not in old}
    for key, value in new.items():
        if isinstance(value, dict):
            result[key] = _merged(stored.get(key, {}), old.get(key, {}), value)
        elif key not in old or value != old[key]:
            result[key] = value
    return result


def delete(key: str) -> None:
    here = visit.current()
    with acting():
        here.shelf.delete(key)
        if key == here.key:
            here.open, here.key = None, ""


def refusal() -> Refusal | None:
    return visit.current().refusal


def dismiss() -> None:
    visit.current().refusal = None


class _NoRoom(TableError):
    pass


@contextmanager
def _room_for(need: int) -> Iterator[None]:
    try:
        with memory.promised(need, waiting=visit.current):  # outside a callback, that ends the wait if the user left
            yield
    except MemoryError:
        raise _NoRoom(memory.FULL) from None


def room_to_read(data: bytes) -> AbstractContextManager[None]:
    """Raises a TableError if the server has not the memory to read this file."""
    return _room_for(max(memory.to_read(len(data), data), memory.to_read(unpacked_size(data))))


@contextmanager
def _reading(source: Source) -> Iterator[None]:
    with st.spinner("Reading the file…", show_time=True), room_to_read(source.data):
        yield


@contextmanager
def _reporting(source: Source) -> Iterator[None]:
    here = visit.current()
    here.was_changed = True
    try:
        yield
        here.refusal = None
    except (_NoRoom, StoreError) as error:  # a refusal would keep the file
        here.complaints.append(str(error))
    except TableError as error:
        error.__traceback__ = error.__context__ = error.__cause__ = None  # they hold the half-read table
        here.refusal = Refusal(source, error)


def _keep(new: Project, family: str | None = None) -> None:
    here = visit.current()
    for name, param in SETTINGS.items():  # Python allows more than the controls do
        if param.get and param.put and param.most and (value := param.get(new) or 0) > param.most:
            param.put(new, param.most)
            here.complaints.append(
                f"The project sets {name} to {value:,}. The app goes up to {param.most:,}, and uses that."
            )
    here.remember_view()
    key = here.shelf.add(new.original, work_of(new.choices), family)
    _leave_for(key, OpenProject(here.shelf, key, new.choices))
    here.remember_view()
