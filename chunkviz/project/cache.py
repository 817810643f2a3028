"""A cache that is bounded by size and safe under several users."""

import sys
import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

import cachetools
import numpy as np
import pandas as pd

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
_LEAST_ENTRY_BYTES = 4096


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
    return size_of(vars(value)) if hasattr(value, "__dict__") else sys.getsizeof(value)


class Cache:
    """Drops the least recently used first. Users who want the same thing at once wait for one to make it."""

    def __init__(self, most_bytes: int) -> None:
        self.entries: Any = cachetools.LRUCache(most_bytes, lambda value: max(_LEAST_ENTRY_BYTES, size_of(value)))
        remember = cachetools.cached(self.entries, lambda key, _: key, condition=threading.Condition())
        self._get = remember(lambda _, make: make())

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        return cast(T, self._get(key, make))


def cached(function: F) -> F:
    """Remember function(study, *args) in the study's cache. Keyword arguments must not affect the result."""

    @wraps(function)
    def remembering(study: Any, *args: Hashable, **unkeyed: Any) -> Any:
        return study.cache.get((study.key, function, args), lambda: function(study, *args, **unkeyed))

    return cast(F, remembering)
