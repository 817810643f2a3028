"""Tell the bulk of a column from a few stray values, such as -999999 for 'unknown', that must not set its scale."""

import numpy as np

from chunkviz.common import Array

FAR = 20
"""A stray value lies beyond an empty stretch that is this many times as long as the bulk's whole range."""
_LEAST_ROWS, _LEAST_KINDS = 5, 3


def bulk_range(values: Array) -> tuple[float, float]:
    """The least and the greatest finite value that is no stray; zeros if there is none."""
    known = values[np.isfinite(values)]
    if not len(known):
        return 0.0, 0.0
    whole, tail = (float(known.min()), float(known.max())), max(1, len(known) // 10)
    if len(known) < _LEAST_ROWS:
        return whole
    low, high = np.partition(known, [tail, -1 - tail])[[tail, -1 - tail]] / 2  # halved: a range can overflow
    if max(low - whole[0] / 2, whole[1] / 2 - high) / FAR <= high - low:
        return whole
    distinct = np.unique(known)
    first, last = _spread(distinct / 2, *np.searchsorted(distinct / 2, [low, high]))
    is_a_group = len(distinct) - (last - first + 1) > max(_LEAST_KINDS, len(known) // 100)
    return whole if is_a_group else (float(distinct[first]), float(distinct[last]))


def _spread(values: Array, first: int, last: int) -> tuple[int, int]:
    """Widen a run of sorted values until a far gap, or the end, lies on either side."""
    gaps, before = np.diff(values), None
    if first == last:  # one value has no range to judge by, so it takes in its nearest neighbour
        below, above = np.concatenate([[np.inf], gaps, [np.inf]])[[first, first + 1]]
        first, last = (first - 1, last) if below < above else (first, last + 1)
    while before != (first, last):
        before = first, last
        last += int(np.append(gaps[last:] / FAR > values[last:-1] - values[first], True).argmax())
        first -= int(np.append((gaps[:first] / FAR > values[last] - values[1 : first + 1])[::-1], True).argmax())
    return first, last
