"""A column to be explained, and its rate or mean in any set of rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from chunkviz.common import Array, counted
from chunkviz.project.cache import cached
from chunkviz.project.study import Study
from chunkviz.tables.cells import category_name, show_numbers, show_shares
from chunkviz.tables.codes import is_code
from chunkviz.tables.errors import TableError, quoted
from chunkviz.tables.parse.measures import TRUTH

_NORMAL_95 = 1.959964
_LISTED = 6


@dataclass(frozen=True)
class Estimate:
    """An outcome's rate or mean in some rows, with its 95% interval. NaN where the rows are too few to give one."""

    size: int
    """How many of the rows have an outcome."""
    value: float
    low: float
    high: float
    overall: float
    """The whole table's."""

    @property
    def direction(self) -> int:
        """1 if the interval lies above the whole table's value, -1 if below, and otherwise 0."""
        return int(self.low > self.overall) - int(self.high < self.overall)


@dataclass(frozen=True, eq=False)
class Outcome:
    column: str
    category: str | None
    """The value whose rate is meant; None for the column's mean."""
    values: Array
    """Each row's number, or 1 where it has the category and 0 where it has another. NaN where blank. (rows,)."""
    overall: float

    def __str__(self) -> str:
        return self.column if self.category is None else f"{self.column} = {self.category}"

    def estimate(self, rows: Array | slice = slice(None)) -> Estimate:
        """For rows by position or by mask. The interval is Wilson's for a rate, and Student's for a mean."""
        known = (values := self.values[rows])[~np.isnan(values)]
        if not (size := len(known)):
            return Estimate(0, np.nan, np.nan, np.nan, self.overall)
        value = middle = float(known.mean())
        if self.category is None:
            unit = np.abs(known).max() or 1.0  # huge values have no square
            margin = (
                special.stdtrit(size - 1, 0.975) * (known / unit).std(ddof=1) / size**0.5 * unit if size > 1 else np.nan
            )
            return Estimate(size, value, float(value - margin), float(value + margin), self.overall)
        pull = _NORMAL_95**2 / size
        middle, margin = (value + pull / 2) / (1 + pull), (pull * (value * (1 - value) + pull / 4)) ** 0.5 / (1 + pull)
        low, high = middle - margin if value > 0 else 0.0, middle + margin if value < 1 else 1.0
        return Estimate(size, value, low, high, self.overall)

    def show(self, *values: float) -> list[str]:
        """Rates or means that are shown together."""
        return show_numbers(values) if self.category is None else show_shares(values)

    def against_all(self, estimate: Estimate, remark: str = "") -> str:
        """'70% of 916, against 27% of all'."""
        if not estimate.size:
            return f"none of these rows has a value for {self.column}"
        own, overall = self.show(estimate.value, estimate.overall)
        if self.category is None:
            return f"a mean of {own} in {counted(estimate.size, 'row')}{remark}, against {overall} in all"
        return f"{own} of {estimate.size:,}{remark}, against {overall} of all"


def outcome_of(study: Study, column: str, value: Any = None) -> Outcome:
    """The rate of a value or, with none given, the mean. Of two categories, it takes the yes or else the rarer.

    Raises a TableError that says why, if there is nothing to explain.
    """
    study.table.require_columns([column])
    return _outcome(study, column, None if value is None else category_name(value))


@cached
def _outcome(study: Study, column: str, category: str | None) -> Outcome:
    table, name = study.table, quoted(column)
    if held := {"date": "dates", "sentences": "sentences"}.get(table.kinds[column]):
        raise TableError(f"{name} holds {held}. Only a number or a category can be explained.")
    if category is None and table.is_quantity(column) and not table.words_for(column) and not is_code(table, column):
        values = np.where(np.isfinite(numbers := table.numbers(column)), numbers, np.nan)
        known = values[~np.isnan(values)]
        _require_variety(column, len(np.unique([known.min(), known.max()])) if len(known) else 0)
        is_flag = bool(((known == 0) | (known == 1)).all())
        return Outcome(column, "1" if is_flag else None, values, float(known.mean()))
    codes, distinct = pd.factorize(table.cells(column))
    _require_variety(column, len(distinct))
    counts = np.bincount(codes[codes >= 0])
    at = _chosen(column, [category_name(each) for each in distinct.tolist()], counts, category)
    values = np.where(codes < 0, np.nan, codes == at)
    return Outcome(column, category_name(distinct[at]), values, float(counts[at] / counts.sum()))


def _require_variety(column: str, count: int) -> None:
    if count < 2:
        has = "the same value in every row that has one" if count else "no values"
        raise TableError(f"{quoted(column)} has {has}, so there is nothing to explain.")


def _chosen(column: str, categories: list[str], counts: Array, wanted: str | None) -> int:
    if wanted is None and len(categories) == 2:
        return min((0, 1), key=lambda at: (not TRUTH.get(categories[at].lower()), counts[at]))
    if wanted in categories:
        return categories.index(str(wanted))
    spelt = str(wanted).strip().casefold().removesuffix(".0")
    if wanted is not None and len(alike := [at for at, one in enumerate(categories) if one.casefold() == spelt]) == 1:
        return alike[0]
    common = ", ".join(quoted(categories[at]) for at in np.argsort(-counts, kind="stable")[:_LISTED])
    has = f"{common} and {len(categories) - _LISTED:,} more" if len(categories) > _LISTED else common
    if wanted is None:
        raise TableError(f"Say which value of {quoted(column)} to explain. It has {has}.")
    raise TableError(f"{quoted(column)} is never {quoted(wanted)}. It has {has}.")
