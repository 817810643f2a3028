"""Dates, on the day and at the hour that the file wrote. Within a column, days and months never swap."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from chunkviz.common import Array
from chunkviz.tables.errors import quoted
from chunkviz.tables.reading import Layout, Question

_MONTH = r"(?i:(jan|febr?)(uary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|(sept?|oct|nov|dec)(ember|ober)?)\.?"
_DAY = r"\d{1,2}(\.|st|nd|rd|th)?"
DATE_LIKE = re.compile(
    r"(\d{1,2}(/ ?\d{1,2}/|-\d{1,2}-|\. ?\d{1,2}\.) ?(\d{4}|\d\d)|\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{4}-\d\d"
    rf"|(\w{{3,9}},? )?({_DAY}[- /]?{_MONTH}|{_MONTH}( {_DAY})?),?[- /]?\d{{4}}"
    rf"|\d{{1,2}}[- /]{_MONTH}[- /]\d\d)($|[T, ]+\d{{1,2}}:)"
)
_PARTS = (
    r"^(?P<day>.*?)(?:[T, ]+(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<half>(?i:[ap]m))? ?(?P<zone>Z|UTC|GMT|[-+](?:0\d|1[0-4]):?(?:[0-5]\d)?)?)?$"
)
_TO_DASHES = (
    (r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*", ""),
    (r"(\d)(st|nd|rd|th)\b", r"\1"),
    (r"([A-Za-z]{3})[A-Za-z]*", r"-\1-"),
    (r"^\d+[/.]\d+$", ""),  # 2024.5 is a number, and 2003/04 a season
    (r"[-/., ]+", "-"),
)
"""These turn “Friday, 1st March 2024” into 1-Mar-2024, so that a few formats cover every spelling."""
_CERTAIN = ["%Y-%m-%d", "%Y-%m", "%d-%b-%Y", "%d-%b-%y", "%b-%d-%Y", "%b-%Y"]
_ORDERS = ["%d-%m-%Y", "%d-%m-%y"], ["%m-%d-%Y", "%m-%d-%y"]
_VERSION = r"(\d\.\d+|\d+\.(\d|1[3-9]|[2-9]\d))\.\d\d"
_DAY_NUMBERS: dict[int, Any] = {4: {"format": "%Y"}, 5: {"unit": "D", "origin": "1899-12-30"}, 8: {"format": "%Y%m%d"}}
_DAY_NUMBERS |= {9: {"unit": "s"}, 10: {"unit": "s"}, 13: {"unit": "ms"}}
_USUAL_CENTURY = 1930


@dataclass(frozen=True)
class Dates:
    values: pd.Series
    possible: Array
    """Which cells are a date in either order of day and month."""
    lost_zones: bool
    layout: Layout
    notes: list[str]
    questions: list[Question]
    day_first: bool | None
    """The order that the column shows, or was given."""
    days_first: pd.Series
    months_first: pd.Series
    """The dates under each order."""


def looks_like_dates(cells: list[str]) -> bool:
    """Not versions such as 1.2.10, nor seasons such as 2003-04."""
    dated = [cell for cell in cells if DATE_LIKE.match(cell) and not re.fullmatch(_VERSION, cell)]
    seasons = all(re.fullmatch(r"\d{4}-\d\d", cell) and (int(cell[:4]) + 1) % 100 == int(cell[5:]) for cell in dated)
    return 2 * len(dated) >= min(len(cells), 10) and not seasons


def _may_start_with_years(cells: pd.Series) -> bool:
    """As a run of days such as 24-03-13, 24-03-14 does. With the year last, it would be one day in each year."""
    is_short = cells.str.fullmatch(r"[12]\d[-/](0\d|1[0-2])[-/]([0-2]\d|3[01])").all()
    return bool(is_short and 2 * cells.str[:2].nunique() < cells.str[6:].nunique())


def read_dates(name: str, cells: pd.Series, layout: Layout, is_meant: bool) -> Dates:
    """A date that fits only one order of day and month settles its column. What nothing settles is asked.

    In a column that `is_meant` as dates, plain numbers are dates too.
    """
    (days, months), is_short, lost_zones = _both_ways(cells, is_meant)
    only_days, only_months = (days.notna() & months.isna()).any(), (months.notna() & days.isna()).any()
    is_dotted = cells[days.notna()].str.match(r"\d+\.").all()
    day_first = bool(only_days) if only_days != only_months else True if is_dotted else layout.day_first
    values, notes, questions = (months if day_first is False else days).copy(), [], []
    if day_first is None and not days.equals(months):
        text = "some dates have the day first and some the month"
        answers: dict[str, Any] = {"Days come first": True, "Months come first": False}
        if (differ := days.ne(months) & days.notna() & months.notna()).any():
            at = differ.idxmax()
            answers = {f"{each[at].day} {each[at]:%B %Y}": each is days for each in (days, months)}
            text = f"{quoted(cells[at])} could be {' or '.join(answers)}"
        questions.append(Question(f"In {quoted(name)}, {text}.", "day_first", answers))
    if not is_meant and layout.day_first is None and _may_start_with_years(cells[is_short]):
        text = f"In {quoted(name)}, {quoted(cells[is_short].iloc[0])} may start with its year."
        questions.append(
            Question(text, "types", {"The year is last": {name: "date"}, "Keep it as text": {name: "text"}})
        )
    century = None
    if len(years := values[is_short].dropna().dt.year):
        # Programs disagree on 30 to 68, and a long span may as well lie the other way round.
        unsure = (years % 100).between(30, 68) | ((years > years.min() + 50) & (years.min() < 2000))
        if layout.century is None and unsure.any():
            text = f"In {quoted(name)}, {quoted(cells[unsure.idxmax()])} has no century. When do its dates lie?"
            questions.append(Question(text, "century", {f"{y} to {y + 99}": y for y in (1900, _USUAL_CENTURY, 2000)}))
        century = layout.century or _USUAL_CENTURY
        for shift, rows in years.groupby((century - years + 99) // 100).groups.items():
            values[rows] += pd.DateOffset(years=100 * int(shift))
        notes.append(f"took two-digit years to lie in {century} to {century + 99}")
    if lost_zones:
        notes.append("the time zones differ, so each time is as its own clock showed it")
    settled = replace(layout, day_first=None if is_dotted or days.equals(months) else day_first, century=century)
    possible, is_open = (days.notna() | months.notna()).to_numpy(), days.equals(months)
    order = layout.day_first if is_open else day_first
    return Dates(values, possible, lost_zones, settled, notes, questions, order, days, months)


def _both_ways(cells: pd.Series, is_meant: bool) -> tuple[list[pd.Series], Array, bool]:
    """The dates with days first and with months first; which have a two-digit year; and whether zones differ."""
    cells = cells.where(cells.str.contains(r"\d"))  # to pandas, “today” and “now” are dates in any format
    parts = pc.extract_regex(pa.array(cells, pa.string()), _PARTS)
    day, hour, minute, second, half, zone = (pc.struct_field(parts, [at]).to_pandas() for at in range(6))
    hours, minutes, seconds = (part.where(part != "", "0").astype(float) for part in (hour, minute, second))
    hours = hours.where(half == "", hours % 12 + 12 * (half.str.lower() == "pm"))
    times = pd.to_timedelta(((hours * 3600 + minutes * 60 + seconds) * 1e6).round(), unit="us")
    zones = set(zone.replace(["Z", "UTC", "GMT"], "+00:00").dropna()) - {""}
    which, distinct = day.factorize(use_na_sentinel=False)
    days = dashed = pd.Series(distinct)
    for pattern, replacement in _TO_DASHES:
        dashed = dashed.str.replace(pattern, replacement, regex=True).str.strip("-")
    readings, is_short = [], np.zeros(len(days), bool)
    for order in _ORDERS:
        values = _from_numbers(days) if is_meant else pd.Series(pd.NaT, days.index, "datetime64[us]")
        for form in _CERTAIN + order:
            if not len(unread := dashed[values.isna()]):
                break
            read = pd.to_datetime(unread, format=form, errors="coerce").dropna().dt.as_unit("us")
            values[read.index], is_short[read.index] = read, "%y" in form
        values = values.take(which).reset_index(drop=True) + times.dt.as_unit("us")
        readings.append(
            values.dt.tz_localize(pd.Timestamp(f"2000-01-01 00:00{min(zones)}").tz) if len(zones) == 1 else values
        )
    return readings, is_short[which], len(zones) > 1


def _from_numbers(cells: pd.Series) -> pd.Series:
    """2024, 20240131, a spreadsheet's day number, or seconds since 1970: the count of digits tells which."""
    numbers, digits = pd.to_numeric(cells, errors="coerce"), cells.str.extract(r"^(\d+)(?:\.\d+)?$")[0].str.len()
    dates = pd.Series(pd.NaT, cells.index, "datetime64[us]")
    for size, how in _DAY_NUMBERS.items():
        some = (numbers if "unit" in how else cells.str.removesuffix(".0"))[digits == size]
        dates[some.index] = pd.to_datetime(some, errors="coerce", **how).dt.as_unit("us")
    return dates
