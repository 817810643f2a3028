"""Undo and Redo, on every page, and the way back from a link that shows someone else's work."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import streamlit as st

from chunkviz.app import pages, sources, visit, widgets
from chunkviz.project.edit_words import describe
from chunkviz.project.store.database import StoreError
from chunkviz.project.store.history import Stored
from chunkviz.project.work import Change, Edit

_SEEN = "history seen"


def _other_work() -> str | None:
    """A page whose work is not the table's names the key that it is stored under, as `UNDOES`."""
    key: str | None = pages.declared(visit.current().page.name, "UNDOES")
    return key


def stored() -> Stored:
    """The work that this page's Undo acts on, as the page was drawn."""
    seen: Stored = st.session_state.get(_SEEN, Stored()) if _other_work() else sources.opened().stored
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


def _act(deed: Callable[[], None]) -> None:
    with sources.acting():
        deed()


def borrowed_notice() -> None:
    """Only for a visitor who has work of their own on this table. It always takes one place on the page."""
    opened, place = sources.opened(), st.empty()
    if not (opened.borrowed and opened.stored.work) or _other_work():
        return
    differences = tuple(Change(key, "1", "1") for key in opened.borrowed)
    with place.container(key="borrowed", horizontal=True, vertical_alignment="center", gap="xsmall"):
        what = describe(differences, opened.project.choices.names)
        widgets.words(f"You are seeing this link's picture. Your own work is kept, and differs in {what}.")
        st.button("Back to my work", on_click=_act, args=(opened.give_back,), type="primary")
        st.button("Keep the link's", on_click=_act, args=(opened.keep_borrowed,))
