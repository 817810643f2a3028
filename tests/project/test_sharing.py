"""A saved or served project holds the chosen table and nothing else. All that must not get out says SECRET."""

import datetime
import gzip
import io
import zipfile

import openpyxl
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from chunkviz import Project, cli, read_table
from chunkviz.app import hosting
from chunkviz.features.runs.records.sheet import take_sheet
from chunkviz.project import file
from chunkviz.project.choices import Choices
from chunkviz.project.opening import carried_over, open_source
from chunkviz.project.original import Source
from chunkviz.tables.errors import TableError
from chunkviz.tables.export import to_csv, with_columns
from tests.helpers.paths import ANALYSIS

ROWS = [["zip", "SECRET name", "mark", "ratio"]] + [
    [2133 + at, f"SECRET {at}", at * 7 % 23 + 0.5, "#DIV/0!" if at == 2 else at / 16] for at in range(1, 13)
]


def xlsx(rows=ROWS):
    book = openpyxl.Workbook()
    sheet, key = book.active, book.create_sheet("SECRET key")
    sheet.title, key.sheet_state, key["A1"] = "Anonymous", "veryHidden", "SECRET"
    for row in rows:
        sheet.append(row)
    for cell in sheet["A"]:
        cell.number_format = "00000"
    sheet.column_dimensions["B"].hidden = True
    book.save(out := io.BytesIO())
    return out.getvalue()


