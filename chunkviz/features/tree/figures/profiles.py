"""How leaves differ from each other, and from seed to seed."""

import numpy as np
import plotly.graph_objects as go

from chunkviz.common import Array
from chunkviz.features.tree.records.profiles import Difference
from chunkviz.present.figures.base import axis, bars, dots, figure, hidden, literal
from chunkviz.present.figures.palette import ACCENT, SECOND


def differences_figure(differences: list[Difference], *, height: int) -> go.Figure:
    effects, rows = np.array([d.effect for d in differences]), list(range(len(differences)))
    names = [f"{literal(d.name)}<br><b>{literal(d.here)}</b> here, {literal(d.overall)} overall" for d in differences]
    trace = bars(effects, rows, np.where(effects > 0, SECOND, ACCENT).tolist(), orientation="h", width=0.6)
    return figure(
        [trace],
        height,
        xaxis=axis("standard deviations from the mean", fixedrange=True),
        yaxis=axis(tickvals=rows, ticktext=names, autorange="reversed", fixedrange=True, showgrid=False),
    )


def agreement_figure(agreements: Array, *, first_seed: int, height: int) -> go.Figure:
    seeds = [f"seed {first_seed + at}" for at in range(len(agreements))]
    marks = {"tickvals": [0, 0.5, 1], "ticktext": ["0: chance", "0.5", "1: same leaves"]}
    trace = dots(agreements, np.arange(len(seeds)), ACCENT, 12, hovertext=seeds)
    return figure(
        [trace], height, xaxis=axis("agreement", range=[-0.15, 1.1], fixedrange=True, **marks), yaxis=hidden()
    )
