"""One split taken apart for the lesson. The engine takes every step; this only measures them."""

from dataclasses import dataclass

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.chunk import Chunk
from chunkviz.engine.fastmap import split_once, squared_distances
from chunkviz.engine.placement import Placement
from chunkviz.engine.tree import Status
from chunkviz.present.records.cuts import Partition, chunk_partition
from chunkviz.present.records.maps import principal_components
from chunkviz.project.cache import cached
from chunkviz.project.study import Study

FLAT_ROWS = 150
_CLEAR_OF_THE_CUT = 0.15
"""So that sides rounded to hundredths still give the right half."""


@cached
def flat_points(study: Study) -> Array:
    """A few rows in two columns, ten units wide, so that distances on the screen are the ones the engine uses."""
    matrix = study.matrix("decisions")[study.sample(FLAT_ROWS)].astype(float)
    points = principal_components(matrix)
    if points[np.linalg.norm(points - points[0], axis=1).argmax(), 0] > 0:
        points[:, 0] *= -1  # mirrored so that the first west pole is on the left
    return np.ascontiguousarray(10 * (points - points.min(axis=0)) / (np.ptp(points, axis=0).max() or 1))


@dataclass(frozen=True, eq=False)
class Triangle:
    a: float
    b: float
    c: float

    @property
    def x(self) -> float:
        return (self.a**2 + self.c**2 - self.b**2) / (2 * self.c)


@dataclass(frozen=True, eq=False)
class Anatomy:
    """All lengths are plain distances between the points."""

    points: Array
    start: int
    west: int
    east: int
    from_west: Array
    from_east: Array
    x: Array
    cut: float

    @property
    def is_west(self) -> Array:
        return self.x < self.cut

    @property
    def direction(self) -> Array:
        return np.asarray((self.points[self.east] - self.points[self.west]) / self.from_west[self.east])

    def on_line(self, x: Array | float) -> Array:
        return np.asarray(self.points[self.west] + np.multiply.outer(x, self.direction))

    def triangle(self, row: int) -> Triangle:
        return Triangle(float(self.from_west[row]), float(self.from_east[row]), float(self.from_west[self.east]))

    def clearest_row(self) -> int:
        """The row whose triangle is easiest to read: far off the line, and not near either end."""
        return int(np.argmax((0.01 + self.from_west**2 - self.x**2) * self.x * (self.x.max() - self.x)))

    def close_call(self) -> int:
        """Another row, far off the line and near the cut, but clearly on one side of it."""
        gaps = np.abs(self.x - self.cut)
        interest = (1 + np.abs(self.from_west**2 - self.x**2)) / (1 + gaps**2)
        interest[self.clearest_row()] = 0
        return int(np.where(gaps >= _CLEAR_OF_THE_CUT, interest, -1).argmax())


def _start_row(points: Array, start: int | None) -> int:
    return 0 if start is None or start >= len(points) else start


def starting_at(points: Array, start: int | None) -> Array:
    """The same points with this row first, so that their tree begins with the split that `anatomy` shows."""
    return np.roll(points, -_start_row(points, start), axis=0)


def anatomy(points: Array, start: int | None) -> Anatomy:
    """With no start given, from the first row, as the lesson's trees do."""
    start = _start_row(points, start)
    placement = Placement.of(points, scale=False)
    placed, unit = placement.place(points), placement.unit * points.shape[1] ** 0.5
    west, east, cut, _, x = split_once(placed, start)
    a, b = (unit * np.sqrt(squared_distances(placed, placed[pole]).astype(float)) for pole in (west, east))
    return Anatomy(points, start, west, east, a, b, x * unit, cut * unit)


def partition(points: Array, min_size: int, depth: int) -> Partition:
    return chunk_partition(points, Chunk(min_size, depth, scale=False, start="first"))


@dataclass(frozen=True, eq=False)
class Deepening:
    """A tree, and the same tree allowed one more level."""

    depth: int
    before: Partition
    after: Partition
    splits: Array
    """For each leaf of `before`, whether it is split in `after`."""
    alike: Array
    """And whether it has rows enough, but they are all one point."""


def deepening(points: Array, min_size: int, depth: int) -> Deepening:
    before, after = (partition(points, min_size, levels) for levels in (depth, depth + 1))
    status = after.tree.status[[after.tree.find(before.tree.path(leaf)) for leaf in before.tree.leaves]]
    return Deepening(depth, before, after, status == Status.SPLIT, status == Status.IDENTICAL)
