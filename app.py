"""The entry point: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from chunkviz.ui import assets, shell
from chunkviz.ui.access import Gate
from chunkviz.ui.hosting import lifespan
from chunkviz.ui.identity import VisitorCookie
from chunkviz.ui.memory import RoomForUploads


def main() -> None:
    shell.run()


middleware = [Middleware(Gate), Middleware(VisitorCookie), Middleware(RoomForUploads)]
app = st.App(main, routes=assets.ROUTES, middleware=middleware, lifespan=lifespan)
