"""The lesson's charts: large type, to be read from the back of a room."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from chunkviz.present.figures.base import Spec, figure
from chunkviz.present.figures.palette import INK

HEIGHT, ROOM = 552, (740, 505)
"""On a 1280×720 screen: a slide's height, and the least room that its chart has, which is above a player."""
_TYPE = {"size": 18, "color": INK}


def enlarged(chart: go.Figure, markers: float = 1.4) -> go.Figure:
    for trace in chart.data:
        if (size := getattr(trace.marker, "size", None)) is not None:
            trace.marker.size = size * markers
    for axis in (*chart.select_xaxes(), *chart.select_yaxes()):  # Plotly's `update` would take three times as long
        axis.tickfont, axis.fixedrange = _TYPE, True
        axis.title.font, axis.title.standoff = _TYPE | {"size": 20}, 14
    chart.layout.font = chart.layout.legend.font = _TYPE
    return chart


def slide(traces: Sequence[Spec], frames: Sequence[Spec] = (), **layout: Any) -> go.Figure:
    return enlarged(figure(traces, HEIGHT, frames, **layout), markers=1)
