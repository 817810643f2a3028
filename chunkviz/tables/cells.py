"""Single cells, as numbers and as words."""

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
