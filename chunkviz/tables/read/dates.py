"""Dates in any one spelling. A column is read with a single format, so days and months never swap."""

import re
from datetime import datetime
from itertools import product

import pandas as pd

DATE_LIKE = re.compile(
    r"\d{1,4}([-/.]) ?\d{1,2}\1 ?\d{2,4}|\d{4}[-/.]\d{1,2}[-/.]\d|\d{4}-\d\d$"
    r"|(\w{3,9},? )?(\d{1,2}\.?[- /]?[A-Za-z]{3,9}\.?|[A-Za-z]{3,9}\.?( \d{1,2})?),?[- /]?\d{4}"
    r"|\d{1,2}[- /][A-Za-z]{3}[- /]\d\d"
)
_VERSION = re.compile(r"(\d\.\d+|\d+\.\d)\.\d\d")
_DAY_FIRST = [f"%d{mark}%m{mark}{year}" for mark in "/-" for year in ("%Y", "%y")]
_MONTH_FIRST = [f"%m{mark}%d{mark}{year}" for mark in "/-" for year in ("%Y", "%y")]
_NAMED = ["%d M %Y", "%d M, %Y", "%d. M %Y", "%d-M-%Y", "%d-M-%y", "%d M %y", "%d/M/%Y", "%dM%Y"]
_NAMED += ["M %d, %Y", "M %d %Y", "M. %d, %Y", "M %Y", "M-%Y"]
_CERTAIN = ["%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d. %m. %Y", "%d.%m.%y"] + [
    weekday + form.replace("M", month)
    for weekday, form, month in product(["", "%a, ", "%A, ", "%a "], _NAMED, ["%b", "%B"])
]
_TIMES = ["", *(gap + time for gap in (" ", ", ") for time in ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p"))]


def read_dates(cells: pd.Series, day_first: bool | None) -> list[pd.Series]:
    """The readings that fit every cell: none, one, or two if days cannot be told from months."""
    first = cells.dropna().iloc[0]
    if not DATE_LIKE.match(first) or _VERSION.fullmatch(first):
        return []
    if re.match(r"\d{4}-", first):
        return _fitting(cells, ["ISO8601"])
    days, months, certain = (
        _fitting(cells, [date + time for date, time in product(forms, _TIMES) if _fits(first, date + time)])
        for forms in (_DAY_FIRST, _MONTH_FIRST, _CERTAIN)
    )
    if days and months and (day_first is not None or days[0].equals(months[0])):
        return days if day_first else months
    return certain or days + months


def _fits(cell: str, form: str) -> bool:
    if (":" in cell) != (":" in form):
        return False
    try:
        datetime.strptime(cell, form)
    except ValueError:
        return False
    return True


def _fitting(cells: pd.Series, forms: list[str]) -> list[pd.Series]:
    zoned = bool(cells.str.contains(r":\d\d(?:\.\d+)? ?(?:Z|[-+]\d\d:?(?:\d\d)?)$").any())
    for form in forms:
        dates = pd.to_datetime(cells, format=form, errors="coerce", utc=zoned)
        if dates.count() == cells.count():
            return [dates.dt.as_unit("us")]
    return []
