"""`Groups`, the estimator."""

import numpy as np
import pytest
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

from chunkviz import Groups
from chunkviz.engine.groups.valley import valley


def blobs(centres, rows=300, seed=0):
    classes = np.arange(rows) % len(centres)
    return np.array(centres, float)[classes] + np.random.default_rng(seed).normal(size=(rows, len(centres[0]))), classes


IN_A_LINE = blobs([[0, 0], [10, 0], [30, 0]])
SHAPES = {
    "three in a line": IN_A_LINE,
    "one column": blobs([[0], [9]]),
    "thirty columns": blobs(10 * np.eye(30)[:4], 600),
    "moons": make_moons(600, noise=0.06, random_state=0),
    "rings": make_circles(900, noise=0.04, factor=0.45, random_state=0),
}


@pytest.mark.parametrize("name", SHAPES)
def test_groups_follow_the_gaps(name):
    X, classes = SHAPES[name]
    found = Groups().fit(X)
    assert (found.n_groups_, found.separated_) == (classes.max() + 1, True)
    assert adjusted_rand_score(classes, found.labels_) > 0.98


@pytest.mark.parametrize("draw", ["random", "standard_normal", "standard_exponential", "standard_cauchy"])
@pytest.mark.parametrize("shape", [(100, 1), (500, 2), (300, 20)])
def test_noise_is_only_sliced(draw, shape):
    found = Groups().fit(getattr(np.random.default_rng(1), draw)(shape))
    assert (found.separated_, found.n_masses_) == (False, 1) and found.n_groups_ >= 2


def test_rounding_and_unrelated_categories_open_no_gaps():
    rng = np.random.default_rng(0)
    assert not Groups().fit(rng.integers(1, 6, (600, 2))).separated_
    assert not Groups().fit(np.column_stack([rng.random((600, 3)), rng.integers(2, size=(600, 2))])).separated_


@pytest.mark.parametrize("rows", [500, 2_000])
def test_one_real_gap_is_neither_hidden_nor_multiplied_by_unrelated_categories(rows):
    rng = np.random.default_rng(0)
    is_saver = rng.random(rows) < 0.6
    amounts = np.column_stack([rng.normal(0, 0.13, (rows, 2)), is_saver * rng.normal(0.55, 0.13, rows)])
    categories = np.column_stack([rng.integers(2, size=(rows, 2)), 0.7 * np.eye(3)[rng.integers(3, size=rows)]])
    assert adjusted_rand_score(is_saver, Groups().fit_predict(np.hstack([amounts, categories]))) > 0.9


def test_a_few_odd_codes_do_not_make_a_gap_of_a_yes_or_no():
    rng = np.random.default_rng(0)
    flag = np.r_[0.5, 0.5, rng.integers(2, size=398)]
    assert not Groups().fit(np.column_stack([rng.random((400, 3)), flag])).separated_


def test_a_number_of_groups_joins_across_the_narrowest_gap_or_slices():
    X, classes = IN_A_LINE
    one, two, four = (Groups(count).fit(X) for count in (1, 2, 4))
    assert adjusted_rand_score(classes == 2, two.labels_) == 1 and two.separated_
    assert (four.n_groups_, four.separated_, four.n_masses_) == (4, False, 3)
    assert all(len(set(classes[four.labels_ == group])) == 1 for group in range(4))
    assert not one.labels_.any() and not one.separated_
    assert np.bincount(two.labels_).tolist() == [200, 100]


@pytest.mark.parametrize("count", [None, 2, 5])
def test_new_rows_take_the_steps_that_the_fitted_ones_did(count):
    X, _ = SHAPES["rings"]
    found = Groups(count).fit(X)
    assert (found.predict(X) == found.labels_).all()
    assert (found.predict(X + 1e-4) == found.labels_).mean() > 0.99


def test_a_large_table_is_labelled_whole_with_progress():
    (X, classes), told = blobs([[0, 0], [12, 0], [0, 12]], 30_000), []
    assert adjusted_rand_score(classes, Groups().fit(X, progress=told.append).labels_) == 1
    assert told == sorted(told) and told[-1] == 1 and np.diff(told).max() < 0.3


@pytest.mark.parametrize(("factor", "offset"), [(1e300, 0), (1e-300, 0), (1, 1e9)])
def test_units_do_not_matter(factor, offset):
    X, classes = IN_A_LINE
    assert adjusted_rand_score(classes, Groups().fit_predict(X * factor + offset)) == 1


def test_rows_that_are_alike_are_never_parted():
    assert Groups().fit(np.ones((40, 3))).n_groups_ == 1
    assert Groups(5).fit(np.repeat([[0.0], [1.0]], 20, axis=0)).n_groups_ == 2


@pytest.mark.parametrize("count", [0, 2.5, "3", 301])
def test_a_number_that_cannot_be_is_refused(count):
    with pytest.raises(ValueError, match="n_groups"):
        Groups(count).fit(IN_A_LINE[0])


def test_a_valley_needs_enough_rows_to_be_sure():
    def surprise(rows, apart):
        return valley(np.linspace(-1, 0, rows), np.linspace(0, 1, rows) + apart, np.empty(0)).surprise

    assert surprise(200, 0) < 1 < surprise(8, 0.5) < 3.5 < surprise(200, 0.5)


def test_it_keeps_scikit_learns_conventions():
    check_estimator(Groups())
