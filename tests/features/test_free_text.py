"""A column of sentences is described by its words everywhere, and every word that names some rows is true of them."""

import re
from urllib.parse import parse_qsl

import numpy as np
import pytest

from chunkviz import Project, TableError, read_table
from chunkviz.features.tree.records import audit, budget, profiles
from chunkviz.features.tree.records.phrases import phrases
from chunkviz.features.tree.records.reach import reach_of, reached
from chunkviz.present.records.map_choice import MapChoice
from chunkviz.present.records.maps import column_colouring
from chunkviz.present.records.regions import regions
from chunkviz.project.groups.names import suggested_names
from chunkviz.project.rules import describe
from chunkviz.tables import naming
from tests.features.test_every_page import VIEWS
from tests.helpers.command import run as run
from tests.helpers.customer_messages import messages
from tests.helpers.pages import opened, visit

WORD = re.compile(r"“(\w+)” in ([\d.]+)%")


def mixed(rows=90):
    frame, rng = messages("English", rows), np.random.default_rng(1)
    frame["age"], frame["stars+"] = rng.integers(18, 80, rows), rng.random(rows).round(3)
    frame["wait-"] = (rng.random(rows) + 3 * frame.message.str.contains("battery")).round(3)
    frame.loc[::9, "message"] = None
    return frame


TABLES = {"only text": messages("Chinese", 60)[["message"]], "mixed": mixed()}


@pytest.fixture(scope="module")
def project():
    return Project(read_table(messages("English", 300)[["message"]]))


def assert_true(name, texts):
    said = WORD.findall(name)
    assert said, name
    for word, share in said:
        assert 100 * texts.str.contains(rf"(?i)\b{word}\b").mean() == pytest.approx(float(share), abs=0.51), name


def test_groups_are_named_by_words_with_their_shares(project):
    assert len(project.group_names) >= 5
    for group, name in enumerate(project.group_names):
        assert_true(name, project.table.frame.message[project.groups == group])


def test_bars_and_leaves_are_too(project):
    reach = reach_of(project.study, project.settings)
    tree, said = reached(project.study, reach), phrases(project.study, reach)
    for node in np.flatnonzero((tree.depth > 0) & (tree.depth < 4)):
        for at in (said.apart[node], said.trait[node]):
            assert_true(said.texts[at][0], project.table.frame.message[tree.rows(node)])


def test_rules_profiles_and_regions_use_words(project):
    study = project.study
    rows = np.flatnonzero(study.table.frame.message.str.contains("battery"))
    assert str(describe(study.table, study.features("decisions"), rows, np.arange(300))) == "message has “battery”"
    first = profiles.row_differences(study, project.settings, rows)[0]
    assert (first.name, first.here) == ("has “battery”", "100%")
    assert all(name.startswith("has “") for name in profiles.heat(study, study.clustering(project.settings)).names)
    plane = MapChoice("neighbours", project.settings, ()).plane(study)
    names = [region.name for region in regions(study, "decisions", plane)]
    assert all(name.startswith("“") for name in names)
    assert any("“battery”" in name for name in names)


def test_segments_and_odd_rows_use_words():
    frame = mixed(300).drop(columns="topic!")
    assert Project(read_table(frame)).segments("wait-")[0].rule == "message has “battery”"
    with pytest.raises(TableError, match="holds sentences"):
        Project(read_table(frame)).segments("message")
    assert Project(read_table(frame[["message"]])).odd_rows().reason.iloc[0].startswith("message is ")


@pytest.mark.parametrize("table", TABLES)
def test_every_view_works(table, monkeypatch):
    monkeypatch.setattr(budget, "SEEDS", 2)
    monkeypatch.setattr(audit, "SEEDS", 5)
    app = opened(TABLES[table].to_csv(index=False), "data")
    for link in VIEWS:
        page, query = link.replace("colour=1", "colour=0").split("?")
        assert not visit(app, page, sample="upload", **dict(parse_qsl(query))).error, link


@pytest.mark.parametrize("table", TABLES)
def test_every_command_works(table, run):
    TABLES[table].to_csv("texts.csv", index=False)
    for command, *rest in (["inspect"], ["cluster"], ["groups"], ["odd"], ["assign", "texts.csv"]):
        assert not run(command, "texts.csv", *rest)[0], command
    for command, *rest in (["options"], ["explain", "wait-"]):
        assert bool(run(command, "texts.csv", *rest)[0]) == (table == "only text"), command


def test_rows_with_no_text_are_in_no_group():
    frame = mixed()[["message", "topic!"]]
    assert ((Project(read_table(frame)).groups == -1) == frame.message.isna()).all()


def test_rows_are_coloured_by_words_that_they_have(project):
    colouring = column_colouring(project.study, "message")
    for code, word in enumerate(colouring.categories[:-1]):
        assert project.table.frame.message[colouring.values == code].str.contains(word.strip("“”"), case=False).all()
    assert (colouring.values == len(colouring.categories) - 1).mean() < 0.2


def test_very_many_texts_are_cut_shorter_for_the_browser(monkeypatch):
    table = read_table((messages("English", 50).message + " And so on." * 30).to_frame())
    assert {len(text) for text in naming.distinct_texts(table, "message")[1]} == {201}
    monkeypatch.setattr(naming, "_ALL_TEXT_LETTERS", 5_000)
    assert {len(text) for text in naming.distinct_texts(table, "message")[1]} == {101}


def test_groups_with_the_same_words_are_told_apart_by_another_column():
    frame = messages("English", 200).iloc[np.arange(400) // 2].reset_index()
    table = read_table(frame[["message"]].assign(plan=np.resize(["basic", "gold"], 400)))
    has_battery = frame.message.str.contains("battery")
    labels = np.where(has_battery, 1 + np.arange(400) % 2, 0)
    names = suggested_names(table, table.decision_matrix(), table.features(table.decisions), labels, [])
    assert "plan 0% gold" in names[1] and "plan 100% gold" in names[2]
