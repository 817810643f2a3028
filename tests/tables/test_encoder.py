"""Stray values and preparations, on their way into the matrix."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

from chunkviz import Project, load_sample, read_table
from chunkviz.engine.bulk import bulk_range
from chunkviz.engine.goals import pareto_front
from chunkviz.project.study import Study
from chunkviz.tables.samples import SAMPLES

RNG = np.random.default_rng(0)
EVEN = RNG.random(300)


@pytest.mark.parametrize(
    "strays",
    [
        [-999999999],
        [1e9, 1e6, -1e5],
        [-999] * 25,
        [-999] * 45 + [1e9],
        [-999, 999] * 45,
        [-9999, -999, 999, 9999],
        1e9 + EVEN[:6],
        [1e308, -1e308],
    ],
)
def test_strays_set_no_scale_and_are_named(strays):
    table = read_table(pd.DataFrame({"x": np.append(EVEN, strays)}))
    assert (table.decision_matrix()[:300] == read_table(pd.DataFrame({"x": EVEN})).decision_matrix()).all()
    assert np.bincount(Project(table).leaves).max() < 50 + len(strays)
    assert "in row 300" in table.notes[-1] and "very far out" in table.notes[-1]


@pytest.mark.parametrize(
    "values",
    [
        RNG.lognormal(0, 2, 5000),
        np.repeat(10.0 ** np.arange(-6, 0), 5),
        np.append(np.zeros(99), 1e6),
        np.append(EVEN, 1000 + EVEN[:20]),
        np.array([1, 2, 1e9]),
        np.append(np.zeros(100), 2020 + EVEN),
        np.repeat([0.001, 0.002, 1000], 20),
    ],
    ids=["skewed", "powers of ten", "all zero but one", "a small far group", "too few", "often off", "three levels"],
)
def test_what_is_only_wide_or_far_is_no_stray(values):
    assert bulk_range(values) == (values.min(), values.max())


@pytest.mark.parametrize("key", SAMPLES)
def test_no_sample_has_strays(key):
    assert not any("far out" in note for note in load_sample(key).notes)


def test_one_stray_goal_does_not_switch_pruning_off():
    frame = pd.DataFrame({"x": EVEN, "cost-": EVEN.copy()})
    clean = Project(frame, prune=True, prune_depth=0).leaves
    frame.loc[np.argsort(EVEN)[-2], "cost-"] = 1e9
    assert (clean < 0).mean() > 0.5
    assert ((Project(frame, prune=True, prune_depth=0).leaves < 0) == (clean < 0)).all()


def test_an_infinite_goal_is_the_best_or_the_worst():
    table = read_table(pd.DataFrame({"x": [1, 2, 3, 4], "gain+": [np.inf, 5, -np.inf, 4]}))
    assert pareto_front(table.goal_matrix()).tolist() == [0]
    assert Study(table).goals().scores[[0, 2]].tolist() == [1, 0]


def test_weights_scales_and_orders_reach_the_matrix_and_new_rows():
    rates, cuts = 10 ** RNG.uniform(-6, -1, 60), RNG.choice(["Fair", "Good", "Ideal"], 60)
    frame = pd.DataFrame({"rate": rates, "income": RNG.lognormal(size=60).round(1), "cut": cuts})
    project = Project(frame).prepare("rate", scale="log", weight=2).prepare("income", scale="rank")
    table = project.prepare("cut", order=["Fair", "Good", "Ideal"], weight=0.5).table
    wanted = np.column_stack([np.log(rates), rankdata(frame.income), np.unique(cuts, return_inverse=True)[1]])
    wanted = (wanted - wanted.min(axis=0)) / np.ptp(wanted, axis=0) * [1, 0.5, 0.25]
    assert table.decision_matrix() == pytest.approx(wanted, abs=1e-6)
    assert (table.decision_matrix(frame[:5]) == table.decision_matrix()[:5]).all()
    for feature, values in zip(table.features(["rate", "income"]), (rates, frame.income), strict=True):
        assert feature.unscaled(feature.scaled(np.asarray(values))) == pytest.approx(values)
