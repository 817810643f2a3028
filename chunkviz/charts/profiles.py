"""How leaves differ from each other, and from seed to seed."""

import numpy as np
import plotly.graph_objects as go

from chunkviz.analysis.profiles import Difference, Heat
from chunkviz.charts.base import Spec, axis, bars, dots, figure, hidden, literal
from chunkviz.charts.palette import ACCENT, COLOURS, DIVERGING, GREY, SECOND, SYMBOLS, node_styles
from chunkviz.charts.tree import outside
from chunkviz.common import Array
from chunkviz.engine.tree import PoleSplits, Tree


def heat_figure(heat: Heat, tree: Tree[PoleSplits], *, selected: int, height: int) -> go.Figure:
    """A column for each leaf, under a marker that can be clicked."""
    columns, rows = list(range(len(heat.leaves))), list(range(len(heat.names)))
    numbers = [str(number) if number >= 0 else "✕" for number in tree.leaf_number[heat.leaves].tolist()]
    names, styles = [literal(name, 26) for name in heat.names], node_styles(tree)[heat.leaves]
    hovers = [
        [f"leaf {number}<br>{name}: {mean}" for number, mean in zip(numbers, means, strict=True)]
        for name, means in zip(names, heat.means, strict=True)
    ]
    key = {"thickness": 10, "tickvals": [-2, 0, 2], "ticktext": ["low", "usual", "high"], "outlinewidth": 0}
    cells = {"type": "heatmap", "z": heat.effects, "hovertext": hovers, "hoverinfo": "text", "xgap": 1, "ygap": 1}
    cells |= {"colorscale": DIVERGING, "zmin": -2, "zmax": 2, "colorbar": key}
    colours = np.where(tree.leaf_number[heat.leaves] < 0, GREY, COLOURS[styles]).tolist()
    marker = {"symbol": SYMBOLS[styles].tolist(), "opacity": np.where(outside(tree, heat.leaves, selected), 0.2, 1)}
    heads = dots(columns, [-1] * len(columns), colours, 9, marker=marker, hovertext=[f"leaf {n}" for n in numbers])
    step = 1 + len(columns) // 18
    still: Spec = {"fixedrange": True, "showgrid": False}
    return figure(
        [cells, heads | {"customdata": heat.leaves.tolist()}],
        height,
        xaxis=axis(
            "leaf", tickvals=columns[::step], ticktext=numbers[::step], range=[-0.6, len(columns) - 0.4], **still
        ),
        yaxis=axis(tickvals=rows, ticktext=names, range=[len(rows) - 0.5, -1.6], **still),
    )


def differences_figure(differences: list[Difference], *, height: int) -> go.Figure:
    effects, rows = np.array([d.effect for d in differences]), list(range(len(differences)))
    names = [f"{literal(d.name, 30)}<br><b>{d.here}</b> here, {d.overall} overall" for d in differences]
    trace = bars(effects, rows, np.where(effects > 0, SECOND, ACCENT).tolist(), orientation="h", width=0.6)
    return figure(
        [trace],
        height,
        xaxis=axis("standard deviations from the table's mean", fixedrange=True),
        yaxis=axis(tickvals=rows, ticktext=names, autorange="reversed", fixedrange=True, showgrid=False),
    )


def agreement_figure(agreements: Array, *, first_seed: int, height: int) -> go.Figure:
    seeds = [f"seed {first_seed + at}" for at in range(len(agreements))]
    marks = {"tickvals": [0, 0.5, 1], "ticktext": ["0: chance", "0.5", "1: same leaves"]}
    trace = dots(agreements, np.arange(len(seeds)), ACCENT, 12, hovertext=seeds)
    return figure(
        [trace], height, xaxis=axis("agreement", range=[-0.15, 1.1], fixedrange=True, **marks), yaxis=hidden()
    )