def zipped(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def ods():
    def cell(value):
        kind = 'office:value-type="string"' if isinstance(value, str) else 'office:value-type="float"'
        if value == "#DIV/0!":
            kind += ' table:formula="of:=1/0" office:string-value="" calcext:value-type="error"'
        elif not isinstance(value, str):
            kind += f' office:value="{value}"'
        return f"<table:table-cell {kind}><text:p>{'0' * isinstance(value, int)}{value}</text:p></table:table-cell>"

    def sheet(name, rows):
        cells = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        columns = '<table:table-column/><table:table-column table:visibility="collapse"/>'
        return f'<table:table table:name="{name}">{columns}{cells}</table:table>'

    sheets = sheet("Anonymous", ROWS) + sheet("SECRET key", [["SECRET"]])
    body = f"<office:body><office:spreadsheet>{sheets}</office:spreadsheet></office:body>"
    content = f"<office:document-content>{body}</office:document-content>"
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


CSV = "zip,mark,ratio\n" + "".join(f"{row[0]:05},{row[2]},{row[3]}\n" for row in ROWS[1:])
SOURCES = {
    "xlsx": lambda: Source("marks.xlsx", xlsx(), {"sheet": "Anonymous"}),
    "ods": lambda: Source("marks.ods", ods()),
    "xls": lambda: Source("marks.xls", (ANALYSIS / "hidden-column.xls").read_bytes()),
    "gzipped": lambda: Source("marks.xlsx.gz", gzip.compress(xlsx())),
    "zip": lambda: Source("all.zip", zipped({"SECRET.csv": "SECRET\n1\n", "a.csv": CSV}), {"sheet": "a.csv"}),
    "zip of one": lambda: Source("all.zip", zipped({".SECRET": "SECRET", "a.csv": CSV})),
    "book in a zip": lambda: Source(
        "all.zip", zipped({"SECRET.csv": "SECRET\n1\n", "b.xlsx": xlsx()}), {"sheet": "b.xlsx/Anonymous"}
    ),
}


def laid_bare(data):
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        return b"".join(name.encode() + laid_bare(archive.read(name)) for name in archive.namelist())
    if data.startswith(b"PAR1"):
        return repr(pq.read_table(io.BytesIO(data)).to_pydict()).encode()
    return laid_bare(gzip.decompress(data)) if data.startswith(b"\x1f\x8b") else data


def exported(table):
    return to_csv(with_columns(table, {})).decode("utf-8-sig").replace("\r", "")


def stored(original, choices=None):
    file.write(out := io.BytesIO(), original.table, original.source, choices or Choices(), zipfile.ZIP_STORED)
    return out.getvalue()


@pytest.mark.parametrize("kind", SOURCES)
def test_a_saved_project_holds_one_table_as_it_showed_and_can_be_read_again(kind):
    project = open_source(SOURCES[kind]())
    assert exported(project.table) == CSV
    assert b"SECRET" in laid_bare(stored(project.original))  # the owner's own copy is whole
    saved = project.to_bytes()
    assert b"SECRET" not in laid_bare(saved)
    again = Project.open(saved)
    assert again.original.source.read().table.frame.equals(project.table.frame)
    assert exported(open_source(Source("p.chunkviz", again.to_bytes(), {"hidden_columns": True})).table) == CSV
    assert len(open_source(Source("p.chunkviz", saved, {"header": 0})).table) == 13
    with pytest.raises(TableError, match="only its own table"):
        open_source(Source("p.chunkviz", saved, {"sheet": "SECRET key"}))


def test_a_stored_sheet_keeps_the_types_of_its_cells():
    day = datetime.datetime(2024, 3, 1, 9, 30)
    rows = [["n", "SECRET", "when", "took", "ok", "digits", "x"]] + [
        [at, "SECRET", day + datetime.timedelta(at), datetime.timedelta(hours=at), at % 2 == 0, f"{at}1", at / 7]
        for at in range(1, 9)
    ]
    project = open_source(Source("t.xlsx", xlsx(rows)))
    for options in ({}, {"decimal": ","}):
        before, after = (
            each.original.source.with_options(**options).read().table
            for each in (project, Project.open(project.to_bytes()))
        )
        assert after.frame.equals(before.frame) and after.kinds == before.kinds


def test_a_table_read_in_python_does_not_name_the_other_sheets():
    assert b"SECRET" not in laid_bare(Project(read_table(xlsx())).to_bytes())


def test_the_owner_can_take_a_hidden_column_in_and_out_again():
    source = SOURCES["xlsx"]()
    (question,) = source.read().table.questions
    assert "“B”" in question.text
    project = open_source(source.with_options(**question.answered({}, "Take them in")))
    assert not project.table.questions and "SECRET name" in Project.open(project.to_bytes()).table.kinds
    project.set_filter({"SECRET name": "SECRET 1"})
    project = carried_over(project, source.with_options(hidden_columns=False).read())
    assert not project.table.questions and b"SECRET" not in laid_bare(project.to_bytes())


@pytest.mark.parametrize("rows", [ROWS, [[None, row[1]] for row in ROWS]])
def test_a_refusal_that_a_hidden_column_may_cure_offers_it(rows):
    with pytest.raises(TableError) as refusal:
        read_table(xlsx(rows), roles={"SECRET name": "decision"})
    assert refusal.value.question.option == "hidden_columns"


def test_a_sheet_that_hides_nothing_gets_no_question():
    table = read_table(xlsx([[row[0], None, row[2]] for row in ROWS]))
    assert not table.questions and table.reading.layout.hidden_columns is None


def test_a_sheet_of_runs_is_taken_with_the_columns_that_were_hidden_in_it():
    project = Project(read_table(b"dose,yield+\n1.5,\n2.5,\n3.5,\n"))
    take_sheet(project, xlsx([["remark", "dose", "yield+"], ["", 3.5, 48], ["", 1.5, 7]]))
    assert project.table.frame["yield+"].fillna(0).tolist() == [7, 0, 48]


def test_an_older_project_gives_its_hidden_column_only_to_an_owner_who_asks():
    project = Project.open(ANALYSIS.parents[1] / "stored/version-1-workbook.chunkviz")
    assert exported(project.table) == CSV and project.table.goals == ["mark"] and project.table.questions
    assert "SECRET name" in project.original.source.with_options(hidden_columns=True).read().table.kinds
    assert b"SECRET" not in laid_bare(project.to_bytes())


@pytest.mark.parametrize("name", ["marks.xlsx", "old.chunkviz"])
def test_only_the_chosen_table_is_served(name, tmp_path, monkeypatch):
    old = (ANALYSIS.parents[1] / "stored/version-1-workbook.chunkviz").read_bytes()
    (path := tmp_path / name).write_bytes(xlsx() if name == "marks.xlsx" else old)
    monkeypatch.setattr(hosting, "serve", lambda *_, **__: None)
    monkeypatch.setattr(hosting, "offered", None)
    CliRunner().invoke(cli.app, ["serve", str(path)], catch_exceptions=False)
    assert exported(hosting.offered.table) == CSV and not hosting.offered.table.questions
    assert b"SECRET" not in laid_bare(stored(hosting.offered.original, hosting.offered.choices))
