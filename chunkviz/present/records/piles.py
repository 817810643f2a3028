"""Rows that lie on one spot of a map, moved a little apart so that each can be seen and clicked."""

from dataclasses import replace

import numpy as np

from chunkviz.common import Array
from chunkviz.present.records.maps import Axis, Plane, jitter
from chunkviz.project.cache import cached
from chunkviz.project.study import DRAWN_ROWS, Study

_FEW_LEVELS, _PILED, _SALT = 30, 0.75, 2**21
_SHAKE, _NUDGE = 0.06, 0.7  # as shares of the map, and of the least step between a column's values


@cached
def parted(study: Study, plane: Plane) -> Plane:
    """The same axes, unless a quarter of the rows or more would be hidden."""
    rows = study.sample(DRAWN_ROWS)
    places = np.column_stack([_spots(side)[rows] for side in plane])
    if len(np.unique(places, axis=0)) > _PILED * len(rows):
        return plane
    return _nudged(plane[0], _SALT), _nudged(plane[1], _SALT + 1)


def _spots(axis: Axis) -> Array:
    """A projection leaves rounding errors between rows that it puts on one spot."""
    return (axis.values / (np.ptp(axis.values) or 1)).round(4) if axis.is_abstract else axis.values


def _nudged(axis: Axis, salt: int) -> Axis:
    """Along a column, a row stays nearest to its own value; along one of many values it stays where it is."""
    if axis.is_abstract:
        reach = _SHAKE * (np.ptp(axis.values) or 1)
    elif 1 < len(levels := np.unique(axis.values[np.isfinite(axis.values)])) <= _FEW_LEVELS:
        reach = _NUDGE * np.diff(levels).min()
    else:
        return axis
    return replace(axis, values=axis.values + reach * jitter(len(axis.values), salt))
