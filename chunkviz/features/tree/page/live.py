"""Live views and their sliders in the app. The browser acts first and reports; the page then confirms."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import cast

import streamlit as st

from chunkviz.app import chart, downloads, params, sources, visit, widgets
from chunkviz.app.table_params import SETTINGS
from chunkviz.features.tree.figures import saved_page
from chunkviz.features.tree.figures import sliders as slider_views
from chunkviz.features.tree.figures.parts import View
from chunkviz.features.tree.messages import Changes, Report, SliderName

_SEEN, _HELD, _ACTIONS = "live seen", "live held", "live actions"
AnyView = View[Mapping[str, object]]


def _take(report: Report) -> None:
    here = visit.current()
    own, act = st.session_state.get(_ACTIONS, ("", None))
    st.session_state[_SEEN] = report["at"]
    for name, value in report["set"].items():
        change = cast(Changes, {name: value})
        with suppress(*params.MISFITS):
            if "lacks" in change and change["lacks"]:  # noqa: RUF019 (mypy lets `get` take any key)
                st.session_state[_HELD] = {}
            elif own == here.page.name and act and act(change):
                continue
            elif name in here.page.params or name in SETTINGS:
                kind = params.param(name)
                params.put(**{name: kind.default if value is None else kind.parse(kind.format(value))})


def sidebar(controls: Collection[str]) -> None:
    """The word "play" among the controls adds a play button to wriggle."""
    _sliders("size_sliders", ("minSize", "depth"), controls)
    if sources.study().has_scores():
        _sliders("pruning_sliders", ("wriggle", "depthMin"), controls)
    elif "prune" in controls:
        widgets.toggle("prune", "pruning", disabled=True, help="Pruning needs goals.")
        widgets.page_link("data", "Choose goals to prune", icon=":material/flag:")


def _sliders(key: str, offered: Collection[SliderName], controls: Collection[str]) -> None:
    if names := [name for name in offered if name in controls]:
        settings = sources.project().settings
        settings = settings if "prune" in controls else replace(settings, prune=sources.study().has_scores())
        data = slider_views.sliders(
            sources.study(), settings, names, play="play" in controls, switch="prune" in controls
        )
        data["seen"] = st.session_state.get(_SEEN, 0)
        chart.mount("sliders.js", data, key, _take)


def show(module: str, view: AnyView, height: float, act: Callable[[Changes], bool] | None = None) -> None:
    """`height` is in a window 720 high; the view takes whatever more there is.

    `act` gets each change, and says whether it dealt with it. The rest go into the link.
    """
    st.session_state[_ACTIONS] = visit.current().page.name, act
    _send(module, view, chart.filling(height))


def send_ahead(view: AnyView) -> None:
    """Call this last on a page, so that nothing waits for it."""
    _send("ahead.js", view)


def _send(module: str, view: AnyView, height: str = "") -> None:
    """Parts that either module was last sent are left out. A browser that lacks one after all says so."""
    held, key = st.session_state.setdefault(_HELD, {}), "ahead" if module == "ahead.js" else "view"
    delivery = view.delivery(set().union(*held.values()))
    delivery |= {"seen": st.session_state.get(_SEEN, 0), "height": height}
    chart.mount(module, {**view.facts, **delivery}, f"live_{module.removesuffix('.js')}", _take)
    held[key] = view.digests()


def save_button(on_prune: bool = False) -> None:
    project = sources.project()
    make = partial(saved_page.page, type(project).of(project.original, project.choices), on_prune)
    downloads.button("Save as a web page (holds the drawn rows)", make, "view.html", "text/html")
