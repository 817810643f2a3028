"""Controls about goals that Options and Next runs share: their weights, and a direction that is still a guess."""

from dataclasses import replace
from functools import partial
from html import escape

import streamlit as st

from chunkviz.app import param_kinds, sources, uploads, widgets
from chunkviz.project.project import Project
from chunkviz.project.weights import MOST_WEIGHT, USUAL_WEIGHT, set_weights, weights_of
from chunkviz.tables.errors import quoted
from chunkviz.tables.read.recognising import direction_question, doubtful_goals

_NAME_PIXELS, _LETTER_PIXELS = (115, 170), 9
_NAME_STYLE = "overflow: hidden; text-overflow: ellipsis; overflow-wrap: normal; word-break: normal; line-height: 1.4"


def _weights_by_position(project: Project) -> dict[int, float]:
    names, weights = list(project.table.kinds), zip(project.table.goals, weights_of(project), strict=True)
    return {names.index(name): weight for name, weight in weights if weight != USUAL_WEIGHT}


def _put_weights(project: Project, weights: dict[int, float]) -> None:
    names, usual = list(project.table.kinds), dict.fromkeys(project.table.goals, USUAL_WEIGHT)
    set_weights(project, usual | {names[at]: weight for at, weight in weights.items()})


PARAMS = {"weights": replace(param_kinds.by_column(), get=_weights_by_position, put=_put_weights)}


def weight_sliders(project: Project) -> None:
    def weigh(name: str, weight: int) -> None:
        with sources.changing() as changed:
            set_weights(changed, {name: weight})

    # Wide enough for the longest word. One that is longer still is cut short, and not broken.
    longest = max((len(word) for name in project.table.goals for word in name.split()), default=0)
    width = min(max(_NAME_PIXELS[0], _LETTER_PIXELS * longest), _NAME_PIXELS[1])
    for at, (name, weight) in enumerate(zip(project.table.goals, weights_of(project), strict=True)):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.html(f'<div style="{_NAME_STYLE}" title="{escape(name)}">{escape(name)}</div>', width=width)
            label = widgets.safe_markdown(f"Weight of {quoted(name)}")
            look = {"min_value": 0, "max_value": int(MOST_WEIGHT), "step": 5, "label_visibility": "collapsed"}
            widgets.controlled(
                st.slider, label, f"weight {at} {hash(name)}", round(weight), partial(weigh, name), **look
            )


def ask_directions(project: Project) -> None:
    """Every answer hangs on them, so they are asked here as well as on the Data page."""
    table = project.table
    for at, name in enumerate(doubtful_goals(table)):
        if table.name_as_read(name) in project.choices.roles:
            continue
        question = direction_question(name, table.roles[name])
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(widgets.safe_markdown(question.text))
            for title, answer in question.answers.items():
                st.button(title, f"direction {at} {title}", on_click=_answer, args=(name, answer[name]))


def _answer(name: str, role: str) -> None:
    project = sources.project()
    answer = {project.table.name_as_read(name): role}
    if source := project.original.source:
        uploads.reread(roles=source.options.get("roles", {}) | answer)
    else:
        with sources.changing():
            project.choose(roles=project.choices.roles | answer)
