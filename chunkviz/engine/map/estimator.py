"""The neighbour map as a scikit-learn transformer."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from chunkviz.common import Array, Progress, no_progress, part_of
from chunkviz.engine.components import projected
from chunkviz.engine.inputs import validate_data
from chunkviz.engine.map.copies import first_copies
from chunkviz.engine.map.flat import flat_axes, homes_of, loses_nothing
from chunkviz.engine.map.layout import lay_out
from chunkviz.engine.map.newcomers import place_among
from chunkviz.engine.neighbours import FLOATS, points_of, rearranged, sketch_of, tree_order
from chunkviz.engine.placement import Placement
from chunkviz.engine.runtime import root_key, thread_count


class NeighborMap(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A map in two dimensions on which each row lies beside its nearest rows. X is not scaled.

    Identical rows share one place. Rows that lie in a plane already, as two columns or three rows do, keep their
    shape. Otherwise the sizes of islands, and the distances between them, mean little.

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
        points = points_of(X, placement, threads, part_of(progress, 0, 100))
        firsts = first_copies(points, part_of(progress, 1, 100))
        rows = np.flatnonzero(firsts == np.arange(len(X)))
        axes = flat_axes(points, rows, placement.stretch > 0, key)
        flat = projected(points, axes, threads, part_of(progress, 2, 100))
        is_flat = len(rows) <= 3 or loses_nothing(points, flat)
        if watch:
            watch(flat.copy() if is_flat else homes_of(flat))
        if is_flat:
            embedding, fitted = flat, None
        else:
            sketch = sketch_of(points, rows, key, threads, part_of(progress, 3, 100))
            rows = tree_order(sketch, rows, key, threads, part_of(progress, 4, 100, 2))
            points, sketch = rearranged(points, sketch, rows, part_of(progress, 6, 100))
            point_of, homes = np.empty(len(X), np.int32), homes_of(flat.take(rows, axis=0))
            point_of[rows] = np.arange(len(rows))
            point_of = point_of[firsts]
            show = (lambda rough: watch(rough.take(point_of, axis=0))) if watch else None
            places = lay_out(points, sketch, homes, key, threads, part_of(progress, 7, 100, 93), show)
            embedding, fitted = places.take(point_of, axis=0), (points, places)
        self._placement, self._axes, self._fitted, self.embedding_ = placement, axes, fitted, embedding
        progress(1.0)
        return self

    def fit_transform(self, X: Any, y: Any = None, **options: Any) -> Array:
        """Fit, with the options of `fit`, and return the places. (n, d) to (n, 2)."""
        return self.fit(X, y, **options).embedding_.copy()

    def transform(self, X: Any) -> Array:
        """Places for new rows, among their nearest fitted rows, which stay where they are. (n, d) to (n, 2)."""
        check_is_fitted(self, "embedding_")
        new = points_of(validate_data(self, X, dtype=FLOATS, reset=False), self._placement)
        if self._fitted is None:
            return projected(new, self._axes)
        return place_among(*self._fitted, new, thread_count(self.n_jobs))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
