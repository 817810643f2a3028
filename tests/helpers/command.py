"""The `run` fixture: the command, in a folder that holds a few tables."""

import sys

import pytest

from chunkviz import cli
from tests.helpers.tables import TABLE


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
