"""A tidy table with column roles, and the matrices made from it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from chunkviz.common import Array, counted
from chunkviz.engine.goals import goal_scale
from chunkviz.tables import naming, trials, yes_no
from chunkviz.tables.cells import OTHER, category_name, seconds
from chunkviz.tables.encoder import Encoder
from chunkviz.tables.errors import MAX_CELLS, Question, TableError, listed, quoted, require_columns
from chunkviz.tables.features import Feature as Feature
from chunkviz.tables.features import can_take_logs
from chunkviz.tables.preparation import PLAIN, Preparation
from chunkviz.tables.reading import Reading
from chunkviz.tables.showing import show_quantities

ROLES = ("decision", "minimize", "maximize", "label", "ignore")
GOAL_ROLES = ("minimize", "maximize")
MAX_CATEGORIES = 64


@dataclass(frozen=True, eq=False)
class Subset:
    """Where the rows of a filtered table came from."""

    whole: "Table"
    rows: Array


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
    preparations: Mapping[str, Preparation] = field(default_factory=dict)
    renamed_from: Mapping[str, str] = field(default_factory=dict)
    """For each column that the user renamed, its name as read."""
    subset: Subset | None = None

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
    def left_out(self) -> dict[str, str]:
        """Why each label, and each ignored column, is not clustered on."""
        names = (name for name, role in self.roles.items() if role in ("label", "ignore"))
        return {name: self.reading.reasons.get(self.name_as_read(name), "It was given this role") for name in names}

    @property
    def notes(self) -> list[str]:
        """What was skipped, assumed or filled in."""
        notes = [note.text for note in self.reading.notes]
        if self.subset:
            notes.append(f"Your filter leaves out {counted(len(self.subset.whole) - len(self), 'row')}.")
        filled = {}
        for name in self.decisions:
            if self.is_quantity(name) or self.is_ordered(name):
                if (unknown := int((~np.isfinite(self.numbers(name))).sum())) and not trials.may_not_apply(self, name):
                    filled[name] = unknown
                if any((scale := self.features([name])[0]).strays) and not scale.period:
                    notes += self._stray_note(name, scale.low, scale.high)
            elif self.categories(name)[1][-1] == OTHER:
                notes.append(
                    f"{quoted(name)} has many values; all but the {MAX_CATEGORIES - 1} commonest count as one."
                )
        if filled:
            medians, gaps = "median" + "s" * (len(filled) > 1), counted(sum(filled.values()), "missing value")
            notes.append(f"Clustering uses the {medians} of {listed(filled)} for {gaps}.")
        for name in self.goals:
            notes += self._stray_note(name, *np.ravel(goal_scale(self.numbers(name)[:, None])))
        if self.goals and (lacking := int(np.isnan(self.goal_matrix()).any(axis=1).sum())):
            notes.append(f"A goal is missing in {counted(lacking, 'row')}. Such a row has no score.")
        return notes

    def _stray_note(self, name: str, low: float, high: float) -> list[str]:
        values = self.numbers(name)
        if not len(rows := np.flatnonzero(np.isfinite(values) & ((values < low) | (values > high)))):
            return []
        first = f"{category_name(self.frame[name].iloc[rows[0]])} in {self.row_name(rows[0])}, counting from 0,"
        strays = f"{first} lies" if len(rows) == 1 else f"{first} and {counted(len(rows) - 1, 'other value')} lie"
        ends = " to ".join(show_quantities(self, name, (low, high)))
        return [
            f"In {quoted(name)}, {strays} very far out. The scale runs from {ends}; what is beyond counts as its end."
        ]

    def with_roles(self, roles: Mapping[str, str], categories: Collection[str] = ()) -> "Table":
        """A copy with some roles changed, and the numeric columns in `categories` taken as codes."""
        self.require_columns([*roles, *categories])
        kinds = self.kinds | {name: "category" for name in categories if self.kinds[name] == "number"}
        unmeasured = [name for name, role in roles.items() if role in GOAL_ROLES and kinds[name] == "empty"]
        frame = self.frame.assign(**dict.fromkeys(unmeasured, np.nan)) if unmeasured else self.frame
        kinds |= dict.fromkeys(unmeasured, "number")
        table = replace(self, frame=frame, roles=self.roles | dict(roles), kinds=kinds)
        for name, role in roles.items():
            if role in GOAL_ROLES and self.is_yes_no(name) and name not in categories:
                table = table._counting_yes(name)
        return table.checked()

    def _counting_yes(self, name: str) -> "Table":
        words = self.frame[name].dropna()
        written = self.as_written[name].combine_first(words) if name in self.as_written else words
        frame = self.frame.copy(deep=False)
        frame[name] = yes_no.as_numbers(frame[name])
        return replace(
            self, frame=frame, kinds=self.kinds | {name: "number"}, as_written={**self.as_written, name: written}
        )

    def is_yes_no(self, name: str) -> bool:
        """Whether these are categories that can be made a goal."""
        return self.kinds[name] == "category" and yes_no.are_yes_no(self.whole.categories(name)[1])

    def may_be_goal(self, name: str) -> bool:
        return self.kinds[name] in ("number", "empty") or self.is_yes_no(name)

    def words_for(self, name: str) -> dict[float, str]:
        """For a column of yes and no that is counted as 1 and 0, its own two words. For any other, none."""
        if name not in self._words:
            written = self.whole.as_written.get(name) if self.kinds[name] == "number" else None
            self._words[name] = yes_no.words_for(self.frame[name], written)
        return self._words[name]

    @cached_property
    def _words(self) -> dict[str, dict[float, str]]:
        return {}

    def cells(self, name: str, rows: Any = None) -> pd.Series:
        """A column, or some of its rows, as the user knows it: `frame` has a yes/no goal as numbers."""
        cells = self.frame[name] if rows is None else self.frame[name].take(rows)
        return cells.map(words).astype("str") if (words := self.words_for(name)) else cells

    def prepared(self, preparations: Mapping[str, Preparation]) -> "Table":
        """A copy in which some columns have another weight, scale or order."""
        self.require_columns(preparations)
        for name, preparation in preparations.items():
            if obstacle := self.obstacle_to(name, preparation):
                raise TableError(obstacle)
        return replace(self, preparations={**self.preparations, **preparations}).checked()

    def obstacle_to(self, name: str, preparation: Preparation) -> str | None:
        """Why a column cannot be prepared so, if it cannot."""
        if preparation.scale != "linear" and not self.is_quantity(name):
            return f"{quoted(name)} does not hold numbers, so it has no scale. It can be given an order."
        if preparation.scale == "log" and (self.kinds[name] == "date" or not can_take_logs(self.numbers(name))):
            return f"A log scale needs numbers that are not negative. Use ranks for {quoted(name)}."
        if preparation.period and self.kinds[name] != "number":
            return f"{quoted(name)} does not hold numbers, so it cannot be cyclic."
        if preparation.order and self.is_quantity(name):
            return f"{quoted(name)} is in order already. Only categories can be given one."
        if preparation.order and not set(preparation.order) & set(self.categories(name)[1]):
            return f"None of the values in that order is in {quoted(name)}."
        return None

    def renamed(self, names: Mapping[str, str]) -> "Table":
        def moved(by_name: Mapping[str, Any]) -> dict[str, Any]:
            return {names.get(name, name): value for name, value in by_name.items()}

        if len({names.get(name, name) for name in self.kinds}) < len(self.kinds):
            raise TableError("Two columns cannot have the same name.")
        origins = {**self.renamed_from, **{name: self.name_as_read(name) for name in names}}
        by_name = ("roles", "kinds", "as_written", "declared_bounds", "preparations")
        parts: dict[str, Any] = {part: moved(getattr(self, part)) for part in by_name}
        subset = self.subset and Subset(self.subset.whole.renamed(names), self.subset.rows)
        return replace(
            self, frame=self.frame.rename(columns=names), renamed_from=moved(origins), subset=subset, **parts
        )

    def name_as_read(self, name: str) -> str:
        return self.renamed_from.get(name, name)

    def only(self, rows: Array) -> "Table":
        """A copy with just these rows, in order. They keep their numbers in names, and exports have the others too."""
        subset = Subset(self.whole, self.row_numbers(rows))
        return replace(self, frame=self.frame.take(rows).reset_index(drop=True), as_written={}, subset=subset)

    @property
    def whole(self) -> "Table":
        """With the rows that a filter left out."""
        return self.subset.whole if self.subset else self

    def row_numbers(self, rows: Any) -> Array:
        """What the user calls the rows at these positions. It differs only under a filter."""
        return self.subset.rows[np.asarray(rows, int)] if self.subset else np.asarray(rows, int)

    def position_of(self, number: int) -> int | None:
        """The position of the row with this number, if the table has it."""
        at = int(np.searchsorted(self.subset.rows, number)) if self.subset else number
        return at if 0 <= at < len(self) and self.row_numbers([at])[0] == number else None

    def require_columns(self, names: Iterable[str]) -> None:
        require_columns(names, self.kinds)

    def checked(self) -> "Table":
        """This table, if its roles leave something to cluster and its matrix is within the limit."""
        for name, role in self.roles.items():
            if role not in ROLES:
                raise TableError(f"{quoted(role)} is not a role; use one of {', '.join(ROLES)}.")
            if role in GOAL_ROLES and self.kinds[name] != "number":
                raise TableError(f"{quoted(name)} cannot be a goal, because it does not hold numbers.")
        if not self.decisions and not self.goals:
            raise TableError("That leaves no usable column: at least one must be a decision or a goal.")
        unordered = [name for name in self.decisions if not self.is_quantity(name) and not self.is_ordered(name)]
        counts = [len(self.categories(name)[1]) for name in unordered] + [1] * (len(self.decisions) - len(unordered))
        if (cells := len(self) * sum(count if count > 2 else 1 for count in counts)) > MAX_CELLS:
            raise TableError(
                f"With its categories encoded the table has {cells:,} cells; the limit is 50 million cells."
            )
        return self

    def is_quantity(self, name: str) -> bool:
        return self.kinds[name] in ("number", "date")

    def preparation(self, name: str) -> Preparation:
        return self.preparations.get(name, PLAIN)

    def is_ordered(self, name: str) -> bool:
        """Whether these categories were given an order, and so are clustered as one number."""
        return bool(self.preparation(name).order) and not self.is_quantity(name)

    def numbers(self, name: str) -> Array:
        """A column as floats: dates as seconds since 1970, and ordered categories as their places in the order."""
        if self.is_ordered(name):
            return self.ranks_of(name, self.categories(name)[0])
        return seconds(self.frame[name]) if self.kinds[name] == "date" else np.asarray(self.frame[name], dtype=float)

    def ranks_of(self, name: str, codes: Array) -> Array:
        """The places of these category numbers in their column's order; NaN for -1 and for any not in it."""
        places = {category: at for at, category in enumerate(self.preparation(name).order)}
        return np.array([*(places.get(category, np.nan) for category in self.categories(name)[1]), np.nan])[codes]

    def categories(self, name: str) -> tuple[Array, list[str]]:
        """Each row's category number, and the categories: in their order, or else from the commonest down.

        Missing is one of them.
        """
        if name not in self._encoded:
            codes, values = pd.factorize(self.frame[name], use_na_sentinel=False)
            listed = np.argsort(-np.bincount(codes), kind="stable")
            if order := self.preparation(name).order:
                places = {category: at for at, category in enumerate(order)}
                ranks = [places.get(category_name(value), len(order)) for value in values.take(listed)]
                listed = listed[np.argsort(ranks, kind="stable")]
            names = [category_name(value) for value in values.take(listed[:MAX_CATEGORIES])]
            if len(values) > MAX_CATEGORIES:
                names[-1] = OTHER
            self._encoded[name] = (np.minimum(np.argsort(listed), MAX_CATEGORIES - 1).astype(np.uint8)[codes], names)
        return self._encoded[name]

    @cached_property
    def _encoded(self) -> dict[str, tuple[Array, list[str]]]:
        return {}

    def features(self, columns: list[str]) -> list[Feature]:
        """The matrix columns that these columns become."""
        heaviest = max((self.preparation(name).weight for name in columns), default=1)
        features = []
        for name in columns:
            preparation = self.preparation(name)
            weight = preparation.weight / heaviest  # so that the matrix stays within 0..1
            if self.is_quantity(name) or self.is_ordered(name):
                features.append(Feature.fitted(name, self.numbers(name), preparation.scale, weight, preparation.period))
            elif len(names := self.categories(name)[1]) <= 2:
                features.append(Feature(name, names[-1], other_category=names[0], weight=weight))
            else:
                features += [Feature(name, category, weight=weight) for category in names]
        return features

    def values_of(self, feature: Feature, rows: Array | slice = slice(None)) -> Array:
        """A feature in its own units: the numbers, or 1 where a row has the category."""
        if feature.category is None:
            return self.numbers(feature.column)[rows]
        codes, names = self.categories(feature.column)
        return (codes[rows] == names.index(feature.category)).astype(float)

    def encoder(self, columns: list[str]) -> Encoder:
        return Encoder(self, columns)

    def matrix(self, columns: list[str]) -> Array:
        """These columns scaled to 0..1 and encoded, with medians for missing numbers."""
        return self.encoder(columns).own_rows()

    def decision_matrix(self, new_rows: "pd.DataFrame | Table | None" = None) -> Array:
        """The table's own rows or, scaled and encoded just as those are, others."""
        if not self.decisions:
            raise TableError("The table has no decision column to cluster on.")
        if new_rows is None:
            return self.matrix(self.decisions)
        return self.encoder(self.decisions).transform(new_rows.frame if isinstance(new_rows, Table) else new_rows)

    def goal_signs(self) -> Array:
        """For each goal, what turns it into one to minimise and back again."""
        return np.array([-1.0 if self.roles[name] == "maximize" else 1.0 for name in self.goals])

    def goal_matrix(self) -> Array:
        """The goals in their own units, negated where they are to be maximised; NaN where missing.

        An infinite value stands just past the column's finite ones: it is the best or the worst, and sets no scale.
        """
        goals = np.ascontiguousarray(self.frame[self.goals].to_numpy(float) * self.goal_signs())
        for column in goals.T:
            if np.isinf(column).any():
                known = column[np.isfinite(column)] if np.isfinite(column).any() else np.zeros(1)
                step = max(1e-9 * np.abs(known).max(), 1e-300)
                column.clip(known.min() - step, known.max() + step, out=column)
        return goals

    def goal_bounds(self) -> tuple[Array, Array] | None:
        """The model's bounds on the goal matrix, if it declares them for every goal."""
        if not self.goals or any(name not in self.declared_bounds for name in self.goals):
            return None
        ends = np.array([self.declared_bounds[name] for name in self.goals]).T * self.goal_signs()
        return ends.min(axis=0), ends.max(axis=0)

    name_column = cached_property(naming.name_column)
    row_names = naming.row_names
    row_name = naming.row_name
    find_row = naming.find_row

    def has_classes(self, name: str) -> bool:
        """Whether a column sorts the rows into a few groups."""
        return self.kinds[name] == "category" or 1 < self.frame[name].head(2000).nunique() <= min(30, len(self) // 2)

    def show_quantity(self, name: str, value: float) -> str:
        """One number from `numbers`, on its own. Several go through `show_quantities` together."""
        return show_quantities(self, name, [value])[0]
