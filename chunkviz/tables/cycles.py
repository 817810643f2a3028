"""Columns that wrap round, as longitudes, compass directions and hours do."""

import math
import re
from typing import Any

import numpy as np

from chunkviz.common import Array

_ANGLES = (
    "lon|long|lng|longitude|heading|bearing|azimuth|direction|dir|angle|hue|course|aspect|deg|degrees|phase|yaw"
    "|theta|phi|psi|rad|radian|radians|orientation|rotation"
)
_TURNS = (2 * math.pi, 360.0)
_PERIODS = ((_ANGLES, _TURNS), ("hour|hr|hh", (24.0,)), ("month", (12.0,)), ("weekday|dow", (7.0,)))
_USUAL = (2 * math.pi, 7.0, 12.0, 24.0, 60.0, 360.0, 366.0)
_LEAST_ROWS, _ARCS = 20, 24
_NEAR_THE_SEAM, _AT_THE_SEAM = 0.03, 0.005
"""How much of a turn may be empty where its ends meet: if the name tells of a cycle, and if only the values do."""


def unrolled(values: Any, start: float, period: float) -> Any:
    """The same places on the circle, within the turn that begins at `start`."""
    with np.errstate(invalid="ignore"):
        return values - period * np.floor((values - start) / period)


def opening(known: Array, period: float) -> float:
    """Where to cut the circle: in its emptiest stretch, or as it is written if that is nearly as empty."""
    lowest = float(known.min())
    places = np.sort(unrolled(known, lowest, period))
    gaps = np.diff(places, append=lowest + period)
    # A gap counts with the room that the rows on both its sides take up, so that no chance gap in a crowd is chosen.
    side = max(1, len(places) // (2 * _ARCS))
    around = np.concatenate([places[-side:] - period, places, places[: side + 1] + period])
    room = around[2 * side + 1 :] - around[: len(places)] + gaps
    at = int(np.where(gaps > 0, room, 0).argmax())
    if gaps[-1] > 0 and 1.5 * room[-1] >= room[at]:
        at = len(places) - 1
    middle = float(places[at] + gaps[at] / 2)
    return middle - period if at == len(places) - 1 else middle


def usual_period(values: Array) -> float:
    """For a column that the user calls cyclic: the shortest well-known turn that holds it, or else its range."""
    known = values[np.isfinite(values)]
    span = float(np.ptp(known)) if len(known) else 0.0
    is_whole = bool((known % 1 == 0).all())
    fitting = (period for period in _USUAL if span <= period * (1 + 1e-3) and not (is_whole and period % 1))
    return next(fitting, span + is_whole)


def seeming_period(name: str, values: Array) -> float | None:
    """The period of a column whose rows run up to both ends of a turn, and are fewer somewhere else."""
    known = values[np.isfinite(values)]
    if len(known) < _LEAST_ROWS:
        return None
    words = set(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold()))
    named = next((periods for names, periods in _PERIODS if words & set(names.split("|"))), None)
    low, high = float(known.min()), float(known.max())
    for period in named or _TURNS:
        slack = 1e-3 * period
        fits = any(start - slack <= low and high <= start + period + slack for start in (0, -period / 2))
        if not fits or high - low < period / 2:
            continue
        distinct = np.unique(known)
        step = float(np.diff(distinct).min()) if named else 0.0
        reaches = period - (high - low) <= max(step + slack, period * (_NEAR_THE_SEAM if named else _AT_THE_SEAM))
        if reaches and _crowds_the_seam(known, period, step, is_named=bool(named)):
            return period
    return None


def _crowds_the_seam(known: Array, period: float, step: float, is_named: bool) -> bool:
    """Whether both ends of the turn are surely more crowded than its emptiest stretch. With a name, one will do."""
    arcs = int(min(_ARCS / 2, round(period / step))) if step else _ARCS // 2
    counts = np.histogram(known, arcs, (known.min(), known.max()))[0]
    ends, fewest = (max if is_named else min)(counts[0], counts[-1]), counts.min()
    return bool(ends >= 3 * fewest and ends - fewest >= 2 * math.sqrt(ends + fewest) + 2 * (fewest > 0) > 0)
