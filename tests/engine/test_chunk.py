import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.datasets import make_blobs
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from chunkviz import Chunk
from chunkviz.engine.plain_chunk import chunk
from chunkviz.engine.tree import Status
from tests.helpers.paths import REFERENCES

CASES = json.loads((REFERENCES / "where.json").read_text())["cases"]
RNG = np.random.default_rng(0)
X, GOALS = RNG.random((600, 5)), RNG.random((600, 2))
GOALS += X[:, :2] * 3
shapes = st.tuples(st.integers(1, 40), st.integers(1, 5))
cells = st.sampled_from([0.0, 1.0, 2.0]) | st.floats(allow_nan=False, allow_infinity=False)
tables = arrays(float, shapes, elements=cells)


def nodes_of(tree):
    return {tree.path(node): frozenset(tree.rows(node).tolist()) for node in range(len(tree))}


def within(data, labels):
    return sum(((data[labels == leaf] - data[labels == leaf].mean(axis=0)) ** 2).sum() for leaf in set(labels))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reproduces_the_original_program(case):
    given_ = case["settings"]
    model = Chunk(min_size=given_["min_split_size"], max_depth=given_["max_depth"], start="first")
    if given_["prune"]:
        model.set_params(prune=True, prune_depth=given_["prune_from_depth"], wriggle=given_["prune_margin"])
        model.fit(case["rows"], goals=lambda row: [-case["scores"][row]], goal_bounds=([-1], [0]))
    else:
        model.fit(case["rows"])
    tree = model.tree_
    for node, expected in zip(np.flatnonzero(tree.status != Status.PRUNED), case["nodes"], strict=True):
        assert tree.depth[node] == expected["depth"]
        assert sorted(tree.rows(node)) == expected["rows"]
        assert (tree.status[node] != Status.SPLIT) == expected["leaf"]
        if not expected["leaf"]:
            assert (tree.splits.west[node], tree.splits.east[node]) == (expected["west"], expected["east"])
            assert tree.splits.cut[node] == pytest.approx(expected["cut"], abs=1e-5)
            sides = {"west": tree.left[node], "east": tree.right[node]}
            dropped = [side for side, child in sides.items() if tree.status[child] == Status.PRUNED]
            assert dropped == ([expected["pruned"]] if expected["pruned"] else [])
    assert model.evaluated_.tolist() == (case["scored_rows"] or [])


@parametrize_with_checks([Chunk(max_leaves=3)])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@given(tables, st.integers(2, 6), st.integers(0, 3), st.none() | st.integers(1, 6), st.booleans())
def test_leaves_partition_any_table(data, min_size, refine, max_leaves, scale):
    model = Chunk(min_size=min_size, refine=refine, max_leaves=max_leaves, scale=scale).fit(data)
    tree = model.tree_
    assert sorted(np.concatenate([tree.rows(leaf) for leaf in tree.leaves])) == list(range(len(data)))
    assert tree.size.min() >= 1
    assert (tree.size[tree.status == Status.SPLIT] >= min_size).all()
    assert len(tree.leaves) <= (max_leaves or len(data))
    with np.errstate(over="ignore", invalid="ignore"):  # scikit-learn sums the input to check it
        assert (model.predict(data) == model.labels_).all()


@pytest.mark.parametrize("width", [1, 3, 4, 17, 64, 87, 150])
def test_the_cut_follows_the_cosine_rule_at_any_width(width):
    data = np.random.default_rng(width).normal(size=(50, width))
    splits = Chunk(max_depth=1, scale=False).fit(data).tree_.splits

    def distances(row):
        return np.linalg.norm(data - data[row], axis=1) / width**0.5

    a, b = distances(splits.west[0]), distances(splits.east[0])
    assert (splits.west[0], splits.east[0]) == (distances(splits.first[0]).argmax(), a.argmax())
    assert splits.cut[0] == pytest.approx(np.mean((a**2 + a.max() ** 2 - b**2) / (2 * a.max())), rel=1e-5)


