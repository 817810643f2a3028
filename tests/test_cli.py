import asyncio
import socket
import subprocess
import sys
import threading
import types

import pandas as pd
import pytest

from chunkviz import Chunk, cli, read_table
from chunkviz.ui import hosting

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
        ("cluster doubt.csv", "Use --decimal"),
        ("cluster t.csv -o t.csv", "overwrite"),
        ("cluster t.csv -o nowhere/out.csv", "No such file"),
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


@pytest.fixture
def flags(monkeypatch):
    """What Streamlit would be started with, on a made-up network card. Nothing is bound."""
    given = []
    card = types.SimpleNamespace(family=socket.AF_INET, address="192.0.2.7")
    monkeypatch.setattr(hosting.streamlit_cli, "main", lambda arguments, **_: given.extend(arguments))
    monkeypatch.setattr(hosting, "_free_port", lambda host, port: 8501)
    monkeypatch.setattr(hosting.psutil, "net_if_addrs", lambda: {"wifi": [card]})
    monkeypatch.setattr(hosting, "offered", None)
    return given


def test_serve_stays_on_loopback_by_default(run, flags):
    assert "share" not in run("serve", "--no-browser")[1]
    assert "--server.address=127.0.0.1" in flags
    assert not any("192.0.2.7" in flag for flag in flags)


def test_serving_a_class_offers_the_file_and_prints_the_link(run, flags):
    assert "Link to share: http://192.0.2.7:8501/" in run("serve", "t.csv", "--host", "0.0.0.0", "--no-browser")[1]
    assert "--server.allowedHosts=192.0.2.7" in flags
    assert len(hosting.offered) == 200


@pytest.mark.parametrize(("origin", "admitted"), [(b"http://localhost:8501", True), (b"https://other.example", False)])
def test_only_the_apps_own_pages_may_connect(origin, admitted):
    events = []

    async def record(event, *_):
        events.append(event["type"])

    scope = {"type": "websocket", "headers": [(b"host", b"localhost:8501"), (b"origin", origin)]}
    thread = threading.Thread(target=asyncio.run, args=(hosting.SameOriginOnly(record)(scope, None, record),))
    thread.start()  # a thread of its own, since a browser test may have left a loop running in this one
    thread.join()
    assert events == ["websocket" if admitted else "websocket.close"]


def test_the_library_loads_neither_streamlit_nor_plotly():
    program = "import sys; from chunkviz import *; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "set()\n"
