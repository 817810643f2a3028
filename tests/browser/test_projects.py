"""Work is never lost, has one owner, and is the same in the app, the command and Python."""

import io
import os
import shlex
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from chunkviz import Project, read_table
from tests.browser.driver import Visitor, free_port

RNG = np.random.default_rng(0)
PLANS = pd.DataFrame(RNG.random((120, 4)).round(3), columns=["x", "y", "cost", "it's $z"])
CSV = PLANS.to_csv(index=False).encode()
OTHER = b"p,q,r\n" + b"".join(b"%d,%d,%d\n" % (n * 7 % 31, n * 5 % 17, n * 3 % 11) for n in range(40))


def workbook():
    with pd.ExcelWriter(out := io.BytesIO(), engine="xlsxwriter") as book:
        PLANS.to_excel(book, sheet_name="First", index=False)
        PLANS[:50].add_prefix("other ").to_excel(book, sheet_name="Second", index=False)
    return out.getvalue()


def on_screen(visitor):
    """The project as the app has it, by way of its Save button."""
    visitor.press("Save").page.get_by_role("button", name="Save the project").wait_for()
    project = Project.open(visitor.download("Save the project"))
    visitor.page.keyboard.press("Escape")
    visitor.settle()
    return project


def set_goal(visitor, column):
    return visitor.choose(f"Role of column {column}", "goal: minimise")


def set_reading(visitor, label, option):
    if not visitor.page.get_by_role("combobox", name=label).first.is_visible():
        visitor.page.get_by_text("Reading options").first.click()
        visitor.settle()
    return visitor.choose(label, option)


def back(visitor):
    visitor.page.go_back()
    return visitor.settle()


def reload(visitor):
    visitor.page.reload()
    return visitor.settle()


def link_of(visitor):
    return visitor.page.url.removeprefix(visitor.address + "/")


def test_an_upload_survives_a_reload_a_lost_connection_and_a_restart_for_its_owner_alone(browser, serve):
    port = free_port()
    owner, stranger = (Visitor(browser, f"http://127.0.0.1:{port}") for _ in range(2))
    with serve(port):
        set_goal(owner.open("data").upload("plans.csv", CSV), 3).go_to("Explore").nudge("depth", -1)
        choices = on_screen(owner.click("split_tree", 1)).choices
        assert (choices.roles, choices.settings.max_depth, choices.selection.node) == ({"cost": "minimize"}, 9, "W")
        assert on_screen(reload(owner)).choices == choices
        assert "only its owner" in stranger.open(link_of(owner)).text and ".chunkviz" in stranger.text
        assert "plans.csv" not in stranger.go_to("Data").page.content()
        stranger.page.context.close()
    with serve(port):  # the open page reconnects by itself, to a server that has never seen it
        owner.page.wait_for_selector("[data-test-connection-state=CONNECTED]", timeout=120_000)
        assert on_screen(owner.settle()).choices == choices
        assert "until you delete them" in owner.open("data").press("My tables", "tab").text
        assert replace(on_screen(owner.settle()).choices, views=choices.views) == choices
        assert "plans.csv" not in owner.press("Delete").press("Delete it for good").text
        assert "no longer kept" in back(owner).text
    owner.page.context.close()


def test_a_saved_project_opens_for_another_and_takes_new_rows(visitor, browser):
    set_goal(visitor.open("data?depth=3").upload("plans.csv", CSV), 3)
    saved = on_screen(visitor)
    lecturer = Visitor(browser, visitor.address).open("data").upload("homework.chunkviz", saved.to_bytes())
    assert on_screen(lecturer).choices == saved.choices
    assert "damaged" in lecturer.upload("cut.chunkviz", saved.to_bytes()[:500]).text
    lecturer.page.get_by_text("Assign new rows").click()
    new = {"name": "new.csv", "mimeType": "text/csv", "buffer": PLANS.tail(7).to_csv(index=False).encode()}
    lecturer.page.locator(".st-key-new_rows input[type=file]").set_input_files(new)
    lecturer.page.get_by_text("7 new rows in").wait_for()
    assigned = pd.read_csv(io.BytesIO(lecturer.settle().download("The new rows, as CSV")))
    assert assigned.leaf.tolist() == saved.leaves[-7:].tolist()
    lecturer.page.context.close()


