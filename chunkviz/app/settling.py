"""A large table's neighbour map is made in the background, so that the page works while it settles."""

import threading
import time
from contextlib import suppress

from chunkviz.app import jobs
from chunkviz.present.records import neighbour_map
from chunkviz.present.records.map_choice import MapChoice
from chunkviz.present.records.maps import Plane
from chunkviz.present.records.regions import regions
from chunkviz.project.study import Study

_FORSAKEN_SECONDS = 20
"""A page asks every few seconds for as long as it shows the rough map."""


class _ForsakenError(Exception):
    pass


class _Settling:
    def __init__(self) -> None:
        self.rough: Plane | None = None
        self.asked = time.monotonic()
        self.has_picture = threading.Event()
        self.is_over = False

    def work(self, study: Study, space: str) -> None:
        try:
            with jobs.job() as job, suppress(_ForsakenError):

                def report(_: float) -> None:
                    if time.monotonic() - self.asked > _FORSAKEN_SECONDS:
                        raise _ForsakenError
                    if self.has_picture.is_set():  # until then, the page that would go first is waiting for us
                        job.take_turn(lambda _: None)

                regions(study, space, neighbour_map.mapped(study, space, report, self._show).plane)
        finally:
            self.is_over, self.rough = True, None
            self.has_picture.set()

    def _show(self, rough: Plane) -> None:
        self.rough = rough
        self.has_picture.set()


_under_way: dict[object, _Settling] = {}
_turn = threading.Lock()


def rough_map(study: Study, choice: MapChoice) -> Plane | None:
    """The neighbour map as it stands, if it is chosen and is not ready. All who ask for one table share the work."""
    space = choice.settings.space
    if choice.kind != "neighbours" or len(study) <= neighbour_map.AT_ONCE:
        return None
    with _turn:
        for key in [key for key, settling in _under_way.items() if settling.is_over]:
            del _under_way[key]
        key = study.cache, study.key, space
        if (settling := _under_way.get(key)) is None:
            settling = _under_way[key] = _Settling()
            threading.Thread(target=settling.work, args=(study, space), daemon=True).start()
        settling.asked = time.monotonic()
    settling.has_picture.wait()
    return settling.rough
