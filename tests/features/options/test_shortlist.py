import numpy as np
import pandas as pd
import pytest

from chunkviz import Project, TableError, read_table, shortlist
from chunkviz.engine.goals import pareto_front
from chunkviz.features.options.records.cards import comparison, shortlist_cards
from chunkviz.features.options.words import caveats
from chunkviz.present.words import cells_of
from chunkviz.project.limits import qualifying
from chunkviz.project.study import Study
from chunkviz.tables.samples import load_sample
from tests.helpers.oracle import check_rule
from tests.helpers.paths import ANALYSIS
from tests.helpers.tables import YES_NO_GOAL

OPTUNA = ANALYSIS / "optuna-infeasible.csv"


def test_cards_give_a_yes_no_goal_in_words_and_count_broken_trials():
    project = Project(read_table(YES_NO_GOAL.encode())).set_roles({"passed": "minimize"})
    assert cells_of(project.table, "passed", [0, 1, 4]) == ["Yes", "No", "missing"]
    assert cells_of(project.table, "cost-", [0]) == ["3"]
    found = shortlist_cards(Project(read_table(OPTUNA)).study, 3, "goals", 0, {})
    assert (found.unfinished, found.infeasible) == (0, len(read_table(OPTUNA)) - 28)


CARS = load_sample("cars")


def table_of(**columns):
    return read_table(pd.DataFrame(columns).rename(columns=lambda n: n.replace("_", "-")).to_csv(index=False).encode())


@pytest.mark.parametrize("space", ["goals", "decisions"])
@pytest.mark.parametrize("key", ["cars", "diamonds", "demo", "guns", "dtlz2"])
def test_niches_share_out_the_front_and_rules_tell_the_truth(key, space):
    table = load_sample(key)
    options = shortlist(table, 5, space)
    pool = np.concatenate([option.members for option in options])
    assert len(options) == 5
    assert sorted(pool) == pareto_front(table.goal_matrix()).tolist()
    assert any(option.rule for option in options)
    for option in options:
        points = table.matrix(getattr(table, space)).astype(float)
        offsets = np.linalg.norm(points - points[option.members].mean(axis=0), axis=1)
        assert offsets[option.row] == pytest.approx(offsets[option.members].min())
        assert option.row in option.members
        if option.rule:
            assert option.row in check_rule(table, option.rule, option.members, pool)


def test_limits():
    limits = {"horsepower": (60, 120), "origin": ["Japan", "Europe"], "name": "TOYOTA", "year": (None, 1979)}
    cars = CARS.frame
    expected = cars.horsepower.between(60, 120) & (cars.origin != "USA") & cars.name.str.contains("toyota")
    expected &= cars.year <= 1979
    assert qualifying(CARS, limits).tolist() == expected.tolist()
    assert all(expected[option.members].all() for option in shortlist(CARS, limits=limits))
    with pytest.raises(TableError, match="Loosen"):
        shortlist(CARS, limits={"year": (2000, None)})


def test_a_small_front_takes_the_next_layers_and_marks_them():
    table = table_of(x=range(7), a_=[0, 1, 1, 1, 2, 5, 9], b_=[1, 0, 0, 2, 1, 5, 9])
    options = shortlist(table, k=4)
    assert {tuple(option.members): option.dominated for option in options} == {
        (0,): False,
        (1,): False,
        (2,): False,
        (3, 4): True,
    }
    assert len(shortlist(table, k=12)) == 7
    listed = shortlist_cards(Study(table), 4, "goals", 0, {})
    assert sum("Dominated" in " ".join(caveats(card, listed)) for card in listed.cards) == 1


def test_one_goal_niches_the_best_tenth_by_decisions():
    options = shortlist(table_of(x=[at % 2 * 100 + at / 100 for at in range(100)], cost_=range(100)), k=2)
    assert sorted(option.members.tolist() for option in options) == [[0, 2, 4, 6, 8], [1, 3, 5, 7, 9]]


def test_no_goals_says_what_to_do():
    with pytest.raises(TableError, match="minimize or maximize"):
        shortlist(load_sample("penguins"))


def test_cards_say_what_wins_what_comes_back_and_which_are_twins():
    study = Study(table_of(x=range(3), a_=[0, 1, 100], b_=[100, 99, 0]))
    cards = sorted(shortlist_cards(study, 3, "goals", 0, {}).cards, key=lambda card: card.option.row)
    assert [(goal.standing, goal.shortfall) for goal in cards[0].goals] == [("best", ""), ("worst", "100")]
    assert [card.comebacks for card in cards] == [30] * 3
    assert [bool(card.twins) for card in cards] == [True, True, False]
    assert comparison(study, cards[0], cards[2]).difference[0].endswith(f"100 higher: {cards[0].letter} wins")
