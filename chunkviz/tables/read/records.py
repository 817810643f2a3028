"""JSON records and JSON Lines."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from chunkviz.tables.errors import MAX_ROWS, SPARE_ROWS, TableError, check_size, quoted
from chunkviz.tables.read.grid import Grid, grid_of_values
from chunkviz.tables.reading import Layout

_BETWEEN = re.compile(r"([\s,]+|(//|#).*)*")


def read_json(text: str, layout: Layout) -> Grid:
    layout = replace(layout, separator=None, sheet=None)
    try:
        return _grid(_records(text), layout)
    except json.JSONDecodeError as error:
        raise TableError(f"The JSON is broken on line {error.lineno}, column {error.colno}: {error.msg}.") from None
    except RecursionError:
        raise TableError("The JSON is nested too deeply to be a table.") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        keys = [key for key, _ in pairs]
        raise TableError(f"A JSON record has the key {quoted(max(record, key=keys.count))} twice.")
    return record


def _values(text: str) -> Iterator[Any]:
    """The top-level values, lists of them opened up, one at a time so that too many are refused early."""
    decoder, at, in_list = json.JSONDecoder(object_pairs_hook=_object, strict=False), 0, False
    while (at := _skip(text, at)) < len(text) or in_list:
        if in_list and text.startswith("]", at):
            at, in_list = at + 1, False
        elif not in_list and text[at] == "[" and text.startswith(("{", "[", "]"), _skip(text, at + 1)):
            at, in_list = at + 1, True
        else:
            value, at = decoder.raw_decode(text, at)
            yield value


def _skip(text: str, at: int) -> int:
    """Past spaces, commas and comment lines."""
    return gap.end() if (gap := _BETWEEN.match(text, at)) else at


def _records(text: str) -> list[Any]:
    values = list(islice(_values(text), MAX_ROWS + SPARE_ROWS))
    if len(values) == MAX_ROWS + SPARE_ROWS:
        raise TableError("The table has more rows than the limit of 2 million rows.")
    return _unwrapped(values[0]) if len(values) == 1 and not text.rstrip().endswith("]") else values


def _unwrapped(value: Any) -> list[Any]:
    """The records in one JSON value, which may wrap them in an object or hold them by column."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [value["columns"], *value["data"]]
    lists = {key: inner for key, inner in value.items() if isinstance(inner, list) and inner}
    tables = [key for key, inner in lists.items() if isinstance(inner[0], dict)]
    if len(tables) > 1 and "data" not in tables:
        raise TableError(f"The JSON holds several lists of records ({', '.join(map(quoted, tables))}); keep one.")
    if tables:
        return lists["data" if "data" in tables else tables[0]]
    if lists and len(lists) == len(value) and len({len(inner) for inner in lists.values()}) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if value and all(isinstance(inner, dict) for inner in value.values()):
        first = next(iter(value.values()))
        if len(value) == 1 and not all(key.isdecimal() for key in first):
            return _unwrapped(first)
        if all(key.isdecimal() for key in first):  # columns of {row number: value}, as pandas writes them
            rows = dict.fromkeys(row for column in value.values() for row in column)
            check_size(len(rows), len(value))
            return [{name: column.get(row) for name, column in value.items()} for row in rows]
        return [{"key": key, "": record} for key, record in value.items()]
    return [value]


def _flat(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}." if key else prefix)
        else:
            yield (prefix + key).strip(), value


def _grid(records: list[Any], layout: Layout) -> Grid:
    records = [record for record in records if record is not None]
    if records and all(isinstance(record, list) for record in records):
        width = max(map(len, records))
        check_size(len(records), width, SPARE_ROWS)
        cells = [[row[at] if at < len(row) else None for row in records] for at in range(width)]
        return grid_of_values(cells, layout, line_word="record")
    columns: dict[str, list[Any]] = {}
    for at, record in enumerate(records):
        if not isinstance(record, dict):
            raise TableError(f"Record {at + 1} of the JSON is {quoted(record)}, not an object with named values.")
        for name, value in _flat(record):
            if name not in columns:
                check_size(len(records), len(columns) + 1)
                columns[name] = [None] * len(records)
            if columns[name][at] is not None:
                raise TableError(f"Record {at + 1} of the JSON has the key {quoted(name)} twice.")
            columns[name][at] = value
    return grid_of_values(list(columns.values()), layout, names=list(columns), line_word="record")
