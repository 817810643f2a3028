"""Rows laid flat by their decisions: on two of them, or on all at once."""

from dataclasses import dataclass, replace

import numpy as np

from chunkviz.common import Array
from chunkviz.present.records.maps import Axis, Plane, column_axis, jitter, principal_directions
from chunkviz.project.cache import cached
from chunkviz.project.study import DRAWN_ROWS, Study

_FEW_DECISIONS, _FEW_LEVELS, _FEW_VALUES = 8, 30, 12
_SHAKE, _ISLAND = 0.12, 0.35  # as shares of the map


@dataclass(frozen=True, eq=False)
class Layout:
    directions: Array
    """Turns a row of the matrix into a place."""
    places: Array
    is_shaken: bool
    """Whether most rows lay on top of others, and so all were moved a little."""

    @property
    def plane(self) -> Plane:
        x, y = (Axis("", values, is_abstract=True) for values in self.places.T)
        return x, y


@cached
def layout(study: Study) -> Layout:
    """The sum of two maps. Columns of few values vary most, and would take both axes of one, leaving a few dots."""
    matrix, rows = study.matrix("decisions"), study.sample(DRAWN_ROWS)
    sample, directions = matrix[rows], np.zeros((matrix.shape[1], 2), np.float32)
    is_coarse, spread = (np.diff(np.sort(sample, axis=0), axis=0) > 0).sum(axis=0) < _FEW_VALUES, 1.0
    if is_coarse.all():  # a designed grid: each category is an island, with the numbers' grid inside
        is_coarse = np.array([feature.category is not None for feature in study.features("decisions")])
        spread = _ISLAND
    directions[is_coarse] = principal_directions(sample[:, is_coarse])
    directions[~is_coarse] = spread * principal_directions(sample[:, ~is_coarse])
    places = matrix @ directions
    if is_shaken := 4 * len(np.unique(places[rows].round(5), axis=0)) < len(rows):
        shake = np.column_stack([jitter(len(places), side) for side in range(2)])
        places += _SHAKE * (np.ptp(places, axis=0).max() or 1) * shake
    return Layout(directions, places, is_shaken)


@cached
def usual_decisions(study: Study) -> tuple[str, ...]:
    """The two numbers with the most values; none if there are so many decisions that two would say little."""
    table, top = study.table, study.table.frame.head(2_000)
    ranked = sorted(table.decisions, key=lambda name: (not table.is_quantity(name), -top[name].nunique()))
    return tuple(sorted(ranked[:2], key=table.decisions.index)) if 2 <= len(ranked) <= _FEW_DECISIONS else ()


def spread_axis(study: Study, name: str) -> Axis:
    """Rows that share one of a few values are nudged apart, so that each can be seen and clicked."""
    axis = column_axis(study, name)
    levels = np.unique(axis.values[np.isfinite(axis.values)])
    if not 1 < len(levels) <= min(_FEW_LEVELS, len(study) // 2):
        return axis
    nudges = 0.7 * np.diff(levels).min() * jitter(len(study), list(study.table.kinds).index(name))
    return replace(axis, values=axis.values + nudges)


def decision_plane(study: Study) -> Plane:
    decisions = study.columns("decisions")
    if len(decisions) == 2:
        return column_axis(study, decisions[0]), column_axis(study, decisions[1])
    return layout(study).plane
