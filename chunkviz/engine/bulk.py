"""Tell the bulk of a column from a few stray values, such as -999999 for 'unknown', that must not set its scale."""

import numpy as np

from chunkviz.common import Array

FAR = 20
"""A stray value lies beyond an empty stretch that is this many times as long as the bulk's whole range."""
_FAR_FOR_A_CODE, _FAR_FOR_A_GROUP = 800, 10_000
_LEAST_ROWS, _LEAST_KINDS = 5, 3


def bulk_range(values: Array) -> tuple[float, float]:
    """The least and the greatest finite value that is no stray; zeros if there is none. `values` is (n,)."""
    known = values[np.isfinite(values)]
    if not len(known):
        return 0.0, 0.0
    whole, tail = (float(known.min()), float(known.max())), max(1, len(known) // 10)
    if len(known) < _LEAST_ROWS:
        return whole
    low, high = np.partition(known, [tail, -1 - tail])[[tail, -1 - tail]] / 2  # halved: a range can overflow
    for end in {2 * low, 2 * high} & set(whole) - {0}:  # one value fills a whole tail; zero is a real one
        if (rest := _without_code(known, end)) is not None:
            return bulk_range(rest)
    if max(low - whole[0] / 2, whole[1] / 2 - high) / FAR <= high - low:
        return whole
    distinct = np.unique(known)
    first, last = _spread(distinct / 2, *np.searchsorted(distinct / 2, [low, high]))
    bulk, far = distinct[first : last + 1], np.delete(distinct, slice(first, last + 1))
    return whole if _is_a_group(far / 2, bulk / 2, len(known)) else (float(bulk[0]), float(bulk[-1]))


def _without_code(known: Array, end: float) -> Array | None:
    """The other values, if `end` is a code for 'unknown': it is in under half the rows, and they vary far from it."""
    rest: Array = known[known != end]
    if 2 * len(rest) <= len(known):
        return None
    low, high = np.quantile(rest / 2, [0.25, 0.75])
    is_far = np.abs(rest / 2 - end / 2).min() / _FAR_FOR_A_CODE > high - low > 0
    return rest if is_far and len(np.unique(rest)) >= _LEAST_ROWS else None


def _is_a_group(far: Array, bulk: Array, rows: int) -> bool:
    """Many different values that lie together, and not so far out as a penalty or a diverged run does."""
    if len(far) <= max(_LEAST_KINDS, rows // 100):
        return False
    gap = max(far[0] - bulk[-1], bulk[0] - far[-1])
    return bool(np.ptp(far) < gap and gap / _FAR_FOR_A_GROUP < np.ptp(bulk))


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
