"""Rows divided into groups: the masses, then each step that joined or sliced them. New rows take the same steps."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform

from chunkviz.common import Array, Progress, no_progress
from chunkviz.engine.groups.pieces import centroids
from chunkviz.engine.groups.slices import best_slices, shared_out, slices
from chunkviz.engine.groups.survey import SAMPLE_ROWS, Survey


@dataclass(frozen=True, eq=False)
class _Regroup:
    table: Array
    """A row's new group, by its group and its mass."""

    def __call__(self, survey: Survey, X: Array, clusters: Array, labels: Array) -> Array:
        return np.asarray(self.table[labels, clusters], np.int32)


@dataclass(frozen=True, eq=False)
class _Slice:
    group: int
    centres: Array
    groups: Array
    """Where the rows nearest to each centre go."""

    def __call__(self, survey: Survey, X: Array, clusters: Array, labels: Array) -> Array:
        rows, labels = labels == self.group, labels.copy()
        labels[rows] = self.groups[survey.nearest(X if rows.all() else X[rows], self.centres)]
        return labels


@dataclass(frozen=True, eq=False)
class Division:
    """A method that takes X takes the rows that were surveyed."""

    survey: Survey
    clusters: Array
    labels: Array
    steps: tuple[_Regroup | _Slice, ...] = ()

    @classmethod
    def by_gaps(
        cls, X: Array, seed: int, progress: Progress = no_progress, joins_replicates: bool = True
    ) -> "Division":
        """One group for each mass. X is (n, d)."""
        surveying = 1 / (1 + len(X) / 200_000)
        survey = Survey.of(X, seed, lambda done: progress(surveying * done), joins_replicates)
        clusters = survey.masses_of(X, lambda done: progress(surveying + (1 - surveying) * done))
        return cls(survey, clusters, clusters)

    @cached_property
    def holdings(self) -> Array:
        """For each group, how many rows it has of each mass. (groups, clusters)."""
        count = self.survey.count
        cells = np.bincount(self.labels * count + self.clusters, minlength=(self.labels.max() + 1) * count)
        return cells.reshape(-1, count)

    @property
    def sizes(self) -> Array:
        return np.asarray(self.holdings.sum(axis=1))

    @property
    def count(self) -> int:
        return len(self.holdings)

    @property
    def joined(self) -> Array:
        """For any two groups, whether they have rows of one mass, so that no gap parts them. (groups, groups)."""
        return np.asarray((self.holdings > 0) @ (self.holdings > 0).T)

    @property
    def is_separated(self) -> bool:
        return self.count > 1 and int(self.joined.sum()) == self.count

    def assign(self, X: Array) -> Array:
        labels = clusters = self.survey.masses_of(X)
        for step in self.steps:
            labels = step(self.survey, X, clusters, labels)
        return labels

    def of_sample(self) -> "Division":
        """The same, for the survey's sample alone."""
        rows = self.survey.rows
        return replace(self, clusters=self.clusters[rows], labels=self.labels[rows])

    def into(self, X: Array, count: int | None, progress: Progress = no_progress) -> "Division":
        """From `by_gaps`: so many groups, the largest first. None keeps the masses, or slices a single one.

        Too many masses are joined across their narrowest gaps, and too few are sliced.
        """
        survey, division, rng = self.survey, self, np.random.default_rng(self.survey.seed)
        points, clusters = survey.smoothed.points, survey.clusters.labels
        if count is None and survey.count == 1:
            division = self._sliced(X, 0, points, best_slices(points, rng, progress))
        elif count is not None and count < survey.count:
            joins = linkage(squareform(survey.clusters.widths, checks=False), "single")
            division = self._renumbered(X, cut_tree(joins, count)[:, 0])
        elif count is not None:
            parts = [points[clusters == mass] for mass in range(survey.count)]
            for mass, labels in enumerate(shared_out(parts, count, rng, progress)):
                division = division._sliced(X, mass, parts[mass], labels)
        return division._renumbered(X, np.argsort(np.argsort(-division.sizes, kind="stable")))

    def merged(self, X: Array, groups: Collection[int]) -> "Division":
        """They take the lowest of their numbers."""
        numbers = np.arange(self.count)
        numbers[list(groups)] = min(groups)
        return self._renumbered(X, np.unique(numbers, return_inverse=True)[1])

    def split(self, X: Array, group: int) -> "Division":
        """At its widest gap or, if it has none, into two slices. The smaller part becomes the last group.

        Rows that are all alike stay as they are.
        """
        held, rng = np.flatnonzero(self.holdings[group]), np.random.default_rng(self.survey.seed)
        if len(held) == 1:
            rows = np.flatnonzero(self.labels == group)
            points = self.survey.place(X[rng.permutation(rows)[:SAMPLE_ROWS]])
            return self._sliced(X, group, points, slices(points, 2, rng))
        widths = self.survey.clusters.widths[np.ix_(held, held)]
        side = cut_tree(linkage(squareform(widths, checks=False), "single"), 2)[:, 0]
        table = np.repeat(np.arange(self.count)[:, None], self.survey.count, axis=1)
        table[group, held[side == np.bincount(side, self.holdings[group, held]).argmin()]] = self.count
        return self._after(X, _Regroup(table))

    def split_like(self, X: Array, group: int, staying: Array, leaving: Array) -> "Division":
        """So that the rows at `leaving` become the last group. Any row in neither list follows its nearest that is."""
        usual = self.split(X, group)
        if (usual.labels[staying] == group).all() and (usual.labels[leaving] != group).all():
            return usual
        rng, share = np.random.default_rng(self.survey.seed), SAMPLE_ROWS / (len(staying) + len(leaving))
        parts = [rng.permutation(rows)[: 1 + int(share * len(rows))] for rows in (staying, leaving)]
        groups = np.repeat([group, self.count], [len(rows) for rows in parts])
        division = self._after(X, _Slice(group, self.survey.place(X[np.concatenate(parts)]), groups))
        return division if division.count > self.count and division.sizes.all() else self

    def _sliced(self, X: Array, group: int, points: Array, labels: Array) -> "Division":
        if not labels.any():
            return self
        centres = centroids(points, labels)[np.argsort(-np.bincount(labels), kind="stable")]
        step = _Slice(group, centres, np.r_[group, self.count : self.count + len(centres) - 1])
        division = self._after(X, step)
        if (is_used := np.isin(step.groups, division.labels)).all():
            return division
        # A centre that no row is nearest to must not take new rows.
        return self._after(X, _Slice(group, centres[is_used], step.groups[: is_used.sum()]))

    def _renumbered(self, X: Array, numbers: Array) -> "Division":
        return self._after(X, _Regroup(np.repeat(numbers[:, None], self.survey.count, axis=1)))

    def _after(self, X: Array, step: _Regroup | _Slice) -> "Division":
        return replace(self, labels=step(self.survey, X, self.clusters, self.labels), steps=(*self.steps, step))
