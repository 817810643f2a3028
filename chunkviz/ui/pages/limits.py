"""Controls for a project's `limits` on options, or for its `filter` on rows."""

import datetime
from typing import Any

import numpy as np
import streamlit as st

from chunkviz.project.limits import Limits, in_force
from chunkviz.project.project import Project
from chunkviz.tables.cells import show_cells
from chunkviz.tables.table import Table
from chunkviz.ui import sources, widgets

_ACROSS = 2  # any narrower, and a box hides the last figures of a large number


def _blank(table: Table, name: str) -> Any:
    return [None, None] if table.is_quantity(name) else [] if table.kinds[name] == "category" else ""


def _write(field: str, limits: Limits) -> None:
    with sources.changing() as project:
        getattr(project, f"set_{field}")(limits)


def _table(project: Project, field: str) -> Table:
    return project.table.whole if field == "filter" else project.table


def choose_columns(project: Project, field: str, label: str = "Limits") -> None:
    table, limits = _table(project, field), getattr(project, field)
    names = [name for name in table.frame if table.kinds[name] != "empty"]
    widgets.controlled(
        st.multiselect,
        label,
        f"{field} {hash(tuple(names))}",
        [name for name in limits if name in names],
        lambda chosen: _write(field, {name: limits.get(name, _blank(table, name)) for name in chosen}),
        options=names,
        placeholder="Choose a column to limit",
        select_all=False,
    )


def controls(project: Project, field: str) -> Limits:
    """Draw a control for each chosen column, and return the limits that are set."""
    table, limits = _table(project, field), getattr(project, field)
    with st.container():
        for start in range(0, len(limits), _ACROSS):
            for column, name in zip(st.columns(_ACROSS), list(limits)[start:], strict=False):
                with column:
                    _control(table, field, limits, name)
    return in_force(limits)


def _control(table: Table, field: str, limits: dict[str, Any], name: str) -> None:
    limit, key = limits[name], f"{field} {hash((table.name, name, table.kinds[name], type(limits[name])))}"
    bare = {"label_visibility": "collapsed"}

    def change(new: Any) -> None:
        _write(field, limits | {name: new})

    if not table.is_quantity(name):
        widgets.heading(name)
        if isinstance(limit, list):
            categories = list(dict.fromkeys([*table.categories(name)[1], *limit]))
            widgets.controlled(
                st.multiselect, "is one of", key, limit, change, options=categories, placeholder="is one of", **bare
            )
        else:
            widgets.controlled(st.text_input, "contains", key, limit, change, placeholder="contains", **bare)
        return
    values, is_date = table.frame[name].replace([np.inf, -np.inf], None), table.kinds[name] == "date"
    widgets.heading(name, f"runs from {' to '.join(show_cells([values.min(), values.max()]))}")
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        for side, label in enumerate(("at least", "at most")):

            def change_end(end: Any, side: int = side) -> None:
                change([*limit[:side], end.isoformat() if is_date and end else end, *limit[side + 1 :]])

            if is_date:
                day = limit[side] and datetime.datetime.fromisoformat(limit[side]).date()
                ends = {"min_value": datetime.date.min, "max_value": datetime.date.max}
                widgets.controlled(st.date_input, label, f"{key} {side}", day, change_end, value=None, **ends)
            else:
                look = {"value": None, "step": 1.0, "format": "%.15g", "placeholder": label}
                if side:
                    st.text("to")
                widgets.controlled(st.number_input, label, f"{key} {side}", limit[side], change_end, **look, **bare)
