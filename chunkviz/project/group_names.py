"""Names for groups, from the columns that set each apart."""

from collections.abc import Collection
from textwrap import wrap

import numpy as np
from scipy.sparse import csr_array

from chunkviz.common import Array
from chunkviz.engine.runtime import blocks
from chunkviz.project.grouping import LONGEST_NAME
from chunkviz.tables.table import Feature

_NOTABLE, _NEARLY_AS_STRONG, _MOST_TRAITS = 0.5, 0.6, 3
_LONGEST_WORD = 24

Traits = list[tuple[float, str]]
"""A group's traits with their strengths, the strongest first, and at most one for a column."""


def group_means(values: Array, labels: Array) -> Array:
    sizes = np.bincount(labels)
    members = csr_array((1 / sizes[labels], (labels, np.arange(len(labels))))).tocsc()
    return np.asarray(sum(members[:, block] @ values[block] for block in blocks(len(labels), 50_000)))


def suggested_names(matrix: Array, features: list[Feature], labels: Array, taken: Collection[str]) -> list[str]:
    """A name for each group, unlike the others and unlike those in `taken`."""
    if not labels.any():
        return [_numbered("All rows", taken)]
    means, shares = group_means(matrix, labels), np.bincount(labels) / len(labels)
    squares, overall = group_means(np.square(matrix), labels), shares @ means
    spreads = np.sqrt(np.maximum(squares - means**2, 0))
    spread = np.sqrt(np.maximum(shares @ squares - overall**2, 0))
    traits = [_traits(features, *own, overall, spread) for own in zip(means, spreads, shares, strict=True)]
    lengths = [1 + (len(own) > 1 and own[1][0] > _NEARLY_AS_STRONG * own[0][0]) for own in traits]
    for _ in range(_MOST_TRAITS):
        words = [{word for _, word in own[:length]} for own, length in zip(traits, lengths, strict=True)]
        lengths = [min(_MOST_TRAITS, n + (words.count(own) > 1)) for own, n in zip(words, lengths, strict=True)]
    names: list[str] = []
    widths = np.linalg.norm(spreads, axis=1) / (np.linalg.norm(spread) or 1)
    for own, length, width in zip(traits, lengths, widths, strict=True):
        name = ", ".join(word for _, word in own[:length])[: LONGEST_NAME - 6]
        name = name or ("widely spread" if width > 1.05 else "near the average")
        names.append(_numbered(name, [*taken, *names]))
    return names


def _numbered(name: str, taken: Collection[str]) -> str:
    used = {other.casefold() for other in taken}
    tries = (name if at == 1 else f"{name} ({at})" for at in range(1, len(used) + 2))
    return next(new for new in tries if new.casefold() not in used)


def _traits(features: list[Feature], mean: Array, own: Array, share: float, overall: Array, spread: Array) -> Traits:
    """Strengths are in the table's standard deviations, against the other rows, so that a large group has some too."""
    best: dict[str, tuple[float, str]] = {}
    for at in np.flatnonzero(spread > 1e-6).tolist():
        feature, effect = features[at], (mean[at] - overall[at]) / spread[at] / (1 - share)
        if feature.category is None:
            trait = _of_quantity(feature, effect, own[at] / spread[at])
        else:
            trait = _of_category(feature, abs(effect), mean[at] / feature.level, effect > 0)
        best[feature.column] = max(trait, best.get(feature.column, trait))
    return sorted((trait for trait in best.values() if trait[0] >= _NOTABLE), key=lambda trait: -trait[0])


def _of_quantity(feature: Feature, effect: float, narrowness: float) -> tuple[float, str]:
    if abs(effect) < _NOTABLE:
        return min(1 - narrowness, 1.2 * _NOTABLE), f"mid {_short(feature.column)}"
    return abs(effect), f"{'high' if effect > 0 else 'low'} {_short(feature.column)}"


def _of_category(feature: Feature, strength: float, share: float, is_commoner: bool) -> tuple[float, str]:
    """A category names a group only if most of its rows have it, or almost none."""
    category, column = str(feature.category), _short(feature.column)
    if not is_commoner and feature.other_category is not None:
        category, share, is_commoner = feature.other_category, 1 - share, True
    if is_commoner and share >= 0.7:
        return strength, f"{column} {'= ' if share >= 0.95 else 'mostly '}{_short(category)}"
    return 0.7 * strength * (not is_commoner and share <= 0.05), f"{column} ≠ {_short(category)}"


def _short(text: str) -> str:
    first, *more = wrap(text, _LONGEST_WORD) or [text]
    return first + "…" * bool(more)
