"""Starting the server, what it offers to everyone, and its housekeeping."""

import asyncio
import contextlib
import os
import socket
import threading
import time
import webbrowser
from collections.abc import AsyncIterator, Sequence
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from streamlit.web import cli as streamlit_cli

from chunkviz.common import APP_FOLDER
from chunkviz.files import data_folder
from chunkviz.ui import access, memory, sessions

if TYPE_CHECKING:
    from chunkviz.project.project import Project
    from chunkviz.project.store import Store

DISK_LIMIT = "CHUNKVIZ_DISK_LIMIT"
_USUAL_PORTS = range(8501, 8601)
_SWEEP_SECONDS = 5

offered: "Project | None" = None
"""The table given to `chunkviz serve`, which every visitor may see."""


def offer(project: "Project") -> None:
    global offered
    offered = project


def store() -> "Store":
    from chunkviz.project.store import CLASS_MEGABYTES, Store

    return Store(data_folder(), access.is_for_class(), int(os.environ.get(DISK_LIMIT, CLASS_MEGABYTES)) * 2**20)


def address_of(name: str, port: int, token: str | None = None) -> str:
    return f"http://{f'[{name}]' if ':' in name else name}:{port}/" + (f"?token={quote(token)}" if token else "")


def names_to_share(host: str, names: Sequence[str]) -> list[str]:
    """Under which others can reach the server with no proxy: the host's own names for it first."""
    if host in access.LOOPBACK_NAMES:
        return []
    own = access.reachable_names(host)
    numbers = [name for name in own if name[0].isdigit() and name not in access.LOOPBACK_NAMES]
    return [name for name in names if name not in own and "*" not in name] + (numbers or own[:1])


def _free_port(host: str, wanted: int | None) -> int:
    for port in [wanted] if wanted else _USUAL_PORTS:
        try:
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
        except OSError as error:
            reason = error.strerror
        else:
            return port
    raise OSError(f"Cannot listen on {host}, port {port}: {reason}.")


def serve(host: str, port: int | None, more_names: Sequence[str], open_browser: bool, occasion: str) -> None:
    """A restart on the same port and `occasion`, within a day, has the same token."""
    port, names = _free_port(host, port), [*access.reachable_names(host), *more_names]
    own, token = "127.0.0.1" if host in access.EVERY_ADDRESS else host, None
    is_for_class = any(name not in access.LOOPBACK_NAMES for name in (host, *names))
    if is_for_class and not access.is_open_to_all():
        token = access.ensure_token(f"{port} {occasion}")
    print(f"chunkviz is at {address_of(own, port, token)}  (Ctrl-C stops it)")
    for name in names_to_share(host, more_names):
        print(f"Link to share: {address_of(name, port, token)}")
    if is_for_class and not token:
        print("Anyone who can reach this server can use the app, and download the table that it offers.")
    if open_browser:
        threading.Thread(target=_open_when_ready, args=(own, port, token), daemon=True).start()
    flags = [f"--server.allowedHosts={name}" for name in names]
    flags += [f"--server.address={host}", f"--server.port={port}", f"--browser.serverAddress={names[0]}"]
    flags += ["--server.headless=true", "--logger.hideWelcomeMessage=true"]
    streamlit_cli.main(["run", str(APP_FOLDER / "app.py"), *flags], prog_name="streamlit")


def _open_when_ready(host: str, port: int, token: str | None) -> None:
    for _ in range(300):
        with contextlib.suppress(OSError), socket.create_connection((host, port), timeout=1):
            webbrowser.open(address_of(host, port, token))
            return
        time.sleep(0.1)


@contextlib.asynccontextmanager
async def lifespan(_: Any) -> AsyncIterator[None]:
    """While the server runs, keep its memory within the bound, and forget a class's old work."""

    async def sweep() -> None:
        holders: set[str] = set()
        while True:
            await asyncio.to_thread(lambda: store().forget_old())
            await asyncio.sleep(_SWEEP_SECONDS)
            present = sessions.listed()
            gone, holders = holders - present, (holders | memory.holders()) & present
            await asyncio.to_thread(memory.tidy, a_holder_left=bool(gone))

    if token := access.token():
        print(f"Visitors need the token {token}. Invite, in the app's sidebar, shows it with a QR code.")
    print(end="", flush=True)
    memory.tune()
    task = asyncio.create_task(sweep())
    yield
    task.cancel()
