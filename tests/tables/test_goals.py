"""What may be a goal, what stays one, and which rows may win."""

import pandas as pd
import pytest

from chunkviz import Project, read_table, shortlist
from chunkviz.features.runs.records.ledger import Entry, ledger, record
from chunkviz.tables import trials
from chunkviz.tables.errors import TableError
from chunkviz.tables.export import with_columns
from tests.helpers.paths import ANALYSIS
from tests.helpers.tables import PASSED, YES_NO_GOAL

OPTUNA = ANALYSIS / "optuna-infeasible.csv"


@pytest.mark.parametrize("when", ["reading", "later"])
def test_a_yes_no_goal_counts_as_numbers_and_keeps_its_words(when):
    roles = {"passed": "maximize", "cost-": "ignore"}
    project = Project(read_table(YES_NO_GOAL.encode(), roles=roles if when == "reading" else None)).set_roles(roles)
    project = Project.open(project.rename("passed", "ok").to_bytes())
    assert project.table.goal_matrix()[:2, 0].tolist() == [-1, 0]
    assert with_columns(project.table, {})["ok"].fillna("").tolist() == [word or "" for word in PASSED]
    record(project, {4: Entry({"ok": 0})})
    assert with_columns(project.table, {})["ok"][4] == "No"
    table = project.set_filter({"kind": ["a"]}).table
    assert {table.cells("ok").iloc[option.row] for option in shortlist(table, 2)} == {"Yes"}


def test_a_yes_no_goal_that_was_made_a_category_can_be_picked_again():
    project = Project(read_table(YES_NO_GOAL.encode())).set_roles({"passed": "maximize"}).choose(categories=("passed",))
    assert "passed" in project.table.decisions
    assert project.set_roles({"passed": "minimize"}).table.roles["passed"] == "minimize"


def test_other_words_are_no_goal():
    with pytest.raises(TableError, match="cannot be a goal"):
        Project(read_table(YES_NO_GOAL.encode())).set_roles({"kind": "maximize"})


def test_a_trial_that_breaks_its_constraint_never_wins():
    table = read_table(OPTUNA)
    assert shortlist(table)[0].row == 12 and (~trials.unfinished(table)).sum() == 28
    assert len(ledger(Project(table)).rows(trials.DONE)) == 28


def test_constraints_as_optuna_writes_them():
    written = ["(0.0,)", "[-1.0, 1e-05]", "(np.float64(-2.5),)", "(np.float64(2.5),)", "(nan,)", None, "(-1e-05, -inf)"]
    frame = pd.DataFrame({"number": range(7), "value": 1.5, "params_x": range(7), "system_attrs_constraints": written})
    assert trials.infeasible(read_table(frame)).nonzero()[0].tolist() == [1, 3, 4]
    assert not trials.infeasible(read_table(frame.drop(columns="params_x"))).any()
