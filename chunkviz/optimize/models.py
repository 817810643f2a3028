"""Models: functions from decisions in 0..1 to goals."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from chunkviz.common import Array


@dataclass(frozen=True)
class Model:
    decisions: tuple[str, ...]
    goals: tuple[str, ...]
    direction: str
    function: Callable[[Array], list[Array]]
    bounded: bool
    """Whether every goal is known to lie in 0..1. If not, the population's range scales it."""


def _demo(d: Array) -> list[Array]:
    return [d[0] * d[1], d[2] ** d[3], 2 * d[3] * d[4] / (d[3] + d[4]), d[2] / (1 + np.exp(-d[2]))]


def _guns_and_butter(d: Array) -> list[Array]:
    effort, angle = d[0], np.pi * d[1] / 2
    return [effort * np.cos(angle), effort * np.sin(angle)]


def _zdt1(d: Array) -> list[Array]:
    g = 1 + 9 * d[1:].mean(axis=0)
    return [d[0], g * (1 - np.sqrt(d[0] / g))]


def _dtlz2(d: Array) -> list[Array]:
    radius, (up, around) = 1 + ((d[2:] - 0.5) ** 2).sum(axis=0), np.pi * d[:2] / 2
    return [radius * np.cos(up) * np.cos(around), radius * np.cos(up) * np.sin(around), radius * np.sin(up)]


def _numbered(stem: str, count: int) -> tuple[str, ...]:
    return tuple(f"{stem}{at}" for at in range(count))


DEMO = Model(_numbered("d", 5), _numbered("goal ", 4), "maximize", _demo, bounded=True)
GUNS_AND_BUTTER = Model(("effort", "mix"), ("guns", "butter"), "maximize", _guns_and_butter, bounded=True)
ZDT1 = Model(_numbered("d", 5), ("f1", "f2"), "minimize", _zdt1, bounded=False)
DTLZ2 = Model(_numbered("d", 12), ("f1", "f2", "f3"), "minimize", _dtlz2, bounded=False)
