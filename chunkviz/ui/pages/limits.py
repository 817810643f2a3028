"""Controls for the limits on the Options page. The link carries them as JSON: [[column position, limit], …]."""

import datetime
import json
from typing import Any

import numpy as np
import streamlit as st

from chunkviz.project.limits import Limits
from chunkviz.project.study import Study
from chunkviz.tables.table import Table, show
from chunkviz.ui import params, widgets

_ACROSS = 3


def _blank(table: Table, name: str) -> Any:
    return [None, None] if table.is_quantity(name) else [] if table.kinds[name] == "category" else ""


def _checked(table: Table, name: str, limit: Any) -> Any:
    """A limit from a link, or ValueError or TypeError."""
    if table.kinds[name] == "category":
        return [category for category in table.categories(name)[1] if category in list(limit)]
    if not table.is_quantity(name):
        return "" + limit
    low, high = limit
    if table.kinds[name] == "date":
        return [end and datetime.date.fromisoformat(end).isoformat() for end in (low or None, high or None)]
    return [float(end) if end is not None and abs(end) < 1e308 else None for end in (low, high)]


def _read(table: Table) -> dict[str, Any]:
    names = dict(enumerate(table.frame))
    try:
        return {names[at]: _checked(table, names[at], limit) for at, limit in json.loads(params.get("limits") or "[]")}
    except (ValueError, TypeError, KeyError, RecursionError):
        st.error("The link's limits are not for this table, so they are left out.")
        params.clear("limits")
        return {}


def _write(table: Table, limits: Limits) -> None:
    pairs = [[list(table.frame).index(name), limit] for name, limit in limits.items()]
    params.put(limits=json.dumps(pairs, separators=(",", ":")) if pairs else "")


def choose_columns(study: Study) -> None:
    table, limits = study.table, _read(study.table)
    names = [name for name in table.frame if table.kinds[name] != "empty"]
    widgets.controlled(
        st.multiselect,
        "Limits",
        f"limited {hash(tuple(names))}",
        [name for name in limits if name in names],
        lambda chosen: _write(table, {name: limits.get(name, _blank(table, name)) for name in chosen}),
        options=names,
        placeholder="Choose a column to limit",
        select_all=False,
    )


def controls(study: Study) -> Limits:
    """Draw a control for each chosen column, and return the limits that are set."""
    table, limits = study.table, _read(study.table)
    with st.container():
        for start in range(0, len(limits), _ACROSS):
            for column, name in zip(st.columns(_ACROSS), list(limits)[start:], strict=False):
                with column:
                    _control(table, limits, name)
    return {name: limit for name, limit in limits.items() if limit != _blank(table, name)}


def _control(table: Table, limits: dict[str, Any], name: str) -> None:
    limit, key = limits[name], f"limit {hash((table.name, name, table.kinds[name]))}"
    bare = {"label_visibility": "collapsed"}

    def change(new: Any) -> None:
        _write(table, limits | {name: new})

    if not table.is_quantity(name):
        widgets.heading(name)
        if table.kinds[name] == "category":
            categories = table.categories(name)[1]
            widgets.controlled(
                st.multiselect, "is one of", key, limit, change, options=categories, placeholder="is one of", **bare
            )
        else:
            widgets.controlled(st.text_input, "contains", key, limit, change, placeholder="contains", **bare)
        return
    values, is_date = table.frame[name].replace([np.inf, -np.inf], None), table.kinds[name] == "date"
    widgets.heading(name, f"runs from {show(values.min())} to {show(values.max())}")
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        for side, label in enumerate(("at least", "at most")):

            def change_end(end: Any, side: int = side) -> None:
                change([*limit[:side], end.isoformat() if is_date and end else end, *limit[side + 1 :]])

            if is_date:
                day = limit[side] and datetime.date.fromisoformat(limit[side])
                ends = {"min_value": datetime.date.min, "max_value": datetime.date.max}
                widgets.controlled(st.date_input, label, f"{key} {side}", day, change_end, value=None, **ends)
            else:
                look = {"value": None, "step": 1.0, "format": "%.10g", "placeholder": label}
                if side:
                    st.text("to")
                widgets.controlled(st.number_input, label, f"{key} {side}", limit[side], change_end, **look, **bare)
