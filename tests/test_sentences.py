"""What is shown can be told apart, and what is said is true of every row."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunkviz import Project, read_table
from chunkviz.features.groups.figures import report as groups_page
from chunkviz.features.groups.records import cards
from chunkviz.features.groups.records.columns import Classes
from chunkviz.features.groups.records.report import groups_report
from chunkviz.features.options import words
from chunkviz.features.options.figures import report
from chunkviz.features.options.records.cards import shortlist_cards
from chunkviz.features.options.records.drivers import goal_drivers
from chunkviz.features.options.records.report import options_report
from chunkviz.features.tree.records import profiles
from chunkviz.features.tree.records.phrases import phrases
from chunkviz.features.tree.records.reach import reach_of
from chunkviz.present.records import maps
from chunkviz.present.words import seeds_record
from chunkviz.project.groups.names import suggested_names
from chunkviz.tables.cells import grid_figures, show_numbers, show_shares, show_times
from chunkviz.tables.samples import load_sample
from chunkviz.tables.showing import first_clauses, labels

INPUTS = Path(__file__).parent / "inputs" / "analysis"
QUESTION = "Under normal circumstances, is it rude to {} on a plane when you are flying for work?"


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1, unique=True), st.integers(-20, 20))
def test_numbers_that_differ_read_differently(counts, power):
    numbers = [count * 10.0**power for count in counts]
    texts = show_numbers(numbers)
    assert len(set(texts)) == len(counts) and list(map(float, texts)) == pytest.approx(numbers, rel=1e-3)


def test_no_more_is_shown_than_it_takes():
    assert show_numbers([0.1 + 0.2, 0.3, 1 / 3, -0.0, np.nan]) == ["0.3", "0.3", "0.3333", "0", "missing"]
    assert show_shares([-1e-17, 0.001, 0.5, 0.999, 1]) == ["0%", "<1%", "50%", ">99%", "100%"]
    assert show_shares([0.152, 0.154]) == ["15.2%", "15.4%"]
    assert show_times([0, 86_400]) == ["1970-01-01", "1970-01-02"]
    assert show_times([0, 3_630]) == ["1970-01-01 00:00", "1970-01-01 01:00"]
    assert show_times([61, 62]) == ["1970-01-01 00:01:01", "1970-01-01 00:01:02"]
    assert grid_figures(np.array([40.751103, np.nan])) == 15 and grid_figures(np.array([1 / 3, 2 / 3])) == 5


def test_cards_and_ticks_show_the_fifth_figure_and_the_hour():
    project = Project(read_table(INPUTS / "pick-up-spots.csv"))
    found = project.find_groups()
    made = cards.cards(found.study_of(project.study), found, [0, 1, 2])
    lines = [
        {one.name: one.first.text for one in (*(line[0] for line in card.profile), *card.outcomes)} for card in made
    ]
    assert [len({line[name] for line in lines}) for name in ("lat", "lon", "picked_up")] == [3, 3, 3]
    for name in ("lat", "picked_up"):
        assert len({text for _, text in maps.column_colouring(project.study, name).ticks}) == 4
    first = profiles.row_differences(project.study, project.settings, np.flatnonzero(found.labels == 0))[0]
    assert first.here != first.overall


def test_a_small_shortfall_is_short_and_has_no_exponent():
    project = Project(pd.DataFrame({"x": [1.5, 2.5], "loss-": [0.25, 0.25 + 4.25076263e-05]}))
    second = shortlist_cards(project.study, 2, "goals", 0, {}).cards[1]
    assert words.trade_off(second) == "Another way, 0.00004251 behind the best."


@pytest.mark.parametrize("name", ["postcode", "ZIP", "Postal Code", "PLZ!"])
@pytest.mark.parametrize("kinds", [12, 150])
def test_a_postcode_has_no_mean(name, kinds):
    rng = np.random.default_rng(0)
    project = Project(pd.DataFrame({"x": rng.normal(size=200), name: 10_001 + rng.integers(kinds, size=200)}))
    found = project.find_groups()
    columns = cards.by_group(found.study_of(project.study), found)
    assert all(isinstance(one, Classes) for one in (*columns.clustered, *columns.outcomes) if one.column == name)
    assert name not in profiles.heat(project.study, project.study.clustering(project.settings)).names


def leavers(shuffled):
    """So many rows that the model sees a sample, and a best way to pay that only all of them reveal."""
    rng, at = np.random.default_rng(0), np.arange(8_000)
    rates = np.array([152, 153, 154, 700])[at % 4]
    left = (at // 4 % 1000 < rates).astype(float)
    pays = np.array(["card", "transfer", "post", "cheque"])[at % 4]
    frame = pd.DataFrame({"pays": pays, "age": rng.integers(20, 70, 8_000), "left-": left})
    return Project(frame.assign(**{"left-": rng.permutation(left)}) if shuffled else frame)


def test_the_best_category_is_counted_on_every_row():
    (found,) = goal_drivers(leavers(False).study, {})
    assert found.rows < found.total and (found.drivers[0].name, found.drivers[0].way) == ("pays", "card is best")


def test_a_shuffled_goal_has_no_driver():
    (found,) = goal_drivers(leavers(True).study, {})
    assert not found.drivers and "do not predict" in words.drivers_sentence(found)


def test_categories_that_tie_are_not_ranked():
    frame = pd.DataFrame({"wood": ["ash", "elm", "oak"] * 30, "cost-": [1, 1, 5] * 30})
    assert goal_drivers(Project(frame).study, {})[0].drivers[0].way == "ash and elm tie for best"


def test_a_bar_never_says_yes_or_no_without_its_column():
    rng = np.random.default_rng(0)
    project = Project(pd.DataFrame({name: rng.choice(["Yes", "No", "No line"], 400) for name in ("web", "tv", "fax")}))
    said = [
        text for phrase in phrases(project.study, reach_of(project.study, project.settings)).texts for text in phrase
    ]
    assert len(said) > 9 and all(text.split()[0] in ("web", "tv", "fax", "nothing") for text in said)


def test_a_long_name_gives_way_to_its_value_and_to_what_sets_it_apart():
    pairs = [(QUESTION.format(act), answer) for act in ("recline", "snore") for answer in ("Yes, very", "No")]
    made = labels(pairs, 32)
    assert len(set(made)) == 4 and max(map(len, made)) <= 32
    assert all(text.endswith(f" = {answer}") for text, (_, answer) in zip(made, pairs, strict=True))


def test_a_legend_drops_whole_clauses():
    assert first_clauses("high flipper_length_mm, low bill_depth_mm", 32) == "high flipper_length_mm, …"
    assert first_clauses("high a, low b", 32) == "high a, low b"


def names_of(frame, groups):
    table = Project(frame).table
    return suggested_names(table, table.decision_matrix(), table.features(table.decisions), groups, [])


def test_a_suggested_name_holds_whole_clauses():
    groups, asked = (
        np.arange(60) % 2,
        ["Do you ever recline your seat when you fly?", "Is it rude to bring a baby along?"],
    )
    names = names_of(pd.DataFrame({name: np.where(groups, "Once in a while", "Never") for name in asked}), groups)
    assert names == [f"{asked[0]} = Never", f"{asked[0]} = Once in a while"]


def test_groups_that_would_share_a_name_are_told_apart_by_a_value():
    groups = np.arange(120) % 6
    names = names_of(pd.DataFrame({"price": 100.5 + 10 * groups}), groups)
    assert len(set(names)) == 6 and not any("(" in name for name in names) and names[5] == "price around 150.5"


def test_groups_drawn_at_random_get_no_trait():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=900), "kind": rng.choice(["ash", "elm", "oak"], 900)})
    names = names_of(frame, rng.integers(3, size=900))
    assert not any(word in name for name in names for word in ("high", "low", "mostly", "=", "≠"))


@pytest.mark.parametrize("is_filtered", [True, False])
def test_both_reports_name_the_row_filter(is_filtered):
    project = Project(load_sample("cars")).choose(filter={"origin": ["Japan"] if is_filtered else []})
    listed = shortlist_cards(project.study, 2, "goals", 0, {})
    for page in (
        report.report_html(options_report(project, listed)),
        groups_page.report_html(groups_report(project, map_kind="columns")),
    ):
        assert ("The row filter keeps 79 of 406 rows, and only those count: origin is Japan." in page) == is_filtered


def test_every_seed_is_accounted_for():
    assert seeds_record(np.array([1, 1, 0, 0, 0])) == "ahead on 2 of 5 seeds and tied on 3"
    assert seeds_record(np.array([1, 0, -1])) == "ahead on 1 of 3 seeds, tied on 1 and behind on 1"
    assert seeds_record(np.ones(3)) == "ahead on 3 of 3 seeds"
