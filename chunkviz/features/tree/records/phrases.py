"""A few words for each node: what sets it apart from its other half, and from the whole table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from chunkviz.common import Array
from chunkviz.features.tree.records.profiles import Profiles, reached_profiles
from chunkviz.features.tree.records.reach import Reach, largest_splits, reached
from chunkviz.project.rules import roundest_between
from chunkviz.project.study import ChunkTree, Study
from chunkviz.tables.cells import in_figures, show
from chunkviz.tables.features import Feature
from chunkviz.tables.showing import labels, shortened, show_quantities, telling_categories, word_in
from chunkviz.tables.table import Table

_NOTABLE = 0.2
"""In standard deviations."""
_TESTED_SPLITS, _TESTED_FEATURES, _GLANCE = 63, 4, 200
_CELLS_AT_ONCE = 2**21
_NARROW, _LISTED = 12, 22

Phrase = tuple[str, ...]
"""In full, and then for a narrow bar or list."""


@dataclass(frozen=True, eq=False)
class Phrases:
    texts: list[Phrase]
    apart: Array
    """For each node, the index of what sets it apart from its other half."""
    trait: Array
    """And of what sets it apart from the table."""


def phrases(study: Study, reach: Reach) -> Phrases:
    """A condition such as "cylinders ≥ 6" holds for every row of its half, and for none of the other.

    Where no column parts the halves so cleanly, the phrase compares their means. A word comes with its share.
    """
    tree, facts, table = reached(study, reach), reached_profiles(study, reach), study.table
    clustered = set(study.columns(reach.grown.space))
    counts = np.array([feature.column in clustered for feature in facts.features])
    texts: list[Phrase] = [(), ("nothing much",)]
    if not facts.features:
        return Phrases(texts, np.zeros(len(tree), np.int32), np.ones(len(tree), np.int32))
    telling = telling_categories(table)
    texts += [say(table, f, up, telling) for f in facts.features for say in (_compared, _trait) for up in (False, True)]
    apart, trait = np.zeros((2, len(tree)), np.int32)
    for nodes in _blocks(np.arange(len(tree)), facts):
        at, effect, strength = _strongest(facts, effects := facts.effects(tree, nodes))
        said = _with_words(texts, facts, effects, at, 4 + 4 * at + (effect > 0))
        trait[nodes] = np.where(strength >= _NOTABLE, said, 1)
    for nodes in _blocks(np.flatnonzero(tree.left >= 0), facts):
        left, right = (facts.effects(tree, halves[nodes]) for halves in (tree.left, tree.right))
        for halves, own, other in ((tree.left, left, right), (tree.right, right, left)):
            at, gap, strength = _strongest(facts, (own - other) * counts)
            said = _with_words(texts, facts, own, at, 2 + 4 * at + (gap > 0))
            apart[halves[nodes]] = np.where(strength > 1e-9, said, 0)

    values_of = cache(table.values_of)
    for node in largest_splits(tree, _TESTED_SPLITS):
        gaps = np.nan_to_num(_gaps(tree, facts, np.array([node]))[0]) * counts * ~facts.is_word
        for best in np.argsort(-np.abs(gaps), kind="stable")[: min(_TESTED_FEATURES, np.count_nonzero(gaps))]:
            low, high = (tree.right[node], tree.left[node])[:: 1 if gaps[best] > 0 else -1]
            if found := _conditions(table, facts.features[best], values_of, tree.rows(low), tree.rows(high), telling):
                apart[[low, high]] = len(texts), len(texts) + 1
                texts += found
                break
    used, indices = np.unique([apart, trait], return_inverse=True)
    return Phrases([texts[at] for at in used], *indices.reshape(2, -1))


def _blocks(nodes: Array, facts: Profiles) -> Iterator[Array]:
    step = max(1, _CELLS_AT_ONCE // len(facts.features))
    return (nodes[start : start + step] for start in range(0, len(nodes), step))


def _gaps(tree: ChunkTree, facts: Profiles, splits: Array) -> Array:
    return np.asarray(facts.effects(tree, tree.left[splits]) - facts.effects(tree, tree.right[splits]))


def _strongest(facts: Profiles, effects: Array) -> tuple[Array, Array, Array]:
    """Each node's most telling feature, with its effect and its strength. (nodes, features) to (nodes,)."""
    strengths = facts.strengths(effects)
    chosen = np.arange(len(effects)), strengths.argmax(axis=1)
    return chosen[1], effects[chosen], strengths[chosen]


