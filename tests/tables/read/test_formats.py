"""What a format declares wins over any guess."""

import datetime
import gzip
import io

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from odf import opendocument
from odf import table as odf_table

from chunkviz import TableError, read_table
from chunkviz.common import APP_FOLDER
from tests.helpers.reading import SHOPS, read, skipped, zipped


def xlsx(*sheets, merges=()):
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        for cells in sheets:
            sheet = book.add_worksheet()
            for span in merges:
                sheet.merge_range(span, "")
            for at, row in cells.items() if isinstance(cells, dict) else enumerate(cells):
                sheet.write_row(*at if isinstance(at, tuple) else (at, 0), row)
    return out.getvalue()


def test_an_old_excel_file_declares_as_much_as_a_new_one():
    table = read_table(APP_FOLDER / "tests/inputs/excel-97.xls")
    assert (table.reading.layout.sheet, skipped(table), table.goals) == ("Harvest", [1, 7], ["took-", "yield+"])
    assert table.frame.iloc[0].tolist() == ["north", "007", pd.Timestamp("2024-09-02"), 108_000, 12.5]
    assert table.frame.field.tolist() == ["north", "north", "south", "south"]
    assert table.reading.misfits["yield+"].cells == ((4, "absent"),)


def test_merged_cells_fill_their_range_but_a_title_stays_a_title():
    rows = [["Harvest"], ["field", "crop", "yield"], ["north", "oat", 1.5], ["", "rye", 2], ["south", "oat", 4]]
    frame = read(xlsx(rows, merges=["A1:C1", "A3:A4"])).frame
    assert (list(frame), frame.field.tolist()) == (rows[1], ["north", "north", "south"])


def test_a_row_merged_across_the_table_is_asked_about():
    rows = [["pupil", "test", "exam"], ["Girls"], ["Ann", 1, 2], ["Bo (left)"], ["Cy", 5, 3], ["Di"]]
    table = read(xlsx(rows, merges=["A2:C2", "A4:C4"]))
    assert (len(table), [list(each.answers["Skip it"]) for each in table.questions]) == (5, [["2"], ["4"]])
    assert len(read(xlsx([rows[0], rows[2], ["Bo", "absent"], rows[4]], merges=["B3:D3"]))) == 3
    grouped = xlsx([["Score"], ["a", "b"], [1, 5], [7, 2]], merges=["A1:B1"])
    assert list(read(grouped, header=[1, 2]).frame) == ["Score a", "Score b"]


def test_formulas_with_no_saved_value_are_named():
    rows = [["a", "twice+"], [1, "=2*A2"], [5, "=2*A3"]]
    pd.DataFrame(rows).to_excel(out := io.BytesIO(), index=False, header=False, engine="openpyxl")
    assert "formulas" in " ".join(read(out.getvalue()).notes)
    assert "formulas" not in " ".join(read(xlsx(rows)).notes)


def test_a_workbooks_text_cells_stay_text_unless_it_has_nothing_else():
    table = read(xlsx([["part", "n"], ["1.10", 1], ["1.1", 5], ["20", 2]]))
    assert (table.frame.part.tolist(), table.questions[0].option) == (["1.10", "1.1", "20"], "types")
    assert read(xlsx([[2024], [], ["part", "n"], ["1.10", 1], ["1.1", 5]])).frame.part.tolist() == ["1.10", "1.1"]
    assert read(xlsx([["day", "n"], ["13.09.2024", 1], ["14.09.2024", 5]])).kinds["day"] == "date"
    assert read(xlsx([["a", "n"], ["1.5", "1"], ["2", "5"]])).frame.a.tolist() == [1.5, 2]


def ods_with_a_stray_and_a_merge():
    def add(sheet, cells, repeats=1):
        sheet.addElement(row := odf_table.TableRow(numberrowsrepeated=repeats))
        for cell in cells:
            row.addElement(odf_table.TableCell(**cell))

    book, number = opendocument.OpenDocumentSpreadsheet(), {"valuetype": "float", "value": 7}
    book.spreadsheet.addElement(stray := odf_table.Table(name="Sheet1"))
    book.spreadsheet.addElement(data := odf_table.Table(name="Sheet2"))
    add(stray, [number])
    add(stray, [{}], 1_000_000)
    add(stray, [{"numbercolumnsrepeated": 900}, number])
    add(data, [{"valuetype": "string", "stringvalue": name} for name in "ab"])
    add(data, [number | {"numberrowsspanned": 2}, number | {"value": 1}])
    add(data, [{}, number | {"value": 5}])
    book.save(out := io.BytesIO())
    return out.getvalue()


def test_a_stray_far_cell_matters_only_on_the_chosen_sheet():
    stray = {0: [1], (1_000_000, 1_900): [1]}
    for data in (xlsx(stray, [["a", "b"], [7, 1], [7, 5]]), ods_with_a_stray_and_a_merge()):
        assert read(data).frame.to_dict("list") == {"a": [7, 7], "b": [1, 5]}
        with pytest.raises(TableError, match="farthest cell") as refusal:
            read(data, sheet="Sheet1")
        assert refusal.value.sheets == ("Sheet1", "Sheet2")


