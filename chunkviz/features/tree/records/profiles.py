"""How nodes differ: their means in original units, and how far those lie from the table's."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chunkviz.common import Array
from chunkviz.features.tree.records.reach import Reach, reach_of, reached
from chunkviz.project.cache import cached
from chunkviz.project.settings import Settings
from chunkviz.project.study import ChunkTree, Clustering, Study
from chunkviz.tables.cells import show_shares
from chunkviz.tables.codes import is_code
from chunkviz.tables.features import Feature
from chunkviz.tables.showing import labels, show_quantities
from chunkviz.tables.table import Table

_LONGEST_LABEL = 40
_WORD_SPREAD = 0.35
"""A word's share is judged against this, and not its own deviation, or the rarest words would tell the most."""


@dataclass(frozen=True, eq=False)
class Profiles:
    """Running sums along a tree's order, from which any node's means follow. Missing values and strays are left out."""

    features: list[Feature]
    mean: Array
    deviation: Array
    places: Array
    sums: Array
    """Of standard scores, up to each place."""
    counts: Array

    def effects(self, tree: ChunkTree, nodes: Array) -> Array:
        """For each node and feature, how many standard deviations its mean lies from the table's."""
        start, stop = (np.searchsorted(self.places, ends[nodes]) for ends in (tree.start, tree.stop))
        counts = self.counts[stop] - self.counts[start]
        return (self.sums[stop] - self.sums[start]) / np.where(counts > 0, counts, np.nan)

    @cached_property
    def is_word(self) -> Array:
        return np.array([feature.is_word for feature in self.features], bool)

    def strengths(self, effects: Array) -> Array:
        """How much each effect tells. A word tells only by being there. The last axis is the features'."""
        effects = np.nan_to_num(effects)
        return np.where(self.is_word, effects.clip(0) * self.deviation / _WORD_SPREAD, np.abs(effects))

    def means(self, effects: Array) -> Array:
        means = self.mean + effects * self.deviation
        return np.where(np.abs(means) < 1e-9 * self.deviation, 0, means)  # what the sums leave of a true zero


def profiles(study: Study, settings: Settings) -> Profiles:
    """For the nodes of the tree with these settings, and of every trimming of it."""
    return reached_profiles(study, reach_of(study, settings))


def _bulk_of(table: Table, feature: Feature, rows: Array | slice = slice(None)) -> Array:
    """One stray would carry a mean off, and make every other difference look like none."""
    values = feature.unrolled(table.values_of(feature, rows))
    return np.where((values < feature.low) | (values > feature.high), np.nan, values) if any(feature.strays) else values


def _title(table: Table, feature: Feature) -> tuple[str, str | None]:
    """The column, and the category if it is one."""
    if feature.is_word:
        is_only = sum(map(table.has_sentences, table.decisions)) == 1
        return f"has “{feature.category}”" if is_only else feature.name, None
    return f"{feature.column} (without strays)" if any(feature.strays) else feature.column, feature.category


def _features(table: Table) -> list[Feature]:
    """A code, such as a postcode, has no mean, so it is described by the share of each value."""
    features = []
    for feature in table.in_words(table.features(table.goals + table.decisions)):
        if is_code(table, feature.column):
            features += [Feature(feature.column, code) for code in table.categories(feature.column)[1]]
        else:
            features.append(feature)
    return features


@cached
def _moments(study: Study) -> tuple[list[Feature], Array]:
    """For each feature its largest size, and its mean and deviation as shares of that, so that no square overflows."""
    table = study.table
    features = _features(table)
    moments = np.tile([1.0, 0, 0], (len(features), 1))
    for at, feature in enumerate(features):
        values = _bulk_of(table, feature)
        if len(values := values[np.isfinite(values)]):
            values = values / (largest := np.abs(values).max() or 1.0)
            moments[at] = largest, values.mean(), values.std() if np.ptp(values) else 0.0
    return features, moments


