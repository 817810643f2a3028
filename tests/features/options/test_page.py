import pytest

from tests.helpers.pages import checked, drawn, html, open_table, opened, press, start, visit
from tests.helpers.runs import CSV
from tests.helpers.tables import OPTUNA


@pytest.mark.parametrize("limits", ["[[99,[1,2]]]", "[[1,5]]", '[[1,["a",2]]]', "[[0,7]]", "[1]", "[[}]"])
def test_limits_that_do_not_fit_the_table_are_left_out(limits):
    assert "limits" in visit(start(), "options", limits=limits).error[0].value


def test_impossible_limits_say_what_to_do():
    assert "Loosen" in visit(start(), "options", limits="[[1,[99,null]]]").warning[0].value


@pytest.mark.parametrize("page", ["prune", "options"])
def test_empty_goals_are_sent_to_next_runs(page):
    assert "Next runs" in opened(CSV, page).info[0].value


def test_weights_change_the_winner_and_are_shared_with_next_runs():
    app = visit(start(), "options")
    for weight, value in zip((box for box in app.slider if box.label.startswith("Weight")), (0, 100, 0), strict=True):
        weight.set_value(value)
    assert "E wins" in html(checked(app.run()))
    assert [box.value for box in visit(app, "runs").slider] == [0, 100, 0]


def test_a_study_is_asked_its_directions_and_its_cards_show_parameters():
    app = opened(OPTUNA.to_csv(index=False), "options")
    assert ["values_accuracy" in warning.value for warning in app.warning] == [True, False]
    press(press(app, "Higher is better"), "Lower is better")
    assert not app.warning
    assert all(text in html(app) for text in ("number 7", "params_model", "does not apply", "3 unfinished trials"))
    assert "number 2 " not in html(app)


@pytest.mark.parametrize("table", ["three rows", "only goals", "gaps and dates", "huge values", "all alike"])
def test_drivers_and_log_axes_on_awkward_tables(table):
    app, sample = open_table(table)
    visit(app, "options", sample=sample, panel="drivers", xScale="log", yScale="log")
    assert any(text in html(app) for text in ("too little to tell", "do not predict", "explain", "no decisions"))
    assert len(drawn(visit(app, "options", sample=sample, panel="decisions"))) >= 2
