"""A tree as an icicle of bars."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from chunkviz.common import Array, counted
from chunkviz.engine.tree import Status, Tree
from chunkviz.present.figures.base import Spec, axis, bars, figure, hidden, page_note
from chunkviz.present.figures.palette import COLOURS, DARK, GREY, INK, node_styles
from chunkviz.present.records.outline import node_names, reasons

MOST_BARS = 700
FADED = 0.13
_BRANCH = 0.42


def drawn_nodes(tree: Tree[Any]) -> Array:
    """Every node or, of a large tree, as many whole levels as a browser draws quickly."""
    levels = np.searchsorted(np.cumsum([len(level) for level in tree.levels]), MOST_BARS, side="right")
    return np.flatnonzero(tree.depth < levels)


def opacities(tree: Tree[Any], nodes: Array, faded: Array | None = None) -> Array:
    """Branches are a tint of their colour, and leaves are solid."""
    solid = (tree.status[nodes] != Status.SPLIT) | (tree.depth[nodes] == tree.depth[nodes].max())
    usual = np.where(solid, 1.0, _BRANCH)
    return usual if faded is None else np.where(faded, FADED, usual)


def _colours(tree: Tree[Any], nodes: Array) -> list[str]:
    is_grey = (tree.status[nodes] == Status.PRUNED) | (nodes == 0)
    return np.where(is_grey, GREY, COLOURS[node_styles(tree)[nodes]]).tolist()


def _hovers(tree: Tree[Any], nodes: Array) -> list[str]:
    facts = (node_names(tree, nodes), tree.size[nodes].tolist(), tree.depth[nodes].tolist(), reasons(tree, nodes))
    return [
        f"<b>{n}</b><br>{counted(size, 'row')} at depth {d}<br>{why}" for n, size, d, why in zip(*facts, strict=True)
    ]


def _label(tree: Tree[Any], node: int) -> str:
    share = tree.size[node] / tree.size[0]
    if tree.status[node] == Status.SPLIT:
        text = counted(int(tree.size[node]), "row")
    elif tree.status[node] == Status.PRUNED:
        text = "✕ pruned" if share > 0.14 else "✕"
    else:
        text = f"leaf {tree.leaf_number[node]}" if share > 0.11 else str(tree.leaf_number[node])
    return text if share > 0.015 * len(text) else ""


def icicle(tree: Tree[Any], nodes: Array, faded: Array | None = None, labelled: bool = True) -> Spec:
    """One bar a node, as wide as its rows. A click reports the node."""
    opacity, wide = opacities(tree, nodes, faded), labelled & (tree.size[nodes] > 0.015 * tree.size[0])
    gap = np.minimum(tree.size[0] / 600, tree.size[nodes] / 4)
    labels = [_label(tree, node) if fits else "" for node, fits in zip(nodes.tolist(), wide.tolist(), strict=True)]
    spec = bars(tree.size[nodes] - gap, tree.depth[nodes], _colours(tree, nodes), marker={"opacity": opacity})
    return spec | {
        "base": tree.start[nodes] + gap / 2,
        "orientation": "h",
        "width": 0.92,
        "customdata": nodes.tolist(),
        "hovertext": _hovers(tree, nodes),
        "hoverinfo": "text",
        "text": labels,
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "constraintext": "none",
        # Without these, Plotly throws on a click when opacity is given bar by bar.
        "selected": {"marker": {"opacity": 1}},
        "unselected": {"marker": {"opacity": _BRANCH}},
        "textfont": {"size": 11, "color": np.where(opacity == 1, DARK, INK).tolist()},
    }


def icicle_axes(tree: Tree[Any], nodes: Array) -> tuple[Spec, Spec]:
    deepest = int(tree.depth[nodes].max())
    depths = axis("depth", range=[deepest + 0.55, -0.55], dtick=1 + deepest // 7, showgrid=False, fixedrange=True)
    return hidden(range=[0, int(tree.size[0])]), depths


def levels_note(tree: Tree[Any], nodes: Array) -> str:
    """What a chart of these nodes leaves out, if anything."""
    return f"drawn to depth {tree.depth[nodes].max()} of {tree.depth.max()}" if len(nodes) < len(tree) else ""


def icicle_figure(tree: Tree[Any], *, height: int, faded: Array | None = None, labelled: bool = True) -> go.Figure:
    """`faded` is a mask over all the nodes."""
    nodes = drawn_nodes(tree)
    x, y = icicle_axes(tree, nodes)
    traces = [icicle(tree, nodes, None if faded is None else faded[nodes], labelled)]
    left_out = levels_note(tree, nodes)
    notes = [page_note(left_out, 1, 1, xanchor="right", yanchor="top", font={"size": 11})] if left_out else []
    return figure(traces, height, xaxis=x, yaxis=y, annotations=notes, barmode="overlay")
