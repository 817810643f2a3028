"""What every page with the map has: its values in a link, and the answers to what the browser asks of it."""

from dataclasses import replace

import streamlit as st

from chunkviz.app import settling
from chunkviz.app.param_kinds import choice, column
from chunkviz.present.messages import MapRequest
from chunkviz.present.records.map_choice import KINDS, MapChoice
from chunkviz.present.views.atlas import Showing
from chunkviz.project.study import Study

PARAMS = {"map": replace(choice(None, *KINDS), resets=False, follows=True), "x": column(), "y": column()}
_THUMBNAILS = "thumbnails asked for"


def answer(request: MapRequest) -> None:
    """A request to settle needs no more than the page's next run."""
    if "thumbnails" in request:
        st.session_state[_THUMBNAILS] = [int(row) for row in request["thumbnails"]]


def showing(study: Study, chosen: MapChoice, row: int | None = None) -> Showing:
    return Showing(chosen, row, settling.rough_map(study, chosen), st.session_state.get(_THUMBNAILS, ()))
