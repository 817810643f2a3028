import operator
from functools import reduce

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from chunkviz import TableError, read_table, shortlist
from chunkviz.engine.goals import pareto_front
from chunkviz.features.options.records.cards import comparison, shortlist_cards
from chunkviz.features.options.words import caveats
from chunkviz.features.tree.records.stability import leaf_agreement
from chunkviz.project.limits import qualifying
from chunkviz.project.rules import describe, describe_node, roundest_between
from chunkviz.project.settings import Settings
from chunkviz.project.study import Study
from chunkviz.tables.samples import load_sample
from tests import oracle

CARS = load_sample("cars")
OPERATORS = {"≤": operator.le, ">": operator.gt, "≥": operator.ge, "=": operator.eq, "≠": operator.ne}
OPERATORS["from"] = lambda cells, ends: cells.between(*map(float, ends.split(" to ")))


def table_of(**columns):
    return read_table(pd.DataFrame(columns).rename(columns=lambda n: n.replace("_", "-")).to_csv(index=False).encode())


def check_rule(table, rule, members, among):
    """Reads the rule back from its words, as a user would, and returns the rows that fit."""
    tests = []
    for words in str(rule).split(" and "):
        sign = next(sign for sign in OPERATORS if f" {sign} " in words)
        column, value = words.split(f" {sign} ")
        tests.append(
            OPERATORS[sign](
                table.frame[column], float(value) if sign != "from" and table.is_quantity(column) else value
            )
        )
    fits = set(np.flatnonzero(reduce(operator.and_, tests))) & set(among)
    assert len(tests) <= 3
    assert {condition.column for condition in rule.conditions} <= set(table.decisions)
    assert rule.precision == len(fits & set(members)) / len(fits)
    assert rule.coverage == len(fits & set(members)) / len(members)
    return fits


@given(arrays(float, st.tuples(st.integers(1, 40), st.integers(1, 5)), elements=st.sampled_from([0, 1, 2, 3, np.nan])))
def test_the_front_matches_brute_force(goals):
    assert pareto_front(goals).tolist() == oracle.front(goals)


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


def test_a_nodes_rule_is_measured_on_the_whole_table():
    study = Study(CARS)
    tree = study.grown(Settings().untrimmed()).tree
    for path in ("W", "E", "WE", "EEW"):
        rule = describe_node(study, Settings().untrimmed(), path)
        check_rule(CARS, rule, tree.rows(tree.find(path)), range(len(CARS)))


def test_no_rule_is_offered_where_none_fits():
    table, rows = load_sample("demo"), np.arange(1000)
    assert describe(table, table.features(table.decisions), rows[::7], rows) is None


@pytest.mark.parametrize(("low", "high", "roundest"), [(97, 113, 100), (4, 5, 4), (0.412, 0.47, 0.44), (-3, 8, 0)])
def test_thresholds_are_round(low, high, roundest):
    assert roundest_between(low, high) == roundest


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


def test_leaves_agree_across_seeds_only_where_there_are_groups():
    assert leaf_agreement(Study(load_sample("blobs")), Settings(max_depth=2)).mean() > 0.9
    assert leaf_agreement(Study(load_sample("dtlz2")), Settings()).mean() < 0.1
