"""Levels: the numbers of groups that are worth stepping through, from coarse to fine, for all rows at once."""

from dataclasses import dataclass

import numpy as np

from chunkviz.common import Array, Progress, no_progress
from chunkviz.engine.groups.division import Division
from chunkviz.engine.groups.pieces import renumbered
from chunkviz.engine.groups.slices import most_slices
from chunkviz.engine.groups.survey import Survey

_EVERY_NUMBER, _GROWTH = 12, 1.2
_FINEST = 2.5
"""The finest level has up to so many times the groups of the best."""
_MOST_GROUPS = 100


@dataclass(frozen=True, eq=False)
class Levels:
    """A level is what `Division.into` gives for its number. They are nested, but for the slices of a single mass."""

    counts: tuple[int, ...]
    """Each level's number of groups, rising."""
    cells: Array
    """For every row, its set of the rows that no level parts; -1 if it is in no group. (n,)."""
    tables: Array
    """Each cell's group at each level. (levels, cells)."""
    best: int
    """The level that the data decides on."""
    chosen: int

    @classmethod
    def of(cls, by_cells: Division, X: Array, count: int | None, progress: Progress = no_progress) -> "Levels":
        """The number that was chosen is always a level. X is (n, d), the rows that were surveyed."""
        best = by_cells.survey.best_count()
        counts = sorted({*_counts(by_cells.survey, best), count or best})
        cells, tables, made = np.zeros(len(X), int), np.zeros((0, 1), np.int32), {}
        for done, asked in enumerate(counts):
            division = by_cells.into(X, asked)
            pairs = cells * division.count + division.labels
            before, groups = np.divmod(np.flatnonzero(np.bincount(pairs)), division.count)
            cells, tables = renumbered(pairs), np.vstack([tables[:, before], groups.astype(np.int32)])
            made[asked] = division.count
            progress((done + 1) / len(counts))
        # Rows that are too much alike make fewer groups than were asked for, and so one level twice.
        kept = {made[asked]: counts.index(asked) for asked in (*counts, best, count or best)}
        numbers = tuple(sorted(kept))
        best, chosen = (numbers.index(made[asked]) for asked in (best, count or best))
        return cls(numbers, cells.astype(np.int32), tables[[kept[number] for number in numbers]], best, chosen)

    def labels(self, level: int) -> Array:
        """Every row's group at a level, numbered from the largest. (n,)."""
        return np.asarray(np.append(self.tables[level], np.int32(-1))[self.cells])


def _counts(survey: Survey, best: int) -> list[int]:
    finest = min(max(most_slices(len(survey.rows)), round(_FINEST * survey.ladder.best)), _MOST_GROUPS)
    counts = [2]
    while counts[-1] < min(finest, len(survey.rows)):
        counts.append(counts[-1] + 1 if counts[-1] < _EVERY_NUMBER else min(finest, round(_GROWTH * counts[-1])))
    if len(survey.ladder) == 1:
        return [best, *counts]
    # A cell's third slice would cut across its first two.
    nested = [count for count in counts if count <= len(survey.ladder) or max(survey.slicer.shares(count)) <= 2]
    return [best, max(survey.count, 2), *nested]
