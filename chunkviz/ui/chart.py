"""Charts that answer clicks."""

from collections.abc import Callable
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st


def show(
    figure: go.Figure,
    key: str,
    on_click: Callable[[int], None] | None = None,
    on_area: Callable[[list[float], list[float]], None] | None = None,
) -> None:
    """`on_click` gets the clicked point's custom datum, and `on_area` the corners of a lasso or a box."""

    def selected() -> None:
        selection = st.session_state[key].selection
        if on_area and selection.lasso:
            on_area(selection.lasso[-1]["x"], selection.lasso[-1]["y"])
        elif on_area and selection.box:
            (left, right), (low, high) = selection.box[-1]["x"], selection.box[-1]["y"]
            on_area([left, right, right, left], [low, low, high, high])
        elif on_click and (data := [point["customdata"] for point in selection.points if "customdata" in point]):
            on_click(int(np.ravel(data[-1])[0]))

    tools = ["lasso2d", "select2d", "zoom2d", "pan2d", "resetScale2d"]
    config = {"displaylogo": False, "modeBarButtons": [tools]} if on_area else {"displayModeBar": False}
    modes: Any = ("points", "box", "lasso") if on_area else "points"
    st.plotly_chart(
        figure,
        key=key,
        config=config,
        on_select=selected if on_click else "ignore",
        selection_mode=modes,
        alt=key.replace("_", " "),
    )
