"""A command's -o never erases work."""

import threading
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from chunkviz import Project, cli
from chunkviz.command import opening
from chunkviz.command.saving import PROJECT, writing
from chunkviz.features.runs.command import next_runs
from chunkviz.features.runs.records.ledger import Entry, record
from chunkviz.tables.errors import TableError

DESIGNS = "x,y,yield+\n" + "".join(f"{at % 6}.5,{at // 6}.5,\n" for at in range(30))
OTHER = "a,b\n" + "".join(f"{at * 7 % 31}.5,{at * 3 % 11}\n" for at in range(30))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("designs.csv").write_text(DESIGNS)
    Path("other.csv").write_text(OTHER)


def run(command):
    CliRunner().invoke(cli.app, command.split(), catch_exceptions=False)


def assert_needs_force(command):
    before = (output := Path(command.split()[-1])).read_bytes()
    with pytest.raises(TableError, match="--force"):
        run(command)
    assert output.read_bytes() == before
    run(f"{command} --force")
    assert output.read_bytes() != before


@pytest.mark.parametrize(
    ("name", "column", "entry", "command"),
    [
        ("week.csv", "yield+", 48, "next designs.csv"),
        ("week.xlsx", "yield+", 48, "next designs.csv"),
        ("week.csv", "yield+", "see notebook", "next designs.csv"),
        ("week.csv", "run status", "failed", "next designs.csv"),
        ("week.csv", "remark", "cracked", "next designs.csv"),
        ("week.csv", "yield+", 48, "cluster other.csv"),
        ("week.csv", "yield+", 48, "groups other.csv"),
        ("week.csv", "yield+", 48, "assign other.csv other.csv"),
    ],
)
def test_a_filled_in_sheet_is_kept(name, column, entry, command):
    run(f"next designs.csv -o {name}")
    run(f"next designs.csv -n 6 -o {name}")  # nothing is filled in yet
    sheet = (pd.read_csv(name) if name.endswith("csv") else pd.read_excel(name, engine="openpyxl")).astype(object)
    assert (sheet["run status"] == "under way").sum() == 6
    sheet.loc[3, column] = entry
    (sheet.to_csv if name.endswith("csv") else sheet.to_excel)(name, index=False)
    assert_needs_force(f"{command} -o {name}")


def test_a_sheet_may_be_made_again_with_all_its_results():
    Path("half.csv").write_text(DESIGNS.replace(",\n", ",7\n", 5))
    run("next half.csv -o week.csv")
    run("next half.csv -n 2 -o week.csv")
    assert pd.read_csv("week.csv")["run status"].value_counts().to_dict() == {"done": 5, "under way": 2}


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.json"])
def test_an_export_may_be_made_again(name):
    run(f"cluster designs.csv -o {name}")
    before = Path(name).read_bytes()
    run(f"cluster other.csv -o {name}")
    assert Path(name).read_bytes() != before


def test_a_table_of_ones_own_is_kept():
    assert_needs_force("cluster designs.csv -o other.csv")


def test_another_project_is_kept_and_ones_own_is_saved_over():
    run("cluster designs.csv -o p.chunkviz")
    run("cluster designs.csv --seed 2 -o p.chunkviz")
    run("next p.chunkviz -n 2 -o p.chunkviz")
    assert len(Project.open("p.chunkviz").choices.runs) == 2
    assert_needs_force("cluster designs.csv -o p.chunkviz")
    assert_needs_force("cluster other.csv -o p.chunkviz")


def enter_a_result():
    record(project := Project.open("p.chunkviz"), {3: Entry({"yield+": 48.0})})
    return project


def test_a_project_that_changed_meanwhile_is_kept(monkeypatch):
    run("cluster designs.csv -o p.chunkviz")
    monkeypatch.setattr(opening, "say", lambda *_: enter_a_result().save("p.chunkviz"))  # just after it is opened
    with pytest.raises(TableError, match="changed while"):
        run("next p.chunkviz -o p.chunkviz")
    assert list(Project.open("p.chunkviz").choices.runs) == [3]


def test_two_commands_on_one_project_take_turns_and_leave_no_lock_behind(monkeypatch, tmp_path_factory):
    monkeypatch.setattr("tempfile.tempdir", str(locks := tmp_path_factory.mktemp("locks")))
    run("cluster designs.csv -o p.chunkviz")
    path, waiting = Path("p.chunkviz"), threading.Event()
    monkeypatch.setattr("chunkviz.command.saving.say", lambda _: waiting.set())
    second = threading.Thread(target=next_runs, kwargs={"file": str(path), "count": 2, "output": path})
    with writing([path], [PROJECT], False, str(path)) as (output,):
        second.start()
        assert waiting.wait(20) and list(locks.iterdir())
        output.save_project(enter_a_result())
    second.join()
    runs = Project.open(path).choices.runs
    assert len(runs) == 3 and runs[3].results == {"yield+": 48.0}
    assert not list(locks.iterdir())
