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
from tests.browser.steps import CSV, OTHER, PLANS, back, link_of, on_screen, reload, set_goal, set_reading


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


def test_back_takes_no_goal_from_one_upload_to_another(visitor):
    set_goal(visitor.open("data").upload("a.csv", CSV), 3).upload("b.csv", OTHER)
    back(visitor).page.get_by_text("120 rows and 4 columns").wait_for()
    first = on_screen(visitor.settle())
    assert (first.title, first.table.goals) == ("a.csv", ["cost"])
    visitor.page.go_forward()
    visitor.page.get_by_text("40 rows and 3 columns").wait_for()
    second = on_screen(visitor.settle())
    assert (second.title, second.table.roles) == ("b.csv", read_table(OTHER).roles)


def test_one_back_undoes_one_turn_of_the_page(visitor):
    selected = link_of(visitor.open("?minSize=40").click("split_tree", 1))
    assert link_of(visitor.go_to("Data")) == "data?sample=cars&minSize=40"
    assert link_of(back(visitor)) == selected and "node=W" in selected
    assert link_of(back(visitor)) == "?sample=cars&minSize=40"
