"""Weka's ARFF files, dense or sparse."""

import re

import numpy as np

from chunkviz.tables.errors import SPARE_ROWS, TableError, check_size
from chunkviz.tables.read.grid import Grid, text_array
from chunkviz.tables.reading import Layout

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)")
_FIELD = re.compile(rf"(?:^|[,\t]) *((?:\d+ +)?(?:{_QUOTED})|[^,\t]*)")


def read_arff(text: str, layout: Layout) -> Grid:
    numbered = ((at, line.strip()) for at, line in enumerate(text.splitlines(), 1))
    lines = [(at, line) for at, line in numbered if line and not line.startswith("%")]
    data_at = next((at for at, (_, line) in enumerate(lines) if line.lower().startswith("@data")), len(lines))
    attributes = [found for _, line in lines[:data_at] if (found := _ATTRIBUTE.match(line))]
    body = lines[data_at + 1 :]
    check_size(len(body), len(attributes), SPARE_ROWS)
    # What a sparse row leaves out is zero, or a category's first value.
    zeros = [_fields(found[2].strip("{} "))[0] if found[2].startswith("{") else "0" for found in attributes]
    rows = [_row(at, line, zeros) for at, line in body]
    return Grid(
        [text_array([_unquoted(cell) for cell in column]) for column in zip(*rows, strict=True)],
        Layout(encoding=layout.encoding, decimal=".", day_first=layout.day_first),
        names=[_unquoted(found[1]) for found in attributes],
        lines=np.array([at for at, _ in body]),
        kinds={at: "category" for at, found in enumerate(attributes) if found[2].startswith("{")},
    )


def _fields(line: str) -> list[str]:
    return [field.strip() for field in _FIELD.findall(line)]


def _unquoted(cell: str) -> str:
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if cell[:1] in "'\"" and len(cell) > 1 else cell


def _row(at: int, line: str, zeros: list[str]) -> list[str]:
    if not line.startswith("{"):
        row = _fields(line.rstrip(","))
        if len(row) != len(zeros):
            raise TableError(f"There are {len(row)} values on line {at}, but {len(zeros)} attributes.")
        return row
    row = list(zeros)
    for field in filter(None, _fields(line.strip("{} "))):
        index, _, value = field.partition(" ")
        if not index.isdecimal() or int(index) >= len(row):
            raise TableError(f"The sparse row on line {at} names an attribute that does not exist.")
        row[int(index)] = value.strip()
    return row
