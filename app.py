"""The entry point: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from chunkviz.ui import shell
from chunkviz.ui.hosting import SameOriginOnly, lifespan
from chunkviz.ui.identity import VisitorCookie


def main() -> None:
    shell.run()


app = st.App(main, middleware=[Middleware(SameOriginOnly), Middleware(VisitorCookie)], lifespan=lifespan)
