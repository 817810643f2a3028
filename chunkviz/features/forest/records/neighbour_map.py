"""Where a row that someone typed lies on the table's map."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from chunkviz.common import Array
from chunkviz.features.forest.records.typed_row import TypedRow
from chunkviz.present.records.map_choice import MapChoice
from chunkviz.present.records.maps import Axis, Plane
from chunkviz.present.records.neighbour_map import mapped
from chunkviz.project.cache import cached
from chunkviz.project.study import Study

_MARGIN = 0.1  # as a share of the map
_FAR = 0.5  # as a share of the widest column
_FITTED_ROWS, _ROUNDING = 2_000, 1e-3


@dataclass(frozen=True, eq=False)
class QueryPlace:
    place: Array
    """NaN if the map needs a value that the row lacks, such as a goal. (2,)."""
    is_beyond: bool = False
    """Whether it lies so far out that `place` is only the nearest point of the map's edge."""
    is_far: bool = False
    """Whether it lies far outside the table, which a map may hide."""


def typed_place(study: Study, choice: MapChoice, typed: TypedRow, nearest: int, rough: Plane | None) -> QueryPlace:
    """`nearest` is the table's row that is most like it. On a rough map, it waits there."""
    plane, matrix = rough or choice.exact_plane(study), study.matrix("decisions")
    beside = np.array([side.values[nearest] for side in plane], float)
    if choice.axes:
        names = choice.axes[:: -1 if plane[0].title == choice.axes[1] else 1]  # a longitude always goes across
        place = np.array([_along(study, name, side, typed.values) for name, side in zip(names, plane, strict=True)])
    elif choice.kind == "goals":
        place = np.full(2, np.nan)
    elif choice.kind != "neighbours":
        place = beside + (typed.query - matrix[nearest]) @ _directions(study, plane)
    else:
        place = beside if rough else mapped(study, "decisions").place(typed.query[None])[0].astype(float)
    low, high = _ends(study)
    is_far = bool(np.maximum(low - typed.query, typed.query - high).max() > _FAR * (high - low).max())
    if np.isnan(place).any():
        return QueryPlace(place, is_far=is_far)
    low, high = (np.array([end(side.values) for side in plane], float) for end in (np.nanmin, np.nanmax))
    margin = _MARGIN * np.where(high > low, high - low, 1)
    within = place.clip(low - margin, high + margin)
    return QueryPlace(within, bool((within != place).any()), is_far)


@cached
def _ends(study: Study) -> tuple[Array, Array]:
    matrix = study.matrix("decisions")
    return matrix.min(axis=0), matrix.max(axis=0)


@cached
def _directions(study: Study, plane: Plane) -> Array:
    """A flat map is linear, so its rows' places give it away. (features, 2); zero for an axis that is random."""
    rows = study.sample(_FITTED_ROWS)
    points = study.matrix("decisions")[rows].astype(float)
    places = np.column_stack([side.values[rows] for side in plane]).astype(float)
    points, places = points - points.mean(axis=0), places - places.mean(axis=0)
    directions = np.linalg.lstsq(points, places, rcond=1e-6)[0]
    is_linear = np.abs(points @ directions - places).max(axis=0) <= _ROUNDING * np.ptp(places, axis=0)
    return np.asarray(directions * is_linear)


def _along(study: Study, name: str, axis: Axis, values: Mapping[str, float]) -> float:
    """Between the rows whose values are next to the typed one, since an axis may go by logs or by ranks."""
    value = values.get(name, np.nan)
    if np.isnan(value) or not study.table.is_quantity(name):
        return value
    own = study.table.numbers(name)
    known = np.flatnonzero(np.isfinite(own) & np.isfinite(axis.values))
    steps, first = np.unique(own[known], return_index=True)
    if not len(steps):
        return np.nan
    places, end = axis.values[known[first]], np.clip(value, steps[0], steps[-1])
    slope = np.ptp(places) / np.ptp(steps) if len(steps) > 1 else 1
    return float(np.interp(end, steps, places) + slope * (value - end))
