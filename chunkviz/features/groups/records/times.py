"""Each group's rows over time, by a period of the calendar."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import hypergeom

from chunkviz.common import Array
from chunkviz.engine.bulk import bulk_range
from chunkviz.project.cache import cached
from chunkviz.project.groups.grouped import Grouped
from chunkviz.project.study import Study

_DAY = 86_400
_MOST_PERIODS, _USUAL_PERIODS, _FEW_PERIODS, _ROWS_A_PERIOD = 200, 48, 30, 30
_WHOLE, _USUAL_GAPS = 0.9, 3
_CHANCE, _LEAST_RISE, _MOST_PEAKS = 0.05, 1.2, 3


@dataclass(frozen=True)
class _Period:
    unit: str
    """NumPy's."""
    length: int = 1
    shift: int = 0
    """1 January 1970, from which NumPy counts, lies so many units into its period."""

    def numbers(self, seconds: Array) -> Array:
        units = np.floor(seconds).astype("int64").astype("M8[s]").astype(f"M8[{self.unit}]").astype("int64")
        return np.asarray((units + self.shift) // self.length)

    def starts(self, numbers: Array) -> Array:
        return np.asarray((numbers * self.length - self.shift).astype(f"M8[{self.unit}]").astype("M8[s]"), "int64")


PERIODS = {
    "minute": _Period("m"),
    "hour": _Period("h"),
    "6 hours": _Period("h", 6),
    "day": _Period("D"),
    "week": _Period("D", 7, 3),
    "month": _Period("M"),
    "quarter": _Period("M", 3),
    "year": _Period("Y"),
    "decade": _Period("Y", 10),
    "century": _Period("Y", 100, 70),
}


@dataclass(frozen=True)
class Calendar:
    """How a date column can be divided."""

    first: float
    last: float
    """In seconds since 1970, without stray dates."""
    step: str | None
    """What each date stands for, if they are whole days, months or the like."""
    gap: float
    """The mean time between one date and the next."""
    periods: tuple[str, ...]
    usual: str


@dataclass(frozen=True)
class Peak:
    group: int
    at: int


@dataclass(frozen=True, eq=False)
class Timeline:
    column: str
    period: str
    edges: Array
    """In seconds since 1970. (periods + 1,)."""
    counts: Array
    """(groups, periods)."""
    covered: Array
    """1 for a whole period. For a first or last one that the dates span only in part, that part. (periods,)."""
    blanks: int
    strays: int
    clustered_dates: tuple[str, ...]
    """The date columns that the groups were made from."""
    peaks: list[Peak]
    """Where a group's share is higher than chance explains: the surest first, and one for a group."""
    closer: "Timeline | None" = None
    """If there are none: the same by a shorter period, where that shows a burst."""

    @property
    def shares(self) -> Array:
        """Of each period's rows; NaN if it has none. (groups, periods)."""
        totals = self.counts.sum(axis=0)
        return np.asarray(self.counts / np.where(totals, totals, np.nan))

    @property
    def usual_shares(self) -> Array:
        return np.asarray(self.counts.sum(axis=1) / self.counts.sum())


@cached
def calendars(study: Study) -> dict[str, Calendar]:
    """For each date column that spans two periods or more."""
    table = study.table
    dates = [name for name in table.frame if table.kinds[name] == "date" and table.roles[name] != "ignore"]
    return {name: calendar for name in dates if (calendar := _calendar(table.numbers(name)))}


def _calendar(seconds: Array) -> Calendar | None:
    if len(known := seconds[np.isfinite(seconds)]) < 2:
        return None
    low, high = bulk_range(known)
    if len(dates := np.unique(known[(known >= low) & (known <= high)])) < 2:
        return None
    names, step = list(PERIODS), _step(dates)
    spans = {name: int(np.ptp(PERIODS[name].numbers(dates[[0, -1]]))) + 1 for name in names}
    fit = [name for name in names[names.index(step) if step else 0 :] if 2 <= spans[name] <= _MOST_PERIODS]
    if not fit:
        return None
    most = np.clip(len(known) // _ROWS_A_PERIOD, _FEW_PERIODS, _USUAL_PERIODS)
    # Quarters of a day show mostly night and day, so they are for when days are too few.
    plain = [name for name in fit if name != "6 hours" or spans["day"] < 5]
    usual = next((name for name in plain if spans[name] <= most), fit[-1])
    return Calendar(float(dates[0]), float(dates[-1]), step, float(np.diff(dates).mean()), tuple(fit), usual)


def _step(dates: Array) -> str | None:
    """Monthly figures, on whichever day they are dated, would leave most weeks empty. `dates` rise."""
    least = np.diff(dates).min()
    for name, seconds in (("year", 365 * _DAY), ("quarter", 89 * _DAY), ("month", 28 * _DAY), ("week", 7 * _DAY)):
        if least >= seconds:
            return name
    return next((name for name, length in (("day", _DAY), ("hour", 3600)) if not (dates % length).any()), None)


def timeline(study: Study, found: Grouped, column: str, period: str) -> Timeline:
    """`study` is that of the grouped rows, and the column and period are among its `calendars`."""
    line, periods = _timeline(study, found.nameless, column, period), calendars(study)[column].periods
    shorter = () if line.peaks else reversed(periods[: periods.index(period)])
    closer = (_timeline(study, found.nameless, column, other) for other in shorter)
    return replace(line, closer=next((other for other in closer if other.peaks), None))


@cached
def _timeline(study: Study, found: Grouped, column: str, period: str) -> Timeline:
    calendar, seconds, by = calendars(study)[column], study.table.numbers(column), PERIODS[period]
    is_drawn, blanks = (seconds >= calendar.first) & (seconds <= calendar.last), int((~np.isfinite(seconds)).sum())
    numbers = by.numbers(seconds[is_drawn])
    edges = by.starts(np.arange(numbers.min(), numbers.max() + 2))
    cells = found.labels[is_drawn].astype(int) * (len(edges) - 1) + numbers - numbers.min()
    counts = np.bincount(cells, minlength=found.division.count * (len(edges) - 1)).reshape(found.division.count, -1)
    clustered = tuple(name for name in study.columns(found.space) if study.table.kinds[name] == "date")
    strays = len(seconds) - blanks - int(is_drawn.sum())
    covered = _covered(calendar, edges)
    peaks = _peaks(counts, covered == 1, _CHANCE / len(calendar.periods))  # every length of period may be tried
    return Timeline(column, period, edges, counts, covered, blanks, strays, clustered, peaks)


def _covered(calendar: Calendar, edges: Array) -> Array:
    first, last = calendar.first, calendar.last
    if calendar.step:
        step = PERIODS[calendar.step]
        first, last = step.starts(step.numbers(np.array([first, last])) + np.array([0, 1]))
    lengths = np.diff(edges)
    lacking = lengths - np.diff(np.clip(edges, first, last))
    # Sparse dates seldom fall on a period's very edge, which does not make it partial.
    is_sure = lacking > (0 if calendar.step and calendar.gap < 1.1 * _length(calendar) else _USUAL_GAPS * calendar.gap)
    return np.where(is_sure & (lacking > (1 - _WHOLE) * lengths), 1 - lacking / lengths, 1.0)


def _length(calendar: Calendar) -> float:
    return float(np.diff(PERIODS[calendar.step].starts(np.arange(2)))[0]) if calendar.step else 0.0


def _peaks(counts: Array, is_whole: Array, level: float) -> list[Peak]:
    """By Fisher's exact test, allowing for the number of groups and periods that were looked at.

    Part of a period is no fair sample of one: a day's first hour is all night.
    """
    sizes, totals, rows = counts.sum(axis=1), counts.sum(axis=0), counts.sum()
    due = np.outer(sizes, totals) / rows
    spread = np.sqrt(due * np.outer(1 - sizes / rows, 1 - totals / rows))
    surprise = np.where(is_whole & (counts > _LEAST_RISE * due), (counts - due) / np.maximum(spread, 1), 0)
    peaks = []
    for group in np.argsort(-surprise.max(axis=1), kind="stable").tolist():
        at = int(surprise[group].argmax())
        chance = hypergeom.sf(counts[group, at] - 1, rows, sizes[group], totals[at])
        if surprise[group, at] and chance < level / due.size:
            peaks.append(Peak(group, at))
    return peaks[:_MOST_PEAKS]
