"""A map on which the groups can be told apart: the plainest of a few kinds that does it well."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.linalg import eigh
from scipy.spatial import KDTree
from sklearn.manifold import TSNE
from sklearn.utils.extmath import randomized_svd

from chunkviz.common import Array, Progress, no_progress
from chunkviz.engine.groups.pieces import centroids, squared_distances
from chunkviz.engine.groups.valley import valley
from chunkviz.present.records.maps import Axis, Plane, column_axis, strip
from chunkviz.project.cache import cached
from chunkviz.project.groups.grouped import Grouped
from chunkviz.project.study import Study, sample_of

KINDS = ("columns", "blend", "neighbours")
"""From the plainest to the hardest to read."""
_GOOD_ENOUGH = {"columns": 0.95, "blend": 0.85, "neighbours": 0.0}
_WORTH_IT, _PILED = 0.04, 0.03
_DOT = 0.008
"""As a share of the map's width. The eye cannot part rows that lie closer."""
_JUDGED_ROWS, _NEAREST, _LANDMARKS, _LEAST_LANDMARKS = 1_500, 5, 1_000, 30
_SEEN_LEVEL, _SEEN_SURPRISE, _FEW_STEPS = 0.25, 3.0, 12
"""The eye takes for a gap a stretch that is so crowded at most, and so far from chance."""
_TRIED_COLUMNS, _MOST_AXES, _RIDGE = 7, 60, 0.05


@dataclass(frozen=True)
class SeemingGap:
    """One that the map shows between slices of one mass."""

    column: str | None
    """The column of few values whose steps open it, if there is one."""


@dataclass(frozen=True, eq=False)
class GroupMap:
    kind: str
    plane: Plane
    clarity: float
    """Of a row's nearest rows on the map, the share that are of its own group."""
    is_sample: bool
    """Whether that share rests on a sample."""
    repeats: float
    """Their share of the rows. They were left out, since a row's copies lie beside it on any map."""
    seeming_gap: SeemingGap | None


def kinds_for(study: Study, found: Grouped) -> tuple[str, ...]:
    if len(study.columns(found.space)) <= 2 or found.division.count == 1:
        return KINDS[:1]
    return KINDS if len(study) >= _LEAST_LANDMARKS else KINDS[:2]


def group_map(study: Study, found: Grouped, kind: str | None = None, progress: Progress = no_progress) -> GroupMap:
    """With no `kind`, a harder one is tried only if the plainer is not good enough, and taken only if much clearer."""
    kinds = kinds_for(study, found)
    first, *harder = [kind] if kind in kinds else kinds
    best = _map(study, found.nameless, first, progress)
    for other in harder:
        if best.clarity < _GOOD_ENOUGH[KINDS[KINDS.index(other) - 1]]:
            tried = _map(study, found.nameless, other, progress)
            best = tried if tried.clarity > best.clarity + _WORTH_IT else best
    return best


@cached
def _map(study: Study, found: Grouped, kind: str, progress: Progress = no_progress) -> GroupMap:
    progress(0.0)
    if kind == "columns":
        plane = _two_columns(study, found)
    elif kind == "blend":
        plane = _blend(study, found)
    else:
        plane = _neighbours(study, found.space, progress)
    survey = found.division.survey
    is_sample = survey.is_sample or len(survey.rows) > _JUDGED_ROWS
    gap = None if kind == "neighbours" else _seeming_gap(study, found, plane)
    return GroupMap(kind, plane, _clarity(found, plane), is_sample, survey.repeats, gap)


def _as_seen(found: Grouped, plane: Plane) -> tuple[Array, Array, float]:
    """Some rows without their repeats, their places from 0 to 1, and the share of such rows that the map can draw."""
    rows = sample_of(found.division.survey.rows, _JUDGED_ROWS)
    places = np.column_stack([axis.values[rows] for axis in plane]).astype(float) / 2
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


def _two_columns(study: Study, found: Grouped) -> Plane:
    """The clearest pair among the columns whose groups' means lie farthest apart."""
    rows = study.sample(_JUDGED_ROWS)
    points, labels = study.matrix(found.space)[rows], np.unique(found.labels[rows], return_inverse=True)[1]
    explained, features = _explained(points, labels), study.features(found.space)
    telling = list(dict.fromkeys(features[at].column for at in np.argsort(-explained, kind="stable")))[:_TRIED_COLUMNS]
    axes = {name: column_axis(study, name) for name in study.columns(found.space) if name in telling}
    if len(axes) == 1:
        return axes[telling[0]], strip(len(study))

    def merit(pair: tuple[str, str]) -> float:
        """Rows pile up on a column of few values, so that is used only if it is clearer."""
        return _clarity(found, (axes[pair[0]], axes[pair[1]])) - _PILED * sum(map(study.table.has_classes, pair))

    x, y = max(combinations(axes, 2), key=merit)
    return axes[x], axes[y]


def _blend(study: Study, found: Grouped) -> Plane:
    """Fisher's two discriminants. Two groups have only one, so the rows' own spread breaks the tie for the second."""
    matrix, rows = study.matrix(found.space), found.division.survey.rows
    points, labels = matrix[rows].astype(float), np.unique(found.labels[rows], return_inverse=True)[1]
    points -= points.mean(axis=0)
    basis = randomized_svd(points, min(_MOST_AXES, *points.shape), random_state=0)[2].T
    points = points @ basis
    means = centroids(points, labels)[labels]
    total, between = points.T @ points, means.T @ means
    ridge = (_RIDGE * np.trace(total) / len(total) + 1e-12) * np.eye(len(total))
    lines = basis @ eigh(between + 1e-3 * total, total - between + ridge)[1][:, [-1, -2]]
    lines *= np.sign(lines[np.abs(lines).argmax(axis=0), [0, 1]])
    places, pulls = matrix @ lines.astype(np.float32), np.abs(lines) * matrix[rows].std(axis=0)[:, None]
    columns = [feature.column for feature in study.features(found.space)]
    x, y = (Axis(_blend_title(columns, pulls[:, at]), places[:, at], is_abstract=True) for at in range(2))
    return x, y


def _blend_title(columns: list[str], pulls: Array) -> str:
    strong = [columns[at] for at in np.argsort(-pulls, kind="stable") if pulls[at] >= 0.5 * pulls.max()]
    return "a blend, led by " + " and ".join(list(dict.fromkeys(strong))[:2])


@cached
def _neighbours(study: Study, space: str, progress: Progress = no_progress) -> Plane:
    """t-SNE of some rows, which knows nothing of the groups. Each other row lies beside the nearest of them."""
    matrix, rng = study.matrix(space), np.random.default_rng(0)
    rows = sample_of(np.arange(len(matrix)), _LANDMARKS, seed=1)
    landmarks = matrix[rows] + rng.normal(0, 1e-4, (len(rows), matrix.shape[1])).astype(np.float32)  # parts equal rows
    laid = TSNE(perplexity=min(30, len(rows) / 4), max_iter=400, angle=0.8, random_state=0).fit_transform(landmarks)
    places, norms = np.empty((len(matrix), 2), np.float32), (landmarks**2).sum(axis=1)
    for start in range(0, len(matrix), 2_000):
        progress(start / len(matrix))
        places[start : start + 2_000] = laid[(norms - 2 * matrix[start : start + 2_000] @ landmarks.T).argmin(axis=1)]
    places += rng.normal(0, np.median(KDTree(laid).query(laid, 3)[0][:, 2]), places.shape)
    places[rows] = laid
    return Axis("", places[:, 0], is_abstract=True), Axis("", places[:, 1], is_abstract=True)
