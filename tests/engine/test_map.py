"""`NeighborMap`, and the share of neighbours that a map keeps."""

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import load_digits, make_blobs
from sklearn.decomposition import PCA
from sklearn.utils.estimator_checks import check_estimator

from chunkviz import NeighborMap
from chunkviz.engine.map import cells, neighbours_kept, newcomers
from tests.helpers.maps import empty_share, triplets_in_order

DIGITS, CLASSES = load_digits(return_X_y=True)


def mapped(X):
    places = NeighborMap().fit_transform(X)
    assert (places.shape, places.dtype) == ((len(X), 2), np.float32) and np.isfinite(places).all()
    return places


def kept(X, places):
    return neighbours_kept(X, places, np.arange(min(len(X), 600))).mean()


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape)


def test_the_digits_keep_their_neighbours_and_part_into_islands():
    places = mapped(DIGITS)
    assert kept(DIGITS, places) > 0.54  # the flat view keeps 0.15
    assert triplets_in_order(DIGITS, places) > 0.67
    assert (CLASSES[KDTree(places).query(places, [2])[1][:, 0]] == CLASSES).mean() > 0.96
    assert empty_share(places) > 0.2


@pytest.mark.parametrize("columns", [2, 3, 4, 6, 10, 50])
@pytest.mark.parametrize("kind", ["uniform", "normal"])
def test_noise_is_one_even_cloud(kind, columns):
    places = mapped(getattr(np.random.default_rng(1), kind)(size=(3_000, columns)))
    assert empty_share(places) < 0.07  # t-SNE's forces leave over 0.2 in three columns


def test_a_rare_group_that_the_first_samples_miss_is_an_island():
    X = noise(12_000, 5)
    X[:15] = X[:15] / 4 + 6
    places = mapped(X)
    assert cdist(places[:15], places[15:]).min() > pdist(places[:15]).max()


def test_it_repeats_by_its_seed_on_any_number_of_threads():
    X = make_blobs(18_000, 5, random_state=0)[0]
    assert (NeighborMap(n_jobs=1).fit_transform(X) == NeighborMap(n_jobs=3).fit_transform(X, watch=len)).all()
    assert (NeighborMap(random_state=1).fit_transform(X[:200]) != mapped(X[:200])).any()


def test_rough_maps_come_early_and_settle_without_turning():
    shares, pictures = [], []
    fitted = NeighborMap().fit(DIGITS, progress=shares.append, watch=lambda rough: pictures.append((shares[-1], rough)))
    assert (np.diff(shares) > -1e-9).all() and shares[-1] == 1 and np.diff(shares).max() < 0.2
    assert 3 <= len(pictures) <= 6 and pictures[0][0] < 0.05
    misses = [np.linalg.norm(rough - fitted.embedding_) / np.linalg.norm(fitted.embedding_) for _, rough in pictures]
    assert misses == sorted(misses, reverse=True) and misses[0] < 0.7


@pytest.mark.parametrize("by_forest", [False, True])
def test_new_rows_land_among_their_kind_and_old_rows_stay(by_forest, monkeypatch):
    if by_forest:
        monkeypatch.setattr(newcomers, "_MOST_EXACT_QUERIES", 0)
        monkeypatch.setattr(newcomers, "_MOST_EXACT_PRODUCTS", 0)
    fitted = NeighborMap().fit(DIGITS[::2])
    before, places = fitted.embedding_.copy(), fitted.transform(DIGITS)
    assert (fitted.embedding_ == before).all() and (places[::2] == before).all()
    assert (CLASSES[::2][KDTree(before).query(places[1::2])[1]] == CLASSES[1::2]).mean() > 0.95
    assert np.isfinite(fitted.transform(DIGITS[:2] * 1e300)).all()


@pytest.mark.parametrize(
    "X",
    [noise(500, 1), noise(500, 2) * [1, 30], noise(500, 2) @ noise(2, 7), noise(2, 9), noise(3, 9)],
    ids=["one column", "two columns", "a plane", "two rows", "three rows"],
)
def test_what_is_flat_already_keeps_its_shape(X):
    fitted = NeighborMap().fit(X)
    true, shown = pdist(X), pdist(fitted.embedding_)
    np.testing.assert_allclose(shown / shown.max(), true / true.max(), atol=1e-4)
    assert (fitted.transform(X) == fitted.embedding_).all()


