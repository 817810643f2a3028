"""The neighbour map as a scikit-learn transformer."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from chunkviz.common import Array, Progress, no_progress, part_of
from chunkviz.engine.components import principal_axes, projected
from chunkviz.engine.map.copies import first_copies
from chunkviz.engine.map.layout import lay_out
from chunkviz.engine.map.newcomers import place_among
from chunkviz.engine.neighbours import FLOATS, rearranged, sketch_of, tree_order
from chunkviz.engine.placement import Placement
from chunkviz.engine.runtime import root_key, thread_count

_FARTHEST = 1e12
"""New rows are brought this near, in widths of the fitted table, so that their squared distances are finite."""


class NeighborMap(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A map in two dimensions on which each row lies beside its nearest rows. X is not scaled.

    Identical rows share one place. A table that is flat already, with two columns that vary or three different rows,
    is only shifted and scaled. Otherwise the sizes of islands, and the distances between them, mean little.

    Attributes
    ----------
    embedding_ : each row's place, (n, 2) float32.
    """

    _n_features_out = 2

    def __init__(self, random_state: Any = 0, n_jobs: int | None = -1) -> None:
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self, X: Any, y: Any = None, progress: Progress = no_progress, watch: Callable[[Array], None] | None = None
    ) -> Self:
        """Map X, which is (n, d). `progress` is called often, with the share of the work that is done.

        `watch` is called a few times with rough places for all rows, (n, 2), turned as the final ones will be.
        """
        key, threads = root_key(self.random_state), thread_count(self.n_jobs)
        X = validate_data(self, X, dtype=FLOATS, ensure_all_finite=False)  # Placement checks it in passing
        placement = Placement.of(X, False, threads)
        progress(0)
        points = placement.place(X, threads)
        progress(0)
        varying = np.flatnonzero(placement.stretch)
        axes = np.zeros((2, X.shape[1]), np.float32)
        if len(varying) <= 2:
            axes[np.arange(len(varying)), varying] = 1
        else:
            axes = principal_axes(points, 2, key)
        flat = projected(points, axes, threads, part_of(progress, 0, 100))
        if watch:
            watch(flat.copy())
        firsts = first_copies(points, part_of(progress, 1, 100))
        rows = np.flatnonzero(firsts == np.arange(len(X)))
        if len(varying) <= 2 or len(rows) <= 3:
            self._placement, self._axes, self._fitted, self.embedding_ = placement, axes, None, flat
            progress(1.0)
            return self
        sketch = sketch_of(points, key, threads, part_of(progress, 2, 100))
        rows = tree_order(sketch, rows, key, threads, part_of(progress, 3, 100, 2))
        points, sketch = rearranged(points, sketch, rows, part_of(progress, 5, 100))
        position = np.empty(len(X), np.int32)
        position[rows] = np.arange(len(rows))
        position = position[firsts]
        show = (lambda rough: watch(rough.take(position, axis=0))) if watch else None
        places = lay_out(points, sketch, flat.take(rows, axis=0), key, threads, part_of(progress, 6, 100, 94), show)
        self._placement, self._axes, self._fitted = placement, axes, (points, places)
        self.embedding_ = places.take(position, axis=0)
        progress(1.0)
        return self

    def fit_transform(self, X: Any, y: Any = None, **options: Any) -> Array:
        """Fit, with the options of `fit`, and return the places. (n, d) to (n, 2)."""
        return self.fit(X, y, **options).embedding_.copy()

    def transform(self, X: Any) -> Array:
        """Places for new rows, among their nearest fitted rows, which stay where they are. (n, d) to (n, 2)."""
        check_is_fitted(self, "embedding_")
        new = self._placement.place(validate_data(self, X, dtype=FLOATS, reset=False))
        np.clip(new, -_FARTHEST, _FARTHEST, out=new)
        if self._fitted is None:
            return projected(new, self._axes)
        return place_among(*self._fitted, new, thread_count(self.n_jobs))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
