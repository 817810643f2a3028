"""Cells, as numbers and as words. Values that are shown together get enough figures to tell them apart."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from chunkviz.common import Array

MISSING, OTHER = "(missing)", "(all others)"
_LEAST_FIGURES, _EXACT_FIGURES = 4, 10
_GRID_ROWS = 100
_SMALLEST_PLAIN = 1e-7
"""Smaller numbers are written with an exponent."""
_TIME_STEPS = (("min", "minutes"), ("s", "seconds"), ("ms", "milliseconds"))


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
    return in_figures(value, _LEAST_FIGURES)


def in_figures(number: float, figures: int = 15) -> str:
    """To so many significant figures; usually all that it has. No whole figure is rounded away, and 0 has no sign."""
    if 10 ** (figures - 1) <= abs(number) < 1e15:
        return f"{number:.0f}"
    if _SMALLEST_PLAIN <= abs(number) < 1e-4:
        return np.format_float_positional(float(number), figures, fractional=False, trim="-")
    return f"{number:z.{figures}g}"


def _told_apart(values: Sequence[Any], kinds: int, ways: Iterable[Any], write: Callable[[Any, Any], str]) -> list[str]:
    """The values written in the first of the ways that gives `kinds` different texts, or else in the last."""
    texts: list[str] = []
    for way in ways:
        if len(set(texts := [write(value, way) for value in values])) >= kinds:
            break
    return texts


def show_numbers(numbers: Sequence[float]) -> list[str]:
    """Means and the like: to four figures, or as many more as tell them apart. The noise of arithmetic is ignored."""

    def write(number: float, figures: int) -> str:
        return in_figures(number, figures) if np.isfinite(number) else show(number)

    return _told_apart(numbers, len({write(number, 13) for number in numbers}), range(_LEAST_FIGURES, 14), write)


def show_times(times: Sequence[float]) -> list[str]:
    """Seconds since 1970: to the minute, or as much finer as tells them apart. If all are midnight, as days."""

    def write(time: float, step: tuple[str, str]) -> str:
        if not np.isfinite(time):
            return show(time)
        return str(pd.Timestamp(round(time * 1000), unit="ms").floor(step[0]).isoformat(" ", step[1]))

    texts = _told_apart(times, len({write(time, _TIME_STEPS[-1]) for time in times}), _TIME_STEPS, write)
    days = [text.removesuffix(" 00:00") for text in texts]
    return texts if any(" " in day for day in days) else days


def show_shares(shares: Sequence[float]) -> list[str]:
    """Whole percents, or with a decimal or two if that tells them apart. Only none is 0%, and only all is 100%."""

    def write(share: float, decimals: int) -> str:
        if np.isnan(share):
            return show(share)
        least, percent = 10.0**-decimals, round(100 * share, 9)
        if 0 < percent <= least / 2:
            return f"<{least:g}%"
        return f">{100 - least:g}%" if 100 - least / 2 <= percent < 100 else f"{percent:z.{decimals}f}%"

    return _told_apart(shares, len({write(share, 2) for share in shares}), range(3), write)


def show_cells(cells: Iterable[Any]) -> list[str]:
    """Cells to be compared. A number of up to ten figures is whole; a longer one is cut, but never into another."""
    cells = list(cells)
    kinds = len({in_figures(cell) if isinstance(cell, float) else str(cell) for cell in cells})
    return _told_apart(cells, kinds, range(5, 18), show_cell)


def show_cell(cell: Any, figures: int = 5) -> str:
    """One cell on its own."""
    if isinstance(cell, int | np.integer):
        return str(cell)
    if not isinstance(cell, float | np.floating) or not np.isfinite(cell):
        return show(cell)
    if has_few_figures(cell := float(cell)):
        return in_figures(cell)
    while figures < 15 and float(f"{cell:.{figures}g}") == float(f"{cell:.3g}"):  # 99.999991… is not 100
        figures += 1
    return in_figures(cell, figures)


def has_few_figures(number: float, most: int = _EXACT_FIGURES) -> bool:
    return float(f"{number:.{most}g}") == float(f"{number:.15g}")


def grid_figures(cells: Array) -> int:
    """How many significant figures a grid needs to show the first of these numbers much as `show_cells` does."""
    known = np.unique(cells[np.isfinite(cells)][:_GRID_ROWS]).tolist()
    if all(map(has_few_figures, known)):
        return 15
    least = max(5, len(f"{max(map(abs, known)):.0f}"))
    return next((n for n in range(least, 15) if len({f"{cell:.{n}g}" for cell in known}) == len(known)), 15)


def as_seen(word: str) -> str:
    """Without what the eye misses: doubled spaces, or an accent stored apart from its letter."""
    return " ".join(unicodedata.normalize("NFKC", word).split())


def text_array(cells: Sequence[str]) -> pa.Array:
    try:
        return pa.array(cells, pa.string())
    except UnicodeError:  # JSON allows half a surrogate pair
        return text_array([cell.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for cell in cells])
