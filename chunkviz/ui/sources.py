"""Which project is open: a sample, the table that the host offers, or one of the visitor's own."""

import hashlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from functools import cache
from itertools import count
from typing import Any

import streamlit as st

from chunkviz.project.cache import Cache
from chunkviz.project.choices import Choices, Selection
from chunkviz.project.opening import carried_over, open_source, with_what_fits
from chunkviz.project.original import Original, Source
from chunkviz.project.project import Project
from chunkviz.project.study import Study
from chunkviz.tables.errors import TableError
from chunkviz.tables.read.unpacking import unpacked_size
from chunkviz.tables.samples import SAMPLES, Recipe, load_sample
from chunkviz.tables.table import Table
from chunkviz.ui import hosting, memory, sessions, visit
from chunkviz.ui.table_params import OFFERED, SETTINGS
from chunkviz.ui.visit import Open, Refusal

_SAMPLES_CACHE = Cache(512 * 2**20)


def opened() -> Open:
    here = visit.current()
    if here.open is None and here.resting:
        try:
            here.open = _open(here.resting)
        except TableError as error:
            here.complaints.append(str(error))
            here.was_changed = True
        here.resting = None
    if here.open is None:
        here.open = _open(opening())
    return here.open


def put_away() -> str:
    """Let go of the open project until it is next needed. Returns its title."""
    here, now = visit.current(), opened()
    here.save()
    if now.project.choices == now.stored:  # else the disk has refused it, and this is the only copy
        here.open, here.resting, here.refusal, here.tenant.size = None, now.key, None, 0
    return now.project.title


def project() -> Project:
    return opened().project


def study() -> Study:
    return project().study


def current() -> str:
    return opened().key


def opening() -> str:
    return OFFERED if hosting.offered else "cars"


def may_open(key: str) -> bool:
    return key in SAMPLES or key == opening() or visit.current().shelf.has(key)


def titles() -> dict[str, str]:
    """Every table that this visitor may open, by key. No two titles are the same."""
    found: dict[str, str] = {}
    for entry in sorted(visit.current().shelf.entries(), key=lambda entry: entry.id):
        tries = (f"{entry.title}{f' {at}' * (at > 1)} (yours)" for at in count(1))
        found[entry.id] = next(title for title in tries if title not in found.values())
    found |= {OFFERED: f"{hosting.offered.title} (shared)"} if hosting.offered else {}
    return found | {key: sample.title for key, sample in SAMPLES.items()}


@contextmanager
def changing() -> Iterator[Project]:
    """For a control's callback. A change that the project refuses becomes a message."""
    visit.current().was_changed = True
    try:
        yield project()
    except TableError as error:
        visit.current().complaints.append(str(error))


def recipe_for(key: str, recipe: Recipe) -> Recipe:
    """As much of a recipe as this sample takes."""
    sample = SAMPLES[key]
    return replace(recipe, noise=recipe.noise * sample.takes_noise) if sample.generated else Recipe()


def _sample(key: str, recipe: Recipe) -> Original:
    name = key, recipe_for(key, recipe)
    return Original(_SAMPLES_CACHE.get(name, lambda: load_sample(*name)), _SAMPLES_CACHE, name)


def sample_study(key: str, recipe: Recipe | None = None) -> Study:
    return _sample(key, recipe or Recipe()).study(Choices())


@cache
def _offered_key(offered: Project) -> str:
    """Choices made on one day's file must not turn up on the next day's."""
    table = offered.original.table
    digest = hashlib.sha256(repr((table.name, table.kinds, len(table), offered.choices)).encode())
    return f"{OFFERED}-{digest.hexdigest()[:16]}"


def _open(key: str) -> Open:
    here, usual, shelf_key = visit.current(), Choices(), key
    if key in SAMPLES:
        original = _sample(key, here.recipe)
    elif key == OFFERED and hosting.offered:
        original, usual, shelf_key = hosting.offered.original, hosting.offered.choices, _offered_key(hosting.offered)
    else:
        with _room_for(here.shelf.size_to_open(key)):
            original = here.shelf.original(key)
    stored = here.shelf.choices(shelf_key) or usual
    return Open(key, with_what_fits(original, stored), stored, usual, shelf_key)


def turn_to(key: str, recipe: Recipe | None = None) -> bool:
    """Open a project as it was left. False, with a message, if it cannot be."""
    here, before = visit.current(), opened()
    here.save()
    here.recipe = recipe or here.recipe
    try:
        if key != before.key:
            here.open = _open(key)
        elif key in SAMPLES and (original := _sample(key, here.recipe)).key != before.project.original.key:
            selection = Selection(before.project.choices.selection.node)  # these are other rows
            before.project = with_what_fits(original, replace(before.project.choices, selection=selection))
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


def resume() -> None:
    """Open the table that the visitor used last, if they have one."""
    for entry in visit.current().shelf.entries()[:1]:
        turn_to(entry.id)


def refresh() -> None:
    """Follow what the visitor's other tabs did to the open upload. Each tab keeps its own way of looking."""
    here = visit.current()
    if not (now := opened()).is_upload:
        return
    here.save()
    if not here.shelf.has(now.key):
        here.complaints.append("That table was deleted, or has not been used for too long.")
        here.open, here.was_changed = None, True
        return
    with suppress(TableError):
        own = {name: getattr(now.project.choices, name) for name in ("settings", "selection", "views")}
        choices, original = replace(here.shelf.choices(now.key) or now.stored, **own), here.shelf.original(now.key)
        if (choices, original) != (now.project.choices, now.project.original):
            now.project, now.stored = with_what_fits(original, choices), choices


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
    with changing():
        _keep(Project(table))


def reread(**options: Any) -> None:
    """Read the open table's file again with other options; None is 'work it out'. Every choice that fits stays."""
    if source := project().original.source:
        read_again(source.with_options(**options))


def read_again(source: Source) -> None:
    """A file that was read or refused before. Each sheet of the open one is a project of its own."""
    here, now = visit.current(), opened()
    entry = next((entry for entry in here.shelf.entries() if entry.id == now.key), None)
    if (own := now.project.original.source) is None or own.data is not source.data:
        load(source)
    elif (sheet := source.options.get("sheet")) in (None, now.project.original.table.reading.layout.sheet):
        with _reporting(source), _reading(source):
            again = carried_over(now.project, source.read())
            if entry is None:  # the host's file stays as it is for everyone else
                _keep(again, now.shelf_key)
            else:
                here.shelf.put_table(now.key, again.original, entry.about.family)
                now.project = again
    else:
        family = entry.about.family if entry else now.shelf_key
        kin = [other.id for other in here.shelf.entries() if (other.about.family, other.about.sheet) == (family, sheet)]
        if kin:
            here.refusal = None
            switch_to(kin[0])
        else:
            is_retry = here.refusal is not None and here.refusal.source.options.get("sheet") == sheet
            load(source if is_retry else replace(source, options={"sheet": sheet}), family)


def delete(key: str) -> None:
    here = visit.current()
    here.shelf.delete(key)
    if key == current():
        here.open, here.was_changed = None, True


def refusal() -> Refusal | None:
    return visit.current().refusal


def dismiss() -> None:
    visit.current().refusal = None


class _NoRoom(TableError):
    pass


@contextmanager
def _room_for(need: int) -> Iterator[None]:
    try:
        with memory.promised(need, waiting=visit.current):  # reading the session's state ends the wait if it is over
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
    except _NoRoom as error:  # a refusal would keep the file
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
    here.save()
    key = here.shelf.add(new.original, new.choices, family)
    here.open = Open(key, new, new.choices, shelf_key=key)
