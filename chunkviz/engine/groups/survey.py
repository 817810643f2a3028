"""The slow part, done once: a sample of the rows, its masses, and the mass that every other row is nearest to."""

from dataclasses import dataclass

import numpy as np

from chunkviz.common import Array, Progress, no_progress
from chunkviz.engine.groups.ground import Ground
from chunkviz.engine.groups.masses import Masses, find_masses
from chunkviz.engine.groups.pieces import nearest
from chunkviz.engine.runtime import blocks

SAMPLE_ROWS = 4_000
_BLOCK_ROWS = 512
_FARTHEST = 1e12


@dataclass(frozen=True, eq=False)
class Survey:
    rows: Array
    """The sample, in which gaps are looked for."""
    centre: Array
    unit: float
    """Taken off every row and divided out, the same for all columns, so that no square overflows or cancels."""
    ground: Ground
    masses: Masses
    seed: int

    @classmethod
    def of(cls, X: Array, seed: int, progress: Progress = no_progress) -> "Survey":
        rng = np.random.default_rng(seed)
        rows = np.sort(rng.choice(len(X), min(len(X), SAMPLE_ROWS), replace=False))
        halves = X[rows].astype(float) / 2
        centre = np.quantile(halves, 0.5, axis=0, method="lower")
        unit = float(np.abs(halves - centre).max()) or 1.0
        ground = Ground.of((halves - centre) / unit, rng)
        return cls(rows, centre, unit, ground, find_masses(ground, rng, progress), seed)

    @property
    def count(self) -> int:
        return len(self.masses.widths)

    def place(self, X: Array) -> Array:
        with np.errstate(over="ignore"):
            return np.asarray(np.clip((X.astype(float) / 2 - self.centre) / self.unit, -_FARTHEST, _FARTHEST))

    def nearest(self, X: Array, centres: Array, progress: Progress = no_progress) -> Array:
        """For each row of X, the nearest of some placed points."""
        found = np.empty(len(X), np.int32)
        for block in blocks(len(X), _BLOCK_ROWS):
            found[block] = nearest(self.place(X[block]), centres)
            progress(block.stop / len(X))
        return found

    def masses_of(self, X: Array, progress: Progress = no_progress) -> Array:
        """Each row's mass: that of its nearest row in the sample."""
        if self.count == 1:
            return np.zeros(len(X), np.int32)
        return self.masses.labels.astype(np.int32)[self.nearest(X, self.ground.points, progress)]
