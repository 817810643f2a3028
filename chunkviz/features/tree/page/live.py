"""Live views and their sliders in the app. The browser acts first and reports; the page then confirms."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from chunkviz.app import chart, downloads, params, sources, visit, widgets
from chunkviz.app.table_params import SETTINGS
from chunkviz.features.tree.figures import saved_page
from chunkviz.features.tree.figures import sliders as slider_views
from chunkviz.features.tree.figures.parts import View
from chunkviz.present.bundle import to_json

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


def sidebar(controls: Collection[str]) -> None:
    """The word "play" among the controls adds a play button to wriggle."""
    _sliders("size_sliders", [name for name in ("minSize", "depth") if name in controls], controls)
    if sources.study().has_scores():
        _sliders("pruning_sliders", [name for name in ("wriggle", "depthMin") if name in controls], controls)
    elif "prune" in controls:
        widgets.toggle("prune", "pruning", disabled=True, help="Pruning needs goals.")
        widgets.page_link("data", "Choose goals to prune", icon=":material/flag:")


def _sliders(key: str, names: list[str], controls: Collection[str]) -> None:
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
    make = partial(saved_page.page, type(project).of(project.original, project.choices), on_prune)
    downloads.button("Save as a web page (holds the drawn rows)", make, "view.html", "text/html")
