"""The lesson's charts: large type, to be read from the back of a room."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from chunkviz.charts.base import Spec, figure
from chunkviz.charts.palette import INK

HEIGHT = 565
_TYPE = {"size": 18, "color": INK}


def enlarged(chart: go.Figure, markers: float = 1.4) -> go.Figure:
    spec = chart.to_dict()
    for trace in spec["data"]:
        if "size" in trace.get("marker", {}):
            trace["marker"] = trace["marker"] | {"size": trace["marker"]["size"] * markers}
    layout = spec["layout"]
    for name in [name for name in layout if name[1:5] == "axis"]:
        title = layout[name].get("title", {}) | {"font": _TYPE | {"size": 20}}
        layout[name] = layout[name] | {"tickfont": _TYPE, "title": title, "fixedrange": True}
    layout["legend"]["font"] = layout["font"] = _TYPE
    return chart


def slide(traces: Sequence[Spec], frames: Sequence[Spec] = (), **layout: Any) -> go.Figure:
    return enlarged(figure(traces, HEIGHT, frames, **layout), markers=1)
