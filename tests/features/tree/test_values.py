"""Selecting by value, finding within text, and drilling in."""

import json

import numpy as np
import pandas as pd
import pytest

from chunkviz import Project
from chunkviz.features.tree.records.histograms import NO_BAR, histogram, that_matter
from chunkviz.features.tree.records.selection import matches, selected
from chunkviz.features.tree.views.values import histogram_part
from chunkviz.features.tree.words import selection_words
from chunkviz.project.limits import qualifying
from chunkviz.tables.samples import load_sample
from tests.helpers.pages import html, mounted, start

RNG = np.random.default_rng(0)
COUNT = 600
START = pd.Timestamp("2024-02-27")
AWKWARD = pd.DataFrame(
    {
        "tenths": RNG.integers(-9, 40, COUNT) / 10,
        "tiny": RNG.normal(0, 1e-9, COUNT),
        "gappy": np.where(RNG.random(COUNT) < 0.2, np.nan, RNG.choice([1, 2, 500], COUNT) + RNG.random(COUNT)),
        "stray": np.append(RNG.random(COUNT - 2), [1e6, -999]),
        "skewed": RNG.lognormal(0, 3, COUNT),
        "few": RNG.choice([3, 4, 8], COUNT),
        "day": START + pd.to_timedelta(RNG.integers(0, 900, COUNT), "D"),
        "hour": START + pd.to_timedelta(RNG.integers(0, 100, COUNT), "h"),
        "colour": RNG.choice([*"abcdefghijkl", None], COUNT),
        "passed+": RNG.choice(["yes", "no"], COUNT),
    }
)


@pytest.mark.parametrize("column", AWKWARD)
def test_any_run_of_bars_becomes_a_limit_that_holds_exactly_their_rows(column):
    project = Project(AWKWARD).set_roles({"passed+": "maximize"}).prepare("skewed", scale="log")
    found = histogram(project.study, column)
    counts = np.bincount(found.bars, minlength=NO_BAR)[:NO_BAR]
    assert 1 < len(found) <= 26 and counts[0] and counts[len(found) - 1] and not counts[len(found) :].any()
    for first in np.flatnonzero(counts):
        for last in (first, min(first + 3, len(found) - 1), len(found) - 1):
            limit = json.loads(json.dumps(found.limit(range(first, last + 1))))
            expected = (found.bars >= first) & (found.bars <= last)
            assert (qualifying(project.table, {column: limit}) == expected).all(), limit


def test_of_many_columns_those_that_tell_are_shown_and_no_pixels_or_names():
    frame = pd.DataFrame(RNG.random((500, 40))).add_prefix("c").assign(same=1.0)
    frame["c38"] = frame["c39"] = np.where(frame.c37 > 0.5, 1, 0) + RNG.normal(0, 0.01, 500)
    study = Project(frame).study
    assert set(that_matter(study, "decisions")[:3]) == {"c37", "c38", "c39"}
    assert that_matter(study, "decisions", "c5")[0] == "c5" and "same" not in that_matter(study, "decisions")
    assert that_matter(Project(load_sample("digits")).study, "decisions") == ["digit"]
    assert "name" not in that_matter(Project(load_sample("cars")).study, "decisions")


def test_a_node_and_terms_combine_and_read_as_a_sentence():
    project = Project(load_sample("cars")).select(node="E")
    project.choose(views={"explore": {"where": {"origin": ["Japan", "Europe"], "year": [1976, None], "gone": [1, 2]}}})
    chosen, frame, tree = selected(project), project.table.frame, project.clustering.tree
    expected = frame.iloc[tree.rows(tree.find("E"))].query("origin != 'USA' and year >= 1976").index
    assert project.selected.tolist() == chosen.rows.tolist() == sorted(expected)
    assert 0 < len(expected) < tree.size[tree.find("E")]
    words = selection_words(project.table, tree, chosen)
    assert words.startswith("leaves ") and words.endswith(" and origin is Japan or Europe and year ≥ 1976")


def test_terms_that_no_row_meets_get_a_sentence():
    app = start(sample="cars", tab="selection", where='[[5,["Japan"]],[1,[8,8]]]')
    assert "No row meets all" in html(app) and len(mounted(app, "explore.js")[0]["parts"]["terms"]) == 2


def test_find_takes_every_match_in_any_words_but_a_number_is_one_row():
    table = load_sample("cars")
    names = table.frame.name
    assert matches(table, " Pinto ")[0].tolist() == np.flatnonzero(names.str.contains("pinto")).tolist()
    assert len(matches(table, "japan")[0]) == 79 and matches(table, "japan")[1] == ["origin"]
    assert [matches(table, text)[0].tolist() for text in ("61", "ROW 61", table.row_name(61))] == [[61]] * 3
    assert not any(len(matches(table, text)[0]) for text in ("zeppelin", " ", ".*"))


def test_a_bar_that_holds_strays_does_not_lend_the_axis_their_value():
    days = pd.date_range("2025-01-01", periods=365).append(pd.DatetimeIndex(["2052-03-01"]))
    study = Project(pd.DataFrame({"day": days, "even": np.arange(366) / 4})).study
    day, even = (json.loads(histogram_part(study, name).json)["axis"] for name in ("day", "even"))
    assert day[0] == "2025-01-01" and day[1].startswith("≥ 2025-12") and even == ["0", "91.25"]
