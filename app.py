"""The entry point: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from chunkviz.ui import assets, shell
from chunkviz.ui.hosting import SameOriginOnly, lifespan
from chunkviz.ui.identity import VisitorCookie


def main() -> None:
    shell.run()


middleware = [Middleware(SameOriginOnly), Middleware(VisitorCookie)]
app = st.App(main, routes=assets.ROUTES, middleware=middleware, lifespan=lifespan)
