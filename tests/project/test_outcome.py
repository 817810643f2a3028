"""The outcome as part of the work."""

import numpy as np
import pandas as pd
import pytest

from chunkviz import Project, read_table
from chunkviz.command.code import Code
from chunkviz.project.choices import ChosenOutcome
from chunkviz.project.sharing import _about
from chunkviz.tables.errors import TableError
from chunkviz.tables.samples import Recipe, load_sample
from tests.helpers.customers import customers


def test_it_takes_no_part_in_the_tree_or_the_groups_and_keeps_its_role():
    frame = customers()
    project, lacking = Project(frame).set_outcome("left"), Project(frame.drop(columns="left"))
    assert project.outcome == ChosenOutcome("left", "Yes") and project.next_undo == "explaining “left = Yes”"
    assert np.array_equal(project.leaves, lacking.leaves) and np.array_equal(project.groups, lacking.groups)
    assert project.table.roles["left"] == "decision" and project.table.name_column is None
    assert not np.array_equal(project.set_outcome(None).leaves, lacking.leaves)
    assert project.next_undo == "clearing the outcome" and project.undo().outcome


def test_a_goal_is_left_out_of_a_tree_on_goals_and_is_still_a_goal():
    cars = Project(load_sample("cars"), space="goals")
    goals, scores = cars.table.goals, cars.study.goals().scores
    cars.set_outcome(goals[0])
    assert cars.study.columns("goals") == goals[1:]
    assert np.array_equal(cars.study.goals().scores, scores, equal_nan=True)


def test_it_is_saved_follows_a_new_name_and_waits_for_its_column():
    project = Project.open(Project(customers()).set_outcome("left").rename("left", "gone").to_bytes())
    assert project.outcome == ChosenOutcome("gone", "Yes") and "gone" not in project.study.columns("decisions")
    assert [one.rule for one in project.segments()] == [one.rule for one in project.segments("gone", "Yes")] != []
    waiting = Project.of(Project(read_table(customers().drop(columns="left"))).original, project.choices)
    assert waiting.outcome is None and waiting.choices.outcome
    assert _about(waiting.table, waiting.choices).outcome is None


def test_asking_for_segments_chooses_nothing_and_a_bad_outcome_is_refused():
    project = Project(customers().assign(same=1))
    assert project.segments("left") and project.outcome is None
    for ask, said in ((project.segments, "Say which column"), (lambda: project.set_outcome("same"), "same value")):
        with pytest.raises(TableError, match=said):
            ask()
    with pytest.raises(TableError, match="no other column"):
        Project(pd.DataFrame({"x": np.arange(40) % 7 / 2})).set_outcome("x")


def test_its_python_makes_the_same_tree_even_if_the_filter_leaves_one_value():
    cars = Project(load_sample("cars")).set_outcome("origin", "Japan").set_filter({"origin": ["USA"]})
    exec(Code(cars, cars.settings, ("cars", Recipe())).python(ending=""), made := {})
    assert made["project"].choices == cars.choices
