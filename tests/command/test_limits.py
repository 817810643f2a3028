"""Limits are read as their columns are, in Python and on the command line."""

import pytest
from typer.testing import CliRunner

from chunkviz import Project, TableError, load_sample, read_table, shortlist
from chunkviz.cli import app
from chunkviz.command.deciding import apply_limits, limit_flags
from tests.helpers.notations import table_of

CARS = load_sample("cars")


def test_limits_go_to_flags_and_back():
    project = Project(CARS).set_limits({"year": (1975, 1980.5), "origin": ["Japan", "USA"], "name": "a=b"})
    apply_limits(again := Project(CARS), [flag.removeprefix("--limit=") for flag in limit_flags(project)])
    assert again.limits == project.limits
    for bad, why in (
        ("year", "not a limit"),
        ("yaer<=3", "Is it"),
        ("year<=x", "not a number"),
        ("origin<=3", "= or ~"),
    ):
        with pytest.raises(TableError, match=why):
            apply_limits(again, [bad])


@pytest.mark.parametrize(
    ("kind", "written", "plain"),
    [
        ("grams", (None, "0.5 kg"), [None, 500]),
        ("german", ("1.000", ""), [1000, None]),
        ("plain", ("12,5", "1,250"), [12.5, 1250]),
        ("shares", (None, "45%"), [None, 0.45]),
        ("days", ("02/03/2024", None), ["2024-03-02", None]),
        ("woods", ["OAK"], ["oak"]),
        ("codes", [7], ["007"]),
    ],
)
def test_a_limit_is_read_as_its_column_was(kind, written, plain):
    project = Project(table_of(kind)).set_filter({"x": written})
    assert project.filter == {"x": plain}
    assert 0 < len(project.table) < 12


def test_a_limit_that_is_unreadable_or_ambiguous_is_named():
    for kind, text in (("grams", "3 s"), ("iso", "02/03/2024")):
        with pytest.raises(TableError, match=f"“{text}”"):
            Project(table_of(kind)).set_limits({"x": (None, text)})


def test_limits_in_python_and_on_the_command_line_agree(tmp_path):
    (path := tmp_path / "parcels.csv").write_text("mass,worth+\n437 g,1\n815 g,2\n3.7 kg,9\n2.5 kg,5\n")
    assert shortlist(read_table(path), 1, limits={"mass": (None, "3 kg")})[0].row == 3
    done = CliRunner().invoke(app, ["options", str(path), "--limit", "mass<=3 kg"], catch_exceptions=False)
    assert "read “3 kg” as 3000" in done.stderr and "row 3" in done.stdout and "row 2" not in done.stdout


def test_a_copied_command_has_the_same_limit_under_decimal_commas():
    project, again = Project(table_of("german")).set_limits({"x": (1.125, 7361)}), Project(table_of("german"))
    apply_limits(again, [flag.removeprefix("--limit=") for flag in limit_flags(project)])
    assert again.limits == project.limits
