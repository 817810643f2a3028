"""Who a browser is. Each gets a secret in a cookie, and the owner's link gives one that is the same in all."""

import hashlib
import re
import secrets
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chunkviz.files import data_folder, write_atomically

COOKIE, _VERSION_1_COOKIE = "chunkviz_browser", "chunkviz_visitor"
_SECONDS = 400 * 24 * 3600  # the longest that browsers allow; every visit renews it
_SECRET = re.compile(r"[\w-]{43}", re.ASCII)
_single_use_keys: set[str] = set()


def secret_in(cookies: Mapping[str, str]) -> str | None:
    secret = cookies.get(COOKIE) or cookies.get(_VERSION_1_COOKIE)
    return secret if isinstance(secret, str) and _SECRET.fullmatch(secret) else None


def owner_key() -> str:
    """It stays with the data folder, so the owner's link can be bookmarked."""
    return _key_in(data_folder())


@cache
def _key_in(folder: Path) -> str:
    path, new = folder / "owner-key", secrets.token_urlsafe(32)
    with suppress(OSError, ValueError):
        if _SECRET.fullmatch(known := path.read_text()):
            return known
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        write_atomically(path, new, 0o600)
    return new


def single_use_key() -> str:
    """For the browser that the server opens, whose command line other accounts on the machine can read."""
    _single_use_keys.add(key := secrets.token_urlsafe(32))
    return key


def admits(key: str) -> bool:
    if key in _single_use_keys:
        _single_use_keys.discard(key)
        return True
    return secrets.compare_digest(key.encode(), owner_key().encode())


def owner_cookie() -> tuple[str, str]:
    """Its name differs by data folder, since a browser sends a machine's cookies to all its ports."""
    digest = hashlib.sha256(owner_key().encode()).hexdigest()
    return f"chunkviz_owner_{digest[:8]}", digest[8:]


def is_owner(cookies: Mapping[str, str]) -> bool:
    name, value = owner_cookie()
    return secrets.compare_digest(str(cookies.get(name)).encode(), value.encode())


def cookie(name: str, value: str, scope: Scope) -> str:
    """No script can read it, and no other site's request carries it.

    With no Path, a browser keeps it to the page's own folder. So it stays under a proxy's sub-path, of which we know
    nothing.
    """
    parts = [f"{name}={value}", f"Max-Age={_SECONDS}", "HttpOnly", "SameSite=Lax"]
    if base := (st.get_option("server.baseUrlPath") or "").strip("/"):
        parts.append(f"Path=/{base}")
    if "https" in (scope["scheme"], HTTPConnection(scope).headers.get("x-forwarded-proto")):
        parts.append("Secure")
    return "; ".join(parts)


def removal(name: str) -> str:
    """Ends a cookie of version 1, which went to the whole host."""
    return f"{name}=; Path=/; Max-Age=0"


class VisitorCookie:
    """Sets the cookie along with the page itself, and so before the page opens its connection."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "text/html" not in (request := HTTPConnection(scope)).headers.get("accept", ""):
            await self.app(scope, receive, send)
            return
        secret = secret_in(request.cookies)
        # A page of another site that frames this one sends no cookie, and must not get the real one replaced.
        may_be_new = request.headers.get("sec-fetch-dest", "document") == "document" and scope["method"] == "GET"
        base = (st.get_option("server.baseUrlPath") or "").strip("/")
        is_page = "/" not in scope["path"].removeprefix(f"/{base}").removeprefix("/")

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and is_page and (secret or may_be_new):
                headers = MutableHeaders(scope=message)
                headers.append("Set-Cookie", cookie(COOKIE, secret or secrets.token_urlsafe(32), scope))
                if _VERSION_1_COOKIE in request.cookies:
                    headers.append("Set-Cookie", removal(_VERSION_1_COOKIE))
                headers["Cache-Control"] = "private, no-cache"
            await send(message)

        await self.app(scope, receive, send_with_cookie)
