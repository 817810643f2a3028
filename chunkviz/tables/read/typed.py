"""Parquet files and pandas DataFrames, whose columns declare their types."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from chunkviz.tables.errors import TableError, check_size
from chunkviz.tables.read.grid import Grid, spelled
from chunkviz.tables.read.parquet import open_parquet
from chunkviz.tables.reading import Layout


def read_parquet(data: bytes, layout: Layout) -> Grid:
    table = open_parquet(data)
    try:
        pandas = table.schema.pandas_metadata or {}
        factors = {each["field_name"] for each in pandas.get("columns", []) if each["pandas_type"] == "categorical"}
        names, index = table.column_names, pandas.get("index_columns", [])
        return _grid(
            ["index" if name.startswith("__index_level_") else name for name in names],
            [column.combine_chunks() for column in table.columns],
            [at for at, name in enumerate(names) if name in index],
            [at for at, name in enumerate(names) if name in factors],
            layout,
            "string",
        )
    except (pa.ArrowException, ValueError, KeyError, TypeError) as error:
        raise TableError("The Parquet file is damaged, or holds a type that cannot be read.") from error


def read_frame(frame: pd.DataFrame, layout: Layout) -> Grid:
    """An index is kept unless it is unnamed and only numbers the rows from 0."""
    check_size(*frame.shape)
    is_default = frame.index.name is None and frame.index.equals(pd.RangeIndex(len(frame)))
    levels = [] if is_default else [frame.index.get_level_values(at) for at in range(frame.index.nlevels)]
    columns = [*levels, *(column for _, column in frame.items())]
    names = ["index" if level.name is None else level.name for level in levels] + list(frame.columns)
    return _grid(
        [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in names],
        [_arrow(column) for column in columns],
        list(range(len(levels))),
        [at for at, column in enumerate(columns) if isinstance(column.dtype, pd.CategoricalDtype)],
        layout,
        "text cells",  # pandas makes text of any column with one word in it, so only plain digits are meant as text
    )


def _arrow(column: pd.Series | pd.Index) -> pa.Array:
    try:
        cells = pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):  # mixed types, or one that Arrow lacks
        return spelled([None if pd.isna(cell) is True else cell for cell in column.tolist()])
    if isinstance(getattr(cells.type, "value_type", cells.type), pa.ExtensionType):  # periods and intervals
        return spelled([None if pd.isna(cell) else str(cell) for cell in column])
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def _grid(
    names: list[str], columns: list[pa.Array], index: list[int], factors: list[int], layout: Layout, text: str
) -> Grid:
    types = [getattr(column.type, "value_type", column.type) for column in columns]
    texts = [at for at, kind in enumerate(types) if pa.types.is_string(kind) or pa.types.is_large_string(kind)]
    return Grid(
        [_plain(column) for column in columns],
        replace(layout, separator=None, encoding=None, header=None, sheet=None),
        names=names,
        line_word="record",
        kinds=dict.fromkeys(texts, text) | dict.fromkeys(factors, "category"),
        roles=dict.fromkeys(index, "label"),
    )


def _plain(cells: pa.Array) -> pa.Array:
    """As floats, dates or text."""
    if pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_decode()
    kind = cells.type
    if pa.types.is_float64(kind):
        return pa.concat_arrays([cells])  # a copy, in case the caller changes the frame
    if pa.types.is_duration(kind):
        return pa.array(cells.to_pandas().dt.total_seconds())
    if pa.types.is_integer(kind) or pa.types.is_decimal(kind) or pa.types.is_floating(kind):
        exact = cells if pa.types.is_integer(kind) else cells.cast(pa.string())  # through text, so that 0.1 stays 0.1
        floats = exact.cast(pa.float64(), safe=False)
        is_long = not pa.types.is_floating(kind) and (np.abs(np.asarray(floats)) >= 1e15).any()
        return cells.cast(pa.string()).fill_null("") if is_long else floats
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return cells.cast(pa.timestamp("us", getattr(kind, "tz", None)), safe=False)
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return cells.cast(pa.string()).fill_null("")
    return spelled(cells.to_pylist())
