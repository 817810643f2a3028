"""What the lesson says is what its charts show, on the usual tables and on awkward ones."""

import base64
import itertools
import re

import numpy as np
import pytest

from chunkviz import load_sample
from chunkviz.features.learn.figures.labels import Canvas, apart
from chunkviz.features.learn.figures.splits import SplitSlides, stopping_figure
from chunkviz.features.learn.page import main as learn
from chunkviz.features.learn.page import picture
from chunkviz.features.learn.page.chapters import speed
from chunkviz.features.learn.page.main import STEPS
from chunkviz.features.learn.page.screen import Screen, band, told_apart
from chunkviz.features.learn.records import evolving, race
from chunkviz.features.learn.records.anatomy import anatomy, deepening, flat_points, partition
from chunkviz.project.study import Study
from chunkviz.tables.samples import Recipe
from tests.helpers.pages import checked, drawn, open_table, start, text, visit

BLOBS = flat_points(Study(load_sample("blobs", Recipe(150))))


def step(app, place, **link):
    chapter, number = place.split(".")
    return visit(app, "learn", chapter=chapter, step=number, **link)


def own_step(table, place, **link):
    app, sample = open_table(table)
    return step(app, place, sample=sample, own="true", **link)


def said(app):
    return " ".join(part.value for part in (*app.main.markdown, *app.success, *app.info, *app.main.caption))


def press(app, label):
    return checked(next(button for button in app.button if button.label == label).click().run())


def values(array):
    return np.frombuffer(base64.b64decode(array["bdata"]), array["dtype"]) if isinstance(array, dict) else array


def trace(app, name):
    return next(each for each in drawn(app)[0]["figure"]["data"] if each.get("name") == name)


def test_a_verdict_goes_by_the_number_as_shown():
    assert [band(share, (0.75, 0.95)) for share in (0.744, 0.746, 0.949)] == [0, 1, 2]
    assert (told_apart(0.2004, 0.2), told_apart(0.2, 0.2)) == (("0.2004", "0.2000"), ("0.20", "0.20"))


def test_every_best_score_is_ringed_on_top_and_accounted_for():
    app = step(start(), "2.5", answer="9")
    *rest, rings = drawn(app)[0]["figure"]["data"]
    assert len(values(rings["x"])) == 4 and rings["marker"]["size"] > 1.5 * max(t["marker"]["size"] for t in rest)
    count, shares = re.search(r"(\d)\.\*\* The ringed cars: (.*?)\.", said(app)).groups()
    assert sum(map(int, re.findall(r"\d", shares))) == 4 and len(re.findall("in [A-D]", shares)) == int(count)


def test_rows_go_by_their_numbers_in_the_table():
    app, numbers = own_step("cars", "3.4", a="149"), Study(load_sample("cars")).sample(150)
    assert numbers[149] > 149 and f"<b>row {numbers[149]}</b>" in str(drawn(app)[0]["figure"]["layout"]["annotations"])


@pytest.mark.parametrize("seed", range(20))
def test_the_question_on_one_split_can_be_worked_out_from_the_rounded_numbers(seed):
    rng = np.random.default_rng(seed)
    points = rng.random((rng.integers(8, 150), 2)) ** rng.integers(1, 9) * [1, seed % 3]
    split = anatomy(10 * points / np.ptp(points, axis=0).max(), None)
    a, b, c = np.round([*vars(split.triangle(row := split.close_call())).values()], 2)
    assert ((a**2 + c**2 - b**2) / (2 * c) < round(split.cut, 2)) == split.is_west[row]
    assert f"{split.x[row]:.2f}" != f"{split.cut:.2f}"


def test_a_triangles_labels_keep_apart_even_at_a_pole():
    split = anatomy(BLOBS, 0)
    canvas = Canvas.around(np.vstack([BLOBS, split.on_line(split.x)]))
    for row in (split.west, split.east, *np.argsort(split.from_west)[1:3]):
        notes = SplitSlides(split, np.arange(150)).triangle(row).layout.annotations
        moves = [(note.ax, -note.ay) if note.showarrow else (note.xshift, note.yshift) for note in notes]
        places = canvas.pixels(np.array([(note.x, note.y) for note in notes])) + moves
        assert len(places) == 7
        assert all((np.abs(one - other) >= [45, 27]).any() for one, other in itertools.combinations(places, 2))


def test_every_badge_keeps_its_number():
    grown = partition(BLOBS, 2, 8)
    numbers = [int(text) for each in stopping_figure(grown).data for text in each.text or ()]
    assert len(numbers) == len(grown.tree.leaves) > 100 and sum(numbers) == 150
    places = apart(np.full((60, 2), 100), np.full((60, 2), 20))
    assert all(np.abs(one - other).max() >= 20 for one, other in itertools.combinations(places, 2))


def test_leaves_of_identical_rows_do_not_count_as_split():
    grown = deepening(np.repeat([[0.0, 0], [1, 0], [5, 0], [10, 0]], [9, 9, 2, 30], axis=0), 5, 2)
    assert len(grown.after.tree.leaves) == len(grown.splits) + grown.splits.sum()
    assert grown.before.tree.size[grown.before.tree.leaves][grown.alike].max() == 30


@pytest.mark.parametrize("table", ["cars", "only categories"])
def test_the_answer_on_depth_counts_the_badges_and_merges_no_leaves(table):
    def badges(app):
        return sorted(text for each in drawn(app)[0]["figure"]["data"] for text in each.get("text", ()))

    app = own_step(table, "4.3")
    before = badges(app)
    app = press(app, "0")
    split = [each["text"] for each in drawn(app)[0]["figure"]["data"] if each.get("name") == "split again"]
    assert badges(app) == before and re.search(rf"(Right.* “|answer: ){sum(map(len, split))}”?\.", said(app))


