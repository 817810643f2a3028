"""What may be a goal, what stays one, and which rows may win."""

from pathlib import Path

import pandas as pd
import pytest

from chunkviz import Project, read_table, shortlist
from chunkviz.features.options.records.cards import shortlist_cards
from chunkviz.features.runs.records.ledger import Entry, ledger, record
from chunkviz.present.words import cells_of
from chunkviz.project.opening import open_source
from chunkviz.project.original import Source
from chunkviz.tables import trials
from chunkviz.tables.errors import TableError
from chunkviz.tables.export import with_columns
from tests.test_pages import checked, start, visit

OPTUNA = Path(__file__).parent / "inputs/analysis/optuna-infeasible.csv"
PASSED = ["Yes", "No", "No", "yes", None, "Yes"] * 3
TABLE = "x,kind,cost-,passed\n" + "".join(
    f"{at * 7 % 18}.5,{'ab'[at % 2]},{at * 5 % 18 + 3},{word or ''}\n" for at, word in enumerate(PASSED)
)


@pytest.mark.parametrize("when", ["reading", "later"])
def test_a_yes_no_goal_counts_as_numbers_and_keeps_its_words(when):
    roles = {"passed": "maximize", "cost-": "ignore"}
    project = Project(read_table(TABLE.encode(), roles=roles if when == "reading" else None)).set_roles(roles)
    project = Project.open(project.rename("passed", "ok").to_bytes())
    assert project.table.goal_matrix()[:2, 0].tolist() == [-1, 0]
    assert with_columns(project.table, {})["ok"].fillna("").tolist() == [word or "" for word in PASSED]
    record(project, {4: Entry({"ok": 0})})
    assert with_columns(project.table, {})["ok"][4] == "No"
    table = project.set_filter({"kind": ["a"]}).table
    assert {table.cells("ok").iloc[option.row] for option in shortlist(table, 2)} == {"Yes"}


def test_a_yes_no_goal_that_was_made_a_category_can_be_picked_again():
    project = Project(read_table(TABLE.encode())).set_roles({"passed": "maximize"}).choose(categories=("passed",))
    assert "passed" in project.table.decisions
    assert project.set_roles({"passed": "minimize"}).table.roles["passed"] == "minimize"


def test_other_words_are_no_goal():
    with pytest.raises(TableError, match="cannot be a goal"):
        Project(read_table(TABLE.encode())).set_roles({"kind": "maximize"})


def choose(app, what, column, value):
    return checked(next(box for box in app.selectbox if box.label == f"{what} of column {column}").select(value).run())


def role_of(app, column):
    return next(box for box in app.selectbox if box.label == f"Role of column {column}").value


@pytest.mark.parametrize("given_by", ["mark", "role", "option", "yes/no"])
def test_a_goal_outlasts_any_change_of_type(given_by):
    app, column = visit(start(), "data"), {"mark": 3, "yes/no": 4}.get(given_by, 1)
    options = {"roles": {"x": "minimize"}} if given_by == "option" else {}
    saved = open_source(Source("t.csv", TABLE.encode(), options)).to_bytes()
    checked(app.file_uploader[0].set_value(("t.chunkviz", saved, "application/zip")).run())
    if given_by in ("role", "yes/no"):
        choose(app, "Role", column, "minimize")
    for kinds in (["category"], ["text"], ["date", "text"]):
        for kind in kinds:
            assert role_of(choose(app, "Type", column, kind), column) != "minimize"
        assert role_of(choose(app, "Type", column, "number"), column) == "minimize", kinds


def test_a_samples_goal_outlasts_a_change_of_type():
    app = visit(start(sample="cars"), "data", sample="cars")
    column = next(at for at in range(1, 9) if role_of(app, at) == "maximize")
    assert role_of(choose(app, "Type", column, "text"), column) != "maximize"
    assert role_of(choose(app, "Type", column, "number"), column) == "maximize"


def test_a_trial_that_breaks_its_constraint_never_wins():
    table = read_table(OPTUNA)
    assert shortlist(table)[0].row == 12 and (~trials.unfinished(table)).sum() == 28
    assert len(ledger(Project(table)).rows(trials.DONE)) == 28


def test_constraints_as_optuna_writes_them():
    written = ["(0.0,)", "[-1.0, 1e-05]", "(np.float64(-2.5),)", "(np.float64(2.5),)", "(nan,)", None, "(-1e-05, -inf)"]
    frame = pd.DataFrame({"number": range(7), "value": 1.5, "params_x": range(7), "system_attrs_constraints": written})
    assert trials.infeasible(read_table(frame)).nonzero()[0].tolist() == [1, 3, 4]
    assert not trials.infeasible(read_table(frame.drop(columns="params_x"))).any()


def test_cards_give_a_yes_no_goal_in_words_and_count_broken_trials():
    project = Project(read_table(TABLE.encode())).set_roles({"passed": "minimize"})
    assert cells_of(project.table, "passed", [0, 1, 4]) == ["Yes", "No", "missing"]
    assert cells_of(project.table, "cost-", [0]) == ["3"]
    found = shortlist_cards(Project(read_table(OPTUNA)).study, 3, "goals", 0, {})
    assert (found.unfinished, found.infeasible) == (0, len(read_table(OPTUNA)) - 28)
