"""Live views and their sliders in the app. The browser acts first and reports; the page then confirms."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from chunkviz.charts.live.bundle import to_json
from chunkviz.ui import chart, downloads, params, sources, visit
from chunkviz.ui.table_params import SETTINGS
from chunkviz.views import page
from chunkviz.views import sliders as slider_views
from chunkviz.views.parts import View

_SEEN, _HELD, _ACTIONS = "live seen", "live held", "live actions"


def _take(event: Any) -> None:
    """An event is {"at": a count, "set": {name: value}}, with names as in a link, or those of the page's actions."""
    here = visit.current()
    own, actions = st.session_state.get(_ACTIONS, ("", {}))
    st.session_state[_SEEN] = event["at"]
    for name, value in event["set"].items():
        with suppress(*params.MISFITS):
            if name == "lacks":
                st.session_state[_HELD] = {}
            elif own == here.page.name and name in actions:
                actions[name](value)
            elif name in here.page.params or name in SETTINGS:
                kind = params.param(name)
                params.put(**{name: kind.default if value is None else kind.parse(kind.format(value))})


def _mount(module: str, data: dict[str, Any], key: str) -> None:
    chart.mount(module, to_json(data | {"seen": st.session_state.get(_SEEN, 0)}), key, _take)


def sliders(key: str, names: list[str], controls: Collection[str]) -> None:
    if names:
        settings = sources.project().settings
        settings = settings if "prune" in controls else replace(settings, prune=sources.study().has_scores())
        data = slider_views.sliders(sources.study(), settings, names, play="play" in controls)
        _mount("sliders.js", data | {"hasSwitch": "prune" in controls and "wriggle" in names}, key)


def show(module: str, view: View, height: float, actions: Mapping[str, Callable[[Any], None]] | None = None) -> None:
    """`height` is in a window 720 high; the view takes whatever more there is."""
    st.session_state[_ACTIONS] = visit.current().page.name, actions or {}
    _send(module, replace(view, facts=view.facts | {"height": chart.filling(height)}))


def send_ahead(view: View) -> None:
    """Call this last on a page, so that nothing waits for it."""
    _send("ahead.js", view)


def _send(module: str, view: View) -> None:
    """Parts that either module was last sent are left out. A browser that lacks one after all says so."""
    held, key = st.session_state.setdefault(_HELD, {}), "ahead" if module == "ahead.js" else "view"
    _mount(module, view.data(set().union(*held.values())), f"live_{module.removesuffix('.js')}")
    held[key] = {part.digest for part in view.parts.values()}


def save_button(on_prune: bool = False) -> None:
    project = sources.project()
    make = partial(page.page, type(project).of(project.original, project.choices), on_prune)
    downloads.button("Save as a web page (holds the drawn rows)", make, "view.html", "text/html")
