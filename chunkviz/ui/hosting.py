"""Starting the server, who may reach it, and what it offers to everyone."""

import asyncio
import contextlib
import ctypes
import gc
import ipaddress
import os
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import psutil
import streamlit as st
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.runtime import Runtime
from streamlit.web import cli as streamlit_cli

from chunkviz.common import APP_FOLDER

if TYPE_CHECKING:
    from chunkviz.project.project import Project
    from chunkviz.project.store import Store

_LOOPBACK_NAMES = ["localhost", "127.0.0.1", "::1"]
_USUAL_PORTS = range(8501, 8601)
_SWEEP_SECONDS = 20
_DISK_LIMIT = "CHUNKVIZ_DISK_LIMIT"
_GLIBC = ctypes.CDLL(None) if sys.platform == "linux" and hasattr(ctypes.CDLL(None), "malloc_trim") else None
_M_ARENA_MAX = -8

# Arrow's own allocator keeps what finished threads have freed; the system's can be asked for it back.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")

offered: "Project | None" = None
"""The table given to `chunkviz serve`, which every visitor may see."""


def offer(project: "Project") -> None:
    global offered
    offered = project


def is_for_class() -> bool:
    """Whether anyone but this machine's user can reach the server: by its address, or through a proxy."""
    names = [st.get_option("server.address"), *(st.get_option("server.allowedHosts") or [None])]
    return any(str(name).strip("[]") not in _LOOPBACK_NAMES for name in names)


def store() -> "Store":
    from chunkviz.project.store import CLASS_MEGABYTES, Store, data_folder

    return Store(data_folder(), is_for_class(), int(os.environ.get(_DISK_LIMIT, CLASS_MEGABYTES)) * 2**20)


def reachable_names(host: str) -> list[str]:
    """What a browser may call a server that listens on this address; the one to share comes first."""
    if host not in ("0.0.0.0", "::"):
        return list(dict.fromkeys([host, *_LOOPBACK_NAMES]))
    found = [a.address for card in psutil.net_if_addrs().values() for a in card if a.family == socket.AF_INET]
    shared = [address for address in found if not ipaddress.ip_address(address).is_loopback]
    name = socket.gethostname().removesuffix(".local")
    return [*shared, name, f"{name}.local", *_LOOPBACK_NAMES]


def _bracketed(name: str) -> str:
    return f"[{name}]" if ":" in name else name


def _free_port(host: str, wanted: int | None) -> int:
    for port in [wanted] if wanted else _USUAL_PORTS:
        try:
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
        except OSError as error:
            reason = error.strerror
        else:
            return port
    raise OSError(f"Cannot listen on {host}, port {port}: {reason}.")


def serve(host: str, port: int | None, open_browser: bool, disk_limit: int | None = None) -> None:
    os.environ |= {_DISK_LIMIT: str(disk_limit)} if disk_limit else {}
    port, names = _free_port(host, port), list(map(_bracketed, reachable_names(host)))
    own = "127.0.0.1" if host in ("0.0.0.0", "::") else host
    print(f"chunkviz is at http://{_bracketed(own)}:{port}/  (Ctrl-C stops it)", flush=True)
    if host not in _LOOPBACK_NAMES:
        for name in [name for name in names if name[0].isdigit() and name != "127.0.0.1"] or names[:1]:
            print(f"Link to share: http://{name}:{port}/", flush=True)
        print("Anyone who can reach this port can use the app.", flush=True)
    if open_browser:
        threading.Thread(target=_open_when_ready, args=(own, port), daemon=True).start()
    flags = [f"--server.allowedHosts={name}" for name in names]
    flags += [f"--server.address={host}", f"--server.port={port}", f"--browser.serverAddress={names[0]}"]
    flags += ["--server.headless=true", "--logger.hideWelcomeMessage=true"]
    streamlit_cli.main(["run", str(APP_FOLDER / "app.py"), *flags], prog_name="streamlit")


def _open_when_ready(host: str, port: int) -> None:
    for _ in range(300):
        with contextlib.suppress(OSError), socket.create_connection((host, port), timeout=1):
            webbrowser.open(f"http://{_bracketed(host)}:{port}/")
            return
        time.sleep(0.1)


class SameOriginOnly:
    """Turns other sites' pages away at once. Streamlit would first ask the internet for this machine's address."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope.get("headers", [])}
        if scope["type"] == "websocket" and "origin" in headers:
            origin, trusted = urlsplit(headers["origin"]), st.get_option("server.corsAllowedOrigins")
            if origin.netloc != headers.get("host") and headers["origin"] not in trusted:
                await send({"type": "websocket.close", "code": 1008})
                return
        await self.app(scope, receive, send)


def _sessions() -> set[str]:
    """Streamlit drops a closed session only when a later one closes, so drop those whose time is up."""
    manager: Any = Runtime.instance()._session_mgr
    manager._session_storage._cache.expire()
    return {info.session.id for info in manager.list_sessions()}


def _give_memory_back() -> None:
    for _ in range(2):  # the first collection shuts a session down, and the second frees what that let go
        gc.collect()
    if _GLIBC:
        _GLIBC.malloc_trim(0)


@contextlib.asynccontextmanager
async def lifespan(_: Any) -> AsyncIterator[None]:
    """While the server runs, hand back the memory of visitors who have left, and forget a class's old work."""

    async def sweep() -> None:
        known: set[str] = set()
        while True:
            await asyncio.to_thread(lambda: store().forget_old())
            await asyncio.sleep(_SWEEP_SECONDS)
            before, known = known, _sessions()
            if before - known:
                _give_memory_back()

    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)  # only the main arena can be trimmed to its end
    task = asyncio.create_task(sweep())
    yield
    task.cancel()
