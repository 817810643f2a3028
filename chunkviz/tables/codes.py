"""Columns of numbers that are not quantities."""

import pandas as pd

from chunkviz.common import Array
from chunkviz.tables.read.columns import are_whole
from chunkviz.tables.read.roles import names_a_code
from chunkviz.tables.table import Table

_MOST_CODES = 12


def is_code(table: Table, name: str) -> bool:
    """Whether a column's numbers only name things, as postcodes do, and so have no mean."""
    if table.kinds[name] != "number" or name in table.goals:
        return False
    return (names_a_code(name) or names_a_code(table.name_as_read(name))) and are_whole(table.numbers(name))


def commonest_codes(values: Array) -> list[float]:
    """Those that could describe a set of rows."""
    return [float(code) for code in pd.Series(values).value_counts().index[:_MOST_CODES]]
