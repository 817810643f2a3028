"""Values that a wide gap parts from all the others of their column, as slips of the keyboard are."""

import numpy as np
from scipy.special import gammaln

from chunkviz.common import Array

LEAST_VALUES = 30
_MOST_STRAYS, _TAIL_ROWS = 20, 50
_WIDTHS = np.arange(2, 40, 0.25)


def strayness(values: Array, chance: float) -> Array:
    """How many times farther out each value lies than its column's tail allows, or 0 if within it. (n,) to (n,).

    `chance` is that of a false alarm at each end, were the tail exponential. Blanks are 0.
    """
    known, found = np.sort(values[np.isfinite(values)]), np.zeros(len(values))
    if len(known) < LEAST_VALUES:
        return found
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        for sign, falling in ((1, known[::-1]), (-1, -known)):
            if limit := _limit(falling, chance, is_low_end=sign < 0):
                edge, allowed, in_logs = limit
                beyond = np.flatnonzero((sign * values > edge) & np.isfinite(values))
                far = sign * values[beyond]
                found[beyond] = (np.log(far / edge) if in_logs else far - edge) / allowed
    return np.nan_to_num(found, posinf=float(np.finfo(np.float32).max))


def _limit(falling: Array, chance: float, is_low_end: bool) -> tuple[float, float, bool] | None:
    """The last value before the innermost wide gap, the gap allowed there, and whether that is in logarithms."""
    tail = max(len(falling) // 10, min(_TAIL_ROWS, len(falling) // 2))
    # The chance that an exponential tail's last gap is so many times as wide as the `tail` values before it.
    chances = gammaln(tail + 1) + gammaln(_WIDTHS + 2) - gammaln(tail + _WIDTHS + 1)
    widths = _WIDTHS[min(int((chances > np.log(chance)).sum()), len(_WIDTHS) - 1)]
    for count in range(np.clip(len(falling) // 100, 1, _MOST_STRAYS), 0, -1):
        stray, edge, inner = falling[count - 1], falling[count], falling[count + tail]
        if stray == edge:
            continue
        if inner == edge:  # a pile of equal values is as wide as the step to the next
            inner = falling[np.argmax(falling < edge)]
        if inner >= edge:
            continue
        if in_logs := bool(inner > 0):  # a tail that runs away from zero may be heavy
            gap, allowed = np.log(stray / edge), widths * np.log(edge / inner)
        else:
            is_only_unsigned = is_low_end and edge < 0 <= stray  # 0 or less, where all others are positive
            gap, allowed = stray - edge, (edge - inner) * (widths / 2 if is_only_unsigned else widths)
        if gap > allowed > 0:
            return float(edge), float(allowed), in_logs
    return None
