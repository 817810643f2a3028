"""A tidy table with column roles, and the matrices made from it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from chunkviz.common import Array, counted
from chunkviz.tables.errors import MAX_CELLS, Question, TableError, quoted
from chunkviz.tables.reading import Reading

ROLES = ("decision", "minimize", "maximize", "label", "ignore")
GOAL_ROLES = ("minimize", "maximize")
MAX_CATEGORIES = 64
MISSING, OTHER = "(missing)", "(all others)"


@dataclass(frozen=True)
class Feature:
    """A matrix column: a scaled number or date, or the indicator of one category."""

    column: str
    category: str | None = None
    low: float = 0.0
    high: float = 1.0
    other_category: str | None = None
    """What 0 means in a column of two categories."""

    @property
    def name(self) -> str:
        return self.column if self.category is None else f"{self.column} = {self.category}"

    @property
    def level(self) -> float:
        """A category's indicator, which puts two categories as far apart as the ends of a numeric column."""
        return 0.5**0.5 if self.other_category is None else 1.0

    def scaled(self, value: Any) -> Any:
        return (value / 2 - self.low / 2) / (self.high / 2 - self.low / 2 or 1)  # a full range can overflow

    def unscaled(self, scaled: Any) -> Any:
        return self.low * (1 - scaled) + self.high * scaled


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    roles: dict[str, str]
    kinds: dict[str, str]
    """Each column's type: number, category, date, text or empty."""
    name: str = "table"
    reading: Reading = field(default_factory=Reading)
    as_written: Mapping[str, pd.Series] = field(default_factory=dict)
    declared_bounds: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """A model's own range for each goal, used in place of the table's."""
    picture_side: int = 0
    """If each row's decisions are the pixels of a square picture, its side."""

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def decisions(self) -> list[str]:
        return [name for name in self.frame if self.roles[name] == "decision"]

    @property
    def goals(self) -> list[str]:
        return [name for name in self.frame if self.roles[name] in GOAL_ROLES]

    @property
    def questions(self) -> tuple[Question, ...]:
        """What the file could not settle."""
        return self.reading.questions

    @property
    def notes(self) -> list[str]:
        """What was skipped, assumed or filled in."""
        notes = list(self.reading.notes)
        for name in self.decisions:
            if self.is_quantity(name):
                if unknown := int((~np.isfinite(self.numbers(name))).sum()):
                    notes.append(
                        f"Clustering uses the median of {quoted(name)} for {counted(unknown, 'missing value')}."
                    )
            elif self.categories(name)[1][-1] == OTHER:
                notes.append(
                    f"{quoted(name)} has many values; all but the {MAX_CATEGORIES - 1} commonest count as one."
                )
        if self.goals and (lacking := int(np.isnan(self.goal_matrix()).any(axis=1).sum())):
            notes.append(f"A goal is missing in {counted(lacking, 'row')}: clustered, but with no score.")
        return notes

    def with_roles(self, roles: Mapping[str, str], categories: Collection[str] = ()) -> "Table":
        """A copy with some roles changed, and the numeric columns in `categories` taken as codes."""
        for name in (*roles, *categories):
            if name not in self.kinds:
                raise TableError(f"There is no column {quoted(name)}.")
        kinds = self.kinds | {name: "category" for name in categories if self.kinds[name] == "number"}
        return replace(self, roles=self.roles | dict(roles), kinds=kinds).checked()

    def checked(self) -> "Table":
        """This table, if its roles leave something to cluster and its matrix is within the limit."""
        for name, role in self.roles.items():
            if role not in ROLES:
                raise TableError(f"{quoted(role)} is not a role; use one of {', '.join(ROLES)}.")
            if role in GOAL_ROLES and self.kinds[name] != "number":
                raise TableError(f"{quoted(name)} cannot be a goal, because it does not hold numbers.")
        if not self.decisions and not self.goals:
            raise TableError("There is no usable column: clustering needs numbers, or categories that repeat.")
        counts = [1 if self.is_quantity(name) else len(self.categories(name)[1]) for name in self.decisions]
        if (cells := len(self) * sum(count if count > 2 else 1 for count in counts)) > MAX_CELLS:
            raise TableError(
                f"With its categories encoded the table has {cells:,} cells; the limit is 50 million cells."
            )
        return self

    def is_quantity(self, name: str) -> bool:
        return self.kinds[name] in ("number", "date")

    def numbers(self, name: str) -> Array:
        """A column as floats; dates as seconds since 1970."""
        values = self.frame[name]
        if self.kinds[name] == "date":
            values = (values.dt.tz_localize(None) - pd.Timestamp(0)).dt.total_seconds()
        return np.asarray(values, dtype=float)

    def categories(self, name: str) -> tuple[Array, list[str]]:
        """Each row's category number, and the categories from the commonest down. Missing is one of them."""
        if name not in self._encoded:
            codes, values = pd.factorize(self.frame[name], use_na_sentinel=False)
            commonest = np.argsort(-np.bincount(codes), kind="stable")
            names = [
                MISSING if pd.isna(value) else _category(value) for value in values.take(commonest[:MAX_CATEGORIES])
            ]
            if len(values) > MAX_CATEGORIES:
                names[-1] = OTHER
            self._encoded[name] = (np.minimum(np.argsort(commonest), MAX_CATEGORIES - 1).astype(np.uint8)[codes], names)
        return self._encoded[name]

    @cached_property
    def _encoded(self) -> dict[str, tuple[Array, list[str]]]:
        return {}

    def features(self, columns: list[str]) -> list[Feature]:
        """The matrix columns that these columns become."""
        features = []
        for name in columns:
            if self.is_quantity(name):
                values = self.numbers(name)
                known = values[np.isfinite(values)]
                features.append(Feature(name, None, *((known.min(), known.max()) if len(known) else (0, 0))))
            elif len(names := self.categories(name)[1]) <= 2:
                features.append(Feature(name, names[-1], other_category=names[0]))
            else:
                features += [Feature(name, category) for category in names]
        return features

    def values_of(self, feature: Feature, rows: Array | slice = slice(None)) -> Array:
        """A feature in its own units: the numbers, or 1 where a row has the category."""
        if feature.category is None:
            return self.numbers(feature.column)[rows]
        codes, names = self.categories(feature.column)
        return (codes[rows] == names.index(feature.category)).astype(float)

    def matrix(self, columns: list[str]) -> Array:
        """These columns scaled to 0..1 and encoded, with medians for missing numbers."""
        features = self.features(columns)
        matrix = np.empty((len(features), len(self)), np.float32)
        for out, feature in zip(matrix, features, strict=True):
            values = self.values_of(feature)
            out[:] = feature.scaled(values) if feature.category is None else values * feature.level
            if not (known := np.isfinite(out)).all():
                out[~known] = np.median(out[known]) if known.any() else 0
        return np.ascontiguousarray(matrix.T)

    def decision_matrix(self) -> Array:
        if not self.decisions:
            raise TableError("The table has no decision column to cluster on.")
        return self.matrix(self.decisions)

    def goal_signs(self) -> Array:
        """For each goal, what turns it into one to minimise and back again."""
        return np.array([-1.0 if self.roles[name] == "maximize" else 1.0 for name in self.goals])

    def goal_matrix(self) -> Array:
        """The goals in their own units, negated where they are to be maximised; NaN where missing."""
        goals = self.frame[self.goals].to_numpy(float) * self.goal_signs()
        return np.ascontiguousarray(np.where(np.isfinite(goals), goals, np.nan))

    def goal_bounds(self) -> tuple[Array, Array] | None:
        """The model's bounds on the goal matrix, if it declares them for every goal."""
        if not self.goals or any(name not in self.declared_bounds for name in self.goals):
            return None
        ends = np.array([self.declared_bounds[name] for name in self.goals]).T * self.goal_signs()
        return ends.min(axis=0), ends.max(axis=0)

    @cached_property
    def name_column(self) -> str | None:
        """The label that best tells rows apart, words before numbers."""
        labels = [name for name in self.frame if self.roles[name] == "label" and self.kinds[name] != "empty"]
        top = self.frame.head(2000)
        return max(labels, key=lambda name: (self.kinds[name] == "text", top[name].nunique()), default=None)

    def row_names(self, rows: Any) -> list[str]:
        """'datsun 1200 (row 61)', or just 'row 61'."""
        if self.name_column is None:
            return [f"row {row}" for row in rows]
        names = self.frame[self.name_column].take(rows).tolist()
        kind = "" if self.kinds[self.name_column] == "text" else f"{self.name_column[:20]} "
        return [f"{kind}{show(name)[:60]} (row {row})" for name, row in zip(names, rows, strict=True)]

    def row_name(self, row: int) -> str:
        return self.row_names([row])[0]

    def find_row(self, text: str) -> int | None:
        """The row with this name, or else this number, or else the first whose name holds the text."""
        text = text.strip().casefold()
        names = (
            self.frame[self.name_column].astype("str").str.casefold()
            if self.name_column
            else pd.Series([], dtype="str")
        )
        number = text.removeprefix("row ")
        numbered = [int(number)] if number.isdecimal() and len(number) < 9 and int(number) < len(self) else []
        found = [
            *np.flatnonzero(names == text)[:1],
            *numbered,
            *np.flatnonzero(names.str.contains(text, regex=False))[:1],
        ]
        return int(found[0]) if found else None

    def has_classes(self, name: str) -> bool:
        """Whether a column sorts the rows into a few groups."""
        return self.kinds[name] == "category" or 1 < self.frame[name].head(2000).nunique() <= min(30, len(self) // 2)

    def show_quantity(self, name: str, value: float) -> str:
        """A number from `numbers`, as the column's reader would expect to see it."""
        if self.kinds[name] == "date" and np.isfinite(value):
            return show(pd.Timestamp(round(value), unit="s").normalize())
        return show(value)


def _category(value: Any) -> str:
    """In full, so that no two codes share a name."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def show(value: Any) -> str:
    """A cell or a mean, to about four figures, with whole numbers in full."""
    if isinstance(value, str):
        return value
    if pd.isna(value):
        return "missing"
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return f"{value:.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
