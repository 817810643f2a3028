import numpy as np
import pandas as pd
import pytest

from chunkviz import Project, search
from chunkviz.engine.slips import doubted_factors
from chunkviz.features.runs.records.next_runs import run_status
from chunkviz.features.runs.words import stray_sentence

RESULTS = [89.97, 54.51, 71.42, 58.59, 25.29, 76.1, 54.04, 45.96, 57.71, 46.22, 77.27]


@pytest.mark.parametrize(("slip", "meant"), [(1250, 125), (1400, 140), (1500, 150), (6600, 66), (5.2, 52), (20, None)])
def test_a_slip_is_named_with_the_least_correction(slip, meant):
    project = Project(pd.DataFrame({"x": np.arange(12) ** 2, "cost-": [*RESULTS, slip]}))
    said = stray_sentence(project.table, run_status(project, 0))
    assert f"a slip for {meant}." in said if meant else said == ""


def test_most_slips_are_named_and_few_clean_results():
    draws = np.random.default_rng(0).uniform(20, 90, (100, 12))
    for factor, least, most in ((10, 90, 100), (0.1, 70, 100), (1, 0, 2)):
        assert least <= sum((doubted_factors(values * [factor, *[1] * 11]) != 1).any() for values in draws) <= most


def test_the_noise_of_arithmetic_makes_no_new_recipe():
    frame = pd.DataFrame({"t": [30, 30.000000000000004, 30.001, 0, 0.3 - 0.1 - 0.2, np.nan], "y+": np.nan})
    assert len(run_status(Project(frame), 6).rows) == 4


def test_noise_does_not_hide_a_plateau_from_the_search():
    rng = np.random.default_rng(0)
    is_fixed, knob = np.arange(400) < 200, np.tile(np.linspace(0, 1, 200), 2)
    loss = np.where(is_fixed, rng.normal(1, 0.1, 400), 20 * (knob - 0.37) ** 2)
    runs = [search(np.column_stack([is_fixed, knob]), loss.__getitem__, 32, seed) for seed in range(8)]
    assert sum(found.goals.min() < loss[is_fixed].min() for found in runs) >= 7


def test_results_that_look_wild_beside_a_plateau_are_not_taken_for_part_of_it():
    rng = np.random.default_rng(0)
    kind, knobs = rng.integers(2, size=600), rng.random((600, 2))
    bowl = ((knobs - 0.4) ** 2).sum(axis=1)
    loss = np.where(kind, 1 + rng.normal(0, 0.05, 600), bowl / np.quantile(bowl, 0.1))
    X = np.column_stack([0.7 * np.eye(2)[kind], knobs])
    assert sum(search(X, loss.__getitem__, 32, seed).goals.min() < loss[kind == 1].min() for seed in range(8)) >= 6