def test_leaves_say_why_they_stopped():
    assert Chunk().fit([[1.0, 2.0]]).tree_.status.tolist() == [Status.SMALL]
    assert Chunk().fit(np.ones((9, 2))).tree_.status.tolist() == [Status.IDENTICAL]
    assert Chunk(max_depth=0).fit(X).tree_.status.tolist() == [Status.DEEP]
    assert Chunk(max_leaves=1).fit(X).tree_.status.tolist() == [Status.ENOUGH_LEAVES]


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("change", [lambda x: x + 1.7e9, lambda x: x * 1e300, lambda x: x * 1e-200])
def test_offsets_and_magnitudes_change_nothing(change, scale):
    data = np.round(X * 1024) / 1024
    assert (Chunk(scale=scale).fit(change(data)).labels_ == Chunk(scale=scale).fit(data).labels_).all()


def test_a_constant_column_changes_nothing():
    assert (Chunk().fit(np.column_stack([X, np.full(len(X), 7)])).labels_ == Chunk().fit(X).labels_).all()


def test_one_wild_value_does_not_merge_the_other_rows():
    data = np.append(np.arange(20.0), -1e12)[:, None]
    assert len(set(Chunk(min_size=2).fit(data).labels_)) == 21


@pytest.mark.parametrize("refine", [0, 2])
@pytest.mark.parametrize("depth", [1, 3, 9])
def test_threads_change_nothing(refine, depth):
    data = np.random.default_rng(1).random((30_000, 10))
    one, *others = (Chunk(refine=refine, max_depth=depth, n_jobs=n).fit(data) for n in (1, 2, 5))
    for other in others:
        assert (other.tree_.order == one.tree_.order).all()
        assert (other.tree_.status == one.tree_.status).all()
        assert (other.predict(data) == one.labels_).all()


@given(st.integers(2, 80), st.integers(0, 8), st.integers(0, 50))
def test_tighter_limits_only_trim(min_size, depth, seed):
    whole = Chunk(min_size=2, random_state=seed).fit(X).tree_
    small = Chunk(min_size=min_size, max_depth=depth, random_state=seed).fit(X).tree_
    assert nodes_of(small).items() <= nodes_of(whole).items()
    assert whole.trimmed(min_size, depth).status.tolist() == small.status.tolist()


@given(st.floats(0, 0.5), st.floats(0, 0.5), st.integers(0, 50))
def test_smaller_wriggle_only_trims(a, b, seed):
    tight, loose = (Chunk(prune=True, wriggle=w, random_state=seed).fit(X, goals=GOALS) for w in sorted([a, b]))
    assert nodes_of(tight.tree_).items() <= nodes_of(loose.tree_).items()
    assert set(tight.evaluated_) <= set(loose.evaluated_)


@pytest.mark.parametrize("rule", ["score", "pareto"])
def test_a_goal_function_is_asked_once_and_only_about_live_poles(rule):
    asked = []
    model = Chunk(prune=True, rule=rule, wriggle=0.1)
    model.fit(X, goals=lambda row: asked.append(row) or GOALS[row], goal_bounds=(GOALS.min(0), GOALS.max(0)))
    tree = model.tree_
    live = (tree.status == Status.SPLIT) & (tree.depth >= 2)
    assert sorted(asked) == model.evaluated_.tolist() == sorted({*tree.splits.west[live], *tree.splits.east[live]})
    assert (model.labels_ == -1).any()
    assert (model.labels_ == Chunk(prune=True, rule=rule, wriggle=0.1).fit(X, goals=GOALS).labels_).all()


