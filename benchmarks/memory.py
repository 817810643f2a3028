"""Many large uploads at once, on a server whose memory is bounded."""

import asyncio
import time

import psutil

from benchmarks.client import Client
from benchmarks.common import Folders, blobs_csv, report, serving
from chunkviz.app.memory import FULL, IDLE_SECONDS
from tests.browser.driver import free_port

BOUND_MEGABYTES, UPLOADERS, ROWS = 3000, 10, 1_000_000
SESSION_SECONDS = 120 + 15  # Streamlit holds a closed session for two minutes


async def bring(client: Client, upload: bytes) -> bool:
    await client.connect()
    await client.upload("large.csv", upload)
    if not client.errors:
        await client.go("", **client.link)
    return not client.errors


async def crowd(port: int, upload: bytes) -> tuple[list[bool], bool, list[str]]:
    """Who got in; whether a latecomer does once they are idle; and any error other than a refusal."""
    *clients, latecomer = (Client(port) for _ in range(UPLOADERS + 1))
    got_in = await asyncio.gather(*(bring(client, upload) for client in clients))
    await asyncio.sleep(IDLE_SECONDS + 5)
    later = await bring(latecomer, upload)
    for client in (*clients, latecomer):
        await client.leave()
    errors = [error for client in clients for error in client.errors]
    return got_in, later, [error for error in errors if FULL[:40] not in error and "upload refused" not in error]


async def warm_up(port: int, upload: bytes) -> None:
    await bring(client := Client(port), upload)
    await client.leave()


def peak(process: psutil.Process) -> int:
    with open(f"/proc/{process.pid}/status") as status:
        return next(int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM"))


def run(folders: Folders) -> None:
    small, large = (blobs_csv(folders.scratch, rows).read_bytes() for rows in (500, ROWS))
    with serving(port := free_port(), "--memory-limit", str(BOUND_MEGABYTES)) as server:
        asyncio.run(warm_up(port, small))
        before = (process := psutil.Process(server.pid)).memory_info().rss
        got_in, later, errors = asyncio.run(crowd(port, large))
        time.sleep(SESSION_SECONDS)
        most, after = peak(process), process.memory_info().rss
    report("errors other than a refusal", len(errors), most=0, detail="".join(errors[:1]))
    report(f"uploads of {len(large) / 2**20:.0f} MB let in, of {UPLOADERS} at once", sum(got_in), least=1)
    report("a latecomer's let in, once the others are idle", later, least=1)
    report("peak memory ÷ the bound", most / 2**20 / BOUND_MEGABYTES, most=1)
    detail = " → ".join(f"{size / 2**20:.0f}" for size in (before, most, after)) + " MB"
    report("share of the uploaders' memory that comes back", (most - after) / (most - before), 0.9, detail=detail)
