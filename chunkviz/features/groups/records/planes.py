"""Which of the shared maps the groups open on, and how well a map tells them apart."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.spatial import KDTree

from chunkviz.common import Array
from chunkviz.engine.groups.pieces import centroids, squared_distances
from chunkviz.engine.groups.valley import valley
from chunkviz.present.records.map_choice import MapChoice, map_choice
from chunkviz.present.records.maps import Plane, column_axis
from chunkviz.project.cache import cached
from chunkviz.project.groups.grouped import Grouped, grouped
from chunkviz.project.project import Project
from chunkviz.project.study import Study, sample_of

_GOOD_ENOUGH, _PILED = 0.95, 0.03
_DOT = 0.008
"""As a share of the map's width. The eye cannot part rows that lie closer."""
_JUDGED_ROWS, _NEAREST, _FEW_ROWS = 1_500, 5, 30
_SEEN_LEVEL, _SEEN_SURPRISE, _FEW_STEPS = 0.25, 3.0, 12
"""The eye takes for a gap a stretch that is so crowded at most, and so far from chance."""
_TRIED_COLUMNS = 7


@dataclass(frozen=True)
class SeemingGap:
    """One that the map shows between slices of one mass."""

    column: str | None
    """The column of few values whose steps open it, if there is one."""


@dataclass(frozen=True, eq=False)
class GroupMap:
    clarity: float
    """Of a row's nearest rows on the map, the share that are of its own group."""
    is_sample: bool
    """Whether that share rests on a sample."""
    repeats: float
    """Their share of the rows. They were left out, since a row's copies lie beside it on any map."""
    seeming_gap: SeemingGap | None


def groups_choice(project: Project, found: Grouped) -> MapChoice:
    """Unless the user chose, the best two columns if they show the groups clearly, and otherwise the neighbour map.

    That goes by the groups that the data decides on, so no level, merge or split moves the rows.
    """
    study, settings = found.study_of(project.study), project.settings.untrimmed()
    plain = replace(found.nameless.grouping, n_groups=None, edits=())
    kind, axes = _usual_map(study, grouped(project.study, settings, plain).nameless)
    return map_choice(project, "groups", study, MapChoice(kind, settings, axes))


@cached
def _usual_map(study: Study, found: Grouped) -> tuple[str, tuple[str, ...]]:
    pair, clarity = _two_columns(study, found) if found.division.count > 1 else ((), 0.0)
    if any(map(study.table.has_sentences, study.columns(found.space))) and clarity < _GOOD_ENOUGH:
        return "neighbours" if len(study) >= _FEW_ROWS else "pca", pair
    if len(columns := study.columns(found.space)) == 1:
        return "columns", (columns[0], columns[0])
    if not pair:
        return "pca", ()
    is_enough = clarity >= _GOOD_ENOUGH or len(columns) == 2 or len(study) < _FEW_ROWS
    return "columns" if is_enough else "neighbours", pair


def group_map(study: Study, found: Grouped, choice: MapChoice) -> GroupMap:
    return _map(study, found.nameless, choice)


@cached
def _map(study: Study, found: Grouped, choice: MapChoice) -> GroupMap:
    plane, survey = choice.plane(study), found.division.survey
    is_sample = survey.is_sample or len(survey.rows) > _JUDGED_ROWS
    gap = None if choice.kind == "neighbours" else _seeming_gap(study, found, plane)
    return GroupMap(_clarity(found, plane), is_sample, survey.repeats, gap)


def _as_seen(found: Grouped, plane: Plane) -> tuple[Array, Array, float]:
    """Some rows without their repeats, their places from 0 to 1, and the share of such rows that the map can draw."""
    rows = sample_of(found.division.survey.rows, _JUDGED_ROWS)
    places = np.column_stack([axis.telling[rows] for axis in plane]).astype(float) / 2
    known = np.isfinite(places).all(axis=1)
    if len(places := places[known]):
        places = (places - places.min(axis=0)) / np.where(np.ptp(places, axis=0), np.ptp(places, axis=0), 1)
    return rows[known], places + np.random.default_rng(0).normal(0, _DOT, places.shape), float(known.mean())


def _seeming_gap(study: Study, found: Grouped, plane: Plane) -> SeemingGap | None:
    """Only where the answer is that there are no gaps. Each slice is tried against the nearest on the map."""
    rows, places, _ = _as_seen(found, plane)
    groups, labels = np.unique(found.labels[rows], return_inverse=True)
    if found.division.survey.count > 1 or len(groups) < 2:
        return None
    centres = centroids(places, labels)
    for own, other in enumerate(np.argsort(squared_distances(centres, centres), axis=1)[:, 1]):
        at = places @ (centres[other] - centres[own])
        dip = valley(at[labels == own], at[labels == other], at[:0])
        if dip.level <= _SEEN_LEVEL and dip.surprise >= _SEEN_SURPRISE:
            is_in_pair = (labels == own) | (labels == other)
            return SeemingGap(_stepping_column(study, found.space, rows[is_in_pair], labels[is_in_pair] == own))
    return None


def _stepping_column(study: Study, space: str, rows: Array, is_first: Array) -> str | None:
    """The column that best parts two sets of rows, if it does most of that and has few values."""
    points = study.matrix(space)[rows]
    explained = _explained(points, is_first.astype(int))
    best = int(explained.argmax())
    is_stepping = explained[best] >= 0.5 and len(np.unique(points[:, best])) <= _FEW_STEPS
    return study.features(space)[best].column if is_stepping else None


def _explained(points: Array, labels: Array) -> Array:
    """The share of each column's variance that lies between the groups. (n, d) and (n,) to (d,)."""
    return np.asarray(centroids(points, labels)[labels].var(axis=0) / (points.var(axis=0) + 1e-12))


def _clarity(found: Grouped, plane: Plane) -> float:
    """A row that is not drawn, for want of a value, has no neighbour of its own group."""
    rows, places, drawn = _as_seen(found, plane)
    if len(labels := found.labels[rows]) < 2:
        return 0.0
    count = int(np.clip(min(len(found.labels) // 20, len(places) // 8), 1, _NEAREST))
    nearest = KDTree(places).query(places, count + 1)[1][:, 1:]
    return float((labels[nearest] == labels[:, None]).mean() * drawn)


def _two_columns(study: Study, found: Grouped) -> tuple[tuple[str, ...], float]:
    """The clearest pair among the columns whose groups' means lie farthest apart, if two vary, and its clarity."""
    rows = study.sample(_JUDGED_ROWS)
    points, labels = study.matrix(found.space)[rows], np.unique(found.labels[rows], return_inverse=True)[1]
    explained, features = _explained(points, labels), study.features(found.space)
    telling = list(dict.fromkeys(features[at].column for at in np.argsort(-explained, kind="stable")))[:_TRIED_COLUMNS]
    axes = {name: column_axis(study, name) for name in study.columns(found.space) if name in telling}
    if len(axes) < 2:
        return (), 0.0

    def merit(pair: tuple[str, str]) -> float:
        """Rows pile up on a column of few values, so that is used only if it is clearer."""
        return _clarity(found, (axes[pair[0]], axes[pair[1]])) - _PILED * sum(map(study.table.has_classes, pair))

    x, y = max(combinations(axes, 2), key=merit)
    return (x, y), _clarity(found, (axes[x], axes[y]))
