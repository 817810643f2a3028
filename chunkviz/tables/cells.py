"""Single cells, as numbers and as words."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from chunkviz.common import Array

MISSING, OTHER = "(missing)", "(all others)"


def category_name(value: Any) -> str:
    """In full, so that no two codes share a name."""
    if pd.isna(value):
        return MISSING
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def seconds(dates: pd.Series, zone: Any = None) -> Array:
    """Since 1970 by the clock on the wall: that of `zone`, if the dates have one of their own."""
    if zone is not None and dates.dt.tz is not None:
        dates = dates.dt.tz_convert(zone)
    return np.asarray((dates.dt.tz_localize(None) - pd.Timestamp(0).as_unit("s")).dt.total_seconds(), float)


def show(value: Any) -> str:
    """A cell or a mean, to about four figures, with whole numbers in full."""
    if isinstance(value, str):
        return value
    if pd.isna(value):
        return "missing"
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return f"{value:.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


def show_cells(cells: Iterable[Any]) -> list[str]:
    """Cells to be compared. A number of up to ten figures is whole; a longer one is cut, but never into another."""
    cells = list(cells)
    for figures in range(5, 18):
        texts = [_in_figures(cell, figures) for cell in cells]
        if len(set(texts)) >= len({f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in cells}):
            break
    return texts


def _in_figures(cell: Any, figures: int) -> str:
    if isinstance(cell, int | np.integer):
        return str(cell)
    if not isinstance(cell, float | np.floating) or not np.isfinite(cell):
        return show(cell)
    if float(f"{cell:.10g}") == float(f"{cell:.15g}"):
        return f"{cell + 0.0:.15g}"
    cell = float(cell)
    while figures < 15 and float(f"{cell:.{figures}g}") == float(f"{cell:.3g}"):  # 99.999991… is not 100
        figures += 1
    return f"{cell:.0f}" if 10 ** (figures - 1) <= abs(cell) < 1e15 else f"{cell:.{figures}g}"