@pytest.mark.parametrize(
    ("rule", "goals", "kept"),
    [
        ("pareto", [[0, 0], [1, 1]], [True, False]),
        ("pareto", [[0, 1], [1, 0]], [True, True]),
        ("pareto", [[1, 1], [1, 1]], [True, True]),
        ("score", [[1, 1], [0, 0]], [False, True]),
        ("score", [[0, np.nan], [1, 1]], [True, True]),
        ("pareto", [[0, -np.inf], [1, 1]], [True, True]),
    ],
)
def test_which_half_goes(rule, goals, kept):
    model = Chunk(prune=True, prune_depth=0, rule=rule).fit([[0], [1]], goals=goals)
    assert (model.labels_ >= 0).tolist() == kept


def test_wriggle_in_standard_deviations():
    scores = np.sqrt((((GOALS.max(0) - GOALS) / np.ptp(GOALS, axis=0)) ** 2).mean(axis=1))
    in_sd = Chunk(prune=True, wriggle=0.3, wriggle_unit="sd").fit(X, goals=GOALS)
    assert (in_sd.labels_ == Chunk(prune=True, wriggle=0.3 * scores.std()).fit(X, goals=GOALS).labels_).all()


def test_max_leaves_splits_the_widest_leaf_first():
    for leaves in range(2, 9):
        before, after = (Chunk(max_leaves=n, scale=False).fit(X).tree_ for n in (leaves, leaves + 1))
        widest = max(before.leaves, key=lambda leaf: X[before.rows(leaf)].var(axis=0).sum() * before.size[leaf])
        assert set(nodes_of(after)) - set(nodes_of(before)) == {before.path(widest) + turn for turn in "WE"}


@pytest.mark.parametrize("rounds", [1, 2, 4])
def test_refine_matches_the_plain_recipe(rounds):
    west = Chunk(max_depth=1, scale=False).fit(X).labels_ == 0
    for _ in range(rounds):
        x = X @ (X[~west].mean(axis=0) - X[west].mean(axis=0))
        west = x < x.mean()
    model = Chunk(max_depth=1, scale=False, refine=rounds).fit(X)
    assert ((model.labels_ == 0) == west).all()
    assert (model.tree_.splits.west[0], model.tree_.splits.east[0]) == (x.argmin(), x.argmax())


def test_works_in_a_pipeline_and_survives_pickling():
    data, _ = make_blobs(200, random_state=0)
    pipeline = make_pipeline(StandardScaler(), Chunk())
    labels = pipeline.fit_predict(data)
    assert (pickle.loads(pickle.dumps(pipeline)).predict(data) == labels).all()


@pytest.mark.parametrize(
    ("settings", "fit", "words"),
    [
        ({"min_size": 1}, {}, "min_size"),
        ({"max_depth": -1}, {}, "max_depth"),
        ({"wriggle": float("nan")}, {}, "wriggle"),
        ({"rule": "best"}, {}, "rule"),
        ({"random_state": -1}, {}, "random_state"),
        ({"prune": True}, {}, "needs goals"),
        ({"prune": True}, {"goals": GOALS[:5]}, "600 rows"),
        ({"prune": True}, {"goals": len}, "goal_bounds"),
        ({"prune": True}, {"goals": GOALS, "goal_bounds": ([1, 1], [0, 0])}, "goal_bounds"),
        ({"prune": True}, {"goals": lambda row: [1], "goal_bounds": ([0, 0], [1, 1])}, "the others 2"),
    ],
)
def test_bad_settings_are_named(settings, fit, words):
    with pytest.raises(ValueError, match=words):
        Chunk(**settings).fit(X, **fit)


@given(st.integers(0, 999), st.integers(1, 200), st.integers(1, 6), st.integers(2, 30), st.integers(0, 6))
def test_the_plain_chunk_equals_the_kernel(seed, rows, columns, min_size, depth):
    X = np.random.default_rng(seed).random((rows, columns))
    X = np.vstack([X, X[:1], X[:1]])
    tree = Chunk(min_size, depth, scale=False, start="first").fit(X).tree_
    leaves = chunk(X, np.arange(len(X)), min_size, depth)
    assert [leaf.tolist() for leaf in leaves] == [sorted(tree.rows(leaf)) for leaf in tree.leaves]
