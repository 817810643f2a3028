"""Read and change the values that a link carries. They live in the project; the address bar only follows."""

from contextlib import nullcontext, suppress
from typing import Any

from chunkviz.app import sources, visit
from chunkviz.app.param_kinds import SELECTION, Param
from chunkviz.app.table_params import COLUMNS, SETTINGS
from chunkviz.app.visit import Page
from chunkviz.project.project import Project
from chunkviz.tables.errors import TableError

COMMON = COLUMNS | SETTINGS
MISFITS = (ValueError, LookupError, TypeError)
"""What a value from a link or a project file may raise if it is not for this table."""


def param(name: str) -> Param:
    return visit.current().page.params.get(name) or COMMON.get(name) or SELECTION[name]


def get(name: str) -> Any:
    return value_in(sources.project(), visit.current().page, name, param(name))


def value_in(project: Project, page: Page, name: str, kind: Param) -> Any:
    """A stored value that no longer fits, such as a column that has gone, counts as the default."""
    if kind.get:
        return kind.get(project)
    views = project.choices.views if page.uses_table is True else visit.current().views
    with suppress(*MISFITS):
        return kind.parse(kind.format(kind.restore(project, views[page.name][name])))
    return kind.default


def put(**values: Any) -> None:
    """A value that the table cannot take is refused with a message."""
    visit.current().was_changed = True
    for name, value in values.items():
        try:
            store(name, value)
        except TableError as error:
            complain(str(error))


def store(name: str, value: Any) -> None:
    here, project, kind = visit.current(), sources.project(), param(name)
    if kind.put:
        with sources.changing() if kind.is_work else nullcontext(project) as changed:
            kind.put(changed, value)
        return
    views = project.choices.views if here.page.uses_table is True else here.views
    view = {other: stored for other, stored in views.get(here.page.name, {}).items() if other != name}
    view |= {} if value == kind.default or value is None else {name: kind.store(project, value)}
    views = {page: values for page, values in (views | {here.page.name: view}).items() if values}
    if here.page.uses_table is True:
        project.choose(views=views)
    else:
        here.views = views


def clear(*names: str) -> None:
    put(**{name: param(name).default for name in names})


def reset() -> None:
    """CHUNK's settings, the selection and this page's own settings."""
    own = visit.current().page.params
    clear(*(name for name, kind in (SELECTION | COMMON | dict(own)).items() if kind.resets))


def complain(message: str) -> None:
    """Have the page show an error, until the next change."""
    visit.current().complaints.append(message)
