import numpy as np
import pandas as pd
import pytest

from chunkviz import Project, load_sample
from chunkviz.project.rules import describe, describe_node, roundest_between
from chunkviz.project.settings import Settings
from chunkviz.project.study import Study
from tests.helpers.oracle import check_rule
from tests.helpers.tables import table_of


@pytest.mark.parametrize(("floors", "said"), [([5], "floor = 5"), ([3, 4], "floor from 3 to 4"), ([7, 8], "floor ≥ 7")])
def test_rules_read_naturally(floors, said):
    table, rows = table_of(floor=np.arange(90) % 9), np.arange(90)
    assert str(describe(table, table.features(["floor"]), rows[np.isin(rows % 9, floors)], rows)) == said


def test_two_bounds_on_a_measure_read_as_one_range():
    table, rows = table_of(x=np.arange(90) / 10 + 0.05), np.arange(90)
    assert str(describe(table, table.features(["x"]), rows[30:60], rows)) == "x from 3 to 6"


def test_a_rule_on_an_ordered_category_uses_its_words():
    project = Project(pd.DataFrame({"cut": ["Fair", "Ideal", "Good", "Ideal"] * 9}))
    project.prepare("cut", order=["Fair", "Good", "Ideal"])
    rules = {str(describe_node(project.study, project.settings.untrimmed(), path)) for path in "WE"}
    assert rules == {"cut ≤ Good", "cut = Ideal"}


CARS = load_sample("cars")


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