@pytest.mark.parametrize("link", [None, "?sample=blobs&rows=300&noise=2&roles=2min&on=goals&leaves=5&seed=3"])
def test_copied_code_makes_the_screens_leaves(visitor, tmp_path, link):
    if link is None:
        (tmp_path / "my plans.csv").write_bytes(CSV)
        visitor.open("data?prune=true&wriggle=0.1&depthMin=0&refine=2").upload("my plans.csv", CSV)
        set_reading(set_goal(visitor, 4), "Separator", "comma").go_to("Explore")
    else:
        visitor.open(link)
    screen = pd.read_csv(io.BytesIO(visitor.download("Rows with their leaf, as CSV")), dtype=str).leaf
    visitor.page.keyboard.press("Escape")
    visitor.press("Save")
    python, command = (visitor.page.locator(f".st-key-as_{kind} code").inner_text() for kind in ("python", "bash"))
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}, "check": True}
    subprocess.run([sys.executable, "-m", *shlex.split(command)], **options)
    subprocess.run([sys.executable, "-c", python + "\nproject.save('p.chunkviz')"], **options)
    assert pd.read_csv(tmp_path / "leaves.csv", dtype=str).leaf.equals(screen)
    assert Project.open(tmp_path / "p.chunkviz").leaves.tolist() == screen.replace("pruned", "-1").astype(int).tolist()


def test_two_large_exports_that_differ_in_one_cell_are_not_mixed_up(visitor, browser):
    frame = pd.DataFrame({"x": np.arange(20_000) % 97 / 4, "note": [f"{n:05} " + "." * 90 for n in range(20_000)]})
    other = Visitor(browser, visitor.address)
    for each, secret in ((visitor, "ours "), (other, "their")):
        frame.loc[5_000, "note"] = secret
        each.open("data").upload("t.csv", frame.to_csv(index=False).encode()).go_to("Explore").press("Download")
    files = [each.download("Rows with their leaf, as CSV") for each in (visitor, other)]
    assert min(map(len, files)) > 2**20
    assert [(b"ours" in file, b"their" in file) for file in files] == [(True, False), (False, True)]
    other.page.context.close()


def test_each_sheet_keeps_its_own_goals_and_its_own_header(visitor):
    set_reading(set_goal(visitor.open("data").upload("book.xlsx", workbook()), 3), "Sheet", "Second")
    assert on_screen(visitor).table.goals == []
    assert "47 rows" in set_reading(visitor, "Header row", "row 4").text
    first = on_screen(set_reading(visitor, "Sheet", "First"))
    assert (first.table.goals, len(first.table)) == (["cost"], 120)
    assert "47 rows" in set_reading(visitor, "Sheet", "Second").text
    assert "50 rows" in set_reading(visitor, "Header row", "work it out").text


def test_the_decimal_mark_changes_nothing_else(visitor):
    visitor.open("data").upload("t.csv", OTHER).go_to("Explore").nudge("minSize", 1).choose("Colour by", "colour: q")
    link = link_of(visitor)
    set_reading(visitor.go_to("Data"), "Decimal mark", "comma")
    assert link_of(visitor.go_to("Explore")) == link and "minSize=8" in link and "colour=1" in link


def test_a_bad_file_leaves_the_good_one_and_its_error_can_be_dismissed(visitor):
    visitor.open("data").upload("good.csv", CSV).upload("bad.csv", b'a,b\n1,"2\n3,4\n')
    assert "was not loaded" in visitor.text and "120 rows" in visitor.text
    assert "was not loaded" not in visitor.press("Dismiss").text
    assert on_screen(set_reading(visitor, "Separator", "comma")).original.source.name == "good.csv"


