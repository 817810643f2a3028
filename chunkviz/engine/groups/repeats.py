"""Which rows are evidence in their own right.

A test for gaps counts rows. Copies and replicates would each make a spike with a gap beside it, so they count once.
Rows of ratings, counts or categories also coincide by chance, and there the number of equal rows is the evidence.
"""

from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from chunkviz.common import Array
from chunkviz.engine.groups.pieces import centroids, squared_distances

_FEW_VALUES = 12
"""A column with no more than this holds steps or categories. One with more is finely measured."""
_PROBES, _FEW_CELLS = 500, 60
_SMOOTH, _UNEVEN = 0.3, 4.0
"""Neighbouring cells' counts are natural if they correlate so well, or vary no more than so many times chance."""
_LEAST_SETS = 20
"""Fewer tight sets than this are groups."""
_LULL = 0.3
"""Links between sets of replicates are at most this share of those within them, which is not so along a thin curve."""
_AMID = 3
"""A set lies amid other rows if its nearest is no more than so many times as far as is usual."""
_MOST_WITHIN = 0.25
"""Of any column's variance."""


class _Kind(NamedTuple):
    """Sets are replicates if `lasting` of them stay apart while the linking distance grows by `factor`."""

    factor: float
    lasting: float
    least_sets: int
    mean_size: tuple[float, float]
    usual_size: float
    """The most that the median row's set may have."""
    largest: float
    """Times the mean size. A larger set is a crowded part of the table."""


_KINDS = (
    _Kind(
        5.0, 0.8, _LEAST_SETS, (1.25, np.inf), np.inf, 10
    ),  # many rows to a set must be very tight, or they are a group
    _Kind(2.0, 0.8, _LEAST_SETS, (1.25, 16), 16, 10),
    _Kind(1.4, 0.7, 2 * _LEAST_SETS, (3.5, 16), 16, 6),  # sets that nearly touch must be many, and of like sizes
)
_SPOTS = _Kind(3.0, 0.8, 2 * _LEAST_SETS, (1.02, 4), np.inf, np.inf)
"""A few rows that were measured many times, among others that were measured once."""


