"""The real niches of one goal: rows that a valley or an empty stretch parts from every better row."""

import numpy as np
from scipy.spatial.distance import cdist

from chunkviz.common import Array
from chunkviz.engine.runtime import blocks

_MOST_ROWS, _MOST_TESTED, _LEAST_ROWS = 1_500, 40, 6
_LEAST_APART = 0.03
"""Of a column's range. Peaks that lie closer are one."""
_NEAR, _DEPTH, _CHANCE = 1 / 3, 3, 1e-3
_LEAST_STEPS, _LEAST_PAIRED = 20, 20


def basins(points: Array, costs: Array) -> Array:
    """Each row's peak, numbered from the best one. `points` is (n, d) within 0..1, and `costs` (n,) is minimised."""
    rows = _surveyed(points, costs)
    found = _peaks(points[rows].astype(float), costs[rows]) if len(rows) >= _LEAST_ROWS else {0: np.inf}
    peaks, reach, labels = rows[list(found)], np.array(list(found.values())), np.zeros(len(costs), int)
    for block in blocks(len(costs), 50_000) if len(peaks) > 1 else ():
        apart = cdist(points[block], points[peaks])
        # A better row is on some other hill, unless it is this one's top and the sample missed it.
        apart[(costs[block, None] < costs[peaks]) & (apart > _NEAR * reach)] = np.inf
        labels[block] = apart.argmin(axis=1)
    return labels


def _surveyed(points: Array, costs: Array) -> Array:
    """Distinct rows, best first: all of them, or the best and an even spread of the rest."""
    order, third = np.argsort(costs, kind="stable"), _MOST_ROWS // 3
    if len(order) > _MOST_ROWS:
        order = np.append(order[:third], order[np.linspace(third, len(order) - 1, 2 * third).astype(int)])
    return np.asarray(order[np.sort(np.unique(points[order], axis=0, return_index=True)[1])])


def _peaks(points: Array, costs: Array) -> dict[int, float]:
    """The rows come best first. Gives each peak, in that order, with its distance from the nearest better row."""
    apart = cdist(points, points)
    np.fill_diagonal(apart, np.inf)
    to_better = np.where(np.tri(len(points), k=-1, dtype=bool), apart, np.inf)
    better, reach = to_better.argmin(axis=1), to_better.min(axis=1)
    noise = _noise(apart, costs / 2)  # halved, because a range can overflow
    # Categories and designed steps are apart by nature, so only measured columns can show an empty stretch.
    measured = points[:, [len(np.unique(column)) > min(_LEAST_STEPS, len(points) // 2) for column in points.T]]
    found = {0: np.inf}
    for row in sorted(np.argsort(-reach, kind="stable")[1:_MOST_TESTED].tolist()):
        if reach[row] > _LEAST_APART and (
            _has_valley(apart, costs / 2, row, int(better[row]), noise) or _is_island(measured, row)
        ):
            found[row] = float(reach[row])
    return found


def _noise(apart: Array, costs: Array) -> float:
    """How much the closest pairs of rows differ. Between those further apart, slopes would count too."""
    rows = np.argsort(apart.min(axis=1), kind="stable")[: max(_LEAST_PAIRED, len(costs) // 2)]
    share = max(0.9, 1 - 4 / len(rows))  # more rows give luck more chances
    return float(np.quantile(np.abs(costs[rows] - costs[apart[rows].argmin(axis=1)]), share))


def _has_valley(apart: Array, costs: Array, row: int, better: int, noise: float) -> bool:
    """Whether rows halfway to the better one are worse than this one and its neighbour, beyond all noise."""
    reach, neighbour = apart[row, better], apart[row].argmin()
    is_between = apart[row] ** 2 + apart[better] ** 2 < reach**2
    is_between &= np.minimum(apart[row], apart[better]) > _NEAR * reach
    if apart[row, neighbour] > _NEAR * reach or not is_between.any():
        return False
    floor = np.quantile(costs[is_between], 0.75)
    return bool(floor - costs[row] > _DEPTH * noise and floor - costs[neighbour] > noise)


def _is_island(points: Array, row: int) -> bool:
    """Whether some rows huddle round this one, with more empty room before any better row than chance would leave."""
    apart = np.linalg.norm(points - points[row], axis=1)
    reach = apart[:row].min()
    if reach <= _LEAST_APART:
        return False
    radii = np.append(np.sort(apart[apart < reach]), reach)[1:]
    others = np.arange(1, len(radii))
    inner, outer = radii[:-1], radii[1:]
    is_huddle = (others >= max(1, len(points) // 100)) & (inner < _NEAR * outer) & (outer > _NEAR * reach)
    return bool(((inner[is_huddle] / outer[is_huddle]) ** others[is_huddle] < _CHANCE).any())
