"""The flat view of the points: the map's first picture, and the map itself where it loses nothing."""

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.components import principal_axes
from chunkviz.engine.fastmap import squared_distances
from chunkviz.engine.neighbours import WIDTH

_ROUNDING = 1e-5
_SPREAD = 0.38
"""The homes' standard deviation over √n. Wider homes stretch the map until noise tears."""


def flat_axes(points: Array, rows: Array, varies: Array, key: np.uint64) -> Array:
    """The columns that vary, if there are at most two, or else these rows' principal axes. (n, d) to (2, d)."""
    columns = np.flatnonzero(varies)
    if len(columns) > 2:
        return principal_axes(points, rows, 2, key) / WIDTH
    axes = np.zeros((2, len(varies)), np.float32)
    axes[np.arange(len(columns)), columns] = 1 / WIDTH
    return axes


def loses_nothing(points: Array, flat: Array) -> bool:
    """Whether each row is as far from a central one in the flat view as it truly is. (n, d) and (n, 2)."""
    radii = np.hypot(*flat.T)
    centre = radii.argmin()
    true, shown = np.sqrt(squared_distances(points, points[centre])) / WIDTH, np.hypot(*(flat - flat[centre]).T)
    return bool((true - shown <= _ROUNDING * (true + radii[centre])).all())


def homes_of(flat: Array) -> Array:
    """A flat view at the map's size, with its far rows drawn in so that they do not set that. (n, 2) to the same."""
    every = 1 + len(flat) // 10_000
    centred = flat - np.median(flat[::every], axis=0).astype(float)
    radii = np.sqrt(np.einsum("na,na->n", centred, centred))
    if limit := 3 * np.quantile(radii[::every], 0.9):
        centred *= (limit / np.maximum(radii, limit))[:, None]
    centred -= centred[::every].mean(axis=0)
    return np.asarray(centred * (_SPREAD * len(flat) ** 0.5 / (centred.std() or 1)), np.float32)
