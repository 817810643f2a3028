"""Undo and Redo, on every page."""

from contextlib import suppress
from functools import partial

import streamlit as st

from chunkviz.app import pages, sources, visit, widgets
from chunkviz.project.edit_words import describe
from chunkviz.project.store.database import StoreError
from chunkviz.project.store.history import Stored
from chunkviz.project.work import Edit

_SEEN = "history seen"


def _other_work() -> str | None:
    """A page whose work is not the table's names the key that it is stored under, as `UNDOES`, and has `after_undo`."""
    key: str | None = pages.declared(visit.current().page.name, "UNDOES")
    return key


def stored() -> Stored:
    """The work that this page's Undo acts on, as the page was drawn."""
    seen: Stored = st.session_state.get(_SEEN, Stored()) if _other_work() else sources.opened().on_offer
    return seen


def _look_again() -> None:
    if key := _other_work():
        with suppress(StoreError):
            st.session_state[_SEEN] = visit.current().shelf.load(key)


def _words(edit: Edit) -> str:
    return widgets.safe_markdown(describe(edit, sources.project().choices.names))


def _step(is_undo: bool) -> None:
    if not (edit := stored().undo if is_undo else stored().redo):
        return
    with sources.acting():
        words = _words(edit)
        if key := _other_work():
            visit.current().shelf.step(key, edit, is_undo)
            _look_again()
            pages.declared(visit.current().page.name, "after_undo")()
        else:
            sources.opened().step(is_undo)
        st.toast(f"{'Undid' if is_undo else 'Redid'} {words}.", duration=3)


def buttons() -> None:
    """tab.js presses them for the usual keys."""
    _look_again()
    now = stored()
    with st.container(key="undo_bar", horizontal=True, wrap=False, gap="xsmall"):
        for verb, edit in (("Undo", now.undo), ("Redo", now.redo)):
            st.button(
                f"{verb} *{_words(edit)}*" if edit else verb,
                f"repeatable {verb.lower()}",
                on_click=partial(_step, verb == "Undo"),
                type="tertiary",
                icon=f":material/{verb.lower()}:",
                disabled=not edit,
            )
