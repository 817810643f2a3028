"""Find results whose decimal point seems to have slipped, such as 850 or 8.5 among values from 60 to 90."""

import numpy as np

from chunkviz.common import Array

_LEAST_OTHERS, _LEAST_KINDS, _MOST_SLIPS = 4, 3, 3
_LEAST_RATIO, _LEAST_GAP = 2.5, 2
_LONG_TAIL = 5
"""Where the others reach this many times their median, as run times do, a far larger one is to be expected."""
_SLACK = 1.3
"""A result that is put right may still be a record, by this factor."""


def slip_factors(values: Array) -> Array:
    """For each value, the power of ten by which it seems too large: 10, 0.1 and so on, or 1 if it is no slip.

    A slip is one of very few values that lie well apart from the rest, and among them once the point is moved.
    (n,) to (n,).
    """
    factors, rows = np.ones(len(values)), np.flatnonzero(np.isfinite(values) & (values != 0))
    if len(rows) <= _LEAST_OTHERS or values[rows].min() < 0 < values[rows].max():
        return factors
    sizes, most = np.abs(values[rows]), min(_MOST_SLIPS, 1 + len(rows) // 8)
    ranked = np.sort(sizes)
    # The most that can be set aside first, because one slip hides another.
    for count in range(most, 0, -1):
        for small in range(count + 1):
            rest = ranked[small : len(ranked) - count + small]
            if rest[-1] / _LONG_TAIL > rest[len(rest) // 2]:
                continue
            odd = (sizes < rest[0]) | (sizes > rest[-1])
            found = [_factor(float(size), float(rest[0]), float(rest[-1])) for size in sizes[odd]]
            if len(found) == count and 1 not in found and 1 + np.count_nonzero(np.diff(rest)) >= _LEAST_KINDS:
                factors[rows[odd]] = found
                return factors
    return factors


def _factor(size: float, low: float, high: float) -> float:
    """`low` and `high` are the ends of the other sizes."""
    if size > high:
        ratio, is_apart = size / high, (size - high) / _LEAST_GAP > high - low
    else:  # zero bounds the gap below the others, so less is asked of it
        ratio, is_apart = low / size, low - size > (high - low) / _LEAST_GAP
    if is_apart and ratio >= _LEAST_RATIO:
        for power in (10.0, 100.0, 1000.0):
            if low / _SLACK <= size / (factor := power if size > high else 1 / power) <= high * _SLACK:
                return factor
    return 1.0
