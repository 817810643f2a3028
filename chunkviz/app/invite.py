"""The way in for a class, large enough for a projector."""

from html import escape
from urllib.parse import quote, urlsplit

import segno
import streamlit as st

from chunkviz.app import access, hosting, visit


def button() -> None:
    if access.is_for_class() and st.button("Invite", icon=":material/qr_code:", type="tertiary"):
        _dialog()


def _address() -> str:
    """As this browser reached the app, unless that works on this machine alone."""
    own, host = (st.context.url or "").rstrip("/"), st.get_option("server.address")
    names = hosting.names_to_share(host, access.allowed_names())
    if names and urlsplit(own).hostname in access.LOOPBACK_NAMES:
        return hosting.address_of(names[0], st.get_option("server.port"))
    return own.removesuffix(f"/{visit.current().page.name}") + "/"


@st.dialog("Join on your own device", width="large")
def _dialog() -> None:
    address, token = _address(), access.token()
    code = segno.make_qr(address + (f"?token={quote(token)}" if token else ""))
    typed = f"<p>and type the token</p><b>{escape(token)}</b>" if token else ""
    st.html(
        f'<div class="invite"><img alt="QR code of the link" src="{code.svg_data_uri(light="white", omitsize=True)}">'
        f"<div><p>Scan the code, or go to</p><b>{escape(address)}</b>{typed}</div></div>"
    )