def test_two_columns_stay_the_right_way_round():
    X = np.column_stack([noise(200, 2) * [1, 30], np.ones(200)])
    assert all(np.corrcoef(X[:, axis], mapped(X)[:, axis])[0, 1] > 0.9999 for axis in (0, 1))


@pytest.mark.parametrize(("rows", "kinds"), [(1, 1), (900, 1), (50_000, 3), (4, 4), (50_000, 6), (3_000, 200)])
def test_copies_share_a_place_and_no_others_do(rows, kinds):
    kind = np.minimum(np.arange(rows), kinds - 1)  # the last kind is nearly all of the table
    places = mapped(noise(kinds, 5)[kind])
    assert (places == places[kind]).all() and len(np.unique(places, axis=0)) == kinds


def test_categories_alone_keep_their_neighbours():
    X = np.eye(3)[np.random.default_rng(0).integers(3, size=(2_000, 6))].reshape(2_000, -1)
    assert kept(X, mapped(X)) > 1.5 * kept(X, PCA(2).fit_transform(X))


@pytest.mark.parametrize("X", [DIGITS * 1e300, DIGITS * 1e-300, DIGITS + 1e12, np.vstack([DIGITS, DIGITS[1] * 1e24])])
def test_scales_offsets_and_a_stray_row_do_no_harm(X):
    assert kept(DIGITS, mapped(X)[: len(DIGITS)]) > 0.53


@pytest.mark.parametrize(
    ("X", "settings", "cause"),
    [
        ([[1, np.nan], [2, 3]], {}, "NaN"),
        ([[1, np.inf], [2, 3]], {}, "infinity"),
        ([["a", "b"]], {}, "string"),
        (np.empty((0, 3)), {}, "0 sample"),
        ([1, 2, 3], {}, "2D"),
        ([[1, 2]], {"n_jobs": 0}, "n_jobs"),
        ([[1, 2]], {"random_state": -1}, "random_state"),
    ],
)
def test_bad_input_names_its_cause(X, settings, cause):
    with pytest.raises(ValueError, match=cause):
        NeighborMap(**settings).fit(X)


def test_it_keeps_scikit_learns_conventions():
    check_estimator(NeighborMap())


def test_the_cells_push_nearly_as_all_the_rows_would():
    places = (noise(800, 2) * 6).astype(np.float32)
    tree, pushes = cells.divide(places), np.empty_like(places)
    cells.survey(places, tree)
    cells.push(tree, pushes, (0, len(tree.spans)))
    offsets = places[:, None] - places
    exact = (offsets / (1 + np.square(offsets).sum(axis=2, keepdims=True)) ** 2).sum(axis=1)
    assert np.linalg.norm(pushes - exact) < 0.2 * np.linalg.norm(exact)


def test_kept_is_the_overlap_of_the_two_lists_of_fifteen():
    X, rows = noise(400, 4), [7, 0, 399]
    true, shown = (np.argsort(cdist(Z[rows], Z))[:, 1:16] for Z in (X, X[:, :2]))
    assert neighbours_kept(X, X[:, :2], rows).tolist() == [
        len({*a} & {*b}) / 15 for a, b in zip(true, shown, strict=True)
    ]


def test_a_copy_is_as_good_as_its_twin():
    kind = np.arange(300) % 3
    assert kept(np.eye(3)[kind], noise(300, 2) + 100 * kind[:, None]) == 1


def test_a_map_of_one_spot_gains_nothing_from_a_sorted_table():
    assert neighbours_kept(np.arange(900)[:, None], np.zeros((900, 2)), range(10)).mean() < 0.2


def test_a_row_without_a_place_keeps_nothing_and_a_tiny_table_has_fewer_neighbours():
    X = noise(5, 2)
    assert neighbours_kept(X, X, range(5)).tolist() == [1] * 5
    assert neighbours_kept(X, np.vstack([X[:4], [np.nan, 0]]), range(5)).tolist() == [0.75] * 4 + [0]
    assert neighbours_kept(X, X * np.nan, [0]).tolist() == [0]
    assert neighbours_kept(X[:1], X[:1], [0]).tolist() == [1]
