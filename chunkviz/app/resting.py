"""When the server is short of memory, an idle visitor's table goes back to disk, and this page stands in."""

import streamlit as st

from chunkviz.app import sessions, sources, visit, widgets


def show_if_asked() -> bool:
    here = visit.current()
    if not here.footprint.must_rest:
        return False
    here.footprint.must_rest = False
    title = sources.put_away()
    sessions.forget_uploads()
    widgets.heading(title)
    st.info("While you were away, this table went back to the server's disk to make room for others. Nothing is lost.")
    st.button("Carry on", type="primary")
    return True