def test_a_stray_cell_below_the_table_adds_no_row_or_column():
    table = read(xlsx({0: ["a", "b"], 1: [7, 1], 2: [3, 5], 3: [4, 4], 4: [9, 2], 5: [1, 8], (300, 20): ["x"]}))
    assert (table.frame.shape, skipped(table)) == ((5, 2), [301])


def test_what_pandas_stores_beside_the_cells_is_obeyed():
    frame = pd.DataFrame({("a", "x"): [1.5, 2, 7], ("a", "y"): [3, 9, 4]}).rename_axis("k")[1:]
    assert read(frame.to_parquet()).roles == {"k": "label", "a x": "decision", "a y": "decision"}
    frame = pd.DataFrame({"seed": [5, 9, 2], "code": ["1", "2", "1"], "x": [1.5, 2, 7]}).set_index("seed")
    table = read(frame.to_json(orient="table").encode())
    assert (table.roles["seed"], table.frame.code.tolist()) == ("label", ["1", "2", "1"])


def test_periods_in_parquet_stay_periods():
    months = pd.period_range("2020-01", periods=3, freq="M", name="month")
    frame = pd.DataFrame({"x": [1.5, 2, 7], "due": [months[1], None, months[2]]}, months)
    cells = read(frame.to_parquet()).frame.fillna("").iloc[1].tolist()
    assert cells == ["2020-02", 2, ""]
    pq.write_table(pq.read_table(io.BytesIO(frame.to_parquet())).select(["x"]), out := io.BytesIO())
    assert list(read(out.getvalue()).frame) == ["x"]


def test_half_an_emoji_in_a_json_key():
    assert list(read(r'[{"a": 1, "\ud83d": 2}, {"a": 5}]').frame) == ["a", "\ufffd"]


def test_parquet_declares_types():
    columns = {"code": ["1", "2", "3"], "took-": [datetime.timedelta(hours=hours) for hours in (1, 30, 2)]}
    pq.write_table(pa.table(columns), out := io.BytesIO())
    assert read(out.getvalue()).frame.iloc[1].tolist() == ["2", 108_000]
    pq.write_table(pa.table([[1.5, 2], [3, 9]], names=["a", "a"]), out := io.BytesIO())
    assert read(out.getvalue()).frame.to_dict("list") == {"a": [1.5, 2], "a (2)": [3, 9]}


def test_arff_declares_types_and_comments():
    dated = "@relation r / @attribute d date yyyyMMdd / @attribute n real / @data / 20010403,1"
    assert read(dated).frame.d[0] == pd.Timestamp("2001-04-03")
    arff = "@relation r / @attribute d date 'dd/MM/yyyy' / @attribute g {Aa,AA} / @attribute s string / @data / "
    table = read(arff + "01/02/2024,Aa,'5% off' % why / 03/04/2024,AA,7,{2} / 03/04/2024,AA,eight")
    assert table.frame.iloc[0].tolist() == [pd.Timestamp("2024-02-01"), "Aa", "5% off"]
    assert (table.frame.s[1], table.questions) == ("7", ())


def test_orange_declares_types_and_roles():
    table = read("a\tb\tc / d\tc\tc / \tignore\t / 1\t2\t3 / 2\t5\t7")
    assert (table.kinds["a"], table.roles["b"]) == ("category", "ignore")
    table = read("n\ttrade\tok / c\tcook nurse\t1 0 / \t\tclass / 1\tcook\t1 / 2\tnurse\t0")
    assert (len(table), table.kinds["ok"], table.decisions) == (2, "category", ["n", "trade"])


def test_json_is_known_behind_a_comment():
    assert read('// exported today / [{"a": 1}, {"a": 5}]').frame.a.tolist() == [1, 5]


def test_packed_tables():
    text = SHOPS.replace(" / ", "\n").encode()
    for data in (gzip.compress(text), zipped({"a/shops.csv": text, "__MACOSX/._shops.csv": b"\0" * 999})):
        assert read(data).frame.equals(read(text).frame)
    several = zipped({"README": "words " * 99, "shops.csv": text, "book.xlsx": xlsx([["n"], [1], [5]])})
    assert read(several, sheet="shops.csv").frame.equals(read(text).frame)
    assert read(several, sheet="book.xlsx").frame.n.tolist() == [1, 5]
    assert read(several).reading.sheets == ("README", "shops.csv", "book.xlsx")
    book = zipped({"shops.csv": text, "book.xlsx": xlsx([["n"], [1], [5]], [["m"], [3], [8]])})
    assert read(book).reading.sheets[2:] == ("book.xlsx/Sheet1", "book.xlsx/Sheet2")
    assert read(book, sheet="book.xlsx/Sheet2").frame.m.tolist() == [3, 8]
    with pytest.raises(TableError, match="no file “other” in the zip"):
        read(several, sheet="other")
    with pytest.raises(TableError, match="damaged"):
        read(gzip.compress(text)[:-9])
