"""Drilling in: each step keeps only some rows, or leaves some out, and all is worked out again for the rest."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from chunkviz.common import Array, counted
from chunkviz.project.choices import Narrowing, pack_rows, unpack_rows
from chunkviz.tables.errors import TableError
from chunkviz.tables.table import Table

Trail = tuple[Narrowing, ...]
_MOST_STEPS, _LONGEST_NAME = 50, 200


def in_force(trail: Trail, table: Table) -> Trail:
    """Steps that were taken on a table of another length wait until it is back: their numbers mean other rows."""
    return tuple(step for step in trail if step.total == len(table.whole))


def remaining(trail: Trail, table: Table) -> Array:
    """A mask of the whole table's rows."""
    mask = np.ones(len(table.whole), bool)
    for step in in_force(trail, table):
        mask &= np.isin(np.arange(len(mask)), unpack_rows(step.rows), invert=not step.keeps, kind="table")
    return mask


def longer(trail: Trail, table: Table, numbers: Array, keeps: bool, name: str) -> Trail:
    """With one more step, for the rows with these numbers. Raises a TableError if that would change nothing, or all."""
    here = table.row_numbers(np.arange(len(table)))
    rows, trail = here[np.isin(here, numbers)], in_force(trail, table)
    if not len(rows):
        raise TableError("None of those rows is in the table now.")
    if len(rows) == len(table):
        raise TableError("Those are all the rows already." if keeps else "That would leave out every row.")
    if len(trail) >= _MOST_STEPS:
        raise TableError(f"The trail has {_MOST_STEPS} steps, which is the limit. Go back along it first.")
    name = name.strip()[:_LONGEST_NAME] or counted(len(rows), "chosen row")
    return (*trail, Narrowing(name, keeps, pack_rows(rows), len(table.whole)))


def moved(trail: Trail, old: Table, new: Table, places: Mapping[int, int]) -> Trail:
    """The same steps on another edition of the table. `places` gives old rows' new numbers."""
    steps = []
    for step in in_force(trail, old):
        if rows := [places[row] for row in unpack_rows(step.rows).tolist() if row in places]:
            steps.append(replace(step, rows=pack_rows(np.array(rows)), total=len(new.whole)))
    return tuple(steps)


def step_words(step: Narrowing) -> str:
    return f"{'only' if step.keeps else 'without'} {step.name}"