def _with_words(texts: list[Phrase], facts: Profiles, effects: Array, at: Array, indices: Array) -> Array:
    """Where a node's feature is a word, its index is that of a phrase with the word's share, added to `texts`."""
    nodes = np.flatnonzero(facts.is_word[at])
    shares = facts.means(effects[nodes])[np.arange(len(nodes)), at[nodes]].round(9)
    pairs, which = np.unique(np.column_stack([at[nodes], shares]), axis=0, return_inverse=True)
    indices[nodes] = len(texts) + which
    texts += [(word_in(str(facts.features[int(word)].category), share),) for word, share in pairs.tolist()]
    return indices


def _brief(name: str) -> str:
    """Without its unit."""
    return name.split(" (")[0] or name


def _narrow(name: str, words: str) -> Phrase:
    return tuple(dict.fromkeys(f"{short} {words}" for short in (_brief(name), shortened(_brief(name), _NARROW))))


def _is(name: str, sign: str, category: str, telling: set[str]) -> Phrase:
    """Only a `telling` category can stand without its column."""
    alone = category if sign == "=" else f"not {category}"
    return f"{name} {sign} {category}", *((alone,) if category in telling else _narrow(name, f"{sign} {category}"))


def _compared(table: Table, feature: Feature, is_higher: bool, telling: set[str]) -> Phrase:
    name, arrow = feature.column, "↑" if is_higher else "↓"
    if feature.category is None:
        word = (("earlier", "later") if table.kinds[name] == "date" else ("lower", "higher"))[is_higher]
        return f"{word} {_brief(name)}", f"{_brief(name)} {arrow}"
    category = feature.category
    if not is_higher and feature.other_category is not None:
        category, is_higher, arrow = feature.other_category, True, "↑"
    word = "more" if is_higher else "less"
    narrow = (f"{word} {category}",) if category in telling else _narrow(name, f"= {category} {arrow}")
    return f"{name} {word} often {category}", *narrow


def _trait(table: Table, feature: Feature, is_high: bool, telling: set[str]) -> Phrase:
    if feature.category is not None:
        full, category = _compared(table, feature, is_high, telling)[0], feature.category
        if not is_high and feature.other_category is not None:
            category, is_high = feature.other_category, True
        short = f"{labels([(feature.column, category)], _LISTED)[0]} {'↑' if is_high else '↓'}"
        return (full,) if len(full) <= _LISTED + 2 else (full, short)
    word = (("early", "late") if table.kinds[feature.column] == "date" else ("low", "high"))[is_high]
    return (f"{word} {feature.column}",)


def _conditions(
    table: Table, feature: Feature, values_of: Callable[[Feature], Array], low: Array, high: Array, telling: set[str]
) -> list[Phrase]:
    """For the lower half and the higher, if this feature parts them without exception."""
    values, name = values_of(feature), feature.column
    for step in (1 + max(len(low), len(high)) // _GLANCE, 1):
        below, above = float(values[low[::step]].max()), float(values[high[::step]].min())
        if not -np.inf < below < above < np.inf:
            return []
    if (category := feature.category) is not None:
        other = feature.other_category
        without = _is(name, "≠", category, telling) if other is None else _is(name, "=", other, telling)
        return [without, _is(name, "=", category, telling)]
    if table.is_ordered(name):
        tests = [f"{sign} {end}" for sign, end in zip("≤≥", show_quantities(table, name, [below, above]), strict=True)]
    elif table.kinds[name] == "date":  # to the very second, or the condition would fail for the row at its end
        last, first = (show(pd.Timestamp(round(end * 1e6), unit="us")) for end in (below, above))
        tests = [f"≤ {last}", f"≥ {first}"]
    elif below.is_integer() and above.is_integer():
        tests = [f"≤ {in_figures(below)}", f"≥ {in_figures(above)}"]
    else:
        tests = [f"{sign} {in_figures(roundest_between(below, above))}" for sign in "≤>"]
    return [(f"{name} {test}", f"{_brief(name)} {test}") for test in tests]
