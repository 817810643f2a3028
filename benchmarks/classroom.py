"""Thirty visitors at once, on loopback, speaking Streamlit's websocket protocol."""

import asyncio
import random
import re
import time
import urllib.request
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qs

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from benchmarks.common import Folders, blobs_csv, report
from benchmarks.latency import serving
from chunkviz.common import APP_FOLDER
from tests.browser.driver import free_port

CLIENTS, UPLOADERS, SECONDS, PAUSE = 30, 10, 120, 5
SESSION_SECONDS = 120 + 45  # Streamlit holds a closed session for two minutes, and the app sweeps every 20 s
_MOVES = {"depth": range(3, 11), "minSize": range(8, 80), "wriggle": [at / 100 for at in range(5, 40)]}


@dataclass
class Client:
    """Uploaders have a table with their own name on it; everyone has a selection of their own."""

    number: int
    port: int
    seconds: list[float] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    widgets: dict[str, str] = field(default_factory=dict)
    pages: dict[str, str] = field(default_factory=dict)
    session: str = ""
    link: str = ""
    socket: Any = None

    @property
    def selection(self) -> str:
        return f"{self.number:05b}".replace("0", "W").replace("1", "E")

    async def open(self) -> None:
        self.socket = await connect(f"ws://127.0.0.1:{self.port}/_stcore/stream", max_size=None, proxy=None)
        await self.rerun()

    async def rerun(self, state: WidgetState | None = None, page: str = "Explore") -> bytes:
        message, received = BackMsg(), b""
        message.rerun_script.query_string, message.rerun_script.page_script_hash = self.link, self.pages.get(page, "")
        message.rerun_script.widget_states.widgets.extend([state] if state else [])
        await self.socket.send(message.SerializeToString())
        while True:
            received += (data := await asyncio.wait_for(self.socket.recv(), 180))
            if self._read(ForwardMsg.FromString(data)) == "script_finished":
                return received

    def _read(self, message: ForwardMsg) -> str | None:
        kind, element = message.WhichOneof("type"), message.delta.new_element
        if kind == "new_session":
            self.session = message.new_session.initialize.session_id
        elif kind == "navigation":
            self.pages = {page.page_name: page.page_script_hash for page in message.navigation.app_pages}
        elif kind == "page_info_changed":
            self.link = message.page_info_changed.query_string
        elif element.HasField("slider"):
            self.widgets[element.slider.label] = element.slider.id
        elif element.HasField("file_uploader"):
            self.widgets["uploader"] = element.file_uploader.id
        elif element.HasField("exception") or element.HasField("alert"):
            self.faults.append(str(element))
        return kind

    async def upload(self, data: bytes) -> None:
        await self.rerun(page="Data")
        name, base = f"private-{self.number}-.csv", f"http://127.0.0.1:{self.port}/_stcore"
        cookie = urllib.request.urlopen(f"{base}/health").headers["Set-Cookie"].split(";")[0]
        head = f'--edge\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'.encode()
        headers = {"Cookie": cookie, "X-Xsrftoken": cookie.split("=", 1)[1]}
        headers["Content-Type"] = "multipart/form-data; boundary=edge"
        address, body = f"{base}/upload_file/{self.session}/table", head + data + b"\r\n--edge--\r\n"
        urllib.request.urlopen(urllib.request.Request(address, body, headers, method="PUT")).close()
        state = WidgetState(id=self.widgets["uploader"])
        state.file_uploader_state_value.uploaded_file_info.add(name=name, size=len(data), file_id="table")
        await self.rerun(state, "Data")

    async def work(self, seconds: float, pause: float, has_upload: bool) -> None:
        rng = random.Random(self.number)
        self.link += f"&prune=true&node={self.selection}"
        await self.rerun()
        await asyncio.sleep(rng.uniform(0, pause))
        for _ in range(round(seconds / pause)):
            label = rng.choice(list(_MOVES))
            state = WidgetState(id=self.widgets[label])
            state.double_array_value.data.append(rng.choice(_MOVES[label]))
            started = time.perf_counter()
            received = await self.rerun(state)
            self.seconds.append(time.perf_counter() - started)
            if set(re.findall(rb"private-(\d+)-", received)) != ({b"%d" % self.number} if has_upload else set()):
                self.faults.append("saw the wrong table")
            if parse_qs(self.link).get("node") != [self.selection] or b"split_tree" not in received:
                self.faults.append("lost its selection or its charts")
            await asyncio.sleep(max(0, pause * rng.uniform(0.8, 1.2) - self.seconds[-1]))


async def lesson(port: int, numbers: range, seconds: float, pause: float, upload: bytes) -> list[Client]:
    """Every third client works on an upload."""
    clients = [Client(number, port) for number in numbers]
    for client in clients:
        await client.open()
        if client.number % 3 == 0:
            await client.upload(upload)
    await asyncio.gather(*(client.work(seconds, pause, client.number % 3 == 0) for client in clients))
    for client in clients:
        await client.socket.close()
    return clients


async def crowd(port: int, upload: bytes, memory: psutil.Process) -> int:
    """The server's memory while many large uploads are open."""
    clients = [Client(number, port) for number in range(UPLOADERS)]
    for client in clients:
        await client.open()
        await client.upload(upload)
        await client.rerun()
    held = int(memory.memory_info().rss)
    for client in clients:
        await client.socket.close()
    return held


def run(folders: Folders) -> None:
    small, large = (blobs_csv(folders.scratch, rows).read_bytes() for rows in (500, 200_000))
    with serving(port := free_port(), str(APP_FOLDER / "data" / "cars.csv")) as server:
        lone = [c for n in range(6) for c in asyncio.run(lesson(port, range(n, n + 1), 6, 0.4, small))]
        everyone = asyncio.run(lesson(port, range(CLIENTS), SECONDS, PAUSE, small))
        alone, together = (np.percentile([s for c in group for s in c.seconds], 95) for group in (lone, everyone))
        faults = [fault for client in lone + everyone for fault in client.faults]
        report("errors, and sights of another's table or selection", len(faults), most=0, detail="".join(faults[:1]))
        detail = f"{together * 1e3:.0f} ms against {alone * 1e3:.0f} ms"
        report(f"95th-percentile response, {CLIENTS} clients ÷ one", together / alone, most=3, detail=detail)

        memory = psutil.Process(server.pid)
        before = memory.memory_info().rss
        held = asyncio.run(crowd(port, large, memory))
        time.sleep(SESSION_SECONDS)
        after = memory.memory_info().rss
        detail = " → ".join(f"{size / 2**20:.0f}" for size in (before, held, after)) + " MB"
        report("share of the uploaders' memory that comes back", (held - after) / (held - before), 0.9, detail=detail)
