"""Excel and OpenDocument workbooks."""

import io
import zipfile
import zlib
from dataclasses import replace
from itertools import dropwhile
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from chunkviz.tables.errors import MAX_CELLS, TableError, listed, quoted
from chunkviz.tables.read.grid import Grid, grid_of_values
from chunkviz.tables.read.sheets import Extent, Merge, measure_ods, measure_xlsx
from chunkviz.tables.reading import Layout

_DAMAGE = CalamineError, zipfile.BadZipFile, zlib.error, ExpatError, ParseError, OSError, RuntimeError, EOFError


def read_workbook(data: bytes, layout: Layout) -> Grid:
    try:
        name, sheets, rows, corner, extent = _chosen_sheet(data, layout.sheet)
    except TableError:
        raise
    except (*_DAMAGE, ValueError, KeyError) as error:
        raise TableError("The workbook cannot be opened: it is damaged, or has a password.") from error
    has_merges, headings = _fill_merged(rows, corner, extent.merges)
    notes = [f"Read the sheet {quoted(name)}, one of {len(sheets)}."] * (len(sheets) > 1)
    if extent.has_unsaved_formulas:
        notes.append("Some formulas have no saved value. Open the workbook in a spreadsheet program, and save it.")
    columns = list(zip(*rows, strict=True))
    # A cell's type says something only where the sheet has true numbers too: some programs write all as text.
    texts = [at for at, cells in enumerate(columns) if _is_text(cells)]
    has_numbers = any(isinstance(cell, float | int) for row in rows[-100:] for cell in row)
    return grid_of_values(
        columns,
        replace(layout, sheet=name, separator=None, encoding=None),
        starts=np.arange(len(rows)) + corner[0] + 1,
        line_word="row",
        kinds=dict.fromkeys(texts if has_numbers else [], "text cells"),
        has_merges=has_merges,
        sheets=sheets,
        notes=notes,
        doubts=dict.fromkeys(headings, "a heading, as it is merged across the table"),
    )


def _is_text(cells: tuple[Any, ...]) -> bool:
    """From its first word down: a year or a date may stand above the header."""
    below = list(dropwhile(lambda cell: cell == "" or not isinstance(cell, str), cells))
    return len(below) > 1 and all(isinstance(cell, str) for cell in below)


def _chosen_sheet(data: bytes, name: str | None) -> tuple[str, tuple[str, ...], list[Any], tuple[int, int], Extent]:
    """Unless named, the first visible sheet that is not dwarfed by another, as a cover or a page of notes is."""
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    is_ods = archive is not None and "content.xml" in archive.namelist()
    extents, smaller = (
        ({}, None) if archive is None else measure_ods(archive) if is_ods else (measure_xlsx(archive), None)
    )
    if len(extents) == 1 and (refusal := next(iter(extents.values())).refusal()):
        raise refusal
    book = CalamineWorkbook.from_filelike(io.BytesIO(smaller or data))
    described = {sheet.name: sheet for sheet in book.sheets_metadata}
    for each in described if archive is None else []:  # an .xls sheet is never past the limits
        rows = book.get_sheet_by_name(each, load_merged_cells=False).iter_rows()
        extents[each] = Extent(weight=sum(max(0, len(row) - row.count("") - 0.9) for row in rows))
    sheets = tuple(each for each in extents if each not in described or described[each].typ == SheetTypeEnum.WorkSheet)
    hidden = {each for each, sheet in described.items() if sheet.visible != SheetVisibleEnum.Visible}
    weights = {each: extents[each].weight for each in [each for each in sheets if each not in hidden] or sheets}
    if name is None:
        name = next((each for each in weights if weights[each] >= max(weights.values()) / 4), "")
    absent = TableError(f"There is no sheet {quoted(name)}; the workbook has {listed(sheets)}.")
    if refusal := extents[name].refusal() if name in sheets else absent:
        refusal.sheets = sheets
        raise refusal
    sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
    extent = extents[name] if is_ods else replace(extents[name], merges=sheet.merged_cell_ranges)
    return name, sheets, sheet.to_python(), sheet.start or (0, 0), extent


def _fill_merged(rows: list[list[Any]], corner: tuple[int, int], merges: list[Merge]) -> tuple[bool, list[int]]:
    """A merged cell's value belongs to every cell that it covers, unless it is a title or a note across the table.

    Gives whether any was filled, and the rows that are one cell from side to side.
    """
    filled, headings = 0, []
    for first, last in merges:
        (top, left), (bottom, right) = (np.subtract(cell, corner).tolist() for cell in (first, last))
        if not (0 <= top < len(rows) and 0 <= left < len(rows[0])) or (value := rows[top][left]) == "":
            continue
        is_whole = right - left + 1 >= len(rows[0])
        if (left == 0 < right or is_whole) and sum(cell != "" for cell in rows[top]) == 1:
            headings += [top] * (is_whole and isinstance(value, str) and len(rows[0]) > 1)
            continue
        if filled > MAX_CELLS:
            break
        for row in rows[top : bottom + 1]:
            row[left : right + 1] = covered = [value] * len(row[left : right + 1])
            filled += len(covered)
    return filled > 0, headings
