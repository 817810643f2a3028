"""Copied code works elsewhere: in Python, and in the user's own shell."""

import pytest

from chunkviz.command.code import Code
from chunkviz.command.quoting import command_line
from chunkviz.project.opening import open_path


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my table.csv").write_text("a,b,c ($)\n" + "".join(f"{n}.5,{n * 7 % 11},{n % 4}\n" for n in range(20)))
    return open_path("my table.csv", {})


def test_python_repeats_names_that_were_swapped(project):
    project.rename("a", "x").rename("b", "a").rename("x", "b").set_filter({"b": (3, None)})
    exec(Code(project, project.settings).python(ending=""), made := {})
    assert list(made["project"].table.kinds) == ["b", "a", "c ($)"]
    assert made["project"].table.frame.equals(project.table.frame)


def test_a_command_is_quoted_for_the_system_that_will_run_it(project):
    project.set_roles({"c ($)": "minimize"})
    words = "chunkviz cluster 'my table.csv' '--minimize=c ($)' -o leaves.csv"
    assert Code(project, project.settings).command() == words
    assert Code(project, project.settings, windows=True).command() == words.replace("'", '"')


@pytest.mark.parametrize(
    ("word", "written"),
    [
        ("--limit=year>=1980", '"--limit=year>=1980"'),
        ("--separator=,", '"--separator=,"'),
        ("Ann's 50% & R&D", '"Ann\'s 50% & R&D"'),
        ('5" pipe', '"5"" pipe"'),
        ("a b\\", '"a b\\\\"'),
        ("it's $cost", "'it''s $cost'"),
        ("", '""'),
    ],
)
def test_windows_quoting(word, written):
    assert command_line([word], windows=True) == written
