"""A column in ASCII is matched against fewer letters, for speed. That must change nothing."""

import pandas as pd
import pytest

from chunkviz import read_table
from chunkviz.tables.export import to_csv


@pytest.mark.parametrize("unit", ["kg", "кг", "µg"])
def test_a_unit_in_any_script_is_read_and_exported_as_it_is(unit):
    table = read_table(f"mass,n\n-2 {unit},1\n3 {unit},5\n7 {unit},2\n".encode(), types={"mass": "number"})
    assert table.frame.mass.tolist() == [-2, 3, 7]
    assert to_csv(pd.DataFrame({"mass": [f"-2 {unit}", f"-{unit}(1)"]})).decode().split()[1:] == [
        "-2",
        unit,
        f"'-{unit}(1)",
    ]


@pytest.mark.parametrize("mark", ["a", "é", "1"])
def test_a_footnote_in_any_script_leaves_its_number(mark):
    cells = "".join(f"{at},{at % 3}\n" for at in range(12))
    assert read_table(f"x,n\n{cells}40[{mark}],1\n".encode()).frame.x.iloc[-1] == 40
