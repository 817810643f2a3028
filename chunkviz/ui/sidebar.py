"""The sidebar: the table and CHUNK's settings, the same on every page."""

from dataclasses import asdict, replace

import streamlit as st

from chunkviz.project.settings import Settings
from chunkviz.project.study import Study, default_min_size
from chunkviz.tables.samples import SAMPLES
from chunkviz.ui import params, sources, widgets

_PARAM_OF = {
    "min_size": "minSize",
    "max_depth": "depth",
    "random_state": "seed",
    "space": "on",
    "refine": "refine",
    "max_leaves": "leaves",
    "prune": "prune",
    "wriggle": "wriggle",
    "wriggle_unit": "wriggleUnit",
    "prune_depth": "depthMin",
    "rule": "rule",
}
_CLASSIC_WRIGGLE = {"score": Settings().wriggle, "sd": 0.3}


def settings(study: Study) -> Settings:
    """The sidebar's settings, as far as this table allows them."""
    values = {field: params.get(name) for field, name in _PARAM_OF.items()}
    space = values["space"] if study.table.goals and study.table.decisions else "decisions"
    return replace(Settings(**values), prune=values["prune"] and study.has_scores(), space=space)


def link_to(sample: str, wanted: Settings) -> dict[str, str]:
    return params.as_query({"sample": sample} | {_PARAM_OF[field]: value for field, value in asdict(wanted).items()})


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
                on_click=params.clear,
                args=(*_PARAM_OF.values(), "node", "row", "cut"),
                help="Put every setting back to its default.",
            )


def _table() -> None:
    key = sources.current()
    help_ = "A sample, or a file of your own from the Data page."
    widgets.select("sample", "table", sources.choices(), value=key, setter=sources.switch_to, help=help_)
    sample = SAMPLES.get(key)
    if sample:
        st.caption(sample.shows)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        widgets.page_link("data", "Upload", icon=":material/upload:")
        if sample and sample.generated:
            with widgets.popover("Size, noise" if sample.takes_noise else "Size", type="tertiary"):
                widgets.number("rows", "population", step=100, help="How many rows to generate.")
                widgets.number("dataSeed", "population seed", help="Another seed generates other rows.")
                if sample.takes_noise:
                    widgets.slider(
                        "noise",
                        "noise columns",
                        setter=_set_noise,
                        help="Columns of random numbers, unrelated to the blobs.",
                    )


def _set_noise(count: int) -> None:
    params.clear("roles", "x", "y", "colour", "limits")  # they name columns by position
    params.put(noise=count)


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
