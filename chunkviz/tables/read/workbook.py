"""Excel and OpenDocument workbooks."""

import io
import zipfile
from dataclasses import replace

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from chunkviz.tables.errors import TableError, quoted
from chunkviz.tables.read.grid import Grid, grid_of_values
from chunkviz.tables.read.unpacking import check_workbook
from chunkviz.tables.reading import Layout


def read_workbook(data: bytes, layout: Layout) -> Grid:
    try:
        if data.startswith(b"PK"):
            check_workbook(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = tuple(sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
        name = _likeliest_sheet(book, sheets) if layout.sheet is None else layout.sheet
        if name not in sheets:
            raise TableError(f"There is no sheet {quoted(name)}; the workbook has {', '.join(map(quoted, sheets))}.")
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = sheet.to_python()
    except TableError:
        raise
    except (CalamineError, zipfile.BadZipFile, OSError, RuntimeError, ValueError, EOFError) as error:
        raise TableError("The workbook cannot be opened: it is damaged, or has a password.") from error
    return grid_of_values(
        list(zip(*rows, strict=True)),
        replace(layout, sheet=name, separator=None, encoding=None),
        lines=np.arange(len(rows)) + (sheet.start or (0, 0))[0] + 1,
        line_word="row",
        sheets=sheets,
        notes=[f"Read the sheet {quoted(name)}, one of {len(sheets)}."] if len(sheets) > 1 else [],
    )


def _likeliest_sheet(book: CalamineWorkbook, sheets: tuple[str, ...]) -> str:
    """The first visible sheet that is not dwarfed by another, as a cover or a page of notes is."""
    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    visible = [name for name in sheets if name not in hidden] or list(sheets)
    if len(visible) == 1:
        return visible[0]
    opened = (book.get_sheet_by_name(name, load_merged_cells=False) for name in visible)
    sizes = [max(0, sheet.height - 1) * (sheet.width - 0.9) for sheet in opened]  # one column is likely prose
    return next((name for name, size in zip(visible, sizes, strict=True) if size > max(sizes) / 4), visible[0])
