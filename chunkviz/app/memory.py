"""One bound on the server's memory. Idle tables go back to disk, then results are dropped, then uploads are refused."""

import asyncio
import ctypes
import gc
import math
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import psutil
from starlette.formparsers import MultiPartParser
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from chunkviz.app import sessions

LIMIT = "CHUNKVIZ_MEMORY_LIMIT"
FULL = (
    "This server has too little memory free for a table of that size just now. Nothing of yours is lost. "
    "Try again in a few minutes, bring a smaller file, or ask its host to raise --memory-limit."
)
IDLE_SECONDS = 60
_WORTH_RESTING = 4 * 2**20
_HIGH_WATER = 0.8
_TEXT_GROWTH, _PACKED_GROWTH, _LARGEST_TABLE = 8, 40, 1700 * 2**20
_PACKED = (b"PK", b"PAR1", b"\x1f\x8b", b"\xd0\xcf")
_GLIBC = ctypes.CDLL(None) if sys.platform == "linux" and hasattr(ctypes.CDLL(None), "malloc_trim") else None
_M_ARENA_MAX = -8
_YOUNG_OBJECTS = 30_000
"""At Python's usual number, a page's short-lived objects grow old, and bring on full collections that stop everyone."""

# Arrow's own allocator keeps what finished threads have freed; the system's can be asked for it back.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")


@dataclass(eq=False)
class Footprint:
    """What the server knows of a session's use of memory."""

    size: int = 0
    """Of the upload that it has open, in bytes."""
    idle_since: float = field(default_factory=time.monotonic)
    must_rest: bool = False
    complaints: list[str] = field(default_factory=list)


footprints: WeakValueDictionary[str, Footprint] = WeakValueDictionary()
"""By session."""
_promises: list[int] = []
_deciding = threading.Lock()


def bound() -> int:
    return int(os.environ.get(LIMIT) or 0) * 2**20 or psutil.virtual_memory().total // 2


def used() -> int:
    return int(psutil.Process().memory_info().rss)


def to_read(size: int, start: bytes = b"") -> int:
    """About the most that it takes to read and cluster a file of this size, which begins so."""
    return min(size * (_PACKED_GROWTH if start.startswith(_PACKED) else _TEXT_GROWTH), _LARGEST_TABLE)


@contextmanager
def promised(need: int, waiting: Callable[[], object]) -> Iterator[None]:
    """Raises MemoryError if there is no room. While others' promises stand in the way, it waits for them."""
    if need < _WORTH_RESTING:  # a small table is no threat, and need not queue behind large ones
        yield
        return
    while not _promise(need, need):
        if not _promises:
            raise MemoryError
        waiting()
        time.sleep(0.5)
    try:
        yield
    finally:
        _promises.remove(need)


def _promise(need: int, held: int) -> bool:
    with _deciding:
        if fits := _make_room(bound() - sum(_promises) - need):
            _promises.append(held)
        return fits


def _make_room(most: float) -> bool:
    if used() <= most or most <= 0:
        return most > 0
    for relieve in (give_back, lambda: _rest_idle(most), lambda: _forget_results(most)):
        relieve()
        if used() <= most:
            return True
    return False


def _rest_idle(most: float) -> None:
    """A page's callbacks hold its table, so the session itself must let go, by showing a page without it."""
    excess, asked = used() - most, False
    for session_id, size in _idle_sessions():
        if excess > 0 and (footprint := footprints.get(session_id)):
            footprint.must_rest, excess, asked = True, excess - size, True
            sessions.rerun(session_id)
    for _ in range(10 * asked):
        time.sleep(0.2)
        give_back()
        if used() <= most:
            return


def _idle_sessions() -> list[tuple[str, int]]:
    """The sessions that are worth asking, the longest idle first, with what each holds."""
    return [
        (session_id, footprint.size)
        for session_id, footprint in sorted(footprints.copy().items(), key=lambda entry: entry[1].idle_since)
        if time.monotonic() - footprint.idle_since > IDLE_SECONDS and footprint.size > _WORTH_RESTING
    ]


def _forget_results(most: float) -> None:
    from chunkviz.project.cache import idle_caches

    for cache in idle_caches(IDLE_SECONDS if used() <= bound() else 0):
        cache.clear()
        _trim()
        if used() <= most:
            return


def holders() -> set[str]:
    """The sessions that have an upload open."""
    return {session_id for session_id, footprint in footprints.copy().items() if footprint.size}


def tidy(a_holder_left: bool) -> None:
    """Collecting stops every user for a moment, so it waits until there is something to gain."""
    with _deciding:
        if a_holder_left:
            give_back()
        if used() > _HIGH_WATER * bound():
            _rest_idle(_HIGH_WATER * bound())
        if used() > bound():
            _forget_results(_HIGH_WATER * bound())


def give_back() -> None:
    for _ in range(2):  # the first collection shuts a session down, and the second frees what that let go
        gc.collect()
    _trim()


def _trim() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def tune() -> None:
    gc.set_threshold(_YOUNG_OBJECTS)
    MultiPartParser.spool_max_size = sys.maxsize  # an upload ends in memory anyway, and the disk may be full
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)  # only the main arena can be trimmed to its end


class RoomForUploads:
    """Refuses a file before it is received, so that many at once cannot pass the bound."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        upload = scope.get("method") == "PUT" and re.search("/_stcore/upload_file/([^/]+)/", scope["path"])
        if not upload:
            await self.app(scope, receive, send)
            return
        size, footprint = (
            int(HTTPConnection(scope).headers.get("content-length", 0)),
            footprints.get(upload[1], Footprint()),
        )
        footprint.idle_since = math.inf  # however slow the network
        fits = await asyncio.to_thread(_promise, to_read(size), size)
        try:
            await (self.app if fits else PlainTextResponse(FULL, 507))(scope, receive, send)
        finally:
            footprint.idle_since = time.monotonic()
            if fits:
                _promises.remove(size)
        if not fits:  # the upload box shows only a status code
            footprint.complaints.append(FULL)
            sessions.rerun(upload[1])
