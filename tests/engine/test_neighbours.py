"""`nearest_neighbours`."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from chunkviz.engine.neighbours import nearest_neighbours


def table(rows, columns, dimensions=6):
    rng = np.random.default_rng(0)
    return rng.normal(size=(rows, dimensions)) @ rng.normal(size=(dimensions, columns))


def checked_recall(X, k, indices, distances):
    """Of the first 300 rows, once the lists are seen to be well formed."""
    assert (indices.dtype, distances.dtype, indices.shape) == (np.int32, np.float32, (len(X), k))
    assert (indices != np.arange(len(X))[:, None]).all()
    assert (np.diff(np.sort(indices), axis=1) > 0).all() and (np.diff(distances, axis=1) >= 0).all()
    true = cdist(X[:300], X)
    np.testing.assert_allclose(distances[:300], np.take_along_axis(true, indices[:300], 1), rtol=1e-4)
    return (distances[:300] <= np.sort(true)[:, [k]] * 1.0001).mean()


@pytest.mark.parametrize(
    ("rows", "columns", "k", "least"),
    [
        (900, 7, 15, 1),
        (700, 300, 5, 1),
        (6_000, 7, 15, 0.99),
        (4_500, 130, 15, 0.99),
        (4_500, 7, 1, 0.99),
        (4_500, 7, 70, 0.99),
    ],
)
def test_it_is_exact_on_small_tables_and_nearly_so_on_large(rows, columns, k, least):
    X = table(rows, columns)
    assert checked_recall(X, k, *nearest_neighbours(X, k)) >= least


@pytest.mark.parametrize(("rows", "kinds"), [(50, 1), (5_000, 1), (5_000, 40)])
def test_copies_are_each_others_neighbours(rows, kinds):
    X = table(kinds, 4)[np.arange(rows) % kinds]
    assert checked_recall(X, 10, *nearest_neighbours(X, 10)) == 1


@pytest.mark.parametrize("rows", [1, 2, 5])
def test_a_table_with_too_few_rows_gives_all_the_others(rows):
    indices, _ = nearest_neighbours(table(rows, 3), 5)
    assert [sorted(near) for near in indices.tolist()] == [[j for j in range(rows) if j != i] for i in range(rows)]


def test_threads_do_not_change_the_answer():
    X = table(18_000, 12, 12)
    for one, several in zip(nearest_neighbours(X, 5), nearest_neighbours(X, 5, n_jobs=3), strict=True):
        assert (one == several).all()


def test_a_huge_stray_value_does_not_make_the_other_rows_alike():
    X = table(400, 5)
    X[-1, 0] = 1e25
    assert checked_recall(X, 5, *nearest_neighbours(X, 5)) == 1


@pytest.mark.parametrize(("X", "k", "cause"), [([[0.0], [np.nan]], 1, "NaN"), ([[0.0], [1.0]], 0, "k must be")])
def test_bad_input_names_its_cause(X, k, cause):
    with pytest.raises(ValueError, match=cause):
        nearest_neighbours(X, k)
