"""The sidebar: the table and CHUNK's settings, the same on every page."""

from typing import Any

import streamlit as st

from chunkviz.project.settings import Settings
from chunkviz.project.study import Study, default_min_size
from chunkviz.tables.samples import SAMPLES
from chunkviz.ui import params, project_menu, sources, visit, widgets
from chunkviz.ui.table_params import WHICH_TABLE

_CLASSIC_WRIGGLE = {"score": Settings().wriggle, "sd": 0.3}


def min_size_slider(rows: int, **options: object) -> int:
    usual = default_min_size(rows)
    help_ = "A node needs this many rows to be split; it starts at the square root of the table's rows."
    return int(widgets.slider("minSize", "minSize", usual, min(rows + 1, max(100, 4 * usual)), help=help_, **options))


def depth_slider(**options: object) -> int:
    return int(widgets.slider("depth", "depth", help="Nodes this many splits below the root are not split.", **options))


def wriggle_slider(**options: object) -> float:
    label = "wriggle" if params.get("wriggleUnit") == "score" else "wriggle, in standard deviations"
    help_ = "A half is dropped when its pole scores more than this below the other pole."
    return float(widgets.slider("wriggle", label, step=0.01, help=help_, **options))


def show(study: Study) -> None:
    with st.sidebar:
        _table()
        min_size_slider(len(study))
        depth_slider()
        no_goals = not study.has_scores()
        widgets.toggle(
            "prune", "pruning", disabled=no_goals, help="Drop the half of a split whose pole is clearly worse."
        )
        if no_goals:
            widgets.page_link("data", "Choose goals to prune", icon=":material/flag:")
        wriggle_slider(disabled=no_goals or params.get("rule") == "pareto")
        widgets.slider(
            "depthMin", "depthMin", most=10, disabled=no_goals, help="Splits above this depth are never pruned."
        )
        widgets.number("seed", "seed", help="Decides the random row from which each search for poles starts.")
        with st.container(horizontal=True):
            with widgets.popover("More", width="stretch"):
                _more(study, no_goals)
            st.button(
                "Reset",
                on_click=params.reset,
                help="Put every setting back to its default.",
            )


def _table() -> None:
    key = sources.current()
    help_ = "A sample, or a file of your own from the Data page."
    widgets.select("sample", "table", sources.titles(), value=key, setter=sources.switch_to, help=help_)
    sample = SAMPLES.get(key)
    if sample:
        st.caption(sample.shows)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        widgets.page_link("data", "Upload", icon=":material/upload:")
        project_menu.show()
        if sample and sample.generated:
            with widgets.popover("Size", type="tertiary"):
                _size("rows", "rows", "population", step=100, help="How many rows to generate.")
                _size("dataSeed", "seed", "population seed", help="Another seed generates other rows.")
                if sample.takes_noise:
                    help_ = "Columns of random numbers, unrelated to the blobs."
                    _size("noise", "noise", "noise columns", st.slider, help=help_)


def _size(name: str, part: str, label: str, widget: Any = st.number_input, **options: Any) -> None:
    ends = {"min_value": WHICH_TABLE[name].least, "max_value": WHICH_TABLE[name].most}
    value = getattr(visit.current().recipe, part)
    widgets.controlled(widget, label, name, value, lambda new: sources.resize(**{part: new}), **ends, **options)


def _more(study: Study, no_goals: bool) -> None:
    spaces = {"decisions": "decisions", "goals": "goals"}
    has_both = bool(study.table.goals and study.table.decisions)
    widgets.segments(
        "on", "cluster on", spaces, disabled=not has_both, help="Group rows by what they are, or by how good they are."
    )
    rules = {"score": "score", "pareto": "Pareto"}
    help_ = "Drop a half when its pole has a clearly worse score, or only when it is no better on any goal."
    widgets.segments("rule", "pruning rule", rules, disabled=no_goals, help=help_)
    widgets.segments(
        "wriggleUnit",
        "wriggle is",
        {"score": "a score gap", "sd": "standard deviations"},
        setter=lambda unit: params.put(wriggleUnit=unit, wriggle=_CLASSIC_WRIGGLE[unit]),
        disabled=no_goals,
        help="In standard deviations of the score, 0.17 is relaxed, 0.3 classic and 0.38 strict.",
    )
    widgets.slider(
        "refine", "refine", help="Redraw each line this many times through its halves' centres, for tighter leaves."
    )
    widgets.number(
        "leaves", "number of leaves", placeholder="no limit", help="Split the widest leaf first, and stop at this many."
    )
