"""Drilling in and leaving rows out."""

import numpy as np
import pandas as pd
import pytest

from chunkviz import Project
from chunkviz.command.code import Code
from chunkviz.present.records.filtered import row_filter
from chunkviz.project.opening import carried_over, open_source
from chunkviz.project.original import Source
from chunkviz.tables.samples import Recipe, load_sample


def numbers(project):
    return project.table.row_numbers(np.arange(len(project.table))).tolist()


def test_the_rows_looked_at_give_what_a_table_of_them_alone_gives():
    cars = load_sample("cars")
    rows = np.setdiff1d(np.flatnonzero(cars.frame.origin == "USA"), [0, 5])
    project = Project(cars).look_only_at(np.flatnonzero(cars.frame.origin == "USA"), "USA").leave_out([5, 0, 20])
    alone = Project(cars.only(rows))
    assert numbers(project) == rows.tolist()
    assert (project.leaves == alone.leaves).all() and (project.groups == alone.groups).all()
    assert row_filter(project).terms == ["only USA", "without 2 chosen rows"]
    assert len(project.with_groups()) == 406


def test_each_step_is_an_edit_that_is_saved_and_that_a_filter_does_not_move():
    project = Project(load_sample("cars")).set_filter({"year": (1980, None)}).leave_out([3, 400], "two")
    assert project.next_undo == "leaving out “two”"
    expected = [row for row in range(406) if row != 400]
    assert numbers(Project.open(project.set_filter({}).to_bytes())) == expected
    assert len(project.look_only_at(range(9)).back_out().table) == 405 and len(project.undo().table) == 9
    assert len(project.back_out(None).table) == 406
    assert "Project.open" in Code(project.undo(), project.settings, ("cars", Recipe())).python()


@pytest.mark.parametrize(
    ("step", "rows", "message"),
    [
        ("leave_out", range(406), "every row"),
        ("look_only_at", range(999), "all the rows already"),
        ("look_only_at", [], "None of those"),
        ("leave_out", [-1, 406], "None of those"),
        ("leave_out", np.ones(406, bool), "by their numbers"),
    ],
)
def test_a_step_that_makes_no_sense_is_refused(step, rows, message):
    project = Project(load_sample("cars"))
    with pytest.raises(ValueError, match=message):
        getattr(project, step)(rows)
    assert len(project.table) == 406


def test_the_same_rows_stay_out_when_the_file_is_read_from_another_line():
    text = pd.DataFrame({"a": np.arange(30) * 1.5, "b": np.arange(30) % 7}).to_csv(index=False)
    longer = Source("t.csv", f"a,b\n9.25,9\n8.25,9\n{text.partition(chr(10))[2]}".encode())
    project = open_source(Source("t.csv", text.encode())).leave_out([4])
    assert 6.0 not in set(project.table.frame.a)
    again = carried_over(project, longer.read())
    assert len(again.table) == 31 and 6.0 not in set(again.table.frame.a)
