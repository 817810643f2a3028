"""What surrounds every page: navigation, the first start, the link and the sidebar."""

from pathlib import Path
from typing import Any

import streamlit as st

from chunkviz.common import APP_FOLDER
from chunkviz.ui import warmup

_HERE = Path(__file__).parent
_PAGES = {
    "explore": "account_tree",
    "data": "table",
    "prune": "content_cut",
    "options": "style",
    "forest": "forest",
    "learn": "school",
}


def run() -> None:
    pages = [
        st.Page(
            APP_FOLDER / "pages" / f"{name}.py",
            title=name.title(),
            icon=f":material/{icon}:",
            default=name == "explore",
        )
        for name, icon in _PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    sidebar_state: Any = "collapsed" if page.title == "Learn" else 265
    st.set_page_config(f"{page.title} · chunkviz", (_HERE / "icon.svg").read_text(), "wide", sidebar_state)
    st.html(_HERE / "style.css")
    warmup.ensure_ready()

    # Imported only now, so that a first start has shown its progress before they load.
    from chunkviz.ui import params, sidebar, sources, widgets

    st.session_state["pages"] = dict(zip(_PAGES, pages, strict=True))
    params.read_link(page.title.lower())
    with st.spinner("Working…", show_time=True):
        sidebar.show(sources.study())
        params.write_link()
        widgets.show_messages()
        page.run()
