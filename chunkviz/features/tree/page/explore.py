"""The Explore page: the tree, the map and one split, all following one selection."""

from dataclasses import replace

import streamlit as st

from chunkviz.app import atlas, downloads, params, sources, widgets
from chunkviz.app.param_kinds import SELECTION, column, flag, tab
from chunkviz.app.table_params import SETTINGS
from chunkviz.features.tree.messages import Changes
from chunkviz.features.tree.page import explore_tabs, live
from chunkviz.features.tree.views import explore
from chunkviz.features.tree.views.explore import GROUPS
from chunkviz.present.messages import RowSet, rows_of
from chunkviz.present.records.map_choice import map_choice
from chunkviz.present.records.outline import tree_json

_COLUMN = column()

QUESTION = "Which rows belong together?"
CONTROLS = (*SETTINGS, "play")
sidebar = live.sidebar
PARAMS = (
    SELECTION
    | atlas.PARAMS
    | {
        "tree": tab("bars", "links", "text"),
        "colour": replace(
            _COLUMN,
            parse=lambda text: text if text == GROUPS else _COLUMN.parse(text),
            expects=f"{GROUPS} or {_COLUMN.expects}",
            store=lambda project, at: at == GROUPS or _COLUMN.store(project, at),
            restore=lambda project, name: GROUPS if name is True else _COLUMN.restore(project, name),
        ),
        "tab": tab("leaves", "selection", "seeds"),
        "similar": flag(),
    }
)
_HEIGHT = 578
_NOT_FOUND = "no such row"


def show() -> None:
    project = sources.project()
    with st.container(key="explore_view"):
        with widgets.progress("Finding the groups") as progress:
            if params.get("colour") == GROUPS:
                project.find_groups(progress)
        view = explore.view(project, atlas.showing(project.study, map_choice(project, "explore")))
        view.facts["notFound"] = st.session_state.pop(_NOT_FOUND, None)
        live.show("explore.js", view, _HEIGHT, _act)
        clustering = project.clustering
        with st.popover("Download", icon=":material/download:", type="tertiary", key="explore_download"):
            live.save_button()
            downloads.rows_buttons(project.study, clustering.tree)
            table = project.table
            downloads.button("The tree, as JSON", lambda: tree_json(clustering, table), "tree.json", "application/json")
    with st.container(key="explore_tabs"):
        explore_tabs.show(project, clustering)
    live.send_ahead(explore.ahead(project))


def _act(change: Changes) -> bool:
    if "lasso" in change:
        _lasso(change["lasso"])
    elif "find" in change:
        _find(str(change["find"]))
    elif "thumbnails" in change:
        atlas.answer(change)
    else:
        return False
    return True


def _select_row(row: int) -> None:
    clustering = sources.project().clustering
    params.put(node=clustering.tree.path(int(clustering.leaves_of(row))), row=row, lasso="", tab="selection")


def _lasso(sent: RowSet | None) -> None:
    if sent is None:
        params.put(lasso="")
        return
    with sources.changing() as project:
        project.select(lasso=rows_of(sent, len(project.table)))
    params.put(tab="selection")


def _find(text: str) -> None:
    if (row := sources.study().table.find_row(text)) is None:
        st.session_state[_NOT_FOUND] = text
    else:
        _select_row(row)
