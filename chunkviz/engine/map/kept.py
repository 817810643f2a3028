"""How much of each row's neighbourhood a map keeps."""

from typing import Any

import numpy as np

from chunkviz.common import Array, Progress, no_progress, part_of
from chunkviz.engine.neighbours import nearest_to, points_of
from chunkviz.engine.placement import Placement

NEIGHBOURS = 15
_SAME_DISTANCE = 1 + 1e-4  # of squares, summed in float32


def neighbours_kept(X: Any, places: Any, rows: Any, *, progress: Progress = no_progress) -> Array:
    """For each of these rows, the share of its 15 nearest rows that are among its 15 nearest on the map.

    A row as near as the 15th counts as one of them, so a copy is as good as its twin. A row whose place is not finite
    is not on the map: it keeps nothing, and is kept by none. A table of n ≤ 15 rows has n − 1 neighbours a row.
    X is (n, d), `places` (n, 2) and `rows` (q,); the result is (q,).
    """
    X, places, rows = np.asarray(X), np.asarray(places), np.asarray(rows, np.intp)
    if len(X) != len(places):
        raise ValueError(f"There are {len(places):,} places for {len(X):,} rows.")
    rows = np.arange(len(X))[rows]
    k, is_placed = min(NEIGHBOURS, len(X) - 1), np.isfinite(places).all(axis=1)
    kept, asked, placed = is_placed[rows].astype(float), rows[is_placed[rows]], np.flatnonzero(is_placed)
    if k < 1 or not len(asked):
        return kept
    points = _points(X)
    progress(0)
    reach = nearest_to(points, points[asked], k + 1, progress=part_of(progress, 0, 3, 2))[1][:, -1]
    placed = np.random.default_rng(0).permutation(placed)  # ties on the map go by lot, not by the table's order
    spots, spot_of = _points(places[placed]), np.empty(len(X), np.intp)
    spot_of[placed] = np.arange(len(placed))
    beside = nearest_to(spots, spots[spot_of[asked]], min(k + 1, len(placed)), progress=part_of(progress, 2, 3))[0]
    kept[is_placed[rows]] = [
        np.sum(np.square(points[near[near != row][:k]] - points[row]).sum(axis=1) <= limit * _SAME_DISTANCE) / k
        for row, near, limit in zip(asked, placed[beside], reach, strict=True)
    ]
    return kept


def _points(X: Array) -> Array:
    X = X if X.dtype == np.float32 else X.astype(float, copy=False)
    return points_of(X, Placement.of(X, False))
