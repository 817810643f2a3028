"""One split taken apart for the lesson. The engine takes every step; this only measures them."""

from dataclasses import dataclass

import numpy as np

from chunkviz.analysis.maps import principal_components
from chunkviz.common import Array
from chunkviz.engine.fastmap import split_once, squared_distances
from chunkviz.engine.placement import Placement
from chunkviz.project.cache import cached
from chunkviz.project.study import Study

FLAT_ROWS = 150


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
        return int(np.argmax((self.from_west**2 - self.x**2) * self.x * (self.x.max() - self.x)))


def anatomy(points: Array, start: int | None) -> Anatomy:
    """With no start given, from the first row, as the lesson's trees do."""
    if start is None or start >= len(points):
        start = 0
    placement = Placement.of(points, scale=False)
    placed, unit = placement.place(points), placement.unit * points.shape[1] ** 0.5
    west, east, cut, _, x = split_once(placed, start)
    a, b = (unit * np.sqrt(squared_distances(placed, placed[pole]).astype(float)) for pole in (west, east))
    return Anatomy(points, start, west, east, a, b, x * unit, cut * unit)
