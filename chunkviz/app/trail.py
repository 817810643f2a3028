"""Drilling in, on any page: taking a step, and the trail that leads back out."""

import streamlit as st

from chunkviz.app import sources, widgets
from chunkviz.common import Array, counted
from chunkviz.project import trail
from chunkviz.tables.showing import shortened

_LONGEST_STEP, _STEPS_SHOWN = 60, 3


def narrow(rows: Array, keeps: bool, name: str) -> None:
    """Look only at these rows, or leave them out. They are positions in the table that the page drew."""
    numbers = sources.project().table.row_numbers(rows)
    with sources.changing() as project:
        (project.look_only_at if keeps else project.leave_out)(numbers, name)


def _take_back(steps: trail.Trail) -> None:
    with sources.changing() as project:
        project.choose(trail=tuple(step for step in project.choices.trail if step not in steps)).select()


def show() -> None:
    project = sources.project()
    if not (steps := trail.in_force(project.choices.trail, project.table)):
        return
    said = [shortened(trail.step_words(step), _LONGEST_STEP) for step in steps[-_STEPS_SHOWN:]]
    way = [counted(len(project.table.whole), "row"), *(["…"] if len(steps) > _STEPS_SHOWN else []), *said]
    with st.container(key="trail", width="content"):
        widgets.words(" › ".join(way))
    if len(steps) > 1:
        st.button("One step out", icon=":material/arrow_back:", on_click=_take_back, args=(steps[-1:],))
    st.button("Back to all rows", icon=":material/zoom_out:", on_click=_take_back, args=(steps,))
