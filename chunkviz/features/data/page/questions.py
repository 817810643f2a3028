"""On the Data page: the questions that this table can answer, each a way to its answer."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from chunkviz.app import link, sources, widgets
from chunkviz.features.data.records.questions import answerable
from chunkviz.project.project import Project
from chunkviz.project.subjects import group_by_text
from chunkviz.tables.showing import shortened

_LONGEST_NAME = 40
_SELECTION = ("node", "row", "lasso")


def show(project: Project) -> None:
    can, names = answerable(project.study, project.settings.space, project.outcome), list(project.table.kinds)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="questions"):
        for outcome in can.outcomes:
            said = _named(outcome.column if outcome.value is None else f"{outcome.column} = {outcome.value}")
            label = f"What goes with {said}?" if outcome.value is None else f"Which rows have {said}?"
            explain = partial(Project.set_outcome, column=outcome.column, value=outcome.value)
            _ask(label, "explore", explain, panel="segments", colour="")
        if can.text:
            by_text = partial(group_by_text, column=can.text)
            _ask(f"What are people writing about in {_named(can.text)}?", "groups", by_text, tab="cards")
        elif can.has_groups:
            _ask("What kinds of rows are there?", "groups", tab="cards")
        if can.has_odd_rows:
            _ask("What is odd here?", "explore", panel="odd")
        if can.places:
            x, y = (str(names.index(name)) for name in can.places)
            _ask("Where are they?", "explore", map="columns", x=x, y=y)
        if can.date:
            _ask("How do they change over time?", "groups", tab="time", date=str(names.index(can.date)))


def _named(text: str) -> str:
    """The user's words, as they are in a label."""
    return widgets.safe_markdown(f"“{shortened(' '.join(text.replace('”', ' ').split()), _LONGEST_NAME)}”")


def _ask(label: str, page: str, edit: partial[Any] | None = None, **view: str) -> None:
    """A button, since some answers need an edit, which no link makes."""
    if st.button(label, f"ask {page} {edit and edit.keywords} {view}", on_click=_make if edit else None, args=(edit,)):
        usual = link.to_page(link.page_named(page))
        kept = {name: value for name, value in usual.items() if name not in _SELECTION}
        st.switch_page(st.session_state["pages"][page], query_params=kept | view)


def _make(edit: Callable[[Project], object]) -> None:
    with sources.changing() as project:
        edit(project)
