"""Principal components by our own loops, whose sums do not depend on a library's threads."""

import numpy as np

from chunkviz.common import Array, Progress, no_progress
from chunkviz.engine.runtime import blocks, summing_kernel, thread_steps

_SAMPLE_ROWS, _SAMPLE_CELLS = 2_000, 2_000_000
_SPARE_AXES, _ROUNDS = 6, 3
_PRODUCTS_AT_ONCE, _ROWS_A_TILE = 100_000_000, 32


def principal_axes(points: Array, rows: Array, count: int, key: np.uint64, progress: Progress = no_progress) -> Array:
    """The directions in which a sample of these rows varies most, by subspace iteration; zeros where there are too few.

    (n, d) to (count, d), both float32.
    """
    rng, width = np.random.default_rng(key), points.shape[1]
    size = min(len(rows), _SAMPLE_ROWS, max(2 * count + _SPARE_AXES, _SAMPLE_CELLS // width))
    sample = points[np.sort(rng.choice(rows, size, replace=False))]
    sample -= sample.mean(axis=0)
    sample /= np.abs(sample).max() or 1
    columns = np.ascontiguousarray(sample.T)
    axes = rng.standard_normal((count + _SPARE_AXES, width), np.float32)
    for done in range(_ROUNDS):
        axes = _orthonormal(projected(projected(axes, sample), columns))
        progress((done + 1) / _ROUNDS)
    scores = projected(axes, sample)
    turn = np.linalg.eigh(projected(scores, scores).astype(float))[1][:, ::-1][:, :count]
    axes = np.einsum("ak,ad->kd", turn, axes)
    signs = np.sign(axes[np.arange(count), np.abs(axes).argmax(axis=1)])
    return np.ascontiguousarray(axes * signs[:, None], np.float32)


def projected(points: Array, axes: Array, threads: int = 1, progress: Progress = no_progress) -> Array:
    """points @ axes.T. (n, d) and (count, d) to (n, count), all float32."""
    scores = np.empty((len(points), len(axes)), np.float32)
    parts = blocks(len(points), 1 + _PRODUCTS_AT_ONCE // axes.size)
    thread_steps(lambda part: _project(points[part], axes, scores[part]), parts, threads, progress)
    return scores


def _orthonormal(axes: Array) -> Array:
    """Gram-Schmidt. An axis that adds nothing to those before it becomes zero."""
    axes = axes.astype(float)
    for at, (axis, before) in enumerate(zip(axes, np.linalg.norm(axes, axis=1), strict=True)):
        axis -= np.einsum("a,ad->d", np.einsum("ad,d->a", axes[:at], axis), axes[:at])
        length = np.sqrt(np.square(axis).sum())
        axis *= 1 / length if length > 1e-10 * before else 0
    return axes.astype(np.float32)


@summing_kernel
def _project(points: Array, axes: Array, scores: Array) -> None:
    """Four axes at a time over a few rows, so that both stay in the cache. A row's sums do not depend on other rows."""
    last = len(axes) - 1
    for start in range(0, len(points), _ROWS_A_TILE):
        for a in range(0, len(axes), 4):
            b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
            for row in range(start, min(start + _ROWS_A_TILE, len(points))):
                on_a = on_b = on_c = on_d = np.float32(0)
                for column in range(points.shape[1]):
                    value = points[row, column]
                    on_a, on_b = on_a + value * axes[a, column], on_b + value * axes[b, column]
                    on_c, on_d = on_c + value * axes[c, column], on_d + value * axes[d, column]
                scores[row, a], scores[row, b], scores[row, c], scores[row, d] = on_a, on_b, on_c, on_d
