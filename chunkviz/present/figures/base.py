"""The one template, and the pieces that every chart is made of. The pieces are dicts; `figure` joins them."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from chunkviz.common import Array, counted
from chunkviz.present.figures.palette import DARK, GRID, INK, LIGHT
from chunkviz.present.records.maps import Axis, Plane
from chunkviz.present.theme import faded
from chunkviz.tables.showing import shortened

Spec = dict[str, Any]

_ENTITIES = str.maketrans({"$": "&#36;", "%": "&#37;", "{": "&#123;"})
_AXIS = {"gridcolor": GRID, "zeroline": False, "automargin": True, "title": {"standoff": 10}}


def literal(text: str, most: int | None = None) -> str:
    """A user's text, made safe from Plotly's tags, maths and templates."""
    if most is not None:
        text = shortened(text, most)
    return html.escape(text, quote=False).translate(_ENTITIES)


def figure(traces: Sequence[Spec], height: int, frames: Sequence[Spec] = (), **layout: Any) -> go.Figure:
    has_sample = any(note.get("name") == "sample" for note in layout.get("annotations", ()))
    usual = {
        "template": {"layout": {"xaxis": _AXIS, "yaxis": _AXIS}},
        "height": height,
        "margin": {"l": 4, "r": 4, "t": 20 if has_sample else 4, "b": 4},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "showlegend": any(trace.get("showlegend") for trace in traces),
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemsizing": "constant"},
        "font": {"color": INK},
        "hovermode": "closest",
        "hoverlabel": {"align": "left"},
    }
    return go.Figure([{"showlegend": False} | trace for trace in traces], usual | layout, list(frames))


def axis(title: str = "", **more: Any) -> Spec:
    """`title` is ours, or already literal."""
    return {"title": {"text": title}} | more


def hidden(**more: Any) -> Spec:
    return {"visible": False, "fixedrange": True, "automargin": False} | more  # else the last figure's margin stays


def padded(values: Array, share: float = 0.05) -> list[float]:
    known = values[np.isfinite(values)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
    margin = share * high - share * low or max(0.5, abs(low) * 1e-6)
    return [low - margin, high + margin]


def _axis_for(source: Axis, rows: Array | slice, letters: int) -> Spec:
    """A long title loses its middle: its end tells like names apart, and says which way is better."""
    title, half = source.title, letters // 2
    title = literal(title if len(title) <= letters else f"{title[:half].rstrip()}…{title[1 - half :].lstrip()}")
    spec = axis(title, range=padded(source.values[rows]))
    if source.ticks:
        spec |= {"tickvals": [at for at, _ in source.ticks], "ticktext": [literal(t, 23) for _, t in source.ticks]}
    if source.stretch:
        spec |= {"scaleanchor": "x", "scaleratio": source.stretch}
    if source.strays:
        spec |= axis(f"{title}<br><sup>{counted(source.strays, 'stray')} not to scale</sup>", ticklabeloverflow="allow")
    return spec | ({"showticklabels": False, "showgrid": False} if source.is_abstract else {})


def plane_axes(plane: Plane, rows: Array | slice = slice(None)) -> Spec:
    """With fixed ranges, so that hiding or marking rows moves nothing."""
    scaled = {"constrain": "domain"} if plane[1].stretch else {}  # or latitudes would run on past the poles
    return {"xaxis": _axis_for(plane[0], rows, 56) | scaled, "yaxis": _axis_for(plane[1], rows, 46) | scaled}


def dot_size(count: int) -> int:
    return 11 if count <= 60 else 7 if count <= 600 else 6 if count <= 1_200 else 4


def dots(x: Any, y: Any, colour: Any, size: Any = 7, *, marker: Spec | None = None, **more: Any) -> Spec:
    spec = {"type": "scatter", "mode": "markers", "x": x, "y": y}
    spec["marker"] = {"color": colour, "size": size, "line": {"width": 0}} | (marker or {})
    spec["hoverinfo"] = "text" if "hovertext" in more else "skip"
    if "name" in more:
        spec["showlegend"] = True
    return spec | more


def landmarks(
    places: Iterable[Any], labels: Sequence[str] = (), size: int = 13, symbol: Any = "circle", **more: Any
) -> Spec:
    """A few points, given as (x, y), that stand out on any background: white with a dark rim."""
    x, y = places
    if labels:
        text = {"mode": "markers+text", "text": list(labels), "textfont": {"color": INK, "weight": 700}}
        more = text | {"textposition": "top center", "cliponaxis": False} | more
    return dots(x, y, LIGHT, size, marker={"symbol": symbol, "line": {"color": DARK, "width": 2}}, **more)


def line(
    x: Any, y: Any, colour: str = INK, width: float = 2, dash: str = "solid", shape: str = "linear", **more: Any
) -> Spec:
    style: Spec = {"color": colour, "width": width, "dash": dash, "shape": shape}
    spec = {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style, "hoverinfo": "skip"}
    return spec | {"showlegend": "name" in more} | more


def segments(starts: Array, ends: Array, **style: Any) -> Spec:
    """Many separate lines as one trace."""
    x, y = np.stack([starts, ends, np.full(np.shape(starts), np.nan)], axis=1).reshape(-1, 2).T
    return line(x.copy(), y.copy(), **style)


def band(x: Any, low: Array, high: Array, colour: str) -> Spec:
    outline = line(np.append(x, x[::-1]), np.append(low, high[::-1]), colour, 0)
    return outline | {"fill": "toself", "fillcolor": colour, "opacity": 0.16}


def bars(x: Any, y: Any, colour: Any, **more: Any) -> Spec:
    marker = {"color": colour, "line": {"width": 0}} | more.pop("marker", {})
    hover = "text" if "hovertext" in more else "skip"
    return {"type": "bar", "x": x, "y": y, "marker": marker, "hoverinfo": hover, "showlegend": "name" in more} | more


def note(text: str, x: float, y: float, **more: Any) -> Spec:
    return {"text": text, "x": x, "y": y, "showarrow": False} | more


def page_note(text: str, x: float, y: float, **more: Any) -> Spec:
    """Placed by shares of the plot's width and height."""
    return note(text, x, y, xref="paper", yref="paper", **more)


def tag(text: str, x: float, y: float, **more: Any) -> Spec:
    """A label that stays readable over points."""
    style: Spec = {"bgcolor": faded(LIGHT, 0.86), "font": {"color": DARK}, "borderpad": 1}
    return note(text, float(x), float(y), **(style | more))


def sample_note(drawn: int, total: int) -> list[Spec]:
    if drawn >= total:
        return []
    text = f"a sample: {drawn:,} of {total:,} rows"
    place: Spec = {"xanchor": "right", "yanchor": "bottom", "font": {"size": 12}}
    return [page_note(text, 1, 1, name="sample", **place)]
