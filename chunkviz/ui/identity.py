"""Each browser gets a secret in a cookie. It is the only key to that browser's projects."""

import re
import secrets
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "chunkviz_visitor"
_SECONDS = 400 * 24 * 3600  # the longest that browsers allow; every visit renews it


def secret_in(cookies: Mapping[str, str]) -> str | None:
    secret = cookies.get(COOKIE)
    return secret if isinstance(secret, str) and re.fullmatch(r"[\w-]{43}", secret) else None


def cookie(name: str, value: str, scope: Scope) -> str:
    """No script can read it, and no other site's request carries it."""
    is_secure = "https" in (scope["scheme"], HTTPConnection(scope).headers.get("x-forwarded-proto"))
    return f"{name}={value}; Path=/; Max-Age={_SECONDS}; HttpOnly; SameSite=Lax" + "; Secure" * is_secure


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

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and (secret or may_be_new):
                headers = MutableHeaders(scope=message)
                headers.append("Set-Cookie", cookie(COOKIE, secret or secrets.token_urlsafe(32), scope))
                headers["Cache-Control"] = "private, no-cache"
            await send(message)

        await self.app(scope, receive, send_with_cookie)
