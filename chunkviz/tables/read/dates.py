"""Dates, on the day and at the hour that the file wrote. Within a column, days and months never swap."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import product
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from chunkviz.common import Array
from chunkviz.tables.errors import Question, quoted
from chunkviz.tables.reading import Layout

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}\.?"
DATE_LIKE = re.compile(
    r"(\d{1,2}(/ ?\d{1,2}/|-\d{1,2}-|\. ?\d{1,2}\.) ?(\d{4}|\d\d)|\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{4}-\d\d"
    rf"|(\w{{3,9}},? )?(\d{{1,2}}\.?[- /]?{_MONTH}|{_MONTH}( \d{{1,2}})?),?[- /]?\d{{4}}"
    rf"|\d{{1,2}}[- /]{_MONTH}[- /]\d\d)($|[T, ]+\d{{1,2}}:)"
)
_PARTS = (
    r"^(?P<day>.*?)(?:[T, ]+(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<half>(?i:[ap]m))? ?(?P<zone>Z|UTC|[-+](?:0\d|1[0-4]):?(?:[0-5]\d)?)?)?$"
)
_NAMED = ["%d M %Y", "%d M, %Y", "%d. M %Y", "%d-M-%Y", "%d-M-%y", "%d M %y", "%d/M/%Y", "%dM%Y"]
_NAMED += ["M %d, %Y", "M %d %Y", "M. %d, %Y", "M %Y", "M-%Y"]
_WORDED = [
    day + form.replace("M", month) for day, form, month in product(["", "%a, ", "%A, ", "%a "], _NAMED, ["%b", "%B"])
]
_CERTAIN = ["%Y-%m-%d", "%Y-%m", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d. %m. %Y", "%d.%m.%y"]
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


def looks_like_dates(cells: list[str]) -> bool:
    """Not versions such as 1.2.10, nor seasons such as 2003-04."""
    dated = [cell for cell in cells if DATE_LIKE.match(cell) and not re.fullmatch(r"(\d\.\d+|\d+\.\d)\.\d\d", cell)]
    seasons = all(re.fullmatch(r"\d{4}-\d\d", cell) and (int(cell[:4]) + 1) % 100 == int(cell[5:]) for cell in dated)
    return 2 * len(dated) >= min(len(cells), 10) and not seasons


def read_dates(name: str, cells: pd.Series, layout: Layout, may_be_numbers: bool) -> Dates:
    """A date that fits only one order of day and month settles its column. What nothing settles is asked."""
    (days, months), is_short, lost_zones = _both_ways(cells, may_be_numbers)
    only_days, only_months = (days.notna() & months.isna()).any(), (months.notna() & days.isna()).any()
    day_first = bool(only_days) if only_days != only_months else layout.day_first
    values, notes, questions = (months if day_first is False else days).copy(), [], []
    if day_first is None and not days.equals(months):
        text = "some dates have the day first and some the month"
        answers: dict[str, Any] = {"Days come first": True, "Months come first": False}
        if (differ := days.ne(months) & days.notna() & months.notna()).any():
            at = differ.idxmax()
            answers = {f"{each[at].day} {each[at]:%B %Y}": each is days for each in (days, months)}
            text = f"{quoted(cells[at])} could be {' or '.join(answers)}"
        questions.append(Question(f"In {quoted(name)}, {text}.", "day_first", answers))
    century = None
    if len(years := values[is_short].dropna().dt.year):
        # Programs disagree on 30 to 68, and a long span may as well lie the other way round.
        unsure = (years % 100).between(30, 68) | ((years > years.min() + 50) & (years.min() < 2000))
        if layout.century is None and unsure.any():
            text = (
                f"In {quoted(name)}, {quoted(cells[unsure.idxmax()])} has no century. In which years do its dates lie?"
            )
            questions.append(Question(text, "century", {f"{y} to {y + 99}": y for y in (1900, _USUAL_CENTURY, 2000)}))
        century = layout.century or _USUAL_CENTURY
        for shift, rows in years.groupby((century - years + 99) // 100).groups.items():
            values[rows] += pd.DateOffset(years=100 * int(shift))
        notes.append(f"took two-digit years to lie in {century} to {century + 99}")
    notes += ["the time zones differ, so each time is as its own clock showed it"] * lost_zones
    settled = replace(layout, day_first=None if days.equals(months) else day_first, century=century)
    return Dates(values, (days.notna() | months.notna()).to_numpy(), lost_zones, settled, notes, questions)


def _both_ways(cells: pd.Series, may_be_numbers: bool) -> tuple[list[pd.Series], pd.Series, bool]:
    """The dates with days first and with months first; which have a two-digit year; and whether zones differ."""
    cells = cells.where(cells.str.contains(r"\d"))  # to pandas, “today” and “now” are dates in any format
    parts = pc.extract_regex(pa.array(cells, pa.string()), _PARTS)
    day, hour, minute, second, half, zone = (pc.struct_field(parts, [at]).to_pandas() for at in range(6))
    hours, minutes, seconds = (part.where(part != "", "0").astype(float) for part in (hour, minute, second))
    hours = hours.where(half == "", hours % 12 + 12 * (half.str.lower() == "pm"))
    times = pd.to_timedelta(((hours * 3600 + minutes * 60 + seconds) * 1e6).round(), unit="us")
    zones = set(zone.replace({"Z": "+00:00", "UTC": "+00:00"}).dropna()) - {""}
    shapes = day.dropna().groupby(day.str.replace(r"\d", "0", regex=True).str.replace(r"[A-Za-z]", "a", regex=True))
    examples = shapes.head(3).head(60).tolist()
    forms = _CERTAIN + _WORDED * any(re.search("[A-Za-z]{3}", cell) for cell in examples)
    readings, is_short = [], pd.Series(False, day.index)
    for order in (["%d", "%m"], ["%m", "%d"]):
        values = pd.Series(pd.NaT, day.index, "datetime64[us]")
        open_forms = [mark.join([*order, year]) for mark, year in product("/-", ["%Y", "%y"])]
        for form in [form for form in forms if any(_fits(cell, form) for cell in examples)] + open_forms:
            read = pd.to_datetime(day[values.isna()], format=form, errors="coerce").dropna().dt.as_unit("us")
            values[read.index], is_short[read.index] = read, "%y" in form
        values = (values.fillna(_from_numbers(day)) if may_be_numbers else values) + times.dt.as_unit("us")
        if len(zones) == 1:
            values = values.dt.tz_localize(pd.Timestamp(f"2000-01-01 00:00{min(zones)}").tz)
        readings.append(values)
    return readings, is_short, len(zones) > 1


def _from_numbers(cells: pd.Series) -> pd.Series:
    """2024, 20240131, a spreadsheet's day number, or seconds since 1970."""

    def sized(digits: int) -> pd.Series:
        return cells.where(cells.str.fullmatch(rf"\d{{{digits}}}(\.\d+)?")).str.removesuffix(".0")

    readings = [pd.to_datetime(sized(size), format=form, errors="coerce") for size, form in ((4, "%Y"), (8, "%Y%m%d"))]
    readings.append(pd.to_datetime(sized(5).astype(float), unit="D", origin="1899-12-30"))
    readings += [
        pd.to_datetime(sized(size).astype(float), unit=unit) for size, unit in ((9, "s"), (10, "s"), (13, "ms"))
    ]
    return pd.concat([dates.dt.as_unit("us") for dates in readings], axis=1).max(axis=1)


def _fits(cell: str, form: str) -> bool:
    with suppress(ValueError):
        return bool(datetime.strptime(cell, form))
    return False
