"""The search, also on plateaus, repeated recipes and wild results."""

import moocore
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from chunkviz import Search, read_table, search
from chunkviz.optimize.found import Found
from chunkviz.optimize.search import METHODS, regret
from chunkviz.tables.samples import Recipe, load_sample
from tests.helpers.paths import ANALYSIS

TABLE = load_sample("zdt1", Recipe(rows=500))
X, G = TABLE.decision_matrix(), TABLE.goal_matrix()


@given(st.integers(1, 25), st.integers(1, 30), st.integers(1, 4), st.sampled_from(METHODS), st.integers(0, 99))
def test_spends_its_budget_and_never_pays_twice(rows, budget, levels, method, seed):
    rng, asked = np.random.default_rng(seed), []
    data, goals = rng.integers(levels, size=(rows, 2)), rng.choice([0, 1, 2, np.nan], (rows, 2))
    found = search(data, lambda row: asked.append(row) or goals[row], budget, seed, method=method)
    assert found.evaluated.tolist() == asked
    assert len(set(asked)) == len(asked) == min(budget, rows)


def test_goals_of_other_rows_play_no_part():
    found = search(X, G.__getitem__, 24)
    others = np.full_like(G, 1e9)
    others[found.evaluated] = G[found.evaluated]
    assert search(X, others.__getitem__, 24).evaluated.tolist() == found.evaluated.tolist()


def test_best_is_nearest_the_ideal_among_the_evaluated():
    found = search(X, G.__getitem__, 20)
    seen = G[found.evaluated]
    assert found.best == found.evaluated[(((seen - seen.min(0)) / np.ptp(seen, axis=0)) ** 2).sum(1).argmin()]
    assert search(X, lambda row: None, 5).best is None


def test_a_row_with_no_answer_does_not_fix_the_number_of_goals():
    answers = iter([None, *G])
    assert search(X, lambda row: next(answers), 6).goals.shape == (6, 2)


@pytest.mark.parametrize("failure", [RuntimeError, KeyboardInterrupt])
@pytest.mark.parametrize("paid", [0, 3, 15])
def test_an_exception_keeps_the_work_and_the_search_resumes(failure, paid):
    asked = []

    def flaky(row):
        if len(asked) == paid:
            raise failure
        asked.append(row)
        return G[row]

    with pytest.raises(failure) as caught:
        search(X, flaky, 20)
    assert caught.value.found.evaluated.tolist() == asked
    found = search(X, lambda row: asked.append(row) or G[row], 20, resume=caught.value.found)
    assert found.evaluated.tolist() == asked
    assert len(set(asked)) == 20


def test_regret_is_zero_at_the_best_row_and_one_at_the_median():
    assert regret(np.array([[4.0], [0], [2], [10], [1]])).tolist() == pytest.approx([2, 0, 1, 5, 0.5])


def test_beats_chance():
    def mean(method):
        return np.mean([regret(G)[search(X, G.__getitem__, 24, s, method=method).evaluated].min() for s in range(12)])

    assert mean("guided") < 0.5 * mean("random")


def test_a_large_table_and_a_large_budget():
    data = np.random.default_rng(0).random((12_000, 2))
    found = search(data, lambda row: np.linalg.norm(data[row] - 0.3), 140)
    assert found.best == np.linalg.norm(data - 0.3, axis=1).argmin()


@pytest.mark.parametrize("aim", ["compromise", "front"])
def test_a_new_search_told_the_same_goes_on_the_same(aim):
    old = Search(X, 3, aim=aim)
    for _ in range(4):
        old.tell(rows := old.ask(4), G[rows])
    under_way, new = old.ask(2), Search(X, 3, aim=aim)
    new.tell(old.found.evaluated[::-1], old.found.goals[::-1])
    new.start(under_way)
    assert new.ask(4).tolist() == old.ask(4).tolist()


def test_no_row_is_asked_for_twice_whether_told_under_way_or_failed():
    hunt = Search(X[:30])
    hunt.tell([4, 5], [G[4], None])
    asked = [*hunt.ask(7), *hunt.ask(7)]
    hunt.tell(asked[:9], G[asked[:9]])
    asked += [*hunt.ask(100), *hunt.ask()]
    assert sorted(asked) == sorted(set(range(30)) - {4, 5})


def test_telling_again_corrects_and_a_bad_answer_changes_nothing():
    hunt = Search(X)
    hunt.tell([1, 2], [[1, 1], [2, 2]])
    assert hunt.found.best == 1
    hunt.tell(1, [3, 3])
    for rows, goals in (([7, 8], [[0, 0], [1]]), ([500], [[0, 0]]), ([-1], [[0, 0]]), ([7], [])):
        with pytest.raises(ValueError):
            hunt.tell(rows, goals)
    assert (hunt.found.evaluated.tolist(), hunt.found.best) == ([1, 2], 2)


def test_a_batch_spreads_out():
    data = np.random.default_rng(0).random((3000, 2))
    goals, known = np.linalg.norm(data - 0.3, axis=1), np.arange(12)
    (hunt := Search(data)).tell(known, goals[known])
    assert pdist(data[hunt.ask(4)]).mean() > 0.1


def test_weights_steer_the_compromise_and_the_front_is_covered():
    def found(seed, **aim):
        return search(X, G.__getitem__, 24, seed, **aim)

    first, second = ([G[found(seed, weights=w).best, 0] for seed in range(3)] for w in ([20, 1], [1, 20]))
    assert max(first) < min(second)
    volume = moocore.Hypervolume(ref=G.max(axis=0))
    ours, chance = (
        np.mean([volume(found(seed, **way).goals) for seed in range(5)])
        for way in ({"aim": "front"}, {"method": "random"})
    )
    assert volume(G) - ours < 0.5 * (volume(G) - chance)


def test_a_category_that_always_scores_the_same_does_not_hold_the_search():
    table = read_table(ANALYSIS / "flat-plateau.csv")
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


def test_copies_come_only_on_request_and_last():
    X = np.tile(np.arange(5.0), 3)[:, None]
    assert sorted(X[Search(X).ask(15), 0]) == [0, 1, 2, 3, 4]
    rows = Search(X, repeats=True).ask(15)
    assert sorted(X[rows[:5], 0]) == [0, 1, 2, 3, 4] and len(set(rows)) == 15


def test_a_wild_result_keeps_its_place_in_the_order():
    found = Found(np.arange(6), np.array([[52.0], [50], [5.5], [57], [54], [59]]))
    assert found.best == 2 and found.distances.argsort().tolist() == [2, 1, 0, 4, 3, 5]
