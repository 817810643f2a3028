"""A cache that is bounded by size and safe under several users."""

import inspect
import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakSet

import numpy as np
import pandas as pd

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
_LEAST_ENTRY_BYTES = 4096
_LARGEST_ENTRIES = 4
"""A click needs a few large things at once, such as a matrix and a forest, and they must not push each other out."""
_caches: WeakSet["Cache"] = WeakSet()
_listing = threading.Lock()


def size_of(value: Any) -> int:
    """Roughly the bytes that a result keeps alive."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, pd.DataFrame):
        return int(value.memory_usage().sum())
    if isinstance(value, dict):
        return sum(map(size_of, value.values()))
    if isinstance(value, list | tuple):
        return sum(map(size_of, value))
    return size_of(vars(value)) if hasattr(value, "__dict__") and not isinstance(value, type) else sys.getsizeof(value)


class Cache:
    """Drops the least recently used first. Users who want the same thing at once wait for one to make it.

    It holds `room` bytes or, if that is more, four times its largest entry. So nothing is too big to be kept.
    """

    def __init__(self, room: int) -> None:
        self._room = room
        self.entries: OrderedDict[Hashable, Any] = OrderedDict()
        self._sizes: dict[Hashable, int] = {}
        self._in_making: set[Hashable] = set()
        self._turn = threading.Condition()
        self.last_used = time.monotonic()
        with _listing:
            _caches.add(self)

    @property
    def size(self) -> int:
        with self._turn:
            return sum(self._sizes.values())

    def clear(self) -> None:
        with self._turn:
            self.entries.clear()
            self._sizes.clear()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        self.last_used = time.monotonic()
        with self._turn:
            self._turn.wait_for(lambda: key not in self._in_making)
            if key in self.entries:
                self.entries.move_to_end(key)
                return cast(T, self.entries[key])
            self._in_making.add(key)
        try:
            self._keep(key, value := make())
            return value
        finally:
            with self._turn:
                self._in_making.remove(key)
                self._turn.notify_all()

    def _keep(self, key: Hashable, value: Any) -> None:
        size = max(_LEAST_ENTRY_BYTES, size_of(value))
        with self._turn:
            self.entries[key], self._sizes[key] = value, size
            excess = sum(self._sizes.values()) - max(self._room, _LARGEST_ENTRIES * max(self._sizes.values()))
            while excess > 0:
                excess -= self._sizes.pop(self.entries.popitem(last=False)[0])


def idle_caches(seconds: float) -> list[Cache]:
    """Every cache that has not been used for this long, the longest first."""
    with _listing:
        idle = [cache for cache in _caches if time.monotonic() - cache.last_used >= seconds]
    return sorted(idle, key=lambda cache: cache.last_used)


def cached(function: F) -> F:
    """Remember function(study, …) in the study's cache, by every argument but `progress` and `watch`."""
    signature = inspect.signature(function)

    @wraps(function)
    def remembering(study: Any, *args: Any, **keywords: Any) -> Any:
        call = signature.bind(study, *args, **keywords)
        call.apply_defaults()
        call.arguments.update(progress=None, watch=None)
        arguments = call.args[1:], tuple(sorted(call.kwargs.items()))
        return study.cache.get((study.key, function, arguments), lambda: function(study, *args, **keywords))

    return cast(F, remembering)
