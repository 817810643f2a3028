"""Open a Parquet file within the limits."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from chunkviz.tables.errors import MAX_CELLS, TableError, check_size, check_unpacked


def open_parquet(data: bytes) -> pa.Table:
    """Text comes as dictionaries, so that it can be measured first: one long text may fill a million rows."""
    try:
        described = pq.read_metadata(pa.BufferReader(data))
        check_size(described.num_rows, described.num_columns)
        groups = [described.row_group(at) for at in range(described.num_row_groups)]
        chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
        check_unpacked(sum(chunk.total_uncompressed_size for chunk in chunks))
        if sum(chunk.num_values for chunk in chunks) > MAX_CELLS:
            raise TableError("The lists in the table's cells take it past the limit of 50 million cells.")
        texts = sorted({chunk.path_in_schema for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"})
        table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=texts, coerce_int96_timestamp_unit="us").read()
        check_unpacked(sum(_decoded_size(chunk) for column in table.columns for chunk in column.chunks))
    except (pa.ArrowException, OSError) as error:
        raise TableError("The Parquet file cannot be opened: it is damaged, or encrypted.") from error
    return table


def _decoded_size(cells: pa.Array) -> int:
    if pa.types.is_dictionary(cells.type) and not pa.types.is_primitive(cells.dictionary.type):
        return pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0
    if pa.types.is_struct(cells.type):
        return sum(map(_decoded_size, cells.flatten()))
    return _decoded_size(cells.values) if pa.types.is_nested(cells.type) else int(cells.nbytes)
