"""A search on a budget: the order of its evaluations, and its regret beside the baselines."""

import numpy as np
import plotly.graph_objects as go

from chunkviz.common import Array, counted
from chunkviz.features.tree.records.budget import SearchTrace
from chunkviz.present.figures import base
from chunkviz.present.figures.base import Spec
from chunkviz.present.figures.palette import ACCENT, GREY, SECOND
from chunkviz.present.figures.scatter import Cloud
from chunkviz.present.records.maps import Drawn

METHOD_NAMES = {"guided": "search", "sway": "SWAY", "random": "random"}
_LOOKS = {"guided": (ACCENT, "solid"), "sway": (SECOND, "dash"), "random": (GREY, "dot")}


def order_figure(pool: Drawn, run: SearchTrace, *, height: int) -> go.Figure:
    rows, plane, cloud = pool.rows, pool.plane, Cloud.of(pool)
    x, y = (side.values[run.rows].tolist() for side in plane)
    hovers = [f"evaluation {at + 1}<br>{name}" for at, name in enumerate(cloud.hovers[np.searchsorted(rows, run.rows)])]

    stars = [[[float(side.values[row])] for side in plane] for row in run.best]
    numbers: Spec = {"mode": "markers+text", "text": [str(at + 1) for at in range(len(x))], "hovertext": hovers}
    traces = [
        cloud.background(np.ones(len(rows), bool)),
        base.landmarks(stars[-1], size=30, symbol="star", name="best so far"),
        base.dots(x, y, ACCENT, 16, textfont={"size": 10, "color": "white"}, name="evaluated, in order", **numbers),
    ]
    frames = [
        {
            "name": counted(count, "evaluation"),
            "data": [{"x": across, "y": up}, {"x": x[:count], "y": y[:count]}],
            "traces": [1, 2],
        }
        for count, (across, up) in enumerate(stars, 1)
    ]
    return base.figure(
        traces,
        height,
        frames,
        annotations=base.sample_note(len(rows), pool.total),
        **base.plane_axes(plane, rows),
    )


def regret_figure(curves: dict[str, Array], *, height: int) -> go.Figure:
    """The mean over the seeds, in a band that holds the middle half of them."""
    traces = []
    for method, regrets in curves.items():
        counts, (colour, dash) = np.arange(1, regrets.shape[1] + 1), _LOOKS[method]
        low, high = np.quantile(regrets, [0.25, 0.75], axis=0)
        traces.append(base.band(counts, low, high, colour))
        traces.append(
            base.line(counts, regrets.mean(axis=0), colour, 3, dash, name=METHOD_NAMES[method], hoverinfo="x+y")
        )
    regret = base.axis("regret: 0 is best, 1 the median row", range=[-0.02, 1.05])
    return base.figure(traces, height, xaxis=base.axis("evaluations"), yaxis=regret)