def test_a_small_table_still_gives_lines_and_is_told_who_won():
    assert values(trace(own_step("only categories", "5.2"), "GAC")["x"]) == [5, 10, 20]

    def outcome(*ours):
        return speed._outcome(
            *([race.Timing(8 << at, s, 0) for at, s in enumerate(laps)] for laps in (ours, (2, 2, 2)))
        )

    assert "every size" in outcome(1, 1, 1) and "from 32 rows" in outcome(1, 3, 1) and "not yet" in outcome(1, 1, 3)


def test_everyone_in_the_race_stops_at_the_clusters_asked_for():
    study = Study(load_sample("blobs", Recipe(100)))
    last = {name: laps[-1] for name, laps in race.to_clusters(study).items()}
    assert last["GAC"].clusters == last["CHUNK"].clusters == last["Elkan k-means"].clusters == 10
    assert last["GAC"].distances < race.to_single_rows(study)["GAC"][-1].distances


@pytest.mark.parametrize(("wriggle", "first"), [("0.2", True), ("0.7", False), ("1", False)])
def test_lost_rows_are_laid_to_the_split_that_dropped_them(wriggle, first):
    app = step(start(), "7.3", gap=wriggle)
    blamed = re.search(r"front rows kept\.(.*?)(It takes|$)", said(app), re.DOTALL)[1]
    assert ("first split" in blamed) == first == ("half goes" in said(step(start(), "7.2", gap=wriggle)))
    crosses = [each for each in drawn(app)[0]["figure"]["data"] if each.get("marker", {}).get("symbol") == "x"]
    assert sum(map(int, re.findall(r"\d+", blamed))) == sum(len(values(each["x"])) for each in crosses)


@pytest.mark.parametrize(("table", "why"), [("penguins", "has no goals"), ("only goals", "has no decisions")])
def test_another_table_in_place_of_ones_own_is_named(table, why):
    assert re.search(f"not your table, which {why}.*Guns and butter", said(own_step(table, "7.1")))
    assert "not your table" not in said(own_step("cars", "7.1"))


def test_the_bar_names_a_table_only_while_it_is_on_the_chart():
    assert learn.QUESTION in (said_by_default := text(step(start(), "3.1"))) and "Cars" not in said_by_default
    assert "Cars" in text(own_step("cars", "3.1"))


def test_a_chart_says_what_it_leaves_out():
    assert "2 of the 3 goals are drawn. Not drawn, for a missing goal: 8 rows" in said(own_step("cars", "7.1"))
    assert "drawn" not in said(step(start(), "7.1"))
    assert "flattened" in said(step(start(), "6.5")) and "flattened" not in said(step(start(), "6.2"))


def test_the_second_class_reveals_what_its_runs_did(monkeypatch):
    monkeypatch.setattr(evolving, "SEEDS", 2)
    app, expected = start(), {
        "8.2": "One at most.** From generation",
        "8.3": "All 5.**",
        "8.4": "σ = 0.1 ends on **5 peaks**",
        "8.6": "100 times.**",
        "9.1": "In one clump.**",
        "9.3": "90% or more.**",
    }  # fmt: skip
    for chapter, number in (place for place in learn.STEPS if place[0] > 7):
        (shown,) = drawn(step(app, f"{chapter}.{number}", answer="9"))
        assert expected.get(f"{chapter}.{number}", "") in said(app) and not shown.get("locked")
        assert bool(app.success or app.info) == (f"{chapter}.{number}" not in ("8.1", "8.4", "8.7", "9.2", "9.4"))
    last = drawn(step(app, "8.5", answer="0"))[0]["stage"]["sides"][1]["frames"][-1]
    assert f"It holds {last['result']:.0f} of 10" in said(app)
    assert re.search(r"σ = 0.8 ends on \*\*[1-3] peak", said(step(app, "8.4")))
    assert drawn(step(app, "8.2"))[0]["locked"] and "drift" not in said(app)


def test_a_class_shares_one_working_of_a_step(monkeypatch):
    worked = []

    def counted(lesson):
        worked.append(lesson.answered)
        return Screen("A step", "", stopping_figure(partition(BLOBS, 50, 1)))

    monkeypatch.setitem(learn.STEPS, (1, 2), counted)
    for link in ({}, {}, {"answer": "0"}, {"answer": "1"}, {"at": "3"}):
        assert drawn(step(start(), "1.2", **link))
    assert worked == [False, True]
    picture._STOCK_STEPS.clear()


def test_only_a_students_own_first_answer_counts():
    app = step(start(), "8.2", answer="0")
    assert "not answered a question yet" in said(app)
    for label in ("Ask again", "All 5", "Skip to the end", "Ask again", "One at most"):
        press(app, label)
    press(step(app, "8.3"), "All 5")
    assert "**2 questions**, and **1** right" in said(app)
    assert "not answered" in said(step(start(), "8.3", answer="2"))
    assert "not answered" in said(press(app, "Forget my answers"))


@pytest.mark.parametrize("table", ["cars", "only categories", "gaps and dates", "three rows"])
def test_every_lesson_step_draws_on_the_users_table(table):
    app, sample = open_table(table)
    for chapter, step in (place for place in STEPS if place[0] <= 7):  # the later ones use no table
        visit(app, "learn", sample=sample, own="true", chapter=str(chapter), step=str(step), answer="0", a="99999")
        assert drawn(app), (chapter, step)
        if (chapter, step + 1) not in STEPS:
            assert re.match(r"\*\*(✓ Right|✗ Wrong).+ \S", [*app.success, *app.info][0].value), chapter
