import re

import numpy as np
import pytest
from playwright.sync_api import expect

from chunkviz import Chunk, shortlist
from chunkviz.engine.tree import Status
from chunkviz.features.learn.page.main import STEPS
from chunkviz.features.learn.records.anatomy import FLAT_ROWS, flat_points
from chunkviz.present.figures.palette import LOST
from chunkviz.project.study import Study
from chunkviz.tables.samples import Recipe, load_sample
from tests import oracle

CARS = load_sample("cars")


def pruned(wriggle):
    return Chunk(scale=False, prune=True, wriggle=wriggle).fit(CARS.decision_matrix(), goals=CARS.goal_matrix())


def headline(model):
    *counts, best = oracle.four_numbers(CARS, model)
    return [*map(str, counts), f"{best:.2f}"]


def test_the_live_view_and_a_click_on_a_cut(visitor):
    def places():
        return {
            r: (t["x"][at], t["y"][at])
            for t in visitor.traces("goal_space")
            for at, r in enumerate(t["rows"])
            if r == 61
        }

    before, model = visitor.open("prune?wriggle=0.11") and places(), pruned(0.1)
    visitor.nudge("wriggle", -1)
    assert visitor.page.locator(".cv-numbers output").all_inner_texts() == headline(model)
    assert places() == before
    lost = next(trace["rows"] for trace in visitor.traces("goal_space") if trace["colour"] == LOST)
    assert lost == [row for row in oracle.front(CARS.goal_matrix()) if model.labels_[row] < 0]

    tree, whole, scores = model.tree_, pruned(1).tree_, oracle.scores(CARS.goal_matrix())
    frugal = max(lost, key=lambda row: CARS.frame["economy (mpg)"][row])
    first = np.flatnonzero(tree.status == Status.PRUNED)[0]
    for cut, chart, datum in (
        (first, "pruned_tree", whole.find(tree.path(first))),
        (tree.leaf_at(tree.places()[frugal]), "goal_space", frugal),
    ):
        text = visitor.click(chart, datum).page.locator(".cv-story").inner_text()
        west, east = tree.splits.west[tree.parent[cut]], tree.splits.east[tree.parent[cut]]
        assert f"Score gap {abs(scores[west] - scores[east]):.3f} > wriggle 0.1" in text
        assert all(words in text for words in (*map(CARS.row_name, (west, east)), f"{tree.size[cut]} rows lost"))
        assert visitor.overflow() == 0


def test_a_scene_is_one_click(visitor):
    visitor.open("prune?sample=penguins")
    assert "Choose goals" in visitor.text
    assert "One score keeps a single corner" in visitor.press("A trade-off is lost", "link").text
    assert "sample=guns" in visitor.page.url


def test_picking_a_row_and_reading_its_neighbours(visitor):
    def check(row):
        matrix = CARS.decision_matrix()
        expected = np.sort(np.delete(np.linalg.norm(matrix - matrix[row], axis=1), row))[:10]
        found = visitor.traces("neighbour_map")[1]["rows"]
        assert np.sort(np.linalg.norm(matrix[found] - matrix[row], axis=1)) == pytest.approx(expected, abs=1e-6)

    visitor.open("forest").choose("Row, by name or number", "datsun 1200 (row 61)")
    check(61)
    visitor.click("neighbour_map", 284)
    check(284)
    visitor.press("Type a new row").press("Find its neighbours")
    assert 284 in visitor.traces("neighbour_map")[1]["rows"]


def test_from_limits_to_the_report(visitor, tmp_path):
    visitor.open("options").choose("Limits", "horsepower")
    visitor.page.get_by_label("at most").fill("100")
    visitor.page.keyboard.press("Enter")
    qualify = f"{(CARS.frame.dropna(subset=CARS.goals).horsepower <= 100).sum()} of 406 rows qualify"
    assert qualify in visitor.settle().text
    options = shortlist(CARS, 4, limits={"horsepower": (None, 100)})
    assert "From niche A" in visitor.nudge("How many options", -1).press("More from its niche").text
    assert "option=D" in visitor.click("niches_in_goals", options[3].row).page.url

    (report := tmp_path / "options.html").write_bytes(visitor.download("A report, as HTML"))
    visitor.page.context.set_offline(True)
    visitor.page.goto(report.as_uri())
    text = visitor.page.inner_text("body")
    assert all(words in text for words in (qualify, "horsepower at most 100", *(CARS.row_name(o.row) for o in options)))
    expect(visitor.page.locator(".js-plotly-plot .scatterlayer:has(.trace)")).to_have_count(4, timeout=60_000)


def test_the_lesson_forward_and_back(visitor):
    visitor.open("learn")
    titles = []
    for chapter, step in STEPS:
        assert (f"chapter={chapter}" in visitor.page.url) == (chapter > 1)
        assert (f"step={step}" in visitor.page.url) == (step > 1)
        titles.append(visitor.page.locator("h3").inner_text())
        if (choices := visitor.page.locator(".st-key-choices button")).count():
            assert visitor.overflow() == 0, (chapter, step)
            choices.first.click()
            assert re.search("Right:|The answer:", visitor.settle().text)
        assert visitor.overflow() == 0, (chapter, step)
        assert visitor.traces("lesson_chart"), (chapter, step)
        if len(titles) < len(STEPS):
            visitor.press("Next")
    for title in titles[-2:-9:-1]:
        assert visitor.press("Back").page.locator("h3").inner_text() == title
    assert "peaks held" in visitor.open("learn?chapter=9&step=9").press("On to the Evolve page").text


def test_the_triangles_numbers_are_the_engines(visitor):
    points = flat_points(Study(load_sample("blobs", Recipe(FLAT_ROWS))))
    model = Chunk(max_depth=1, scale=False, start="first").fit(points)
    splits, row = model.tree_.splits, int(points[:, 1].argmax())
    origin, direction = splits.lines[0]
    x = (model.placement_.place(points)[row] - origin) @ direction * model.placement_.unit * 2**0.5
    west, east = points[splits.west[0]], points[splits.east[0]]
    a, c, b = (np.linalg.norm(side) for side in (points[row] - west, east - west, points[row] - east))
    readout = visitor.open("learn?chapter=3&step=4&start=0").click("lesson_chart", row).page.locator(".st-key-readout")
    assert re.findall(r"-?\d+\.\d+", readout.inner_text()) == [f"{value:.2f}" for value in (a, c, b, c, x)]