@cached
def reached_profiles(study: Study, reach: Reach) -> Profiles:
    table, tree, (features, moments) = study.table, reached(study, reach), _moments(study)
    starts, leaf_of = tree.start[tree.leaves], tree.labels().astype(np.intp)
    sums, counts = (np.zeros((len(starts) + 1, len(features))), np.zeros((len(starts) + 1, len(features)), np.int32))
    for at, (largest, centre, spread) in enumerate(moments):
        values, leaves, sizes = _bulk_of(table, features[at]) / largest, leaf_of, tree.size[tree.leaves]
        if not (known := np.isfinite(values)).all():
            values, leaves = values[known], leaves[known]
            sizes = np.bincount(leaves, minlength=len(starts))
        values -= centre
        sums[1:, at] = np.bincount(leaves, values, len(starts)).cumsum() / (spread or np.inf)
        counts[1:, at] = sizes.cumsum()
    largest, centre, spread = moments.T
    return Profiles(features, centre * largest, spread * largest, np.append(starts, len(table)), sums, counts)


def _show_means(table: Table, feature: Feature, means: list[float]) -> list[str]:
    return show_quantities(table, feature.column, means) if feature.category is None else show_shares(means)


@dataclass(frozen=True)
class Difference:
    name: str
    """Short enough for a chart."""
    here: str
    overall: str
    effect: float


def differences(study: Study, clustering: Clustering, node: int, most: int = 6) -> list[Difference]:
    """The columns that most set a node apart from the whole table."""
    facts = profiles(study, clustering.settings)
    return _differences(study.table, facts, facts.effects(clustering.tree, np.array([node]))[0], most)


def row_differences(study: Study, settings: Settings, rows: Array, most: int = 6) -> list[Difference]:
    """The same for any set of rows."""
    facts = profiles(study, settings)
    effects = np.full(len(facts.features), np.nan)
    for at, feature in enumerate(facts.features):
        values = _bulk_of(study.table, feature, rows)
        if len(known := values[np.isfinite(values)]) and (deviation := facts.deviation[at]):
            effects[at] = (known / deviation).mean() - facts.mean[at] / deviation
    return _differences(study.table, facts, effects, most)


def _differences(table: Table, facts: Profiles, effects: Array, most: int) -> list[Difference]:
    means, strength = facts.means(effects), facts.strengths(effects)
    shown = [at for at in np.argsort(-strength, kind="stable")[:most] if strength[at] > 1e-9]
    titles = [_title(table, facts.features[at]) for at in shown]
    names, overall = labels(titles, _LONGEST_LABEL), facts.means(np.zeros(1))
    texts = (_show_means(table, facts.features[at], [means[at], overall[at]]) for at in shown)
    return [
        Difference(name, here, whole, float(effects[at]))
        for at, name, (here, whole) in zip(shown, names, texts, strict=True)
    ]


@dataclass(frozen=True, eq=False)
class Heat:
    """The largest leaves against the features on which they differ most."""

    leaves: Array
    titles: list[tuple[str, str | None]]
    """Each feature's column and category."""
    effects: Array
    means: list[list[str]]
    feature_count: int

    @property
    def names(self) -> list[str]:
        return [column if category is None else f"{column} = {category}" for column, category in self.titles]


def heat(study: Study, clustering: Clustering, most_leaves: int = 64, most_features: int = 12) -> Heat:
    tree, facts = clustering.tree, profiles(study, clustering.settings)
    leaves = np.sort(tree.leaves[np.argsort(-tree.size[tree.leaves], kind="stable")[:most_leaves]])
    effects = facts.effects(tree, leaves)
    shown = np.sort(np.argsort(-(tree.size[leaves] @ facts.strengths(effects) ** 2), kind="stable")[:most_features])
    means = facts.means(effects)
    texts = [_show_means(study.table, facts.features[at], means[:, at].tolist()) for at in shown]
    titles = [_title(study.table, facts.features[at]) for at in shown]
    return Heat(leaves, titles, effects[:, shown].T, texts, len(facts.features))
