"""Every view of every page, on ordinary and awkward tables, without a browser."""

import io
import re
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from chunkviz import load_sample
from chunkviz.app import hosting
from chunkviz.common import APP_FOLDER, counted
from chunkviz.features.learn.page.main import STEPS
from chunkviz.project.choices import pack_rows
from chunkviz.project.opening import open_source
from chunkviz.project.original import Source
from tests.charts import chart_names, drawn, sliders

FEW_TREES = "leafSize=2&trees=5"
VIEWS = {  # each link, with the charts that it draws and some of its words
    "explore?": ("live_explore leaves", "Which rows belong together?"),
    "explore?node=WE&tree=links&map=pca&tab=selection&colour=0&prune=true": ("live_explore", ""),
    "explore?row=0&tree=text&map=columns&colour=1&tab=selection": ("live_explore", ""),
    "explore?tab=seeds&map=goals&on=goals&refine=2&leaves=3": ("live_explore agreement", "10 other seeds"),
    "explore?depth=0": ("live_explore leaves", ""),
    "data?": ("", "{rows} and {columns}"),
    "data?tab=prepare": ("", "What makes rows far apart"),
    "data?tab=assign": ("", "{rows} and {columns}"),
    "data?tab=tables": ("", "kept until you delete them|This browser sent no cookie"),
    "prune?wriggle=0&depthMin=0&cut=WWW": ("live_prune", "What does pruning save"),
    "prune?rule=pareto&depthMin=0&cut=EEE": ("live_prune", ""),
    "prune?view=sweep&wriggleUnit=sd": ("live_prune", ""),
    "prune?view=trade-off&depth=0": ("trade_off", "What each evaluation buys"),
    "prune?view=luck": ("best_found front_kept", "Each dot is a seed"),
    "prune?view=search&budget=5": ("search_order regret", "Its best: "),
    "options?option=A": ("niches_in_goals", "of {rows}s? qualify"),
    "options?panel=compare&differ=decisions": ("niches_in_goals", "of {rows}s? qualify"),
    "options?panel=scores&k=1": ("niches_in_goals best_scores", "A wins"),
    "options?panel=goals": ("niches_in_goals", "of {rows}s? qualify"),
    "runs?": ("runs_map course", "so far: "),
    "groups?a=1": ("group_map", "{rows}, grouped by"),
    "groups?tab=why&map=blend&kmeans=true": ("group_map", "{rows}, grouped by"),
    f"groups?tab=compare&lasso={pack_rows(np.arange(3))}&b=-1&groups=1": ("group_map", "{rows}, grouped by"),
    "groups?tab=outcomes&on=goals": ("group_map", "{rows}, grouped by"),
    "forest?": ("neighbour_map", r"found \d+ of the \d+ true neighbour"),
    f"forest?show=path&{FEW_TREES}": ("forest_tree", "The tests that your row passes"),
    f"forest?show=votes&{FEW_TREES}": ("votes", "Near rows gather votes"),
    f"forest?show=recall&{FEW_TREES}": ("recall", "kept out of the forest"),
    f"forest?show=cuts&{FEW_TREES}": ("cuts_0 cuts_1", "CHUNK cuts across the line"),
}
NO_GOALS = {"prune": "needs rows with goals", "options": "no rows with goals", "runs": "no goals yet"}
NO_POLES = {"prune?view=luck": "Nothing was evaluated"}
INSTEAD = {  # what a table is told in place of the views whose links begin so
    "penguins": NO_GOALS,
    "digits": NO_GOALS,
    "only categories": NO_GOALS,
    "only goals": {"prune?view=search": "has only goals", "runs": "has only goals"},
    "three rows": NO_POLES | {"forest?show=cuts": "need two decision columns"},
    "one row": NO_POLES | {"forest": "needs other rows"},
    "all alike": NO_POLES,
}
UPLOADS = {
    "three rows": "item,mass,cost-,gain+\nA,1.3,21,5\nB,7.7,43,9\nC,4.8,76,1\n",
    "our own names": "row,distance,score,leaf,niche+,option-\n"
    + "".join(f"{n % 5},{n},{n % 3},{n}.5,{n % 7},{n % 4}\n" for n in range(30)),
    "one row": "mass,cost-\n1,2\n",
    "only categories": "size,colour\n" + "big,red\nsmall,red\nbig,blue\nsmall,green\nbig,red\n" * 4,
    "only goals": "a+,b-\n" + "".join(f"{at * 7 % 11},{at * 5 % 13}\n" for at in range(30)),
    "all alike": "x,y,a+,b-\n" + "1,2,3,4\n" * 12,
    "gaps and dates": "day,x,kind,empty,cost-\n"
    + "".join(f"2024-01-{at + 1:02},{at if at % 5 else ''},{'ab '[at % 3]},,{at * 7 % 9 or ''}\n" for at in range(28)),
    "wide": pd.DataFrame(np.random.default_rng(0).random((20, 112)).round(2), columns=[*range(110), "a+", "b-"])
    .add_prefix("c")
    .to_csv(index=False)
    + "0.1," * 111
    + "\n",
    "huge values": "x,y,a+,b-\n" + "".join(f"{at - 9}e306,{at % 4}e-300,{at}e305,{at * 7 % 5}\n" for at in range(20)),
}


