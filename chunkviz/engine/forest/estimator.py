"""The random binary forest as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from chunkviz.common import Array, Progress, no_progress
from chunkviz.engine.forest.bins import Bins, bin_columns
from chunkviz.engine.forest.grow import Candidate, TreePlan, grow_tree, weigh_again
from chunkviz.engine.forest.query import Index, answer, answer_exactly, by_likeness, descend
from chunkviz.engine.kernels.simd import MOST_BYTE_COLUMNS
from chunkviz.engine.runtime import blocks, next_key, require_choice, require_whole, root_key, thread_count, thread_map
from chunkviz.engine.tree import AxisSplits, Status, Tree

SPLITS, METRICS = ("spread", "balance"), ("euclidean", "manhattan")
_DTYPES = (np.float64, np.float32, np.uint8)
_LARGEST = 1e150  # squares of larger differences overflow


def default_settings(rows: int, columns: int) -> dict[str, int]:
    """Settings that reach a recall@10 of 0.95 on the samples and on Fashion-MNIST."""
    return {
        "n_trees": 80,
        "leaf_size": max(32, int(2 * rows**0.5)),
        "max_depth": 40,
        "n_candidates": int(np.clip(round(columns**0.5), 1, 8)),
        "min_votes": 2,
    }


class RandomBinaryForest(ClassifierMixin, BaseEstimator):
    """Approximate nearest neighbours from trees that halve the rows near the median of one column.

    Parameters left as None are chosen from the data's size; `settings_` holds the values used.

    Parameters
    ----------
    n_trees : how many trees.
    leaf_size : a node with fewer rows is a leaf.
    max_depth : a node this deep is a leaf.
    n_candidates : how many columns each split draws and chooses from.
    split : take the column with the widest "spread" about its threshold, or the best "balance".
    min_votes : how many trees must lead to a row before its distance is measured.
    metric : "euclidean" or "manhattan".
    n_neighbors : how many neighbours vote in `predict`, and the default for `kneighbors`.
    """

    def __init__(
        self,
        n_trees: int | None = None,
        leaf_size: int | None = None,
        max_depth: int | None = None,
        n_candidates: int | None = None,
        split: str = "spread",
        min_votes: int | None = None,
        metric: str = "euclidean",
        random_state: Any = 0,
        n_jobs: int | None = -1,
        n_neighbors: int = 10,
    ) -> None:
        self.n_trees = n_trees
        self.leaf_size = leaf_size
        self.max_depth = max_depth
        self.n_candidates = n_candidates
        self.split = split
        self.min_votes = min_votes
        self.metric = metric
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.n_neighbors = n_neighbors

    def fit(self, X: Any, y: Any = None, *, progress: Progress = no_progress) -> Self:
        """Index X, which is not scaled. Give classes as y to use `predict`."""
        for name, least in (("n_trees", 1), ("leaf_size", 1), ("max_depth", 0), ("n_candidates", 1), ("min_votes", 1)):
            require_whole(name, getattr(self, name), least, optional=True)
        require_choice("split", self.split, SPLITS)
        require_choice("metric", self.metric, METRICS)
        if y is None:
            X = validate_data(self, X, dtype=_DTYPES, order="C", copy=True)
            self.__dict__.pop("classes_", None)
        else:
            X, y = validate_data(self, X, y, dtype=_DTYPES, order="C", copy=True)
            check_classification_targets(y)
            self.classes_, self._class_of = np.unique(y, return_inverse=True)
        self._data = _within_range(X)
        given = self.get_params()
        self.settings_ = {n: v if given[n] is None else int(given[n]) for n, v in default_settings(*X.shape).items()}
        size, depth, drawn = (self.settings_[name] for name in ("leaf_size", "max_depth", "n_candidates"))
        self._plan = TreePlan(size, depth, drawn, self.split == "spread")
        self._key = root_key(self.random_state)
        self.index_ = self._grow(bin_columns(X), progress)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = False
        return tags

    def _tree_key(self, tree: int) -> np.uint64:
        return np.uint64(next_key(self._key, tree))

    def _grow(self, bins: Bins, progress: Progress) -> Index:
        count, rows, threads = self.settings_["n_trees"], len(self._data), thread_count(self.n_jobs)
        orders = np.empty((count, rows), np.uint16 if rows <= 2**16 else np.int32)
        trees: list[tuple[Array, Array]] = []
        for batch in blocks(count, threads * max(1, 1_000_000 // rows)):
            trees += thread_map(
                lambda tree: grow_tree(bins, self._plan, self._tree_key(tree), orders[tree]),
                range(count)[batch],
                threads,
            )
            progress(batch.stop / count)
        roots = np.cumsum([0] + [len(tests) for tests, _ in trees[:-1]], dtype=np.int32)
        for (tests, _), root in zip(trees, roots, strict=True):
            tests["left"] += root
        tests, ranges = map(np.concatenate, zip(*trees, strict=True))
        return Index(tests, ranges, roots, orders)

    def kneighbors(self, X: Any, n_neighbors: int | None = None, return_distance: bool = True) -> Any:
        """Distances and rows of each query's min(n_neighbors, N) nearest rows found, nearest first."""
        distances, rows, _ = self.query(X, n_neighbors)
        return (distances, rows) if return_distance else rows

    def query(
        self, X: Any, n_neighbors: int | None = None, *, n_trees: int | None = None, min_votes: int | None = None
    ) -> tuple[Array, Array, Array]:
        """`kneighbors`, and the rows examined for each query; optionally with fewer trees or other votes."""
        queries, k = self._queries(X), self._count(n_neighbors)
        require_whole("n_trees", n_trees, 1, optional=True)
        require_whole("min_votes", min_votes or self.min_votes, 1, optional=True)
        index = self.index_._replace(roots=self.index_.roots[:n_trees])
        votes = int(min(min_votes or self.min_votes or self.settings_["min_votes"], len(index.roots)))
        threads, manhattan = thread_count(self.n_jobs), self.metric == "manhattan"
        order = by_likeness(index, queries)
        parts = thread_map(
            lambda part: answer(index, self._data, queries[order[part]], k, votes, manhattan),
            blocks(len(queries), max(32, -(-len(queries) // (4 * threads)))),
            threads,
        )
        distances, rows, examined = (np.concatenate(part)[np.argsort(order)] for part in zip(*parts, strict=True))
        return distances, rows, examined

    def exact_kneighbors(self, X: Any, n_neighbors: int | None = None) -> tuple[Array, Array]:
        """The true answer, by measuring every row."""
        queries = self._queries(X)
        return answer_exactly(self._data, queries, self._count(n_neighbors), self.metric == "manhattan")

    def predict(self, X: Any) -> Array:
        """The commonest class among each query's neighbours. A tie goes to the class with the nearest one."""
        rows = self.kneighbors(X, return_distance=False)
        if not hasattr(self, "classes_"):
            raise ValueError("predict needs classes: pass y to fit.")
        return self.classes_[majority(self._class_of[rows])]

    def hits(self, query: Any) -> list[Array]:
        """For one query, the rows in the leaf that each tree leads to."""
        point, index = self._one_query(query), self.index_
        leaves = index.roots.copy()
        descend(index, point, leaves)
        return [index.orders[tree, slice(*index.ranges[leaf])].astype(int) for tree, leaf in enumerate(leaves)]

    def tree(self, number: int) -> Tree[AxisSplits]:
        """One tree, unpacked from the index."""
        check_is_fitted(self)
        index, number = self.index_, range(len(self.index_.roots))[number]
        span = slice(*np.append(index.roots, len(index.tests))[number : number + 2])
        tests, (start, stop) = index.tests[span], index.ranges[span].T
        left, depth = tests["left"] - span.start, np.zeros(len(tests), np.int32)
        level, is_split = np.array([0]), left != np.arange(len(tests))
        while len(level := level[is_split[level]]):
            below = depth[level[0]] + 1
            level = np.concatenate([left[level], left[level] + 1])
            depth[level] = below
        reasons = [is_split, stop - start < self._plan.leaf_size, depth >= self._plan.max_depth]
        status = np.select(reasons, [Status.SPLIT, Status.SMALL, Status.DEEP], Status.IDENTICAL).astype(np.int32)
        splits = AxisSplits(tests["column"], tests["threshold"])
        return Tree.linked(index.orders[number].astype(np.int32), start, stop, depth, status, splits)

    def replay(self, number: int, path: str, bins: Bins) -> tuple[list[Candidate], Array, Candidate]:
        """The columns that a node weighed, the rows it counted, and its choice. `bins` is `bin_columns` of the data."""
        tree, key = self.tree(number), self._tree_key(number)
        for turn in path:
            key = np.uint64(next_key(key, int(turn == "E")))
        rows = np.sort(tree.rows(tree.find(path))).astype(self.index_.orders.dtype)
        return weigh_again(bins, rows, self._plan, key)

    def _count(self, n_neighbors: int | None) -> int:
        k = self.n_neighbors if n_neighbors is None else n_neighbors
        require_whole("n_neighbors", k, 1)
        return min(int(k), len(self._data))

    def _one_query(self, query: Any) -> Array:
        return np.asarray(self._queries(np.reshape(query, (1, -1)))[0])

    def _queries(self, X: Any) -> Array:
        """In the data's own type where that loses nothing, which is the fast path; otherwise in float64."""
        check_is_fitted(self)
        is_ready = type(X) is np.ndarray and X.dtype == self._data.dtype and X.shape[1:] == self._data.shape[1:]
        if not (is_ready and len(X) and not hasattr(self, "feature_names_in_") and np.isfinite(X).all()):
            X = validate_data(self, X, dtype=_DTYPES, reset=False)  # slower than a query, so not when it is idle
        with np.errstate(invalid="ignore", over="ignore"):
            narrowed = np.array(_within_range(X), self._data.dtype, order="C")
        is_exact = (X.dtype == narrowed.dtype or (narrowed == X).all()) and X.shape[1] <= MOST_BYTE_COLUMNS
        return narrowed if is_exact else np.array(X, float, order="C")


def _within_range(X: Array) -> Array:
    if X.dtype == np.float64 and max(X.max(), -X.min()) > _LARGEST:
        raise ValueError(f"Values beyond ±{_LARGEST:g} are too large to measure distances with; scale them first.")
    return X


def majority(classes: Array) -> Array:
    """The commonest entry of each row; of several, the one that comes first."""
    tagged = classes + (classes.max() + 1) * np.arange(len(classes))[:, None]
    _, which, counts = np.unique(tagged, return_inverse=True, return_counts=True)
    return classes[np.arange(len(classes)), counts[which].argmax(axis=1)]
