"""Rows as points: the overview map, and a node's projection onto its line."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import plotly.graph_objects as go

from chunkviz.analysis.maps import Colouring, Drawn, Projection
from chunkviz.analysis.outline import node_names
from chunkviz.charts import base
from chunkviz.charts.base import Spec, axis, dots, figure, landmarks, literal
from chunkviz.charts.palette import COLOURS, GREY, INK, SEQUENTIAL, SYMBOLS, category_style, node_styles, path_colour
from chunkviz.common import Array
from chunkviz.engine.tree import Status, Tree

FAINT = 0.16
_LABELLED_LEAVES = 40
_LEGEND_ENTRIES = 12


def literals(names: Array) -> Array:
    return np.array([literal(name) for name in names], object)


@dataclass(frozen=True, eq=False)
class Cloud:
    """Rows with their places and hover texts, from which subsets become traces. A click reports the row."""

    rows: Array
    x: Array
    y: Array
    hovers: Array

    @classmethod
    def of(cls, drawn: Drawn) -> "Cloud":
        x, y = (side.values[drawn.rows] for side in drawn.plane)
        return cls(drawn.rows, x, y, literals(drawn.names))

    def saying(self, more: Array) -> "Cloud":
        return replace(self, hovers=self.hovers + "<br>" + more)

    def trace(self, mask: Array, colour: Any, grow: int = 0, **more: Any) -> Spec:
        facts: Spec = {"customdata": self.rows[mask], "hovertext": self.hovers[mask]}
        size = base.dot_size(len(self.rows)) + grow
        more.setdefault("among", len(self.rows))
        return dots(self.x[mask], self.y[mask], colour, size, **(facts | more))

    def background(self, mask: Array, opacity: float = 2 * FAINT, **more: Any) -> Spec:
        return self.trace(mask, GREY, marker={"opacity": opacity}, **more)

    def styled(self, styles: Array, mask: Array, opacity: float = 0.9, grow: int = 0) -> list[Spec]:
        """One trace for each colour and its shape."""
        return [
            self.trace(
                mask & (styles == style), COLOURS[style], grow, marker={"symbol": SYMBOLS[style], "opacity": opacity}
            )
            for style in np.unique(styles[mask]).tolist()
        ]

    def rings(self, rows: Sequence[int] | Array, colour: str = INK, grow: int = 10, **more: Any) -> Spec:
        marker = {"symbol": "circle-open", "line": {"width": 2.5}}
        return self.trace(np.isin(self.rows, rows), colour, grow, marker=marker, among=0, **more)


def leaf_hovers(tree: Tree[Any], leaves: Array) -> Array:
    distinct, which = np.unique(leaves, return_inverse=True)
    return np.array(node_names(tree, distinct), object)[which]


def _by_leaf(cloud: Cloud, tree: Tree[Any], leaves: Array, lit: Array) -> list[Spec]:
    pruned = tree.status[leaves] == Status.PRUNED
    crosses = cloud.trace(lit & pruned, GREY, marker={"symbol": "x", "opacity": 0.55})
    return [*([crosses] if (lit & pruned).any() else []), *cloud.styled(node_styles(tree)[leaves], lit & ~pruned)]


def _by_column(cloud: Cloud, colouring: Colouring, lit: Array) -> list[Spec]:
    if not colouring.categories:
        values, (marks, texts) = colouring.values[cloud.rows], zip(*colouring.ticks, strict=True)
        known = np.isfinite(values)
        key = {"thickness": 10, "tickvals": marks, "ticktext": texts, "outlinewidth": 0}
        scale = {"colorscale": SEQUENTIAL, "cmin": marks[0], "cmax": marks[-1], "colorbar": key}
        return [cloud.background(lit & ~known, 0.7), cloud.trace(lit & known, values[lit & known], marker=scale)]
    codes, names = colouring.values, colouring.categories
    codes, traces = codes[cloud.rows], []
    for code, category in enumerate(names[:_LEGEND_ENTRIES]):
        style = category_style(code)
        look: Spec = {"marker": {"symbol": SYMBOLS[style]}, "name": literal(category, 20)}
        traces.append(cloud.trace(lit & (codes == code), COLOURS[style], **look))
    rarer = lit & (codes >= _LEGEND_ENTRIES)
    return [*traces, *([cloud.background(rarer, 0.7, name="others")] if rarer.any() else [])]


def _leaf_numbers(cloud: Cloud, tree: Tree[Any], leaves: Array, lit: Array) -> list[Spec]:
    """Each leaf's number on its middle, largest first, leaving out any that would cover another."""
    known = lit & np.isfinite(cloud.x) & np.isfinite(cloud.y) & (tree.leaf_number[leaves] >= 0)
    distinct, counts = np.unique(leaves[known], return_counts=True)
    room = [0.05 * np.ptp(base.padded(cloud.x)), 0.04 * np.ptp(base.padded(cloud.y))]
    tags: list[Spec] = []
    for leaf in distinct[np.argsort(-counts, kind="stable")] if len(distinct) <= _LABELLED_LEAVES else ():
        x, y = (np.sort(values[known & (leaves == leaf)]) for values in (cloud.x, cloud.y))
        new = base.tag(str(tree.leaf_number[leaf]), x[len(x) // 2], y[len(y) // 2], yshift=14, borderpad=0)
        if all(abs(new["x"] - old["x"]) > room[0] or abs(new["y"] - old["y"]) > room[1] for old in tags):
            tags.append(new)
    return tags


def _within(tree: Tree[Any], node: int, leaves: Array) -> Array:
    return np.asarray((tree.start[leaves] >= tree.start[node]) & (tree.stop[leaves] <= tree.stop[node]))


def map_figure(
    drawn: Drawn, tree: Tree[Any], leaves: Array, *, node: int, marked: Array, colour_by: Colouring | None, height: int
) -> go.Figure:
    """The selected node's rows in colour on a faint background of the rest. `marked` rows get rings."""
    rows, lit = drawn.rows, _within(tree, node, leaves)
    cloud = Cloud.of(drawn).saying(leaf_hovers(tree, leaves))
    if len(marked) > 1:
        lit = np.isin(rows, marked)
    coloured = _by_leaf(cloud, tree, leaves, lit) if colour_by is None else _by_column(cloud, colour_by, lit)
    traces = [*([] if lit.all() else [cloud.background(~lit)]), *coloured]
    if len(marked) == 1:
        traces.append(cloud.rings(marked))
    notes = base.sample_note(len(rows), drawn.total)
    if unplaced := int((~np.isfinite(cloud.x) | ~np.isfinite(cloud.y)).sum()):
        notes.append(
            base.page_note(f"{unplaced:,} not drawn: a value is missing", 0, 0, yanchor="bottom", xanchor="left")
        )
    notes += _leaf_numbers(cloud, tree, leaves, lit) if colour_by is None else []
    return figure(traces, height, annotations=notes, **base.plane_axes(drawn.plane, rows))


def histogram(edges: Array, counts: Array, cut: float, path: str, **more: Any) -> Spec:
    """Positions on a line, each half in its own colour."""
    middles = (edges[:-1] + edges[1:]) / 2
    colours = np.where(middles < cut, path_colour(path + "W"), path_colour(path + "E")).tolist()
    return base.bars(middles, counts, colours, width=0.9 * (edges[1] - edges[0]), **more)


def projection_figure(
    split: Projection, tree: Tree[Any], leaves: Array, *, path: str, node: int, marked: Array, height: int
) -> go.Figure:
    """`path` is the split's; `node` is the selection, which may be one of its halves."""
    rows, lit = split.rows, _within(tree, node, leaves)
    cloud = Cloud(rows, split.along, split.off, literals(split.names)).saying(leaf_hovers(tree, leaves))
    poles: Spec = {"customdata": rows[:2].tolist(), "hovertext": cloud.hovers[:2].tolist(), "cliponaxis": False}
    traces = [
        *([] if lit.all() else [cloud.background(~lit)]),
        *_by_leaf(cloud, tree, leaves, lit),
        *([cloud.rings(marked)] if len(marked) == 1 else []),
        landmarks((split.along[:2], split.off[:2]), symbol=["triangle-left", "triangle-right"], **poles),
        histogram(split.bar_edges, split.bar_counts, split.cut, path, yaxis="y2"),
    ]
    west, east = (literal(name, 27) for name in split.names[:2])
    top = {"yanchor": "bottom", "font": {"size": 12}}
    notes = [
        base.page_note(f"◀ west: {west}", 0, 1, xanchor="left", **top),
        base.page_note(f"east: {east} ▶", 1, 1, xanchor="right", **top),
        base.tag("cut", split.cut, 1, yref="paper", yanchor="top", xanchor="left", xshift=3),
        *(note | {"y": 0.14, "x": 0, "xanchor": "left"} for note in base.sample_note(len(rows), split.size)),
    ]
    cut = {"type": "line", "x0": split.cut, "x1": split.cut, "yref": "paper", "y0": 0, "y1": 1}
    return figure(
        traces,
        height,
        margin={"l": 4, "r": 4, "t": 22, "b": 4},
        xaxis=axis("position along the line", anchor="y2", range=base.padded(split.bar_edges, 0.02), showgrid=False),
        yaxis=axis(
            "off the line", domain=[0.27, 1], range=base.padded(np.append(split.off, [0, 0.1 * split.cut]), 0.08)
        ),
        yaxis2=base.hidden(domain=[0, 0.23]),
        shapes=[cut | {"line": {"color": INK, "width": 2, "dash": "dash"}}],
        annotations=notes,
    )
