import re

import numpy as np
from playwright.sync_api import expect

from chunkviz import Chunk
from chunkviz.features.learn.page.main import STEPS
from chunkviz.features.learn.records.anatomy import FLAT_ROWS, flat_points
from chunkviz.project.study import Study
from chunkviz.tables.samples import Recipe, load_sample
from tests.browser.steps import CSV, link_of, reload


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
            if "Skip to the end" in visitor.settle().text:
                visitor.press("Skip to the end")
            assert re.search("✓ Right|✗ Wrong", visitor.text)
        assert visitor.overflow() == 0, (chapter, step)
        assert visitor.traces("lesson_chart"), (chapter, step)
        if len(titles) < len(STEPS):
            visitor.press("Next")
    for title in titles[-2:-9:-1]:
        assert visitor.press("Back").page.locator("h3").inner_text() == title
    assert "peaks held" in visitor.open("learn?chapter=9&step=9").press("On to the Evolve page").text


def test_keys_turn_the_steps_unless_a_control_takes_them(visitor):
    page = visitor.open("learn?chapter=3&step=1").page
    for keys, step in (("PageDown", 2), ("ArrowRight Space ArrowDown", 5), ("PageUp ArrowLeft", 3), ("ArrowUp", 2)):
        for key in keys.split():
            page.keyboard.press(key)
        expect(page.get_by_text(f"Step {step} of 7")).to_be_visible(timeout=30_000)
        visitor.settle()
    visitor.open("learn?chapter=9&step=5").press("Under 15")
    expect(page.get_by_text("✓ Right").or_(page.get_by_text("✗ Wrong"))).to_be_visible(timeout=60_000)
    page.get_by_role("slider", name="position").fill("0")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".ev-right .ev-title span")).to_have_text("generation 1")
    page.get_by_role("button", name="One step on").press("Space")
    expect(page.locator(".ev-right .ev-title span")).to_have_text("generation 2")
    assert "Step 5 of 6" in visitor.settle().text and "You chose “Under 15”" in visitor.text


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


def test_a_lesson_link_needs_no_upload(visitor, stranger):
    visitor.open("data").upload("a.csv", CSV).go_to("Learn").choose("Chapter", "3. One split").press("Next")
    visitor.click("lesson_chart", visitor.loner("lesson_chart"))
    student = stranger.open(link_of(visitor))
    assert "start=" in link_of(student) and "owner" not in student.text
    assert str(student.traces("lesson_chart")) == str(visitor.traces("lesson_chart"))
    assert "120 rows" in reload(visitor).go_to("Data").text
