"""Weka's ARFF files, dense or sparse.

liac-arff refuses dates and row weights, and SciPy strings and sparse rows. Both refuse a comment after a row and
values parted by spaces, and both round long IDs.
"""

import re
from dataclasses import replace

import numpy as np

from chunkviz.common import counted
from chunkviz.tables.cells import text_array
from chunkviz.tables.errors import SPARE_ROWS, TableError, check_size
from chunkviz.tables.read.grid import Grid
from chunkviz.tables.reading import Layout

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)")
_UP_TO_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*")
_WITH_COMMAS = re.compile(rf"(?:^|,)\s*((?:\d+ +)?(?:{_QUOTED})|[^,]*)")
_WITH_SPACES = re.compile(rf"{_QUOTED}|[^\s,]+")
_KINDS = {"{": "category", "string": "string", "date": "date"} | dict.fromkeys(["numeric", "real", "integer"], "number")


def read_arff(text: str, layout: Layout) -> Grid:
    bare = (_UP_TO_COMMENT.findall(line)[0] if "%" in line else line for line in re.split(r"\r\n?|\n", text))
    lines = [(at, line.strip()) for at, line in enumerate(bare, 1) if line.strip()]
    data_at = next((at for at, (_, line) in enumerate(lines) if line.lower().startswith("@data")), len(lines))
    attributes = [found for _, line in lines[:data_at] if (found := _ATTRIBUTE.match(line))]
    body = lines[data_at + 1 :]
    check_size(len(body), len(attributes), SPARE_ROWS)
    # What a sparse row leaves out is zero, or a category's first value.
    zeros = [_fields(found[2].strip("{} "))[0] if found[2].startswith("{") else "0" for found in attributes]
    rows = [_row(at, line, zeros) for at, line in body]
    types = [found[2].lower() for found in attributes]
    if "relational" in types:
        raise TableError("The ARFF file has a relational attribute, which holds a table in each cell.")
    orders = [found[1] == "d" for kind in types if (found := re.match(r"date\W+([dm])", kind))]
    day_first = orders[0] if orders and layout.day_first is None else layout.day_first
    return Grid(
        [text_array([_unquoted(cell) for cell in column]) for column in zip(*rows, strict=True)],
        replace(layout, separator=None, decimal=".", header=None, sheet=None, day_first=day_first),
        names=[_unquoted(found[1]) for found in attributes],
        starts=np.array([at for at, _ in body]),
        kinds={at: _KINDS[word] for at, kind in enumerate(types) for word in _KINDS if kind.startswith(word)},
    )


def _fields(line: str) -> list[str]:
    return [field.strip() for field in _WITH_COMMAS.findall(line)]


def _unquoted(cell: str) -> str:
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if cell[:1] in "'\"" and len(cell) > 1 else cell


def _row(at: int, line: str, zeros: list[str]) -> list[str]:
    line = re.sub(r",\s*\{[\d.]+\}$", "", line) if line.endswith("}") else line  # a row's weight
    if not line.startswith("{"):
        row = _fields(line.rstrip(","))
        row = row if len(row) == len(zeros) else _WITH_SPACES.findall(line)
        if len(row) != len(zeros):
            declared = counted(len(zeros), "attribute")
            raise TableError(f"Line {at} has {counted(len(row), 'value')}, but the file declares {declared}.")
        return row
    row = list(zeros)
    for field in filter(None, _fields(line.strip("{} "))):
        index, _, value = field.partition(" ")
        if not index.isdecimal() or int(index) >= len(row):
            raise TableError(f"The sparse row on line {at} names an attribute that does not exist.")
        row[int(index)] = value.strip()
    return row
