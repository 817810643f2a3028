"""The Explore page: the tree, the map and one split, all following one selection."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from chunkviz.analysis import maps
from chunkviz.analysis.outline import node_name, node_names, trace, tree_json
from chunkviz.charts import scatter
from chunkviz.charts import tree as trees
from chunkviz.common import Array, counted
from chunkviz.engine.tree import Status
from chunkviz.project.study import Clustering, Study
from chunkviz.ui import chart, downloads, params, sources, widgets
from chunkviz.ui.pages import explore_tabs
from chunkviz.ui.param_kinds import SELECTION, column, flag, tab
from chunkviz.ui.table_params import SETTINGS

QUESTION = "Which rows belong together?"
CONTROLS = tuple(SETTINGS)
PARAMS = SELECTION | {
    "tree": tab("bars", "links", "text"),
    "map": tab("fastmap", "pca", "columns", "goals"),
    **{name: column() for name in ("x", "y", "colour")},
    "tab": tab("leaves", "selection", "seeds"),
    "similar": flag(),
}
_TRACE_LINES = 2_000
_TREE_HEIGHT, _SPLIT_HEIGHT, _MAP_HEIGHT = 205, 235, 468


@dataclass(frozen=True, eq=False)
class Selection:
    node: int
    marked: Array
    """One clicked row, or the rows in a lasso."""


def show() -> None:
    study = sources.study()
    clustering = sources.project().clustering
    row = params.get("row")
    node = clustering.tree.find(params.get("node")) if row is None else int(clustering.leaves_of(row))
    lasso = sources.project().lasso
    selection = Selection(node, lasso if len(lasso) else np.array([] if row is None else [row], int))

    _summary(study, clustering)
    _breadcrumb(study, clustering, selection)
    left, right = st.columns(2, gap="medium")
    with left:
        _tree(clustering, node)
        _split(study, clustering, selection)
    with right:
        _map(study, clustering, selection)
    explore_tabs.show(study, clustering, node, selection.marked, lambda leaf: select_node(clustering, leaf))


def select_node(clustering: Clustering, node: int) -> None:
    params.put(node=clustering.tree.path(node), row=None, lasso="")


def _click_node(clustering: Clustering, node: int) -> None:
    select_node(clustering, node)
    params.put(tab="selection" if node else "leaves")


def _click_row(clustering: Clustering, row: int) -> None:
    _click_node(clustering, int(clustering.leaves_of(row)))
    params.put(row=row, tab="selection")


def _summary(study: Study, clustering: Clustering) -> None:
    tree, settings = clustering.tree, clustering.settings
    kept = tree.leaf_number >= 0
    facts = f"{counted(int(tree.size[kept].sum()), 'row')} in {counted(int(kept.sum()), 'leaf', 'leaves')}"
    facts += f", grouped by {counted(len(study.columns(settings.space)), 'column')}"
    if settings.prune:
        pruned = int(tree.size[tree.status == Status.PRUNED].sum())
        facts += f" · {pruned:,} pruned after {counted(len(clustering.evaluated), 'evaluation')}"
        facts += f", not counting a look at all goals for {look}" if (look := study.uncounted_look(settings)) else ""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        widgets.heading(study.table.name, facts)
        with st.popover("Download", icon=":material/download:", type="tertiary"):
            downloads.rows_buttons(study, tree)
            downloads.button("The tree, as JSON", lambda: tree_json(clustering), "tree.json", "application/json")


def _breadcrumb(study: Study, clustering: Clustering, selection: Selection) -> None:
    tree, marked = clustering.tree, selection.marked
    lineage = tree.lineage(selection.node)
    shown = lineage if len(lineage) <= 6 else [0, *lineage[-4:]]
    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", key="breadcrumb"):
        for step, name in zip(shown, node_names(tree, shown), strict=True):
            label = f"**{name}**" if step == selection.node and len(marked) <= 1 else name
            label = label if not step else f"› {label}" if tree.parent[step] in shown else f"› … › {label}"
            st.button(label, key=f"crumb {step}", type="tertiary", on_click=_click_node, args=(clustering, step))
        if len(marked):
            widgets.words(
                "› " + (study.table.row_name(marked[0]) if len(marked) == 1 else f"{len(marked):,} rows in the lasso")
            )
        elif selection.node:
            widgets.words(f"· {counted(int(tree.size[selection.node]), 'row')}", quiet=True)
        else:
            widgets.words("· Click a bar or a point to select it in every chart.", quiet=True)


def _tree(clustering: Clustering, node: int) -> None:
    tree = clustering.tree
    views = {"bars": "Bars", "links": "Links", "text": "Text"}
    if len(tree.leaves) > trees.MOST_LINKED_LEAVES:
        del views["links"]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        widgets.heading("Split tree", "its ends are numbered leaves")
        view = widgets.segments("tree", "Draw the tree as", views, label_visibility="collapsed", size="small")
    if view == "text":
        more = [f"… and {len(tree) - _TRACE_LINES:,} more nodes"] if len(tree) > _TRACE_LINES else []
        st.code("\n".join(trace(tree, _TRACE_LINES) + more), language=None, height=_TREE_HEIGHT)
    else:
        draw = trees.tree_figure if view == "bars" else trees.linked_figure
        chart.show(
            draw(tree, selected=node, height=_TREE_HEIGHT),
            "split_tree",
            lambda clicked: _click_node(clustering, clicked),
        )


def _split(study: Study, clustering: Clustering, selection: Selection) -> None:
    tree, node = clustering.tree, maps.split_to_show(clustering, selection.node)
    if node is None:
        st.info("Nothing was split. Lower minSize or raise depth, unless all the rows are alike.")
        return
    title = f"The split {'of' if node == selection.node else 'that made'} {node_name(tree, selection.node)}"
    widgets.heading(title, "along a line between two far-apart rows")
    split = maps.projection(study, clustering.settings.untrimmed(), tree.path(node))
    figure = scatter.projection_figure(
        split,
        tree,
        clustering.leaves_of(split.rows),
        path=tree.path(node),
        node=selection.node,
        marked=selection.marked,
        height=_SPLIT_HEIGHT,
    )
    chart.show(figure, "projection", lambda row: _click_row(clustering, row))


def _map(study: Study, clustering: Clustering, selection: Selection) -> None:
    table, names = study.table, list(study.table.frame)
    usable = {at: name for at, name in enumerate(names) if table.kinds[name] != "empty"}
    kinds = {"fastmap": "FastMap axes", "pca": "PCA", "columns": "two columns"} | (
        {"goals": "goals"} if table.goals else {}
    )
    bare = {"label_visibility": "collapsed"}
    with st.container(horizontal=True, vertical_alignment="center", key="map_controls"):
        widgets.heading("Map")
        kind = widgets.select("map", "Map of", kinds, width=150, **bare)
        colours = {-1: "colour: leaf"} | {at: f"colour: {name}" for at, name in usable.items()}
        colour = widgets.select(
            "colour",
            "Colour by",
            colours,
            setter=lambda at: params.put(colour=at if at >= 0 else None),
            width=200,
            **bare,
        )
    height = _MAP_HEIGHT
    if kind == "pca":
        plane = maps.pca_plane(study, clustering.settings.space)
    elif kind == "fastmap":
        plane = maps.fastmap_plane(study, clustering.settings)
    elif kind == "goals" and len(table.goals) <= 2:
        plane = maps.goal_plane(study, tuple(table.goals))
    else:
        offered = {at: name for at, name in usable.items() if kind == "columns" or name in table.goals}
        usual = [at for at, name in offered.items() if table.roles[name] != "label"] * 2
        with st.container(horizontal=True, wrap=False):
            x, y = (
                names[widgets.select(side, f"{side} axis", offered, usual=at, **bare)]
                for side, at in zip("xy", usual, strict=False)
            )
        plane, height = (maps.column_axis(study, x), maps.column_axis(study, y)), height - 45

    def lasso(xs: list[float], ys: list[float]) -> None:
        rows = maps.rows_inside(plane, xs, ys)
        if len(rows) == 1:
            _click_row(clustering, int(rows[0]))
        elif len(rows):
            sources.project().select(lasso=rows)
            params.put(tab="selection")

    tree, node, marked = clustering.tree, selection.node, selection.marked
    rows = study.drawn(tree, marked[:1], tree.rows(node)[: 200 if node else 0])
    colour_by = maps.column_colouring(study, usable[colour]) if colour in usable else None
    figure = scatter.map_figure(
        maps.drawn(study, plane, rows),
        tree,
        clustering.leaves_of(rows),
        node=node,
        marked=marked,
        colour_by=colour_by,
        height=height,
    )
    chart.show(figure, "map", lambda row: _click_row(clustering, row), lasso)
