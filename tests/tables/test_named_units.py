"""A unit in a column's name counts alike in a file's first reading and in values that come later."""

import numpy as np
import pytest

from chunkviz import read_table
from chunkviz.tables.errors import TableError
from chunkviz.tables.values import read_value, read_values


def table_of(name, *cells):
    lines = "".join(f'r{at},"{cell}"\n' for at, cell in enumerate(cells))
    return read_table(f"id,{name}\n{lines}".encode())


@pytest.mark.parametrize(
    ("name", "cell", "value"),
    [
        ("time (ms)-", "2 s", 2000),
        ("time [Milliseconds]", "2 s", 2000),
        ("time in ms", "2 s", 2000),
        ("time (h)-", "90 min", 1.5),
        ("mass (g)+", "2 kg", 2000),
        ("mass (g)+", "1.2k", 1200),
        ("mass_g", "2 kg", 2000),
        ("mass (lbs)", "16 oz", 1),
        ("mass (lbs)", "700 lbs", 700),
        ("price ($k)", "$300k", 300),
        ("price ($k)", "$1.2m", 1200),
        ("price ($k)", "$300,000", 300),
        ("price ($k)", "$300", 300),
        ("price (EUR thousands)", "€2M", 2000),
        ("price (CAD)", "$300", 300),
        ("visits (k)", "2M", 2000),
        ("displacement (cu in)", "4.5 L", 274.6068),
        ("displacement (L)", "350 cu in", 5.735472),
        ("speed (km/h)", "100 mph", 160.9344),
        ("volume (firkins)", "3 firkins", 3),
    ],
)
def test_a_cell_is_converted_to_the_unit_in_the_name(name, cell, value):
    first = table_of(name, 900, cell, 850, 700)
    assert first.numbers(name) == pytest.approx([900, value, 850, 700])
    for table in (first, table_of(name, 900, 850, 700)):
        assert read_value(table, name, cell) == pytest.approx(value)


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("time (ms)-", "2 kg"),
        ("mass (g)", "$5"),
        ("price ($)", "€50"),
        ("price ($)", "2 kg"),
        ("price ($k)", "€50k"),
        ("temp (°C)", "70 °F"),
        ("dose (mg/L)", "2 g/L"),
        ("volume (firkins)", "4.5 L"),
    ],
)
def test_what_cannot_be_converted_is_named_and_has_no_value(name, cell):
    first = table_of(name, 900, cell, 850, 700)
    assert np.isnan(first.numbers(name)[1]) and any(cell in note and "a number in" in note for note in first.notes)
    with pytest.raises(TableError, match="is not a number in"):
        read_value(table_of(name, 900, 850, 700), name, cell)


def test_cells_that_all_have_units_are_in_the_unit_of_the_name():
    assert table_of("time (ms)", "2 s", "1.5 s", "30 ms").numbers("time (ms)").tolist() == [2000, 1500, 30]
    empty = table_of("time (ms)-", "", "", "").with_roles({"id": "decision"})
    assert read_values(empty, "time (ms)-", ["2 s", "900"]).values.tolist() == [2000, 900]


@pytest.mark.parametrize(
    ("name", "cells", "values"),
    [
        ("temp_min", ["20 °C", "21 °C", "25 °C"], [20, 21, 25]),
        ("weight (before)", ["70 kg", "71 kg", "72"], [70, 71, 72]),
        ("temp (C)", ["20", "21 °C", "25"], [20, 21, 25]),
        ("rate (%)", ["0.5", "0.8", "1.2%"], [0.5, 0.8, 1.2]),
        ("price ($k)", ["$172", "$867", "$1,200"], [172, 867, 1200]),
    ],
)
def test_a_name_spoils_no_column_that_speaks_for_itself(name, cells, values):
    table = table_of(name, *cells)
    assert table.numbers(name).tolist() == read_values(table, name, cells).values.tolist() == values
