"""What surrounds every page: navigation, the first start, the link and the sidebar."""

from pathlib import Path
from typing import Any

import streamlit as st

from chunkviz.common import APP_FOLDER
from chunkviz.ui import warmup

_HERE = Path(__file__).parent
_UNSEEN = '<style>.stElementContainer:has(#unseen) { display: none; }</style><i id="unseen"></i>'
_ORDER = ("explore", "data", "groups", "prune", "options", "runs", "forest", "evolve", "learn")
_PAGES = sorted((path.stem for path in (APP_FOLDER / "pages").glob("*.py")), key=_ORDER.index)


def run() -> None:
    # No icons: the browser would fetch a page's Material icon from the internet.
    pages = [st.Page(APP_FOLDER / "pages" / f"{n}.py", title=n.title(), default=n == "explore") for n in _PAGES]
    page = st.navigation(pages, position="top")
    sidebar_state: Any = "collapsed" if page.title == "Learn" else 265
    st.set_page_config(f"{page.title} · chunkviz", (_HERE / "icon.svg").read_text(), "wide", sidebar_state)
    st.html(_HERE / "style.css")
    st.html(f"<script>{(_HERE / 'history.js').read_text()}</script>{_UNSEEN}", unsafe_allow_javascript=True)
    warmup.ensure_ready()

    # Imported only now, so that a first start has shown its progress before they load.
    from chunkviz.ui import link, sidebar, sources, widgets

    st.session_state["pages"] = dict(zip(_PAGES, pages, strict=True))
    with st.spinner("Working…", show_time=True):
        link.read(link.page_named(page.title.lower()))
        sidebar.show(sources.study())
        link.write()
        widgets.show_messages()
        page.run()
        link.write()
