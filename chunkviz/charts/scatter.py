"""Rows as points: the overview map, and a node's projection onto its line."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import plotly.graph_objects as go

from chunkviz.analysis.maps import Plane, Projection
from chunkviz.analysis.outline import node_names
from chunkviz.charts import base
from chunkviz.charts.base import Spec, axis, dots, figure, landmarks, literal
from chunkviz.charts.palette import COLOURS, GREY, INK, SEQUENTIAL, SYMBOLS, category_style, node_styles, path_colour
from chunkviz.common import Array
from chunkviz.engine.tree import Status
from chunkviz.project.cache import cached
from chunkviz.project.study import DRAWN_ROWS, ChunkTree, Clustering, Study

FAINT = 0.16
_LABELLED_LEAVES = 40
_LEGEND_ENTRIES = 12


@cached
def _sample_hovers(study: Study) -> Array:
    return np.array([literal(name) for name in study.table.row_names(study.sample(DRAWN_ROWS))], object)


def row_hovers(study: Study, rows: Array) -> Array:
    """Each row's name. Those of the usual sample are made only once."""
    sample = study.sample(DRAWN_ROWS)
    at = np.minimum(np.searchsorted(sample, rows), len(sample) - 1)
    hovers, others = _sample_hovers(study)[at], sample[at] != rows
    hovers[others] = [literal(name) for name in study.table.row_names(rows[others])]
    return hovers


@dataclass(frozen=True, eq=False)
class Cloud:
    """Rows with their places and hover texts, from which subsets become traces. A click reports the row."""

    rows: Array
    x: Array
    y: Array
    hovers: Array

    @classmethod
    def on(cls, study: Study, plane: Plane, rows: Array) -> "Cloud":
        return cls(rows, plane[0].values[rows], plane[1].values[rows], row_hovers(study, rows))

    def saying(self, more: Array) -> "Cloud":
        return replace(self, hovers=self.hovers + "<br>" + more)

    def trace(self, mask: Array, colour: Any, grow: int = 0, **more: Any) -> Spec:
        facts: Spec = {"customdata": self.rows[mask].tolist(), "hovertext": self.hovers[mask].tolist()}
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


def leaf_hovers(tree: ChunkTree, leaves: Array) -> Array:
    distinct, which = np.unique(leaves, return_inverse=True)
    return np.array(node_names(tree, distinct), object)[which]


def _by_leaf(cloud: Cloud, tree: ChunkTree, leaves: Array, lit: Array) -> list[Spec]:
    pruned = tree.status[leaves] == Status.PRUNED
    crosses = cloud.trace(lit & pruned, GREY, marker={"symbol": "x", "opacity": 0.55})
    return [*([crosses] if (lit & pruned).any() else []), *cloud.styled(node_styles(tree)[leaves], lit & ~pruned)]


def _by_column(study: Study, cloud: Cloud, name: str, lit: Array) -> list[Spec]:
    table = study.table
    if table.is_quantity(name):
        values = table.numbers(name)[cloud.rows]
        known, (low, high) = np.isfinite(values), base.padded(values, 0)
        marks = np.linspace(low, high, 4).tolist()
        key = {"thickness": 10, "tickvals": marks, "ticktext": [table.show_quantity(name, mark) for mark in marks]}
        scale = {"colorscale": SEQUENTIAL, "cmin": low, "cmax": high, "colorbar": key | {"outlinewidth": 0}}
        return [cloud.background(lit & ~known, 0.7), cloud.trace(lit & known, values[lit & known], marker=scale)]
    codes, names = table.categories(name)
    codes, traces = codes[cloud.rows], []
    for code, category in enumerate(names[:_LEGEND_ENTRIES]):
        style = category_style(code)
        look: Spec = {"marker": {"symbol": SYMBOLS[style]}, "name": literal(category, 20)}
        traces.append(cloud.trace(lit & (codes == code), COLOURS[style], **look))
    rarer = lit & (codes >= _LEGEND_ENTRIES)
    return [*traces, *([cloud.background(rarer, 0.7, name="others")] if rarer.any() else [])]


def _leaf_numbers(cloud: Cloud, tree: ChunkTree, leaves: Array, lit: Array) -> list[Spec]:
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


def map_figure(
    study: Study, clustering: Clustering, plane: Plane, node: int, marked: Array, colour_by: str | None, height: int
) -> go.Figure:
    """The selected node's rows in colour on a faint background of the rest. `marked` rows get rings."""
    tree = clustering.tree
    rows = study.drawn(tree, marked[:1], tree.rows(node)[: 200 if node else 0])
    leaves, lit = clustering.leaves_of(rows), clustering.within(node, rows)
    cloud = Cloud.on(study, plane, rows).saying(leaf_hovers(tree, leaves))
    if len(marked) > 1:
        lit = np.isin(rows, marked)
    coloured = _by_leaf(cloud, tree, leaves, lit) if colour_by is None else _by_column(study, cloud, colour_by, lit)
    traces = [*([] if lit.all() else [cloud.background(~lit)]), *coloured]
    if len(marked) == 1:
        traces.append(cloud.rings(marked))
    notes = base.sample_note(len(rows), len(study))
    if unplaced := int((~np.isfinite(cloud.x) | ~np.isfinite(cloud.y)).sum()):
        notes.append(
            base.page_note(f"{unplaced:,} not drawn: a value is missing", 0, 0, yanchor="bottom", xanchor="left")
        )
    notes += _leaf_numbers(cloud, tree, leaves, lit) if colour_by is None else []
    return figure(traces, height, annotations=notes, **base.plane_axes(plane, rows))


def histogram(edges: Array, counts: Array, cut: float, path: str, **more: Any) -> Spec:
    """Positions on a line, each half in its own colour."""
    middles = (edges[:-1] + edges[1:]) / 2
    colours = np.where(middles < cut, path_colour(path + "W"), path_colour(path + "E")).tolist()
    return base.bars(middles, counts, colours, width=0.9 * (edges[1] - edges[0]), **more)


def projection_figure(
    study: Study, clustering: Clustering, split: Projection, path: str, node: int, marked: Array, height: int
) -> go.Figure:
    """`path` is the split's; `node` is the selection, which may be one of its halves."""
    tree, rows = clustering.tree, split.rows
    leaves, lit = clustering.leaves_of(rows), clustering.within(node, rows)
    cloud = Cloud(rows, split.along, split.off, row_hovers(study, rows)).saying(leaf_hovers(tree, leaves))
    poles: Spec = {"customdata": rows[:2].tolist(), "hovertext": cloud.hovers[:2].tolist(), "cliponaxis": False}
    traces = [
        *([] if lit.all() else [cloud.background(~lit)]),
        *_by_leaf(cloud, tree, leaves, lit),
        *([cloud.rings(marked)] if len(marked) == 1 else []),
        landmarks((split.along[:2], split.off[:2]), symbol=["triangle-left", "triangle-right"], **poles),
        histogram(split.bar_edges, split.bar_counts, split.cut, path, yaxis="y2"),
    ]
    west, east = (literal(name, 27) for name in study.table.row_names([split.west, split.east]))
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