def start(**link):
    app = AppTest.from_string(
        "from chunkviz import app, features\nimport chunkviz.app.shell\napp.shell.run(features.PAGES)",
        default_timeout=300,
    )
    app.query_params.update(link)
    return checked(app.run())


def checked(app):
    assert not app.exception, app.exception[0].stack_trace
    return app


def visit(app, page, **link):
    app.switch_page(str(APP_FOLDER / "pages" / f"{page}.py"))
    app.query_params.clear()
    app.query_params.update(link)
    return checked(app.run())


def upload(app, text, name="mine.csv"):
    return checked(app.file_uploader[0].set_value((name, text.encode(), "text/csv")).run())


def open_table(name):
    if name in UPLOADS:
        return upload(visit(start(), "data"), UPLOADS[name]), "upload"
    return start(sample=name), name


def text(app):
    return " ".join(re.sub("<[^>]*>", " ", html(app)).split())


def html(app):
    return " ".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize("table", ["cars", "penguins", "digits", "guns", *UPLOADS])
def test_every_view_shows_its_charts_and_words_or_says_why_not(table):
    app, sample = open_table(table)
    rows, columns = (pd.read_csv(io.StringIO(UPLOADS[table])) if table in UPLOADS else load_sample(table).frame).shape
    for link, (charts, words) in VIEWS.items():
        page, query = link.split("?")
        visit(app, page, sample=sample, **dict(parse_qsl(query)))
        assert not app.error, link
        if told := [why for start, why in INSTEAD.get(table, {}).items() if link.startswith(start)]:
            assert told[0] in app.info[0].value and not drawn(app), link
        else:
            assert set(charts.split()) <= set(chart_names(app)), link
            words = words.format(rows=counted(rows, "row"), columns=counted(columns, "column"))
            assert re.search(words, text(app)), link


@pytest.mark.parametrize("table", ["cars", "only categories", "gaps and dates", "three rows"])
def test_every_lesson_step_draws_on_the_users_table(table):
    app, sample = open_table(table)
    for chapter, step in (place for place in STEPS if place[0] <= 7):  # the later ones use no table
        visit(app, "learn", sample=sample, own="true", chapter=str(chapter), step=str(step), answer="0", a="99999")
        assert drawn(app), (chapter, step)
        if (chapter, step + 1) not in STEPS:
            assert re.match(r"\*\*(Right|The answer): .+\*\* \S", [*app.success, *app.info][0].value), chapter


def test_a_setting_out_of_range_is_named_and_the_rest_of_the_link_holds():
    app = start(sample="penguins", depth="99", minSize="40")
    assert "depth" in app.error[0].value
    assert "0 to 16" in app.error[0].value
    assert (sliders(app)["depth"]["value"], sliders(app)["minSize"]["value"]) == (10, 40)


def test_a_row_that_is_not_there_is_named_and_no_other_is_selected():
    app = start(sample="cars", row="9999")
    assert "There is no row 9999: the table has 406 rows" in app.error[0].value and "row" not in app.query_params


