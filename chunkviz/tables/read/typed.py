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
    """Arrow restores what pandas stored beside the cells: the index, and a header of several rows."""
    table = open_parquet(data)
    try:
        stored = (table.schema.pandas_metadata or {}).get("columns", [])
        factors = {each["name"] for each in stored if each["pandas_type"] == "categorical"}
        stored_types = {each["field_name"]: each["numpy_type"] for each in stored}
        for at, name in enumerate(table.column_names):
            if stored_types.get(name, "").startswith("period["):  # held as counts
                periods = pd.PeriodDtype(stored_types[name]).__from_arrow__(table[at])
                table = table.set_column(at, name, pa.array(pd.Series(periods).astype("str")))
        if stored:
            frame = table.to_pandas(types_mapper=pd.ArrowDtype)
        else:  # by position, as two columns may have one name
            columns = dict(enumerate(map(pd.arrays.ArrowExtensionArray, table.columns)))
            frame = pd.DataFrame(columns).set_axis(table.column_names, axis=1)
        grid = read_frame(frame, layout, "string")
    except (pa.ArrowException, ValueError, KeyError, TypeError) as error:
        raise TableError("The Parquet file is damaged, or holds a type that cannot be read.") from error
    grid.kinds |= {at: "category" for at, name in enumerate(grid.names or []) if name in factors}
    return grid


def read_frame(frame: pd.DataFrame, layout: Layout, text: str = "text cells") -> Grid:
    """An index is kept unless it is unnamed and only numbers the rows from 0.

    pandas makes text of any column with one word in it, so in a frame only plain digits are meant as `text`.
    """
    check_size(*frame.shape)
    is_default = frame.index.name is None and frame.index.equals(pd.RangeIndex(len(frame)))
    levels = [] if is_default else [frame.index.get_level_values(at) for at in range(frame.index.nlevels)]
    columns = [*levels, *(column for _, column in frame.items())]
    names = ["index" if level.name is None else level.name for level in levels] + list(frame.columns)
    arrays = [_arrow(column) for column in columns]
    types = [array.type.value_type if pa.types.is_dictionary(array.type) else array.type for array in arrays]
    texts = [at for at, kind in enumerate(types) if kind in (pa.string(), pa.large_string())]
    factors = [at for at, column in enumerate(columns) if isinstance(column.dtype, pd.CategoricalDtype)]
    return Grid(
        [_plain(array) for array in arrays],
        replace(layout, separator=None, encoding=None, header=None, sheet=None),
        names=[" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in names],
        line_word="record",
        kinds=dict.fromkeys(texts, text) | dict.fromkeys(factors, "category"),
        roles=dict.fromkeys(range(len(levels)), "label"),
    )


def _arrow(column: pd.Series | pd.Index) -> pa.Array:
    try:
        cells = pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):  # mixed types, or one that Arrow lacks
        return spelled([None if pd.isna(cell) is True else cell for cell in column.tolist()])
    if isinstance(getattr(cells.type, "value_type", cells.type), pa.ExtensionType):  # periods and intervals
        return spelled([None if pd.isna(cell) else str(cell) for cell in column])
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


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
