"""`read_table`: tell the format from the content, and hand its grid to the tidy step."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO

import charset_normalizer
import pandas as pd

from chunkviz.tables.errors import MAX_BYTES, TableError, quoted
from chunkviz.tables.read.arff import read_arff
from chunkviz.tables.read.delimited import SEPARATORS, read_delimited
from chunkviz.tables.read.grid import Grid
from chunkviz.tables.read.records import read_json
from chunkviz.tables.read.tidy import tidy
from chunkviz.tables.read.typed import read_frame, read_parquet
from chunkviz.tables.read.workbook import read_workbook
from chunkviz.tables.reading import KINDS, Layout
from chunkviz.tables.table import Table

_JSON_START = re.compile(r'\s*(\[\s*)*(\{\s*["}]|\[\s*\]\s*$)|\s*\[\s*\[')
_ARFF_START = re.compile(r"(?i)(\s*%.*\n)*\s*@relation\b")


def read_table(
    source: str | os.PathLike[str] | bytes | IO[bytes] | pd.DataFrame,
    *,
    name: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    sheet: str | None = None,
    day_first: bool | None = None,
    types: Mapping[str, str] | None = None,
    strict: bool = True,
) -> Table:
    """Read a table from a path, bytes, a binary file or a DataFrame, or raise a TableError that names the cause.

    Each option overrides what the reader would work out. `header` is a line counted from 1, or 0 for none.
    `types` sets columns to number, category, date or text. Without `strict`, a table need have nothing to cluster
    on, and `types` may name columns that it lacks.
    """
    separator = SEPARATORS.get(separator or "", "\t" if separator == r"\t" else separator)
    if separator is not None and (len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0'):
        raise TableError(f"The separator must be one character, or one of {', '.join(SEPARATORS)}.")
    if decimal not in (None, ".", ","):
        raise TableError("The decimal mark must be a point or a comma.")
    if header is not None and header < 0:
        raise TableError("The header must be a line number from 1, or 0 for none.")
    name = name or (Path(source).name if isinstance(source, str | os.PathLike) else "table")
    if unknown := [kind for kind in (types or {}).values() if kind not in (*KINDS, "empty")]:
        raise TableError(f"{quoted(unknown[0])} is not a type; use one of {', '.join(KINDS)}.")
    layout = Layout(separator, encoding, decimal, header, sheet, day_first)
    grid = read_frame(source, layout) if isinstance(source, pd.DataFrame) else _grid(_bytes(source), name, layout)
    try:
        return tidy(grid, name, types or {}, strict)
    except TableError as error:
        error.sheets = grid.sheets
        raise


def _bytes(source: str | os.PathLike[str] | bytes | IO[bytes]) -> bytes:
    if isinstance(source, str | os.PathLike):
        try:
            with open(source, "rb") as file:
                _check_length(os.fstat(file.fileno()).st_size)
                return _bytes(file)
        except OSError as error:
            raise TableError(f"Cannot open {quoted(os.fspath(source))}: {error.strerror}.") from None
    data = source if isinstance(source, bytes) else source.read(MAX_BYTES + 1)
    _check_length(len(data))
    return data


def _check_length(length: int) -> None:
    if length > MAX_BYTES:
        raise TableError("The file is larger than the limit of 200 MB.")


def _grid(data: bytes, name: str, layout: Layout) -> Grid:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(data, layout)
    if data.startswith(b"PAR1\x15"):
        return read_parquet(data, layout)
    text, encoding = _decode(data, layout.encoding)
    if not text or text.isspace():
        raise TableError("The file is empty.")
    if "\0" in text:
        raise TableError("The file holds NUL bytes: it is not a table, or its encoding must be set (UTF-16-LE?).")
    if text.lstrip().startswith("```"):  # copied with its Markdown fence
        text = re.sub(r"(?m)^```\w*", "", text)
    if text.startswith("%PDF") or re.match(r"(?i)\s*<(\?xml|!doctype|html|table)", text):
        raise TableError("This is a document, not a table. Save the table as CSV or as a workbook.")
    layout = replace(layout, encoding=encoding)
    if _JSON_START.match(text) or name.lower().endswith((".json", ".jsonl", ".ndjson")):
        return read_json(text, layout)
    return read_arff(text, layout) if _ARFF_START.match(text) else read_delimited(text, layout, data)


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff"), encoding
        except LookupError:
            raise TableError(f"There is no encoding called {quoted(encoding)}.") from None
        except UnicodeError:
            raise TableError(f"The file is not in the encoding {quoted(encoding)}.") from None
    # Left to choose among all code pages, the detector garbles many small Windows files.
    found = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if found is None:
        raise TableError("This is not a table in a format that chunkviz reads, or its encoding must be set.")
    return str(found), found.encoding.replace("_", "-")
