"""An outcome's rate or mean in every node of a tree, and its place on a scale of colours."""

from dataclasses import dataclass

import numpy as np

from chunkviz.common import Array
from chunkviz.project.outcomes import Outcome
from chunkviz.project.study import ChunkTree, default_min_size


@dataclass(frozen=True, eq=False)
class Shading:
    means: Array
    """NaN where no row has an outcome. (nodes,)."""
    marks: tuple[float, float, float]
    """The scale's low end, the whole table's value in its middle, and its high end."""

    @property
    def places(self) -> Array:
        """From -1 to 1. (nodes,)."""
        low, middle, high = self.marks
        reach = np.where(self.means < middle, middle - low, high - middle)
        return np.asarray(((self.means - middle) / np.where(reach > 0, reach, np.inf)).clip(-1, 1))


def shading(tree: ChunkTree, outcome: Outcome) -> Shading:
    """The scale spans the nodes of a usual leaf's size or more, so that neither a slider nor a few rows stretch it."""
    values = outcome.values[tree.order]
    is_known = ~np.isnan(values)
    # Each node is summed on its own: a running total would lose small values beside a huge one.
    ends = np.column_stack([tree.start, tree.stop]).ravel()
    sums, counts = (
        np.add.reduceat(np.append(part, 0.0), ends)[::2] for part in (np.where(is_known, values, 0), is_known)
    )
    means = sums / np.where(counts > 0, counts, np.nan)
    large = means[(tree.size >= default_min_size(len(values)) / 2) & (counts > 0)]
    middle = outcome.overall
    return Shading(means, (float(large.min(initial=middle)), middle, float(large.max(initial=middle))))
