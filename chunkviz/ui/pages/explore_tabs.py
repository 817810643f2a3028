"""Below Explore's charts: the leaves, the selection in detail, and what other seeds make of the table."""

from collections.abc import Callable
from functools import cache
from urllib.parse import quote

import numpy as np
import streamlit as st

from chunkviz.analysis import profiles, stability
from chunkviz.analysis.neighbours import similar_rows
from chunkviz.analysis.outline import node_name
from chunkviz.charts import profiles as charts
from chunkviz.charts.palette import COLOURS, GREY, node_styles
from chunkviz.charts.wording import rule_record
from chunkviz.common import Array, counted
from chunkviz.project import rules
from chunkviz.project.study import Clustering, Study
from chunkviz.ui import chart, widgets

_HEIGHT = 330


def show(study: Study, clustering: Clustering, node: int, marked: Array, select: Callable[[int], None]) -> None:
    tab, container = widgets.tabs(
        "tab", {"leaves": "Leaves", "selection": "Selection", "seeds": "Would another seed agree?"}
    )
    with container:
        if tab == "leaves":
            _leaves(study, clustering, node, select)
        elif tab == "seeds":
            _seeds(study, clustering)
        elif len(marked) > 1:
            widgets.heading("In the lasso", counted(len(marked), "row"))
            widgets.rows_table(study, marked, height=_HEIGHT)
        else:
            _selection(study, clustering, node, marked)


@cache
def _swatch(colour: str) -> str:
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"><circle '
        f'cx="8" cy="8" r="5" fill="{colour}"/></svg>'
    )
    return f"data:image/svg+xml,{quote(svg)}"


def _leaves(study: Study, clustering: Clustering, node: int, select: Callable[[int], None]) -> None:
    tree, (left, right) = clustering.tree, st.columns(2, gap="medium")
    with left:
        widgets.heading("Every leaf", "click one to select it")
        frame = profiles.leaf_table(study, clustering)
        colours = np.where(tree.leaf_number[tree.leaves] < 0, GREY, COLOURS[node_styles(tree)[tree.leaves]])
        frame.insert(0, "colour", list(map(_swatch, colours.tolist())))
        key = f"leaf table {hash(study.key)}"  # not by settings: a new grid is slow to build

        def clicked() -> None:
            for at, _ in st.session_state[key].selection.cells:
                select(int(tree.leaves[min(at, len(tree.leaves) - 1)]))

        swatches = {"colour": st.column_config.ImageColumn("", width=32)}
        with st.container(key="leaf_table"):
            st.dataframe(
                frame,
                height=_HEIGHT,
                hide_index=True,
                column_config=swatches,
                key=key,
                on_select=clicked,
                selection_mode="single-cell",
                row_height=28,
            )
    with right:
        heat = profiles.heat(study, clustering)
        parts = [f"the {len(heat.leaves)} largest leaves"] * (len(heat.leaves) < len(tree.leaves))
        parts += [f"the {len(heat.names)} columns that vary most"] * (len(heat.names) < heat.feature_count)
        widgets.heading("How they differ", "; ".join(parts) or "each leaf's mean against the table's")
        chart.show(charts.heat_figure(heat, tree, selected=node, height=_HEIGHT), "leaf_profiles", select)


def _selection(study: Study, clustering: Clustering, node: int, marked: Array) -> None:
    tree, name = clustering.tree, node_name(clustering.tree, node)
    rows = np.sort(tree.rows(node))
    left, right = st.columns(2, gap="medium") if node else (None, st.container())
    if left:
        with left:
            widgets.heading(f"What sets {name} apart")
            chart.show(
                charts.differences_figure(profiles.differences(study, clustering, node), height=260), "differences"
            )
            rule = rules.describe_node(study, clustering.settings.untrimmed(), tree.path(node))
            if rule:
                widgets.heading(f"Rule: {rule}")
            widgets.words(rule_record(rule, "rows"), quiet=True)
    with right:
        widgets.heading(f"The rows of {name}" if node else "All rows", f"{len(rows):,}")
        widgets.rows_table(study, np.append(marked, rows[~np.isin(rows, marked)]), height=_HEIGHT)
    if len(marked):
        offer_similar_rows(study, int(marked[0]))


def offer_similar_rows(study: Study, row: int, ask: bool = True) -> None:
    if ask and not widgets.toggle("similar", "Similar rows", help="Ask the forest for the rows nearest this one."):
        return
    with widgets.progress("Growing the forest") as progress:
        distances, rows = similar_rows(study, row, progress=progress)
    widgets.heading(f"Most like {study.table.row_name(row)}", "by their decisions")
    widgets.rows_table(study, rows, {"distance": distances.round(3)})


def _seeds(study: Study, clustering: Clustering) -> None:
    with widgets.progress("Growing trees from other seeds") as progress:
        agreements = stability.leaf_agreement(study, clustering.settings.unpruned(), progress=progress)
    mean = agreements.mean()
    if mean >= 0.75:
        verdict = "These leaves are in the data: other seeds find much the same ones."
    elif mean >= 0.3:
        verdict = "Other seeds keep some of these leaves and redraw the rest. Try a few before you rely on one."
    else:
        verdict = "These leaves are one of many ways to slice the table: other seeds hardly agree."
    widgets.heading(
        f"Agreement {mean:.2f}", f"the adjusted Rand index against {len(agreements)} other seeds, before pruning"
    )
    st.write(verdict)
    chart.show(
        charts.agreement_figure(agreements, first_seed=clustering.settings.random_state + 1, height=150), "agreement"
    )
