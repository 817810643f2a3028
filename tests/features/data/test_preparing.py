"""Each column's share of the distance, and the suggestions for evening it out."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from chunkviz import Project, load_sample
from chunkviz.features.data.records.suggestions import suggestions
from chunkviz.present.records.shares import shares
from chunkviz.tables.orders import natural_order

RNG = np.random.default_rng(0)
BANK = pd.DataFrame(
    {
        "age": RNG.normal(40, 10, 400).round(1),
        "income": RNG.normal(5000, 900, 400).round(2),
        "gender": RNG.choice(["f", "m"], 400),
        "married": RNG.choice(["single", "married", "parted"], 400),
    }
)


def actions(frame):
    found = suggestions(Project(frame).study, "decisions")
    return {name: suggestion.action for suggestion in found for name in suggestion.preparations}


def test_shares_are_those_of_the_squared_distances_between_all_pairs():
    study = Project(BANK).prepare("age", weight=3).study
    matrix, columns = study.matrix("decisions"), np.array([f.column for f in study.features("decisions")])
    sums = {name: pdist(matrix[:, columns == name], "sqeuclidean").sum() for name in BANK}
    assert shares(study, "decisions") == pytest.approx({name: part / sum(sums.values()) for name, part in sums.items()})


def test_heavy_categories_are_named_and_one_click_evens_them_out():
    project = Project(BANK)
    before, (suggestion,) = shares(project.study, "decisions"), suggestions(project.study, "decisions")
    assert f"{before['gender'] + before['married']:.0%} of the distance" in suggestion.reason
    for name, preparation in suggestion.preparations.items():
        project.prepare(name, **vars(preparation))
    assert list(shares(project.study, "decisions").values()) == pytest.approx([0.25] * 4, abs=0.05)
    assert suggestions(project.study, "decisions") == []


def test_a_scale_is_suggested_only_where_it_makes_room():
    rng, rows = np.random.default_rng(1), 300
    frame = pd.DataFrame(
        {
            "rate": 10 ** rng.uniform(-6, -1, rows),
            "grid": rng.choice([1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1], rows),
            "profit": rng.standard_t(1.5, rows),
            "uniform": rng.random(rows),
            "normal": rng.normal(100, 5, rows),
            "mostly zero": np.where(rng.random(rows) < 0.8, 0, rng.random(rows)),
        }
    )
    assert actions(frame) == {"rate": "Use a log scale", "grid": "Use a log scale", "profit": "Use ranks"}


@pytest.mark.parametrize(
    "order",
    [
        ["Fair", "Good", "Very Good", "Premium", "Ideal"],
        ["LOW", "medium", "Very_High"],
        ["<18", "18-25", "26–64", "100+"],
    ],
)
def test_known_ladders_and_bands_are_put_in_order(order):
    assert natural_order(order[1:] + order[:1]) == order


@pytest.mark.parametrize("categories", [["red", "green", "blue"], ["good", "bad", "ugly"], ["1", "2", "3"]])
def test_other_categories_get_no_order(categories):
    assert natural_order(categories) is None


def test_a_table_of_categories_alone_or_of_one_value_gets_no_advice():
    assert actions(BANK[["gender", "married"]]) == {}
    assert shares(Project(pd.DataFrame({"x": [1.5] * 20, "y+": range(20)})).study, "goals") == {"y+": 1}


def test_the_diamonds_cut_has_an_order():
    found = suggestions(Project(load_sample("diamonds")).study, "decisions")
    assert any("Fair < Good < Very Good < Premium < Ideal" in suggestion.reason for suggestion in found)