def test_a_refused_file_leaves_the_table_and_the_settings():
    app, _ = open_table("three rows")
    visit(app, "data", **app.query_params, depth="4")
    upload(app, "name\nAnn\nBo\n", "names.csv")
    assert "no usable column" in app.error[0].value
    assert "3 rows and 4 columns" in html(app)
    assert app.query_params["depth"] == "4"


def test_a_doubtful_file_is_asked_about():
    app = upload(visit(start(), "data"), "town;people\nA;1.234\nB;12.500\n")
    next(button for button in app.button if button.label == "The point marks thousands").click().run()
    assert app.dataframe[0].value.people.tolist() == [1234, 12500]


def test_a_question_about_the_served_file_is_answered_on_a_copy(monkeypatch):
    served = open_source(Source("class.csv", b"day,y\n01/02/2024,1\n03/04/2024,2.5\n"))
    monkeypatch.setattr(hosting, "offered", served)
    app = visit(start(), "data", sample="class")
    assert "could be 1 February 2024 or 2 January 2024" in html(app)
    next(button for button in app.button if button.label == "2 January 2024").click().run()
    assert "could be" not in html(app) and app.dataframe[0].value.day[0].month == 1
    assert served.table.kinds["day"] == "text"


def test_other_pages_point_to_open_questions():
    app = upload(visit(start(), "data"), "day,y\n01/02/2024,1\n03/04/2024,2.5\n")

    def links():
        return " ".join(link.proto.label for link in visit(app, "explore", **app.query_params).get("page_link"))

    assert "1 question on this file" in links()
    next(b for b in visit(app, "data", **app.query_params).button if b.label == "2 January 2024").click().run()
    assert "question" not in links()


def test_roles_changed_on_a_sample_travel_in_the_link():
    app = start(sample="penguins")
    assert app.toggle[0].disabled
    visit(app, "data", sample="penguins")
    next(box for box in app.selectbox if box.label == "Role of column 6").set_value("maximize").run()
    assert "wriggle" in sliders(start(**app.query_params))


def test_marked_goals_switch_off_at_once():
    app, _ = open_table("three rows")
    next(button for button in app.button if "marked goals" in button.label).click().run()
    assert [box.value for box in app.selectbox if box.label.startswith("Role")] == ["label", *["decision"] * 3]


def test_a_role_that_leaves_nothing_to_cluster_is_refused():
    app = upload(visit(start(), "data"), "x\n1\n2\n")
    next(box for box in app.selectbox if box.label == "Role of column 1").set_value("ignore").run()
    assert "no usable column" in app.error[0].value
    assert next(box for box in app.selectbox if box.label == "Role of column 1").value == "decision"


def test_a_link_to_an_upload_shows_others_nothing_of_it():
    owner, _ = open_table("three rows")
    other = start(**owner.query_params)
    assert "only its owner" in other.error[0].value
    assert "mine.csv" not in html(other) + str(other.selectbox[0].options)


def test_a_message_stays_until_the_user_changes_something():
    app = checked(start(depth="99").run())
    assert "0 to 16" in app.error[0].value
    assert not checked(app.number_input[0].set_value(3).run()).error


def test_reset_restores_the_settings_and_keeps_the_table():
    app = start(sample="guns", depth="3", prune="true", seed="5")
    next(button for button in app.button if button.label == "Reset").click().run()
    assert list(app.query_params) == ["sample"]


@pytest.mark.parametrize("limits", ["[[99,[1,2]]]", "[[1,5]]", '[[1,["a",2]]]', "[[0,7]]", "[1]", "[[}]"])
def test_limits_that_do_not_fit_the_table_are_left_out(limits):
    assert "limits" in visit(start(), "options", limits=limits).error[0].value


def test_a_lasso_does_not_outlive_the_rows_it_was_drawn_round():
    app = start(sample="guns", tab="selection", lasso=pack_rows(np.array([3, 9])))
    assert "2 rows in the lasso" in html(app)
    next(box for box in app.number_input if box.label == "population").set_value(100)
    assert "lasso" not in html(checked(app.run()))


def test_impossible_limits_say_what_to_do():
    assert "Loosen" in visit(start(), "options", limits="[[1,[99,null]]]").warning[0].value
