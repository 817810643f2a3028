"""An outcome on the pages other than Explore, and the questions that the Data page offers."""

import numpy as np
import pandas as pd

from chunkviz import Project
from chunkviz.features.data.records.questions import Answerable, answerable
from chunkviz.features.groups.records import cards
from chunkviz.features.options.records.cards import shortlist_cards
from chunkviz.project.choices import ChosenOutcome
from chunkviz.project.set_aside import with_every_column
from chunkviz.tables.samples import load_sample
from tests.helpers.customers import customers
from tests.helpers.pages import press, start, text, visit


def offered(frame):
    return answerable(Project(frame).study, "decisions", None)


def test_only_questions_with_an_answer_are_offered():
    frame = customers()
    assert offered(frame) == Answerable([ChosenOutcome("left", "Yes")], True, True, None, None, None)
    assert offered(frame.head(5)) == Answerable([], False, False, None, None, None)
    assert not offered(frame.head(25)).outcomes and not offered(frame.drop(columns="left")).outcomes
    placed = offered(frame.assign(lat=frame.bill - 30, lon=frame.bill, day=pd.date_range("2024-01-01", periods=600)))
    assert (placed.places, placed.date) == (("lon", "lat"), "day")


def test_a_card_gives_the_outcome_once_with_its_interval():
    project = Project(load_sample("penguins")).set_outcome("species", "Gentoo")
    found = project.find_groups()
    card = cards.cards(found.study_of(project.study), found, [0], chosen=cards.explained(project, found))[0]
    estimate, own = card.explained[1], project.table.frame.species[project.groups == 0] == "Gentoo"
    assert estimate.low <= estimate.value == own.mean() <= estimate.high and estimate.size == len(own)
    assert not any(one.name.startswith("species") for one in card.outcomes)


def test_groups_shows_a_links_outcome_and_a_card_drills_in():
    project = Project(load_sample("penguins")).set_outcome("body_mass_g")
    link = {"sample": "penguins", "outcome": str(list(project.table.kinds).index("body_mass_g"))}
    app = visit(start(), "groups", **link, tab="outcomes")
    assert "The outcome: body_mass_g" in text(app)
    size = np.count_nonzero(project.groups == 0)
    assert f"in {size} rows (95% interval" in text(visit(app, "groups", **link))
    assert f"› only {project.group_names[0]}".replace(">", "&gt;")[:12] in text(press(app, "Look only at these"))


def test_options_stay_as_they_were():
    plain, explaining = Project(load_sample("cars")), Project(load_sample("cars")).set_outcome("year")
    assert with_every_column(explaining.study).columns("decisions") == plain.table.decisions
    first, second = (shortlist_cards(one.study, 4, "decisions", 0, {}) for one in (plain, explaining))
    assert list(first.rows) == list(second.rows)
