"""What Options, Next runs and Prune's search say, without a browser."""

import pytest

from tests.charts import drawn
from tests.test_pages import UPLOADS, checked, html, open_table, start, upload, visit
from tests.test_recognising import OPTUNA
from tests.test_runs import CSV


def opened(text, page, **link):
    return visit(upload(visit(start(), "data"), text), page, sample="upload", **link)


def press(app, label):
    return checked(next(button for button in app.button if button.label == label).click().run())


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("three rows", "No row is left to try"),
        ("one row", "No row is left to try"),
        ("all alike", "No row is left to try"),
        ("huge values", "No row is left to try"),
        ("our own names", "No row is left to try"),
        ("only categories", "has no goals yet"),
        ("only goals", "has only goals"),
    ],
)
def test_next_runs_says_why_it_has_nothing_to_suggest(table, said):
    app, sample = open_table(table)
    assert said in visit(app, "runs", sample=sample, aim="front", pick="0").info[0].value
    assert not app.error


def test_rows_that_are_started_are_not_suggested_again_and_stay_on_another_visit():
    app = opened(CSV, "runs", n="3")
    first = app.dataframe[0].value
    assert first.why.tolist() == ["exploring"] * 3 and "no better than chance" in html(app)
    press(app, "Start these 3")
    visit(visit(app, "explore", sample="upload"), "runs", sample="upload", n="90")
    assert "0 done · 3 under way · 57 untried" in html(app)
    assert set(app.dataframe[0].value.index) == set(range(60)) - set(first.index)


def test_partly_filled_goals_give_a_best_row_and_the_rows_that_lack_one():
    app = opened(UPLOADS["gaps and dates"], "runs", map="all")
    assert sorted(app.dataframe[0].value.index) == [9, 18, 27]  # row 0 repeats the recipe of row 15
    assert "Best so far" in html(app) and "cost- = 1" in html(app) and len(drawn(app)) == 2


def test_a_late_click_cannot_start_the_next_rows():
    def key(app):
        return next(button.key for button in app.button if button.label == "Start these 4")

    first = key(app := opened(CSV, "runs"))
    assert key(app.run()) == first != key(press(app, "Start these 4"))


def test_the_grid_shows_results_as_they_were_typed():
    typed = ["931.49", "0.000125", "1234567.891", "7"]
    app = opened("x,cost-\n9,\n" + "".join(f"{at},{value}\n" for at, value in enumerate(typed)), "runs")
    assert app.dataframe[1].value["cost-"][::-1].tolist() == typed


def test_candidates_become_a_table_of_the_visitors():
    app = press(press(visit(start(), "runs"), "New candidates"), "Use these 500 candidates")
    assert list(app.dataframe[0].value) == ["why", "temperature", "minutes", "catalyst"]
    assert app.query_params["sample"] in ("upload", ["upload"]) and "new" not in app.query_params


def test_the_game_is_played_and_started_again():
    app = press(visit(start(), "runs", n="12"), "Play against the search")
    assert "You have 24 runs" in html(app)
    assert "After 4 of 24 runs" in html(press(app, "Run these 4"))
    assert "You have 24 runs" in html(press(app, "Start again"))


@pytest.mark.parametrize("page", ["prune", "options"])
def test_empty_goals_are_sent_to_next_runs(page):
    assert "Next runs" in opened(CSV, page).info[0].value


def test_the_demonstration_names_its_best_row_and_takes_no_credit_for_seeing_the_answers():
    app = visit(start(), "prune", view="search", budget="6")
    assert "Its best:" in html(app) and "of 398" in html(app)
    assert any("missing goal: 8 rows" in link.proto.label for link in app.get("page_link"))
    app = opened(UPLOADS["only goals"], "prune", view="search")
    assert "no credit" in app.info[0].value and not drawn(app)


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
