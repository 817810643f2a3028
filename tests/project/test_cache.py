import threading

import numpy as np

from chunkviz import load_sample
from chunkviz.project.cache import Cache, cached
from chunkviz.project.study import Study


def test_the_cache_is_bounded_by_size_and_makes_each_thing_once():
    cache, made = Cache(5_500_000), []
    threads = [
        threading.Thread(target=cache.get, args=("a", lambda: made.append(np.sort(np.random.rand(10**6)))))
        for _ in range(6)
    ]
    for action in ("start", "join"):
        for thread in threads:
            getattr(thread, action)()
    for key in range(8):
        cache.get(key, lambda: np.zeros(10**6, np.uint8))
    assert (len(made), sorted(cache.entries)) == (1, [3, 4, 5, 6, 7])


def test_the_cache_keys_on_every_argument_however_it_is_passed():
    study, calls = Study(load_sample("cars")), []

    @cached
    def work(study, a, b=2, *, c=3, progress=None):
        calls.append((a, b, c))
        return a, b, c

    results = [work(study, 1), work(study, a=1, b=2, progress=print), work(study, 1, b=5), work(study, 1, c=7)]
    assert results == [(1, 2, 3), (1, 2, 3), (1, 5, 3), (1, 2, 7)]
    assert len(calls) == 3


def test_values_too_big_for_the_cache_are_still_made_once():
    cache, made = Cache(1000), []
    for key in ["matrix", "forest"] * 3:
        cache.get(key, lambda key=key: made.append(key) or np.zeros(10**6))
    assert made == ["matrix", "forest"]
    for key in range(9):
        cache.get(key, lambda: np.zeros(10**6))
    assert len(cache.entries) == 4
