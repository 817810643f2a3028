"""A limit or a filter on a column of yes and no acts whether or not that column is a goal."""

import pandas as pd
import pytest

from chunkviz import Project
from chunkviz.command.deciding import apply_limits, limit_flags
from chunkviz.project.limits import qualifying


@pytest.fixture
def project():
    return Project(pd.DataFrame({"x": [3, 1, 4, 1.5, 9, 2], "left": ["No", "Yes", "No", None, "Yes", "No"]}))


@pytest.mark.parametrize(
    ("limit", "rows"),
    [(["No"], [0, 2, 5]), (["Yes", "No"], [0, 1, 2, 4, 5]), (["Yes", "(missing)"], [1, 3, 4]), ("ye", [1, 4])],
)
def test_words_keep_acting_on_a_goal(project, limit, rows):
    project.set_limits({"left": limit}).set_roles({"left": "minimize"})
    assert qualifying(project.table, project.limits).nonzero()[0].tolist() == rows
    project.set_roles({"left": "decision"}).set_filter({"left": limit}).set_roles({"left": "minimize"})
    assert project.table.subset.rows.tolist() == rows and project.filter == {"left": limit}


def test_a_range_keeps_acting_when_the_goal_is_given_up(project):
    project.set_roles({"left": "minimize"}).set_filter({"left": (None, 0)}).set_roles({"left": "decision"})
    assert project.table.subset.rows.tolist() == [0, 2, 5] and project.filter == {"left": ["No"]}


@pytest.mark.parametrize("written", [["left=no"], ["left=0"], ["left<=0"], ["left<=No", "left>=No"]])
def test_the_command_takes_words_or_numbers_and_gives_them_back(project, written):
    project.set_roles({"left": "minimize"})
    for _ in range(2):
        apply_limits(project.set_limits({}), written)
        assert qualifying(project.table, project.limits).nonzero()[0].tolist() == [0, 2, 5]
        written = [flag.removeprefix("--limit=") for flag in limit_flags(project)]