def test_back_takes_no_goal_from_one_upload_to_another(visitor):
    set_goal(visitor.open("data").upload("a.csv", CSV), 3).upload("b.csv", OTHER)
    back(visitor).page.get_by_text("120 rows and 4 columns").wait_for()
    first = on_screen(visitor.settle())
    assert (first.title, first.table.goals) == ("a.csv", ["cost"])
    visitor.page.go_forward()
    visitor.page.get_by_text("40 rows and 3 columns").wait_for()
    second = on_screen(visitor.settle())
    assert (second.title, second.table.roles) == ("b.csv", read_table(OTHER).roles)


def test_choosing_goals_stays_on_the_upload(visitor):
    visitor.open("data").upload("a.csv", CSV)
    assert "120 rows" in visitor.press("Upload", "link").text
    assert "120 rows" in visitor.go_to("Explore").press("Choose goals to prune", "link").text


def test_a_lasso_follows_like_any_selection(visitor, browser):
    box = visitor.open().page.locator("[data-chart=map]").bounding_box()
    left, top = box["x"] + box["width"] * 0.3, box["y"] + box["height"] * 0.3
    visitor.page.mouse.move(left, top)
    visitor.page.locator("[data-chart=map] [data-title='Lasso Select']").click()
    visitor.page.mouse.move(left, top)
    visitor.page.mouse.down()
    for across, down in ((300, 0), (300, 250), (0, 250), (0, 2)):
        visitor.page.mouse.move(left + across, top + down, steps=6)
    visitor.page.mouse.up()
    assert "in the lasso" in visitor.settle().text
    rows, other = on_screen(visitor).lasso.tolist(), Visitor(browser, visitor.address).open(link_of(visitor))
    assert len(rows) > 1 and on_screen(other).lasso.tolist() == rows
    other.page.context.close()
    assert "in the lasso" in reload(visitor).text
    assert "in the lasso" not in visitor.press("Reset").text
    assert "in the lasso" in back(visitor).text
    assert "in the lasso" not in back(visitor).text


def test_one_back_undoes_one_turn_of_the_page(visitor):
    selected = link_of(visitor.open("?minSize=40").click("split_tree", 1))
    assert link_of(visitor.go_to("Data")) == "data?sample=cars&minSize=40"
    assert link_of(back(visitor)) == selected and "node=W" in selected
    assert link_of(back(visitor)) == "?sample=cars&minSize=40"


def test_the_forest_remembers_a_typed_row_and_reset_resets_it(visitor):
    visitor.open("forest?trees=7&votes=1").press("Type a new row")
    visitor.page.locator("[data-testid=stForm] canvas").first.dblclick(position={"x": 40, "y": 52}, force=True)
    visitor.page.locator(".gdg-input").fill("5")
    visitor.page.keyboard.press("Enter")
    visitor.settle().press("Find its neighbours")
    assert "typed=" in link_of(visitor)
    reload(visitor).press("Type a new row")
    assert visitor.page.locator("[data-testid=stForm] [data-testid=glide-cell-0-0]").text_content() == "5"
    visitor.page.keyboard.press("Escape")
    assert "trees" not in link_of(visitor.settle().press("Reset")) and "votes" not in link_of(visitor)


def test_the_option_compared_with_stays(visitor):
    visitor.open("options?panel=compare").choose("With", "E: ").choose("Compare", "B: ")
    visitor.press("The options", "tab").press("Compare two", "tab")
    assert visitor.page.get_by_role("combobox", name="With").input_value().startswith("E: ")


def test_a_lesson_link_needs_no_upload(visitor, browser):
    visitor.open("data").upload("a.csv", CSV).go_to("Learn").choose("Chapter", "3. One split").press("Next")
    visitor.click("lesson_chart", visitor.loner("lesson_chart"))
    student = Visitor(browser, visitor.address).open(link_of(visitor))
    assert "start=" in link_of(student) and "owner" not in student.text
    assert str(student.traces("lesson_chart")) == str(visitor.traces("lesson_chart"))
    student.page.context.close()
    assert "120 rows" in reload(visitor).go_to("Data").text
