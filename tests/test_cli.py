import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from chunkviz import Chunk, Project, cli, read_table

TABLE = "name,x,y,cost-\n" + "".join(f"n{at},{at * 37 % 101},{at * 11 % 53},{at * 37 % 101}\n" for at in range(200))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "t.csv": TABLE,
        "empty.csv": "",
        "plain.csv": "x\n1\n2\n",
        "doubt.csv": "a;b\n1.234;1\n",
    }.items():
        (tmp_path / name).write_text(text)

    def run_(*arguments):
        monkeypatch.setattr(sys, "argv", ["chunkviz", *arguments])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, *capsys.readouterr()

    return run_


@pytest.mark.parametrize(
    ("output", "read"), [("out.csv", pd.read_csv), ("out.xlsx", lambda path: pd.read_excel(path, engine="openpyxl"))]
)
def test_cluster_prints_the_trace_and_saves_the_leaves(run, output, read):
    code, out, _ = run("cluster", "t.csv", "-o", output, "--min-size", "9", "--prune", "--wriggle", ".1", "--seed", "3")
    table = read_table("t.csv")
    model = Chunk(9, scale=False, prune=True, wriggle=0.1, random_state=3)
    model.fit(table.decision_matrix(), goals=table.goal_matrix())
    assert (code, out.split("\n")[0], out.count("\n")) == (0, "200", len(model.tree_))
    assert read(output).leaf.astype(str).tolist() == [str(n) if n >= 0 else "pruned" for n in model.labels_]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("cluster empty.csv", "empty"),
        ("cluster absent.csv", "No such file"),
        ("cluster t.csv --min-size 1", "--min-size"),
        ("cluster t.csv --wriggle nan", "wriggle"),
        ("cluster plain.csv --prune", "needs goals"),
        ("cluster doubt.csv", "--decimal=, (The point marks thousands)"),
        ("cluster t.csv -o t.csv", "overwrite"),
        ("cluster t.csv -o nowhere/out.csv", "No such file"),
        ("cluster t.csv --minimize cots-", "Is it “cost-”?"),
        ("cluster t.csv --minimize x --label x", "two roles"),
        ("cluster t.csv --rule best", "'score' or 'pareto'"),
        ("cluster sample:boats", "there are cars"),
        ("serve empty.csv", "empty"),
    ],
)
def test_bad_input_exits_with_the_cause(run, arguments, words):
    code, _, err = run(*arguments.split())
    assert code
    assert words in f"{code} {err}"


def test_reading_options_reach_the_reader(run):
    assert run("cluster", "doubt.csv", "--decimal", ",", "--separator", "semicolon", "-o", "out.csv")[0] == 0
    assert pd.read_csv("out.csv").a[0] == 1234


def test_a_busy_port_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Cannot listen" in run("serve", "--port", str(taken.getsockname()[1]))[0]


def test_the_library_loads_neither_streamlit_nor_plotly():
    program = "import sys; from chunkviz import *; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "set()\n"


def test_every_setting_and_role_reaches_the_tree_and_a_saved_project_repeats_it(run):
    flags = "--maximize y --label cost- --leaves 9 --refine 2 --prune --rule pareto --depth-min 1 --min-size 5 --seed 2"
    code, trace, _ = run("cluster", "t.csv", *flags.split(), "-o", "t.chunkviz")
    table = read_table("t.csv").with_roles({"y": "maximize", "cost-": "label"})
    model = Chunk(5, max_leaves=9, refine=2, scale=False, prune=True, rule="pareto", prune_depth=1, random_state=2)
    model.fit(table.decision_matrix(), goals=table.goal_matrix())
    assert (code, Project.open("t.chunkviz").leaves.tolist()) == (0, model.labels_.tolist())
    assert run("cluster", "t.chunkviz")[1] == trace != run("cluster", "t.chunkviz", "--no-prune")[1]


def test_the_trees_json_has_the_settings_in_force(run):
    run("cluster", "t.csv", "-o", "tree.json")
    settings = json.loads(Path("tree.json").read_text())["settings"]
    assert settings["min_size"] == 15 and None not in settings.values()


def test_cluster_saves_the_live_view(run):
    assert run("cluster", "t.csv", "-o", "view.html")[0] == 0
    assert Path("view.html").read_text("utf-8") == Project(read_table("t.csv")).to_html()


def test_assign_puts_a_tables_own_rows_in_their_leaves(run):
    run("cluster", "t.csv", "--leaves", "7", "-o", "t.chunkviz")
    pd.read_csv("t.csv").tail(9).to_csv("new.csv", index=False)
    assert run("assign", "t.chunkviz", "new.csv", "-o", "out.csv")[0] == 0
    assert pd.read_csv("out.csv").leaf.tolist() == Project.open("t.chunkviz").leaves[-9:].tolist()
    assert "“y”" in run("assign", "t.chunkviz", "plain.csv")[0]


def test_the_output_is_checked_before_the_table_is_read(run):
    assert "nowhere" in run("cluster", "empty.csv", "-o", "nowhere/out.csv")[0]


@pytest.mark.skipif(sys.platform != "linux", reason="the limit on a file's size stands in for a full disk")
def test_a_full_disk_leaves_the_earlier_file_whole(run):
    outputs = ["out.csv", "out.xlsx", "out.json", "out.chunkviz"]
    for output in outputs:
        run("cluster", "t.csv", "-o", output)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    import resource

    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, usual[1]))
    try:
        codes = [run("cluster", "t.csv", "--seed", "1", "-o", output)[0] for output in outputs]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert all("File too large" in code for code in codes)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("command", ["--help", "cluster --help", "serve --help", "cluster 表.csv"])
def test_the_command_works_where_output_is_windows_1252(tmp_path, command):
    (tmp_path / "表.csv").write_text("表,表\n1,2\n3,4\n", encoding="utf-8")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": os.pathsep.join(sys.path)}
    arguments = [sys.executable, "-m", "chunkviz", *command.split()]
    assert subprocess.run(arguments, cwd=tmp_path, env=environment, capture_output=True).returncode == 0
