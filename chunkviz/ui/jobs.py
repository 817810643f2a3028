"""Heavy jobs take turns, and give way to pages that someone has just asked for."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

_LIGHT_SECONDS = 0.1
"""Work that takes no longer than this never waits."""
_SILENT_SECONDS = 1.5
"""A job that has not reported for this long loses its turn. It may be waiting for another's result."""
_FRESH_SECONDS = 1.0

_changed = threading.Condition()
_jobs: set["Job"] = set()
_fresh_pages: dict[int, float] = {}
"""When each thread that is drawing a page began to."""


@dataclass(eq=False)
class Job:
    began: float = field(default_factory=time.monotonic)
    seen: float = field(default_factory=time.monotonic)
    worked: float = 0

    @property
    def rank(self) -> tuple[int, float]:
        """First come, first served; but a job that has had 4 s, then 16 s and so on, lets shorter ones by."""
        return int(math.log(max(1, self.worked), 4)), self.began

    def take_turn(self, waiting: Callable[[int], None]) -> None:
        """Call this between steps of the work. `waiting` is told how many jobs are ahead, and may raise."""
        step = time.monotonic() - self.seen
        self.worked, self.seen = self.worked + step, time.monotonic()
        if self.worked < _LIGHT_SECONDS:
            return
        with _changed:
            _jobs.add(self)
            _fresh_pages.pop(threading.get_ident(), None)
        while ahead := self._ahead():
            waiting(ahead)
            with _changed:
                self.seen = time.monotonic()
                if self._ahead():
                    _changed.wait(_SILENT_SECONDS / 2)
        self.seen = time.monotonic()
        while _is_someone_waiting_for_a_page() and time.monotonic() - self.seen < min(2 * step, _SILENT_SECONDS / 2):
            time.sleep(0.01)
        self.seen = time.monotonic()

    def _ahead(self) -> int:
        with _changed:
            return sum(job.rank < self.rank and time.monotonic() - job.seen < _SILENT_SECONDS for job in _jobs)


def _is_someone_waiting_for_a_page() -> bool:
    with _changed:
        return any(time.monotonic() - began < _FRESH_SECONDS for began in _fresh_pages.values())


@contextmanager
def job() -> Iterator[Job]:
    new = Job()
    try:
        yield new
    finally:
        with _changed:
            if new in _jobs:
                _jobs.remove(new)
                _changed.notify_all()


@contextmanager
def drawing_a_page() -> Iterator[None]:
    with _changed:
        _fresh_pages[threading.get_ident()] = time.monotonic()
    try:
        yield
    finally:
        with _changed:
            _fresh_pages.pop(threading.get_ident(), None)
