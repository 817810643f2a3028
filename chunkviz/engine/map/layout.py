"""Lay out distinct points from coarse to fine: a thin sample first, then ever more rows beside their neighbours."""

from collections.abc import Callable

import numpy as np

from chunkviz.common import Array, Progress, part_of
from chunkviz.engine.map.forces import Cells, Links, divide, link, move, push, spread, survey
from chunkviz.engine.neighbours import Effort, neighbour_lists
from chunkviz.engine.runtime import blocks, thread_steps

P: dict = dict(
    k=15,
    rank=0.7,
    top=600,
    stride=4,
    grow=1.8,
    r0=150,
    r1=60,
    r2=40,
    early=3.0,
    ex=1.0,
    exc=1.0,
    step=1.0,
    mom=0.8,
    slack=0.02,
    coarse=1.0,
    redo=5,
    trees=3,
    passes=1,
    jit=0.3,
    sd=3.0,
    anchor=0.0,
    cool=0.2,
)


def lay_out(
    points: Array,
    sketch: Array,
    flat: Array,
    key: np.uint64,
    threads: int,
    progress: Progress,
    show: Callable[[Array], None] | None,
) -> Array:
    """Places for points in `tree_order`, turned as `flat`, their first two components, is. (n, d) to (n, 2)."""
    strides, rng, S = [1], np.random.default_rng(key), P["stride"]
    while len(points) > P["top"] * strides[0]:
        strides.insert(0, S * strides[0])
    done, work = 0, sum(strides)
    places = flat[:: strides[0]]
    for stride in strides:
        told = part_of(progress, done, work, strides[0] // stride)
        done += strides[0] // stride
        guide = np.ascontiguousarray(sketch[::stride])
        found = neighbour_lists(
            points if stride == 1 else guide,
            guide if stride > 1 or sketch is not points else points,
            P["k"],
            Effort(700, P["trees"], P["passes"]),
            key,
            threads,
            part_of(told, 0, 3),
        )[0]
        if stride == strides[0]:
            places, rounds = places * (P["sd"] / (places[:, 0].std() or 1)), P["r0"]
        else:
            places, rounds = spread(found, S, places) * P["grow"], P["r2" if stride == 1 else "r1"]
        places = (places + P["jit"] * rng.standard_normal(places.shape, np.float32)).astype(np.float32)
        weights = np.arange(1, found.shape[1] + 1) ** -P["rank"]
        links = link(found, (weights / weights.sum() / 2).astype(np.float32))
        del found
        places = _settle(places, links, rounds, P["ex" if stride == 1 else "exc"], threads, part_of(told, 1, 3, 2))
        places = _turned(places, flat[::stride])
        if show and stride > 1:
            show(np.repeat(places, stride, axis=0)[: len(points)])
    return places


def _settle(places: Array, links: Links, rounds: int, tightness: float, threads: int, progress: Progress) -> Array:
    count = len(places)
    rows, spots, pushes = (
        np.arange(count, dtype=np.uint32),
        np.empty((2, count), np.float32),
        np.empty((count, 3), np.float32),
    )
    speeds, moved = np.zeros_like(places), np.empty_like(places)
    for turn in range(rounds):
        told = part_of(progress, turn, rounds)
        if turn % P["redo"] == 0:
            spans = divide(places, rows)
            cells = Cells(rows, spans, np.empty((len(spans), 6), np.float32), spots)
        survey(places, cells)
        thread_steps(
            lambda p: push(cells, p.start, p.stop, np.float32(P["coarse"]), pushes),
            blocks(len(spans), 8000),
            threads,
            part_of(told, 0, 2),
        )
        tight = tightness * np.interp(turn / rounds, [0, 0.4], [P["early"], 1])
        pace = np.array(
            [
                1 / (tight * pushes[:, 2].mean()),
                P["step"],
                np.interp(turn / rounds, [1 - P["cool"], 1], [P["mom"], 0.3]),
                P["slack"],
                0,
            ],
            np.float32,
        )
        thread_steps(
            lambda p: move(places, links, pushes, p.start, p.stop, pace, speeds, moved),
            blocks(count, 64000),
            threads,
            part_of(told, 1, 2),
        )
        places, moved = moved, places
    return places


def _turned(places: Array, like: Array) -> Array:
    """Centred, and turned or mirrored to lie most like the other places."""
    places = places - places.mean(axis=0, dtype=float)
    left, _, right = np.linalg.svd(np.einsum("na,nb->ab", places, like))
    return np.einsum("na,ab->nb", places, left @ right).astype(np.float32, order="C")
