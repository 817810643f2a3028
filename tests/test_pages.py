"""Every view of every page, on ordinary and awkward tables, without a browser."""

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from chunkviz.common import APP_FOLDER
from chunkviz.project.choices import pack_rows
from chunkviz.project.opening import open_source
from chunkviz.project.original import Source
from chunkviz.ui import hosting
from chunkviz.ui.pages.learn import STEPS
from tests.charts import drawn, sliders

VIEWS = {
    "explore": [
        {},
        {"node": "WE", "tree": "links", "map": "pca", "tab": "selection", "colour": "0", "prune": "true"},
        {"row": "1", "tree": "text", "map": "columns", "colour": "1", "tab": "selection"},
        {"tab": "seeds", "map": "goals", "on": "goals", "refine": "2", "leaves": "3"},
        {"depth": "0"},
    ],
    "data": [{}, *({"tab": tab} for tab in ("prepare", "assign", "tables"))],
    "prune": [
        {"wriggle": "0", "depthMin": "0", "cut": "WWW"},
        {"rule": "pareto", "depthMin": "0", "cut": "EEE"},
        {"view": "sweep", "wriggleUnit": "sd"},
        {"view": "trade-off", "depth": "0"},
        {"view": "luck"},
        {"view": "search", "budget": "5"},
    ],
    "options": [
        {"option": "A"},
        {"panel": "compare", "differ": "decisions"},
        {"panel": "scores", "k": "1"},
        {"panel": "goals"},
    ],
    "groups": [
        {"a": "1"},
        {"tab": "why", "map": "blend", "kmeans": "true"},
        {"tab": "compare", "lasso": pack_rows(np.arange(3)), "b": "-1", "groups": "1"},
        {"tab": "outcomes", "on": "goals"},
    ],
    "forest": [{}, *({"show": view, "leafSize": "2", "trees": "5"} for view in ("path", "votes", "recall", "cuts"))],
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
    "huge values": "x,y,a+,b-\n" + "".join(f"{at - 9}e306,{at % 4}e-300,{at}e305,{at * 7 % 5}\n" for at in range(20)),
}


def start(**link):
    app = AppTest.from_string("from chunkviz.ui import shell\nshell.run()", default_timeout=300)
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


def html(app):
    return " ".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize("table", ["cars", "penguins", "digits", "guns", *UPLOADS])
def test_every_view_draws(table):
    app, sample = open_table(table)
    for page, links in VIEWS.items():
        for link in links:
            visit(app, page, sample=sample, **link)
            assert not app.error, (page, link)
            assert drawn(app) or app.info or page == "data", (page, link)


@pytest.mark.parametrize("table", ["cars", "only categories", "gaps and dates", "three rows"])
def test_every_lesson_step_draws_on_the_users_table(table):
    app, sample = open_table(table)
    for chapter, step in (place for place in STEPS if place[0] <= 7):  # the later ones use no table
        visit(app, "learn", sample=sample, own="true", chapter=str(chapter), step=str(step), answer="0", a="99999")
        assert drawn(app), (chapter, step)
        if (chapter, step + 1) not in STEPS:
            assert app.success or app.info, f"chapter {chapter} does not end with a question"


def test_a_setting_out_of_range_is_named_and_the_rest_of_the_link_holds():
    app = start(sample="penguins", depth="99", minSize="40")
    assert "depth" in app.error[0].value
    assert "0 to 16" in app.error[0].value
    assert (sliders(app)["depth"]["value"], sliders(app)["minSize"]["value"]) == (10, 40)


def test_a_refused_file_leaves_the_table_and_the_settings():
    app, _ = open_table("three rows")
    visit(app, "data", **app.query_params, depth="4")
    upload(app, "name\nAnn\nBo\n", "names.csv")
    assert "no usable column" in app.error[0].value
    assert "3 rows and 4 columns" in html(app)
    assert app.query_params["depth"] == "4"


def test_a_doubtful_file_is_asked_about():
    app = upload(visit(start(), "data"), "town;people\nA;1.234\nB;12.500\n")
    next(button for button in app.button if button.label == "It is 1234").click().run()
    assert app.dataframe[0].value.people.tolist() == [1234, 12500]


def test_a_question_about_the_served_file_is_answered_on_a_copy(monkeypatch):
    served = open_source(Source("class.csv", b"day,y\n01/02/2024,1\n03/04/2024,2.5\n"))
    monkeypatch.setattr(hosting, "offered", served)
    app = visit(start(), "data", sample="class")
    assert "could be 1 February 2024 or 2 January 2024" in html(app)
    next(button for button in app.button if button.label == "2 January 2024").click().run()
    assert "could be" not in html(app) and app.dataframe[0].value.day[0].month == 1
    assert served.table.kinds["day"] == "text"


def test_roles_changed_on_a_sample_travel_in_the_link():
    app = start(sample="penguins")
    assert app.toggle[0].disabled
    visit(app, "data", sample="penguins")
    next(box for box in app.selectbox if box.label == "Role of column 6").set_value("maximize").run()
    assert not start(**app.query_params).toggle[0].disabled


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
