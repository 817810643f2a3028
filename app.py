"""The entry point: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from chunkviz.app import assets, shell
from chunkviz.app.access import Gate
from chunkviz.app.hosting import lifespan
from chunkviz.app.identity import VisitorCookie
from chunkviz.app.memory import RoomForUploads
from chunkviz.features import PAGES


def main() -> None:
    shell.run(PAGES)


middleware = [Middleware(Gate), Middleware(VisitorCookie), Middleware(RoomForUploads)]
app = st.App(main, routes=assets.ROUTES, middleware=middleware, lifespan=lifespan)
