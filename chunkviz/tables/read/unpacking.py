"""Measure a zipped workbook before it is opened.

The workbook reader fills in every cell between a sheet's corners, and copies a shared text into each
cell that uses it. A file of a few kilobytes can so ask for more memory than the machine has.
"""

import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.parsers import expat

from chunkviz.tables.errors import SPARE_ROWS, TableError, check_size, check_unpacked

_BLOCK = 1 << 22
_FILLED_CELL = re.compile(rb"<(?:\w+:)?c\s[^>]*?\br=[\"']([A-Za-z]+)(\d+)[\"'][^>]*(?<!/)>(?!</)")
_SHARED_CELL = re.compile(rb"\bt=[\"']s[\"'][^>]*>\s*<(?:\w+:)?v>(\d+)")


def check_workbook(archive: zipfile.ZipFile) -> None:
    check_unpacked(sum(member.file_size for member in archive.infolist()))
    names = archive.namelist()
    try:
        if "content.xml" in names:
            _check_ods(archive)
        elif any(name.lower().endswith("workbook.xml") for name in names):
            _check_xlsx(archive)
        else:
            raise TableError("This zip file is not an .xlsx or .ods workbook. Unpack it, or save it as one.")
    except (expat.ExpatError, zlib.error) as error:
        raise zipfile.BadZipFile from error


def _blocks(archive: zipfile.ZipFile, name: str, ending: bytes) -> Iterator[bytes]:
    """A member's bytes, in pieces that each close with `ending`."""
    rest = b""
    with archive.open(name) as member:
        while block := member.read(_BLOCK):
            whole, found, rest = (rest + block).rpartition(ending)
            if len(rest) > 8 * _BLOCK:
                raise TableError("A row or text of the workbook is longer than the limit of 32 MB.")
            yield whole + found
    yield rest


def _check_xlsx(archive: zipfile.ZipFile) -> None:
    lengths = [
        len(text)
        for name in archive.namelist()
        if name.lower().endswith("sharedstrings.xml")
        for block in _blocks(archive, name, b"si>")
        for text in re.split(rb"</(?:\w+:)?si>", block)[:-1]
    ]
    longest, shared_text = max(lengths, default=0), 0
    for name in archive.namelist():
        if "sheets/" not in name.lower() or not name.lower().endswith(".xml"):
            continue
        rows = columns = unnumbered_rows = 0
        for block in _blocks(archive, name, b"row>"):
            if cells := _FILLED_CELL.findall(block):
                letters, numbers = map(set, zip(*cells, strict=True))
                columns, rows = max(columns, *map(_column_number, letters)), max(rows, *map(int, numbers))
            unnumbered_rows += block.count(b"<row>")
            check_size(max(rows, unnumbered_rows), columns, SPARE_ROWS)
            if longest > 64:
                shared_text += sum(lengths[int(at) % len(lengths)] for at in _SHARED_CELL.findall(block))
                check_unpacked(shared_text)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


class _OdsExtent:
    """Follows a sheet's far corner. Rows and cells may be repeated; empty ones at the end cost nothing."""

    def __init__(self) -> None:
        self.row = self.column = self.widest = self.text = 0
        self.row_repeats = self.cell_repeats = 1

    def element(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.row = self.widest = 0
        elif tag == "table:table-row":
            self.row_repeats = int(attributes.get("table:number-rows-repeated", 1))
            self.row, self.column = self.row + self.row_repeats, 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.cell_repeats = int(attributes.get("table:number-columns-repeated", 1))
            self.column += self.cell_repeats
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                self.widest = max(self.widest, self.column)
                check_size(self.row, self.widest, SPARE_ROWS)
                self.characters(attributes.get("office:string-value", ""))
        elif tag == "text:s":
            self._add(int(attributes.get("text:c", 1)))

    def characters(self, text: str) -> None:
        self._add(len(text))

    def _add(self, length: int) -> None:
        self.text += length * self.row_repeats * self.cell_repeats
        check_unpacked(self.text)


def _check_ods(archive: zipfile.ZipFile) -> None:
    parser, extent = expat.ParserCreate(), _OdsExtent()
    parser.StartElementHandler, parser.CharacterDataHandler = extent.element, extent.characters
    with archive.open("content.xml") as member:
        parser.ParseFile(member)
