"""The Forest page: find a row's neighbours, and see how the trees do it."""

import numpy as np
import pandas as pd
import streamlit as st

from chunkviz.analysis import neighbours as analysis
from chunkviz.analysis.neighbours import ForestSettings
from chunkviz.common import Array, counted
from chunkviz.project.study import Study
from chunkviz.tables.errors import quoted
from chunkviz.ui import params, sources, widgets
from chunkviz.ui.pages import forest_tabs

_LISTED_ROWS = 2_000
_TYPED = "a row that you typed"
_WHAT = (
    "A forest is many random trees, each cutting one column at a time. "
    "Rows that often share your row's leaf are probably its neighbours."
)
_TABS = {
    "neighbours": "Neighbours",
    "path": "Down one tree",
    "votes": "Votes",
    "recall": "How much is missed?",
    "cuts": "Cuts on a plane",
}


def show() -> None:
    study = sources.study()
    if len(study) < 2:
        st.info("A row needs other rows to have neighbours. Choose a larger table.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        query, row = _query(study)
        with widgets.popover("Forest settings", icon=":material/tune:"):
            settings, votes, k = _settings(study)
    widgets.words(_WHAT, quiet=True)
    name, container = widgets.tabs("show", _TABS)
    with container:
        if name == "recall":
            forest_tabs.recall(study, settings, votes, k)
        elif name == "cuts":
            forest_tabs.cuts(study, settings)
        else:
            with widgets.progress(f"Growing {counted(settings.trees, 'tree')}") as progress:
                model = analysis.forest(study, settings, progress=progress)
            if name == "path":
                forest_tabs.path(study, model, query)
            elif name == "votes":
                forest_tabs.votes(study, analysis.neighbours(study, model, query, row, k, votes), votes)
            else:
                forest_tabs.neighbours(
                    study, analysis.neighbours(study, model, query, row, k, votes), query, row, _pick
                )


def _pick(row: int) -> None:
    sources.scratch().pop("typed row", None)
    params.put(query=row)


def _query(study: Study) -> tuple[Array, int | None]:
    """The chosen row as the forest sees it, and its number unless it was typed."""
    table, row = study.table, min(params.get("query"), len(study) - 1)
    typed = sources.scratch().get("typed row")
    rows = np.union1d(np.arange(min(len(study), _LISTED_ROWS)), [row]).tolist()
    listed = dict(zip(table.row_names(rows), rows, strict=True))

    def choose(text: str) -> None:
        found = listed[text] if text in listed else table.find_row(text)
        if found is not None:
            _pick(found)
        elif text != _TYPED:
            params.complain(f"No row is named {quoted(text)}. Try part of a name, or a row number.")

    st.markdown("**Find the rows nearest to**", width="content")
    options = [*([_TYPED] if typed is not None else []), *listed]
    shown, key = table.row_name(row) if typed is None else _TYPED, f"query {hash(tuple(options))}"
    widgets.controlled(
        st.selectbox,
        "Row, by name or number",
        key,
        shown,
        choose,
        options=options,
        accept_new_options=True,
        label_visibility="collapsed",
    )
    _typing(study, row)
    return (study.matrix("decisions")[row], row) if typed is None else (analysis.encode(study, typed), None)


def _typing(study: Study, row: int) -> None:
    table, names = study.table, study.columns("decisions")
    popover = st.popover("Type a new row", icon=":material/edit:", key="typing", on_change="rerun")
    if not popover.open:
        return
    cells, kinds = {}, {}
    for name in names:
        if table.is_quantity(name):
            cells[name] = (
                table.frame[name]
                .take([row])
                .astype(float if table.kinds[name] == "number" else table.frame[name].dtype)
                .array
            )
        else:
            codes, categories = table.categories(name)
            cells[name], kinds[name] = (
                [categories[codes[row]]],
                st.column_config.SelectboxColumn(options=categories, required=True),
            )
    with popover, st.form("new row", border=False):
        st.caption("Double-click a cell to change it.")
        edited = st.data_editor(pd.DataFrame(cells), hide_index=True, column_config=kinds, width=680)
        if st.form_submit_button("Find its neighbours", type="primary"):
            sources.scratch()["typed row"] = edited.iloc[0]
            st.rerun()


def _settings(study: Study) -> tuple[ForestSettings, int, int]:
    usual, usual_votes = analysis.usual_settings(study)
    width = len(study.features("decisions"))
    left, right = st.columns(2, gap="medium", width=520)
    with left:
        trees = widgets.slider("trees", "trees", usual.trees, help="More trees miss fewer neighbours, and take longer.")
        leaf_size = widgets.slider(
            "leafSize",
            "leaf size",
            usual.leaf_size,
            min(4096, 4 * usual.leaf_size),
            help="A node with fewer rows is not split.",
        )
        depth = widgets.slider("treeDepth", "tree depth", usual.depth, help="Nodes this deep are not split.")
        columns = widgets.slider(
            "columns",
            "columns a split",
            usual.columns,
            min(12, width),
            help="Each split draws this many columns and takes the best.",
        )
    with right:
        votes = widgets.slider(
            "votes", "votes", usual_votes, help="A row is measured only if this many trees lead to it."
        )
        k = widgets.slider("neighbours", "k: neighbours", help="How many neighbours to find.")
        rules = {"spread": "spread", "balance": "balance"}
        rule = widgets.segments(
            "split",
            "split rule",
            rules,
            help="Take the column whose values lie farthest from the cut, or the one with the most even halves.",
        )
    leaf_size = max(leaf_size, analysis.least_leaf_size(study, trees))
    if leaf_size > (params.get("leafSize") or usual.leaf_size):
        st.caption(f"The leaf size is {leaf_size}: smaller leaves on this many rows would take too much memory.")
    return ForestSettings(trees, leaf_size, depth, columns, rule, params.get("seed")), min(votes, trees), k
