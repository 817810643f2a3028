import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from chunkviz import Project, TableError, read_table
from chunkviz.tables import export
from chunkviz.tables.export import to_csv
from chunkviz.tables.samples import SAMPLES, load_sample

SOURCE = '''=name,code,day,kind,leaf,size,"a,b"
=1+1,007,2024-01-31,Oak,1.5,-2,0.1
@SUM(A1),010,2024-02-29,oak,2.5,tbc,0.30000000000000004
"-x; ""y""",011,,Oak,3.5,4,inf
''+1,012,2024-03-01,Elm,4.5,5,1e-300
<r>x</r>,013,2024-03-02,Elm,5.5,6,
{=A1},014,2024-03-03,,6.5,7,-5
'''
TABLE = read_table(SOURCE.encode())
FRAME = export.with_leaves(TABLE, np.array([0, 1, -1, 1, 2, 0]))


@pytest.mark.parametrize("write", [export.to_csv, export.to_excel])
def test_an_export_reads_back_the_same_with_its_leaf_as_a_label(write):
    back = read_table(write(FRAME))
    pd.testing.assert_frame_equal(back.frame.drop(columns="leaf_2"), TABLE.frame)
    assert back.roles == TABLE.roles | {"leaf_2": "label"}
    assert back.frame.leaf_2.tolist() == ["0", "1", "pruned", "1", "2", "0"]


def test_csv_keeps_original_values_and_disarms_formulas():
    rows = list(csv.reader(io.StringIO(export.to_csv(FRAME).decode("utf-8-sig"))))
    assert [row[0] for row in rows[:5]] == ["'=name", "'=1+1", "'@SUM(A1)", '\'-x; "y"', "''+1"]
    assert rows[1][5] == "-2"
    assert rows[2][1:6] == ["010", "2024-02-29", "oak", "2.5", "tbc"]


def test_excel_holds_text_as_text():
    sheet = openpyxl.load_workbook(io.BytesIO(export.to_excel(FRAME))).active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    assert (sheet["A2"].value, sheet["F2"].value, sheet["F3"].value) == ("=1+1", -2, "tbc")


def test_excel_refuses_what_it_would_cut_short():
    for frame in (pd.DataFrame({"a": np.zeros(2**20)}), pd.DataFrame({"a": ["x" * 40_000]})):
        with pytest.raises(TableError, match="CSV"):
            export.to_excel(frame)


@pytest.mark.parametrize("key", SAMPLES)
def test_every_sample_survives_a_round_trip(key):
    table = load_sample(key)
    back = read_table(export.to_csv(export.with_columns(table, {})))
    assert back.frame.astype(str).equals(table.frame.astype(str))


def test_a_word_among_dates_is_written_with_them():
    cells = pd.Series([pd.Timestamp("2024-01-31"), "soon", None], dtype=object)
    assert export.to_csv(pd.DataFrame({"day": cells})).decode("utf-8-sig").split() == ["day", "2024-01-31", "soon"]


def test_a_wide_table_is_exported_without_a_warning():
    project = Project(pd.DataFrame(np.random.default_rng(0).random((20, 150))).add_prefix("c"))
    assigned = project.assigned(export.to_csv(project.table.frame))
    for frame in (export.with_leaves(project.table, project.leaves), assigned.frame(), assigned.for_export()):
        assert pd.read_csv(io.BytesIO(export.to_csv(frame))).leaf.tolist() == project.leaves.tolist()


def test_csv_defuses_formulas_and_nothing_else():
    harmless = ["+", "-", "++", "+/-", "-230 ms", "+5%", "-$3.50", "-1.5e-3", "-9.8 m/s²", "+3 °C"]
    formulas = ["=1", "=", "@x", "+A1", "-1+2", "-1-2", "-2 A1", "-SUM(1)", "+1 x!A", "-1 x(2)", "-1 x\t=2", "'+", "-x"]
    written = to_csv(pd.DataFrame({"note": pd.array(harmless + formulas, "str"), "n": 1}))
    cells = [line.removesuffix(",1").strip('"') for line in written.decode().splitlines()[1:]]
    assert cells == harmless + [f"'{cell}" for cell in formulas]
    assert read_table(written, header=1, types={"note": "text"}).frame["note"].tolist() == harmless + formulas