def without_copies(points: Array) -> Array:
    """The positions, in order, of the rows that remain when copies count once. `points` is (n, d)."""
    first, which = _equal(points)
    counts = np.bincount(which)
    if len(first) == len(points) or not _coincide_by_chance(points[first], counts := counts // np.gcd.reduce(counts)):
        return np.sort(first)
    order = np.argsort(which, kind="stable")
    earlier = np.arange(len(order)) - np.searchsorted(which[order], which[order])
    return np.sort(order[earlier < counts[which[order]]])


def without_replicates(points: Array) -> Array:
    """The positions, in order, of the rows that remain when each set of replicate measurements counts once.

    `points` is (n, d).
    """
    is_fine = np.array([_is_fine(values) for values in points.T])
    if is_fine.any():
        first, which = _equal(points[:, is_fine])
        fine = points[np.ix_(first, is_fine)]
        if len(fine) > _LEAST_SETS:
            apart = np.sqrt(squared_distances(fine, fine))
            np.fill_diagonal(apart, np.inf)
            for find in (_same_settings, _tight_sets):
                if (sets := find(fine, apart)) is not None:
                    return _one_of_each(sets[which])
    return np.arange(len(points))


def _equal(points: Array) -> tuple[Array, Array]:
    """The first of each set of equal rows, and each row's set."""
    rows = np.ascontiguousarray(points + 0.0)  # -0.0 has other bytes than 0.0
    as_bytes = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    return np.unique(as_bytes, return_index=True, return_inverse=True)[1:]


def _is_fine(values: Array) -> bool:
    counts = np.unique(values, return_counts=True)[1]
    return bool(len(counts) > _FEW_VALUES and counts.max() < len(values) / 2)


def _on_lattice(values: Array) -> Array:
    """Places on which one step of the recording, or a change of category, which flips two columns, is 1 long."""
    distinct, which = np.unique(values, return_inverse=True)
    if len(distinct) <= _FEW_VALUES:
        return np.asarray(which * (0.5**0.5 if len(distinct) == 2 else 1.0))
    steps = np.diff(distinct)
    return np.asarray(np.r_[0.0, np.where(steps < 1.5 * steps.min(), 1, 2).cumsum()][which])


def _coincide_by_chance(cells: Array, counts: Array) -> bool:
    """Whether these distinct rows fill a lattice, with counts that change smoothly or only as chance would have it."""
    lattice = np.column_stack([_on_lattice(values) for values in cells.T])
    probes = np.argsort(-counts, kind="stable")[: int((counts > 1).sum())]
    probes = probes[:: 1 + len(probes) // _PROBES]
    apart = squared_distances(lattice[probes], lattice)
    is_next = (apart > 0.1) & (apart < 1.1)
    if not len(probes) or is_next.any(axis=1).mean() < 0.5:
        return False
    own, other = np.nonzero(is_next)
    a, b = counts[probes[own]], counts[other]
    if len(cells) <= _FEW_CELLS or np.mean((a - b) ** 2 / (a + b)) <= _UNEVEN:
        return True
    return bool(np.ptp(a) and np.ptp(b) and np.corrcoef(np.log(a), np.log(b))[0, 1] >= _SMOOTH)


def _tight_sets(points: Array, apart: Array) -> Array | None:
    """Many small sets of rows that are far nearer to each other than to any other."""
    links = linkage(squareform(apart, checks=False), "single")
    is_line = points.shape[1] == 1  # there chance alone makes loose sets
    for kind in _KINDS[:1] if is_line else _KINDS:
        if (sets := _lasting_sets(links, kind)) is not None:
            within = (points - centroids(points, sets)[sets]).var(axis=0)
            if (within <= _MOST_WITHIN * points.var(axis=0)).all():
                return sets
    if is_line or (sets := _lasting_sets(links, _SPOTS)) is None:
        return None
    nearest = np.full(sets.max() + 1, np.inf)
    np.minimum.at(nearest, sets, np.where(sets[:, None] == sets, np.inf, apart).min(axis=1))
    is_amid = nearest <= _AMID * np.median(nearest)  # one that lies apart is a group, however tight
    return np.where(is_amid[sets], sets, len(nearest) + np.arange(len(sets)))


def _lasting_sets(links: Array, kind: _Kind) -> Array | None:
    lengths, rows = links[:, 2], len(links) + 1
    counts, later = (rows - np.searchsorted(lengths, factor * lengths, "right") for factor in (1, kind.factor))
    sizes = rows / counts
    fits = (counts >= kind.least_sets) & (kind.mean_size[0] <= sizes) & (sizes <= kind.mean_size[1])
    fits &= np.maximum.accumulate(links[:, 3])[rows - counts - 1] <= np.minimum(counts, kind.largest * sizes)
    fits &= (later >= kind.lasting * counts) & (counts - later <= _LULL * (rows - counts))
    if not fits.any():
        return None
    sets = fcluster(links, lengths[np.where(fits, later / counts, 0).argmax()], "distance") - 1
    return np.asarray(sets) if np.median(np.bincount(sets)[sets]) <= kind.usual_size else None


def _same_settings(points: Array, apart: Array) -> Array | None:
    """Sets of rows that agree exactly in several finely measured columns, however their readings differ."""
    is_setting = (points == points[apart.argmin(axis=1)]).mean(axis=0) >= 0.5
    if is_setting.sum() < 2:
        return None
    first, sets = _equal(points[:, is_setting])
    counts = np.bincount(sets)
    if not max(_LEAST_SETS, counts.max()) <= len(first) <= 0.8 * len(points):
        return None
    return None if _coincide_by_chance(points[np.ix_(first, is_setting)], counts) else sets


def _one_of_each(sets: Array) -> Array:
    return np.sort(np.unique(sets, return_index=True)[1])
