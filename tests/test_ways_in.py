"""Limits, candidates and a typed row are read as their columns are."""

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from chunkviz import Project, TableError, read_table, shortlist
from chunkviz.cli import app
from chunkviz.command.deciding import apply_limits, limit_flags
from chunkviz.features.forest.records.typed_row import typed_row
from chunkviz.tables.candidates import values_of
from tests.test_values import table_of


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


@pytest.mark.parametrize(
    ("written", "listed"),
    [
        ("500, 1,000, 1,500", (500, 1000, 1500)),
        ("1,200, 1,500", (1200, 1500)),
        ("50,100,200", (50, 100, 200)),
        ("0,5, 1,5, 2,125", (0.5, 1.5, 2.125)),
        ("0,5; 1,250", (0.5, 1.25)),
        ("1.125; 2.250", (1.125, 2.25)),
        ("1e-3, 1e-2", (0.001, 0.01)),
        ("$1,000, $2,000", ("$1,000", "$2,000")),
        ("007, 008", ("007", "008")),
        ("oak,ash, elm", ("oak", "ash", "elm")),
    ],
)
def test_a_list_of_candidates_keeps_its_numbers_whole(written, listed):
    assert values_of("x", written).listed == listed


@pytest.mark.parametrize("written", ["500,1,000,1,500", "100,200, 300", "1,2, 3", "500; 1,000", "0.5, 0,7, 1,250"])
def test_a_list_that_reads_two_ways_is_refused(written):
    with pytest.raises(TableError, match="“x”"):
        values_of("x", written)


def test_a_range_may_have_commas_in_its_numbers():
    assert values_of("x", "1,000 to 2,000 by 500") == values_of("x", "1000 to 2000 by 500")
    assert values_of("x", "0,5 to 2,5, by 0,5") == values_of("x", "0.5 to 2.5 by 0.5")


@pytest.mark.parametrize(("scale", "stray"), [("linear", None), ("linear", 9e12), ("rank", None)])
def test_a_typed_value_far_outside_the_table_is_far_from_every_row(scale, stray):
    prices = np.append(np.linspace(100_000, 310_000, 200), [stray] if stray else [])
    table = Project(pd.DataFrame({"price": prices + 0.5})).prepare("price", scale=scale).table
    far, near = (typed_row(table, {"price": text}) for text in ("1,860,000", "300,000"))
    assert np.abs(table.decision_matrix() - far.query).min() > 5
    assert np.abs(table.decision_matrix() - near.query).min() < 0.01
    assert (len(far.outside), near.outside, near.is_stretched) == (0 if stray else 1, [], False)
    assert typed_row(table, {"price": prices[-1] + 0.5}).query == table.decision_matrix()[-1]
