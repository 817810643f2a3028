"""Rows divided into groups: the cells, then each step that joined or sliced them. New rows take the same steps."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from chunkviz.common import Array, Progress, no_progress
from chunkviz.engine.groups.pieces import centroids
from chunkviz.engine.groups.slices import slices
from chunkviz.engine.groups.survey import SAMPLE_ROWS, Survey


@dataclass(frozen=True, eq=False)
class _Regroup:
    table: Array
    """A row's new group, by its group and its cell."""

    def __call__(self, survey: Survey, X: Array, cells: Array, labels: Array) -> Array:
        return np.asarray(self.table[labels, cells], np.int32)


@dataclass(frozen=True, eq=False)
class _Slice:
    group: int
    centres: Array
    groups: Array
    """Where the rows nearest to each centre go."""

    def __call__(self, survey: Survey, X: Array, cells: Array, labels: Array) -> Array:
        rows, labels = labels == self.group, labels.copy()
        labels[rows] = self.groups[survey.nearest(X if rows.all() else X[rows], self.centres)]
        return labels


@dataclass(frozen=True, eq=False)
class Division:
    """A method that takes X takes the rows that were surveyed."""

    survey: Survey
    cells: Array
    labels: Array
    steps: tuple[_Regroup | _Slice, ...] = ()

    @classmethod
    def by_cells(
        cls, X: Array, seed: int, progress: Progress = no_progress, joins_replicates: bool = True
    ) -> "Division":
        """One group for each cell. X is (n, d)."""
        surveying = 1 / (1 + len(X) / 200_000)
        survey = Survey.of(X, seed, lambda done: progress(surveying * done), joins_replicates)
        cells = survey.cells_of(X, lambda done: progress(surveying + (1 - surveying) * done))
        return cls(survey, cells, cells)

    @cached_property
    def _cells_held(self) -> Array:
        """For each group, how many rows it has of each cell. (groups, cells)."""
        count = len(self.survey.ladder)
        held = np.bincount(self.labels * count + self.cells, minlength=(self.labels.max() + 1) * count)
        return held.reshape(-1, count)

    @cached_property
    def holdings(self) -> Array:
        """For each group, how many rows it has of each mass. (groups, masses)."""
        return np.asarray(self._cells_held @ np.eye(self.survey.count, dtype=int)[self.survey.ladder.masses])

    @property
    def follows_neighbours(self) -> bool:
        """Some groups share a mass, and every border between such groups was drawn by neighbours, none by slicing."""
        return int(self.joined.sum()) > self.count and not self.sliced_apart.any()

    @property
    def sliced_apart(self) -> Array:
        """For any two groups, whether they have slices of one cell. (groups, groups)."""
        return np.asarray((self._cells_held > 0) @ (self._cells_held > 0).T & ~np.eye(self.count, dtype=bool))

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
        labels = cells = self.survey.cells_of(X)
        for step in self.steps:
            labels = step(self.survey, X, cells, labels)
        return labels

    def of_sample(self) -> "Division":
        """The same, for the survey's sample alone."""
        rows = self.survey.rows
        return replace(self, cells=self.cells[rows], labels=self.labels[rows])

    def into(self, X: Array, count: int | None, progress: Progress = no_progress) -> "Division":
        """From `by_cells`: so many groups, the largest first. None lets the data decide.

        Too many cells are joined as on the ladder, and too few are sliced.
        """
        division, ladder, slicer = self, self.survey.ladder, self.survey.slicer
        count = count or self.survey.best_count(progress)
        if count <= len(ladder):
            division = self._renumbered(X, ladder.rungs[count - 1])
        else:
            for cell, share in enumerate(slicer.shares(count, progress)):
                division = division._sliced(X, cell, slicer.parts[cell], slicer.labels(cell, share))
        return division._renumbered(X, np.argsort(np.argsort(-division.sizes, kind="stable")))

    def merged(self, X: Array, groups: Collection[int]) -> "Division":
        """They take the lowest of their numbers."""
        numbers = np.arange(self.count)
        numbers[list(groups)] = min(groups)
        return self._renumbered(X, np.unique(numbers, return_inverse=True)[1])

    def split(self, X: Array, group: int) -> "Division":
        """Where the ladder first parts it or, if it is within one cell, into two slices.

        The smaller part becomes the last group. Rows that are all alike stay as they are.
        """
        held, rng = np.flatnonzero(self._cells_held[group]), np.random.default_rng(self.survey.seed)
        if len(held) == 1:
            rows = np.flatnonzero(self.labels == group)
            points = self.survey.place(X[rng.permutation(rows)[:SAMPLE_ROWS]])
            return self._sliced(X, group, points, slices(points, 2, rng))
        side = self.survey.ladder.halves(held)
        table = np.repeat(np.arange(self.count)[:, None], len(self.survey.ladder), axis=1)
        table[group, held[side == np.bincount(side, self._cells_held[group, held]).argmin()]] = self.count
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
        return self._after(X, _Regroup(np.repeat(numbers[:, None], len(self.survey.ladder), axis=1)))

    def _after(self, X: Array, step: _Regroup | _Slice) -> "Division":
        return replace(self, labels=step(self.survey, X, self.cells, self.labels), steps=(*self.steps, step))
