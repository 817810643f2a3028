"""The parts that the eye sees among points on a plane, from coarse to fine.

The points are gathered in small patches, which Ward's method then joins. Patches with a thin stretch between them
count as far apart, so islands and dense parts are joined last.
"""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import cophenet, fcluster, leaves_list, linkage
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist, squareform

from chunkviz.common import Array

_MOST_PATCHES, _PATCH_ROWS = 500, 5
_GRID, _LINKS, _PROBES = 160, 8, 9
_COARSEST, _FINER, _MOST_PARTS, _PART_ROWS = (4, 10), 3.2, 230, 14


@dataclass(frozen=True, eq=False)
class Islands:
    order: Array
    """The points, arranged so that every part is one stretch of them. (points,)."""
    levels: list[Array]
    """For each level, where its parts start in `order`, and lastly where they end. Each divides the one before."""


def islands(points: Array) -> Islands:
    """`points` lie within the unit square. (points, 2)."""
    centres, patch = _patches(points)
    if len(centres) < 2:
        return Islands(np.arange(len(points)), [])
    valleys = _valleys(points, centres)
    joins = linkage(pdist(centres) * (1 + valleys) + 0.5 * valleys**2, "ward")
    patches = leaves_list(joins)
    starts = np.append(0, np.bincount(patch)[patches].cumsum())
    levels = []
    for count in _counts(joins[::-1, 2], len(points)):
        parts = fcluster(joins, count, "maxclust")[patches]
        levels.append(starts[np.flatnonzero(np.diff(parts, prepend=-1, append=-1))])
    return Islands(np.argsort(np.argsort(patches).astype(np.int16)[patch], kind="stable"), levels)


def _patches(points: Array) -> tuple[Array, Array]:
    """Their centres, (patches, 2), and each point's patch: a step of k-means from points taken at random."""
    count = min(_MOST_PATCHES, max(1, len(points) // _PATCH_ROWS))
    centres = np.unique(np.random.default_rng(0).permutation(points)[:count], axis=0)
    for some in (points[:: 1 + len(points) // 5_000], points):
        patch = np.unique(KDTree(centres).query(some)[1], return_inverse=True)[1]
        centres = np.column_stack([np.bincount(patch, along) for along in some.T]) / np.bincount(patch)[:, None]
    return centres, patch


def _valleys(points: Array, centres: Array) -> Array:
    """For each pair of patches, how far the density falls on the best way between them, from 0 to 1. As `pdist`."""
    cells = np.minimum(points * _GRID, _GRID - 1).astype(int)
    counts = np.bincount(cells @ [_GRID, 1], minlength=_GRID**2).reshape(_GRID, _GRID)
    blur = max(1.0, 0.3 * _GRID / len(points) ** 0.42)
    density = gaussian_filter(counts.astype(float), blur) * 2 * np.pi * blur**2  # in points nearby
    near = KDTree(centres).query(centres, min(_LINKS + 1, len(centres)))[1][:, 1:]
    shares = np.linspace(0, 1, _PROBES)[:, None, None, None]
    probes = np.minimum((centres[:, None] * (1 - shares) + centres[near] * shares) * _GRID, _GRID - 1).astype(int)
    along = density[probes[..., 0], probes[..., 1]]
    # The lowest density on the best way between two patches is their height in a single linkage.
    top, passes = density.max(), np.zeros((len(centres), len(centres)))
    np.put_along_axis(passes, near, along.min(axis=0), axis=1)
    lowest = top - cophenet(linkage(top - squareform(np.maximum(passes, passes.T), checks=False), "single"))
    ends = squareform(np.minimum.outer(along[0, :, 0], along[0, :, 0]), checks=False)
    return np.asarray(((ends - lowest) / (ends + 1)).clip(0, 1))


def _counts(heights: Array, points: int) -> list[int]:
    """How many parts each level has. `heights` are the joins' costs, the last join first."""
    least, most = _COARSEST
    most = min(most, len(heights), max(2, points // _PART_ROWS))
    choices = np.arange(min(least, most), most + 1)
    clearness = heights[choices - 2] / np.maximum(heights[choices - 1], 1e-12)
    first = int(choices[(clearness * (1 - 0.02 * np.abs(choices - 7))).argmax()]) if most > 1 else 2
    last = min(_MOST_PARTS, points // _PART_ROWS, len(heights) + 1)
    steps = round(np.log(max(last / first, 1)) / np.log(_FINER))
    return [round(first * (last / first) ** (step / max(1, steps))) for step in range(steps + 1)]
