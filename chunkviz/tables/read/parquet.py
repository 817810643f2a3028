"""Parquet files."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from chunkviz.tables.errors import MAX_CELLS, TableError, check_size, check_unpacked
from chunkviz.tables.read.grid import Grid, grid_of_values
from chunkviz.tables.reading import Layout


def read_parquet(data: bytes, layout: Layout) -> Grid:
    try:
        described = pq.read_metadata(pa.BufferReader(data))
        check_size(described.num_rows, described.num_columns)
        groups = [described.row_group(at) for at in range(described.num_row_groups)]
        chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
        check_unpacked(sum(chunk.total_uncompressed_size for chunk in chunks))
        if sum(chunk.num_values for chunk in chunks) > MAX_CELLS:
            raise TableError("The lists in the table's cells take it past the limit of 50 million cells.")
        # Text stays a dictionary until it has been measured: one long text may fill a million rows.
        texts = {chunk.path_in_schema for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"}
        table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=sorted(texts)).read()
        check_unpacked(sum(_decoded_size(chunk) for column in table.columns for chunk in column.chunks))
        columns = [_plain(column) for column in table.columns]
    except (pa.ArrowException, OSError) as error:
        raise TableError("The Parquet file cannot be opened: it is damaged, or encrypted.") from error
    layout = replace(Layout(), decimal=layout.decimal, day_first=layout.day_first)
    return Grid(columns, layout, names=table.column_names, line_word="record")


def _decoded_size(cells: pa.Array) -> int:
    if pa.types.is_dictionary(cells.type):
        return pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0
    if pa.types.is_struct(cells.type):
        return sum(map(_decoded_size, cells.flatten()))
    return _decoded_size(cells.values) if pa.types.is_nested(cells.type) else int(cells.nbytes)


def _plain(column: pa.ChunkedArray) -> pa.Array:
    """As floats, dates or text."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    cells, kind = column.combine_chunks(), column.type
    if pa.types.is_float64(kind):
        return cells
    if pa.types.is_integer(kind) and not (np.abs(np.asarray(cells.cast(pa.float64(), safe=False))) >= 1e15).any():
        return cells.cast(pa.float64())
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return cells.cast(pa.string()).cast(pa.float64())  # through text, so that 0.1 stays 0.1
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return cells.cast(pa.timestamp("us", "UTC" if getattr(kind, "tz", None) else None), safe=False)
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return cells.cast(pa.string()).fill_null("")
    return grid_of_values([cells.to_pylist()], Layout(decimal=".")).columns[0]
