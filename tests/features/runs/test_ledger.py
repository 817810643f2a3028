"""Entering, correcting and keeping results."""

import numpy as np
import pytest

from chunkviz import Project, TableError, shortlist
from chunkviz.features.runs import words
from chunkviz.features.runs.records.ledger import Entry, ledger, record, start
from chunkviz.features.runs.records.next_runs import run_status
from chunkviz.project.opening import carried_over
from chunkviz.project.weights import set_weights, weights_of
from chunkviz.tables.trials import DONE, FAILED, UNDER_WAY, UNTRIED
from tests.helpers.runs import CSV, lab, result, state_of, under_way


def test_results_stand_in_the_table_and_tried_rows_are_not_suggested():
    project = under_way()
    now = run_status(project, 90)
    assert sorted(now.rows) == sorted(set(range(60)) - {3, 7, 9, 20, 21})
    assert words.tally(now) == "2 done · 2 under way · 1 failed · 55 untried"
    assert now.book.numbers[[7, 3, 9, 20, 21]].tolist() == [1, 2, 3, 4, 5]
    assert {option.row for option in shortlist(project.table)} == set(now.found.front) == {3, 7}
    assert project.original.table.frame["cost-"].isna().all()


def test_a_run_is_corrected_failed_revived_and_put_back():
    project = under_way()
    steps = [
        (Entry({"cost-": 2}), DONE, [-10, 2]),
        (Entry(state=FAILED), FAILED, [np.nan] * 2),
        (Entry(state=DONE), DONE, [-10, 2]),
        (Entry({"cost-": None}), UNDER_WAY, [-10, np.nan]),
        (Entry(state=UNTRIED), UNTRIED, [np.nan] * 2),
    ]
    for entry, state, goals in steps:
        record(project, {3: entry})
        assert ledger(project).states[3] == state
        np.testing.assert_array_equal(project.table.goal_matrix()[3], goals)


@pytest.mark.parametrize("bad", [{5: result(np.inf, 1)}, {60: result(1, 1)}, {5: Entry({"heat": 1})}])
def test_a_refused_entry_changes_nothing(bad):
    before = state_of(project := under_way())
    with pytest.raises(TableError):
        record(project, {20: result(1, 1)} | bad)
    assert state_of(project) == before


def test_results_weights_and_aim_survive_the_file_a_rename_and_a_filter(tmp_path):
    project = under_way().choose(aim="front")
    record(project, {3: Entry({"cost-": 2.5})})
    set_weights(project, {"cost-": 90})
    project.rename("cost-", "price").save(tmp_path / "lab.chunkviz")
    back = Project.open(tmp_path / "lab.chunkviz")
    assert (back.choices, weights_of(back), state_of(back)) == (project.choices, (50, 90), state_of(project))
    assert run_status(back, 4).rows == run_status(project, 4).rows
    start(back.set_filter({"wood": ["oak"]}), [10])
    assert ledger(back.set_filter({})).rows(UNDER_WAY).tolist() == [20, 21, 30]


def test_results_follow_their_rows_when_the_file_is_read_again():
    project = under_way()
    moved = carried_over(project, project.original.source.with_options(lines={"3": "skip"}).read())
    assert ledger(moved).rows(DONE).tolist() == [6, 2]
    with pytest.raises(TableError, match="lacks rows"):
        carried_over(project, project.original.source.with_options(lines={"5": "skip"}).read())


def test_a_goal_known_beforehand_leaves_its_rows_untried():
    now = run_status(lab(CSV.replace(",,\n", ",,7\n")), 4)
    assert (len(now.rows), now.count(UNTRIED)) == (4, 60)


def test_a_change_of_status_says_what_it_erased_or_could_not_do():
    before = (project := under_way()).table
    states = {3: UNTRIED, 21: UNTRIED, 20: DONE, 7: DONE}
    record(project, entries := {row: Entry(state=state) for row, state in states.items()})
    assert words.status_sentences(before, project.table, entries) == [
        "Put back row 3, which had strength+ = 10; cost- = 1.5.",
        "A run is done once it has every goal, and row 20 lacks strength+, cost-.",
    ]
