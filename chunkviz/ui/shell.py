"""What surrounds every page: navigation, the first start, the link and the sidebar."""

from pathlib import Path
from typing import Any

import streamlit as st

from chunkviz.common import APP_FOLDER
from chunkviz.ui import warmup

_HERE = Path(__file__).parent
_UNSEEN = '<style>.stElementContainer:has(#unseen) { display: none; }</style><i id="unseen"></i>'
_BAR = {
    "": {"explore": "Explore", "prune": "Prune", "data": "Data"},
    "Analyse": {"groups": "Groups", "forest": "Forest"},
    "Decide": {"options": "Options", "runs": "Next runs"},
    "Teach": {"learn": "Learn", "evolve": "Evolve"},
}


def _marked_menu(page: str) -> str:
    """Streamlit marks the open page in the bar, but not the menu that holds it."""
    entries = [*_BAR[""], *filter(None, _BAR)]
    menus = (entries.index(menu) + 1 for menu, pages in _BAR.items() if menu and page in pages)
    look = "background: rgba(128, 136, 150, 0.15); & p { font-weight: 600; }"
    return "".join(f"[data-testid=stTopNav] > :nth-child({at}) > button {{ {look} }}" for at in menus)


def run() -> None:
    # No icons: the browser would fetch a page's Material icon from the internet.
    pages = {
        name: st.Page(APP_FOLDER / "pages" / f"{name}.py", title=title, default=name == "explore")
        for titles in _BAR.values()
        for name, title in titles.items()
    }
    bar = {menu: [pages[name] for name in names] for menu, names in _BAR.items()}
    page = st.navigation(bar, position="top")
    name = page.url_path or "explore"
    sidebar_state: Any = "collapsed" if page.title in ("Learn", "Evolve") else 265
    st.set_page_config(f"{page.title} · chunkviz", (_HERE / "icon.svg").read_text(), "wide", sidebar_state)
    st.logo((_HERE / "logo.svg").read_text())
    st.html(f"<style>{(_HERE / 'style.css').read_text('utf-8')}{_marked_menu(name)}</style>")
    st.html(f"<script>{(_HERE / 'history.js').read_text()}</script>{_UNSEEN}", unsafe_allow_javascript=True)
    warmup.ensure_ready()

    # Imported only now, so that a first start has shown its progress before they load.
    from chunkviz.ui import header, invite, jobs, link, resting, sidebar, sources, tab, undo, widgets

    st.session_state["pages"] = pages
    if resting.show_if_asked():
        return
    with st.spinner("Working…", show_time=True), jobs.drawing_a_page():
        link.read(link.page_named(name))
        sidebar.show(sources.study())
        with st.sidebar:
            invite.button()
        link.write()
        undo.buttons()
        header.show(name)
        widgets.show_messages()
        undo.borrowed_notice()
        tab.mount()
        page.run()
        link.write()
