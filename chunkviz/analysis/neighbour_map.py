"""A flat map of the table, with a query and its neighbours on it."""

from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA

from chunkviz.analysis.maps import Axis, Drawn, drawn, jitter
from chunkviz.analysis.neighbours import Neighbours
from chunkviz.common import Array
from chunkviz.project.cache import cached
from chunkviz.project.study import DRAWN_ROWS, Study

_FEW_VALUES = 12
_SHAKE, _MARGIN = 0.12, 0.1  # as shares of the map


@dataclass(frozen=True, eq=False)
class Layout:
    directions: Array
    """Turns a row of the matrix into a place."""
    places: Array
    is_shaken: bool
    """Whether most rows lay on top of others, and so all were moved a little."""


@dataclass(frozen=True, eq=False)
class NeighbourMap:
    drawn: Drawn
    place: Array
    """The query's."""
    is_beyond: bool
    """Whether the query lies so far out that `place` is only the nearest point of the map's edge."""
    is_shaken: bool


def _principal_directions(rows: Array) -> Array:
    directions = np.zeros((rows.shape[1], 2))
    if rows.size and np.ptp(rows, axis=0).any():
        count = min(2, *rows.shape)
        directions[:, :count] = PCA(count, random_state=0).fit(rows).components_.T
    return directions


@cached
def _layout(study: Study) -> Layout:
    """The sum of two maps. Columns of few values vary most, and would take both axes of one, leaving a few dots."""
    matrix, rows = study.matrix("decisions"), study.sample(DRAWN_ROWS)
    sample, directions = matrix[rows], np.zeros((matrix.shape[1], 2), np.float32)
    is_coarse = (np.diff(np.sort(sample, axis=0), axis=0) > 0).sum(axis=0) < _FEW_VALUES
    for columns in (is_coarse, ~is_coarse):
        directions[columns] = _principal_directions(sample[:, columns])
    places = matrix @ directions
    if is_shaken := 4 * len(np.unique(places[rows], axis=0)) < len(rows):
        shake = np.column_stack([jitter(len(places), side) for side in range(2)])
        places += _SHAKE * (np.ptp(places, axis=0).max() or 1) * shake
    return Layout(directions, places, is_shaken)


def neighbour_map(study: Study, near: Neighbours, query: Array, row: int | None) -> NeighbourMap:
    """`row` is the query's own row, if it is one of the table's."""
    layout, rows = _layout(study), study.drawn(None, near.found, near.exact, [] if row is None else [row])
    x, y = (Axis("", values, is_abstract=True) for values in layout.places.T)
    place = query @ layout.directions if row is None else layout.places[row]
    low, high = layout.places[rows].min(axis=0), layout.places[rows].max(axis=0)
    margin = _MARGIN * (high - low).max()
    within = place.clip(low - margin, high + margin)
    return NeighbourMap(drawn(study, (x, y), rows), within, bool((within != place).any()), layout.is_shaken)
