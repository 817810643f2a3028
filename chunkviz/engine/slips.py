"""Find results whose decimal point seems to have slipped, such as 850 or 8.5 among values from 60 to 90."""

from collections.abc import Callable

import numpy as np

from chunkviz.common import Array

_LEAST_OTHERS, _LEAST_KINDS, _MOST_SLIPS = 4, 3, 3
_LEAST_RATIO, _LEAST_GAP = 2.5, 2
_LONG_TAIL = 5
"""Where the others reach this many times their median, as run times do, a far larger one is to be expected."""
_SLACK = 1.3
"""A result that is put right may still be a record, by this factor."""
_ODD_RATIO, _ODD_STEPS, _ODD_GAP = 2.25, 2.2, 0.2

_Test = Callable[[float, Array], bool]
"""Whether a size lies apart from the other sizes, which are sorted."""


def slip_factors(values: Array) -> Array:
    """For each value, the power of ten by which it seems too large: 10, 0.1 and so on, or 1 if it is no slip.

    A slip is one of very few values that lie well apart from the rest, and no longer once the point is moved.
    (n,) to (n,).
    """
    known = values[np.isfinite(values)]
    return np.ones(len(values)) if (known < 0).any() and (known > 0).any() else _factors(values, _is_far)


def doubted_factors(values: Array) -> Array:
    """`slip_factors`, and those of values that are only odd enough to be worth a look. (n,) to (n,)."""
    known, sure = values[np.isfinite(values)], slip_factors(values)
    if (known < 0).any() and (known > 0).any():  # then nothing is odd about a value near zero
        return _factors(values, lambda size, rest: size > rest[-1] and _is_far(size, rest))
    return sure if (sure != 1).any() else _factors(values, _is_odd)


def _factors(values: Array, is_apart: _Test) -> Array:
    factors, rows = np.ones(len(values)), np.flatnonzero(np.isfinite(values) & (values != 0))
    if len(rows) <= _LEAST_OTHERS:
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
            found = [_factor(float(size), rest, is_apart) for size in sizes[odd]]
            if len(found) == count and 1 not in found and 1 + np.count_nonzero(np.diff(rest)) >= _LEAST_KINDS:
                factors[rows[odd]] = found
                return factors
    return factors


def _is_far(size: float, rest: Array) -> bool:
    low, high = float(rest[0]), float(rest[-1])
    if size > high:
        return size / _LEAST_RATIO >= high and (size - high) / _LEAST_GAP > high - low
    # Zero bounds the gap below the others, so less is asked of it.
    return size <= low / _LEAST_RATIO and low - size > (high - low) / _LEAST_GAP


def _is_odd(size: float, rest: Array) -> bool:
    """Below the others, the gap must be several of the usual steps from one of them to the next."""
    low, high = float(rest[0]), float(rest[-1])
    if size > high:
        return size / _ODD_RATIO >= high
    is_tenth = low / _SLACK <= 10 * size and size <= low / _LEAST_RATIO
    return is_tenth and low - size > (high - low) * max(_ODD_STEPS / (len(rest) - 1), _ODD_GAP)


def _factor(size: float, rest: Array, is_apart: _Test) -> float:
    """The least move of the point after which a size no longer lies apart, unless that carries it past the rest."""
    low, high = float(rest[0]), float(rest[-1])
    if is_apart(size, rest):
        for power in (10.0, 100.0, 1000.0):
            meant = size / (factor := power if size > high else 1 / power)
            if power == 10 and (meant < low / _SLACK if size > high else meant > high * _SLACK):
                break
            if not (is_apart(meant, rest) and (meant > high) == (size > high)):
                return factor
    return 1.0
