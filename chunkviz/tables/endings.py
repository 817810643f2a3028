"""Texts that seldom repeat but end alike, as places and addresses do: "4km W of Castaic, CA"."""

import numpy as np
import pandas as pd

from chunkviz.common import Array
from chunkviz.tables.cells import OTHER
from chunkviz.tables.columns import MAX_CATEGORIES, Columns

_JUDGED_ROWS, _LEAST_ROWS, _FEW, _MOST_ROWS = 2_000, 50, 12, 0.7


def _endings(cells: pd.Series) -> pd.Series:
    return cells.astype("str").str.extract(r", ([^,]+)$", expand=False)


def has_endings(table: Columns, name: str) -> bool:
    """Whether a few endings, each after a last comma, account for most of a text column."""
    if table.kinds[name] != "text" or len(table) < _LEAST_ROWS or table.has_classes(name):
        return False
    cells = table.frame[name].iloc[:: -(-len(table) // _JUDGED_ROWS)]
    counts = _endings(cells).value_counts()
    return len(counts) > 1 and counts.head(_FEW).sum() >= _MOST_ROWS * len(cells)


def endings(table: Columns, name: str) -> tuple[Array, list[str]]:
    """As `categories` gives them, from the commonest down. Rare endings, and texts with none, come last."""
    own = _endings(table.frame[name])
    common = own.value_counts().index[: MAX_CATEGORIES - 1]
    codes = common.get_indexer(pd.Index(own))
    return np.where(codes < 0, len(common), codes), [*(f"…, {ending}" for ending in common), OTHER]
