"""The search and the shortlist on plateaus, repeated recipes, wild results and several peaks."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from chunkviz import Project, Search, read_table, search, shortlist
from chunkviz.engine.peaks import basins
from chunkviz.engine.slips import slip_factors
from chunkviz.features.evolve.records import arenas, replay
from chunkviz.features.options import words
from chunkviz.features.options.records.cards import shortlist_cards
from chunkviz.features.options.records.weighing import weigh
from chunkviz.features.runs import words as run_words
from chunkviz.features.runs.records.next_runs import run_status
from chunkviz.optimize.search import Found
from chunkviz.project.weights import set_weights, weights_of
from chunkviz.tables.samples import load_sample

INPUTS = Path(__file__).parent / "inputs" / "analysis"


def test_a_category_that_always_scores_the_same_does_not_hold_the_search():
    table = read_table(INPUTS / "flat-plateau.csv")
    X, G = table.decision_matrix(), table.goal_matrix()
    assert all(search(X, G.__getitem__, 32, seed).goals.min() < 1 for seed in range(10))


@pytest.mark.parametrize(("levels", "noise"), [([1], 0.01), ([1, 1.3], 0)])
def test_nor_does_a_noisy_plateau_or_one_behind_another(levels, noise):
    rng = np.random.default_rng(0)
    kind, knobs = rng.integers(len(levels) + 1, size=600), rng.random((600, 2))
    bowl = ((knobs - 0.4) ** 2).sum(axis=1)
    loss = np.where(kind, np.array([0, *levels])[kind] + rng.normal(0, noise, 600), bowl / np.quantile(bowl, 0.2))
    X = np.column_stack([0.7 * np.eye(len(levels) + 1)[kind], knobs])
    assert sum(search(X, loss.__getitem__, 32, seed).goals.min() < 0.95 for seed in range(8)) >= 7


def test_a_recipe_is_suggested_once_and_never_after_it_was_measured():
    project = Project(read_table(INPUTS / "repeated-candidates.csv"))
    frame = project.table.frame
    recipes = list(frame[project.table.decisions].itertuples(index=False))
    measured = {recipes[row] for row in frame.dropna().index}
    suggested = [recipes[row] for row in run_status(project, 96).rows]
    assert sorted(suggested) == sorted(set(recipes) - measured)


def test_a_recipe_that_was_run_outside_the_filter_is_not_suggested():
    frame = pd.DataFrame({"x": [1, 2, 3] * 2, "week!": list("aaabbb"), "y+": [5, 6, *[np.nan] * 4]})
    assert len(run_status(Project(frame).choose(filter={"week!": ["b"]}), 3).rows) == 1


def test_a_blank_is_not_the_same_recipe_as_the_median():
    frame = pd.DataFrame({"x": [1, 2, 3, np.nan, 3], "y+": [5, 6, 7, np.nan, np.nan]})
    assert run_status(Project(frame), 3).rows == [3]
    now = run_status(Project(frame.drop(3)), 3)
    assert run_words.none_left_sentence(now) == "No new recipe is left to try: 1 untried row repeats a run."


def test_copies_come_only_on_request_and_last():
    X = np.tile(np.arange(5.0), 3)[:, None]
    assert sorted(X[Search(X).ask(15), 0]) == [0, 1, 2, 3, 4]
    rows = Search(X, repeats=True).ask(15)
    assert sorted(X[rows[:5], 0]) == [0, 1, 2, 3, 4] and len(set(rows)) == 15


@pytest.mark.parametrize(("slips", "factors"), [([720], [10]), ([7.2], [0.1]), ([850, 6600], [10, 100]), ([110], [1])])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_slipped_decimal_point_is_found(slips, factors, sign):
    values = sign * np.array([*slips, 55, 61, 64, 70, 72, 78, 83, 90])
    assert slip_factors(values).tolist() == [*factors, *[1] * 8]


def test_ordinary_results_hold_no_slip():
    rng = np.random.default_rng(0)
    for draw in (lambda: rng.normal(50, 10, 12), lambda: rng.uniform(0, 1, 12), lambda: rng.normal(0, 1, 12)):
        assert sum((slip_factors(draw()) != 1).any() for _ in range(100)) <= 3


def test_a_tenfold_slip_is_named_and_moves_no_other_row():
    x = np.linspace(0, 1, 21)
    clean = pd.DataFrame({"x": x, "cost-": 40 + 50 * x, "gain+": x})
    slipped = clean.assign(**{"cost-": np.where(x == x[16], 10, 1) * clean["cost-"]})
    before, after = (run_status(Project(frame), 0) for frame in (clean, slipped))
    assert before.found.best == after.found.best == 10
    assert run_words.stray_sentence(Project(clean).table, before) == ""
    said = run_words.stray_sentence(Project(slipped).table, after)
    assert "row 16, cost- = 800" in said and "10 times too large, a slip for 80." in said


def test_a_wild_result_keeps_its_place_in_the_order():
    found = Found(np.arange(6), np.array([[52.0], [50], [5.5], [57], [54], [59]]))
    assert found.best == 2 and found.distances.argsort().tolist() == [2, 1, 0, 4, 3, 5]


@pytest.mark.parametrize("weights", [(25, 50, 50), (50, 50, 50), (90, 10, 30), (0, 100, 0)])
@pytest.mark.parametrize("k", [2, 5])
def test_options_and_next_runs_name_the_same_best_row(weights, k):
    project = Project(load_sample("cars"))
    set_weights(project, dict(zip(project.table.goals, weights, strict=True)))
    listed = shortlist_cards(project.study, k, "goals", 0, {})
    weighing = weigh(project.study, listed, weights_of(project))
    named = (
        [weighing.better_row] if weighing.better_row else [c.name for c in listed.cards if c.letter in weighing.winners]
    )
    assert project.table.row_name(run_status(project, 0).found.best) in named


@pytest.mark.parametrize("method", ["chunk", "sharing", "crowding"])
def test_each_peak_that_evolution_held_is_an_option(method):
    table = replay.last_population(arenas.ARENAS["falling"], replay.Side(method), 2500, 0)
    places = table.numbers(table.decisions[0])[[option.row for option in shortlist(table)]]
    assert sorted(places) == pytest.approx([0.1, 0.3, 0.5, 0.7, 0.9], abs=0.02)


def test_a_low_hill_is_offered_until_the_goal_is_shuffled():
    rng = np.random.default_rng(0)
    x, y = rng.random((2, 2000))
    height = sum(top * np.exp(-((x - at) ** 2 + (y - at) ** 2) / 0.03) for top, at in ((1, 0.25), (0.3, 0.8)))
    for values, peaks in ((height, 2), (rng.permutation(height), 1)):
        listed = shortlist_cards(Project(pd.DataFrame({"x": x, "y": y, "h+": values})).study, 3, "goals", 0, {})
        assert listed.pool.peaks == peaks and len(listed.cards) == 3
        assert ("separate peaks" in words.pool_sentence(listed)) == (peaks > 1)
        assert peaks == 1 or listed.rows[-1] == np.where(x + y > 1.3, height, 0).argmax()


@pytest.mark.parametrize("columns", [1, 2, 5])
def test_noise_and_one_bowl_have_one_peak(columns):
    rng = np.random.default_rng(columns)
    points = rng.random((200, columns))
    for costs in (rng.normal(size=200), ((points - 0.4) ** 2).sum(axis=1)):
        assert not basins(points, costs).any()
