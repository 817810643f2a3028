"""Next runs and Options in Chromium: typing, pasting, the sheet and the weights."""

import io

import pandas as pd

from chunkviz import Project
from chunkviz.project.weights import weights_of
from tests.test_runs import CSV

_HEADER, _ROW = 36, 28


def cell(visitor, line, across):
    """Click in the grid of results, which is drawn on a canvas."""
    grid, at = visitor.page.get_by_test_id("stDataFrame").nth(1), {"x": across, "y": _HEADER + _ROW * (line + 0.5)}
    grid.hover(position=at)  # a click that lands with no move before it may select nothing
    visitor.settle()
    grid.click(position=at)
    visitor.settle()


def type_in(visitor, text, then):
    visitor.page.keyboard.press("Enter")
    visitor.page.locator("#portal .gdg-input").fill(text)
    visitor.settle().page.keyboard.press(then)
    visitor.settle()


def sheet_of(visitor, label="All rows, as CSV"):
    frame = pd.read_csv(io.BytesIO(visitor.press("Sheet").download(label)))
    visitor.page.keyboard.press("Escape")
    return frame


def test_a_week_of_runs(visitor):
    visitor.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visitor.open("data").upload("lab.csv", CSV.encode()).go_to("Next runs").press("Start these 4")
    cell(visitor, 0, 190)
    type_in(visitor, "969.99", "Tab")
    type_in(visitor, "0.00125", "Enter")
    assert "strength+ = 969.99; cost- = 0.00125" in visitor.text
    cell(visitor, 1, 190)
    visitor.page.evaluate("navigator.clipboard.writeText('5\\t6\\n7\\t8')")
    visitor.page.keyboard.press("Control+v")
    visitor.page.get_by_text("3 done · 1 under way").wait_for()
    visitor.settle()
    cell(visitor, 3, 90)
    visitor.page.keyboard.press("Enter")
    visitor.page.get_by_role("option", name="failed").click()
    assert "3 done · 1 failed" in visitor.settle().text

    visitor.page.reload()
    frame = sheet_of(visitor.settle())
    assert frame.dropna(subset="run order").sort_values("run order")["cost-"].tolist()[:3] == [0.00125, 6, 8]
    frame.loc[frame["run status"] == "suggested", ["strength+", "cost-"]] = 1, 2
    for said in ("4 with new results", "nothing new"):
        visitor.press("Sheet").upload("runs.csv", frame[::-1].to_csv(index=False).encode())
        visitor.page.keyboard.press("Escape")
        assert said in visitor.text and "7 done · 1 failed" in visitor.text

    visitor.press("Weights").page.get_by_role("slider").last.press("End")
    visitor.settle().page.keyboard.press("Escape")
    saved = Project.open(visitor.press("Save").download("Save the project"))
    assert (weights_of(saved), saved.table.frame["cost-"].count()) == ((50, 100), 7)
    visitor.page.keyboard.press("Escape")
    untried = visitor.traces("runs_map")[0]["rows"][0]
    assert "7 done · 1 under way" in visitor.click("runs_map", untried).press("Start this row").text


def test_a_large_limit_is_shown_whole_and_the_goal_chart_is_the_largest(visitor):
    visitor.open("options").choose("Limits", "horsepower").choose("Limits", "year")
    box = visitor.page.get_by_label("at most").first
    box.fill("250000000")
    box.press("Enter")
    visitor.settle()
    assert box.input_value() == "250000000" and box.evaluate("box => box.scrollWidth <= box.clientWidth")
    areas = visitor.page.locator(".js-plotly-plot").evaluate_all("all => all.map(e => e.clientWidth * e.clientHeight)")
    assert areas[0] > 3 * max(areas[1:])
