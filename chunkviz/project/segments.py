"""Segments: short rules whose rows differ on an outcome, found on some rows and tested on the others."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from chunkviz.common import Array, Progress, counted, no_progress, part_of
from chunkviz.engine.bulk import bulk_range
from chunkviz.engine.segments import Rule, Tests, chances, distinct_rules, passing
from chunkviz.project.cache import cached
from chunkviz.project.coding import Coded, coded, coded_words
from chunkviz.project.counters import counts_rows
from chunkviz.project.outcomes import Estimate, Outcome, outcome_of
from chunkviz.project.rules import Condition
from chunkviz.project.study import Study, sample_of
from chunkviz.tables.errors import TableError, quoted
from chunkviz.tables.table import Table

LEAST_ROWS = 30
_SAMPLE, _SEARCHED = 100_000, 0.6
_FALSE_ALARMS = 0.04
"""The chance of any segment at all, for an outcome that has nothing to do with the other columns."""
_RARE = 0.5
"""Equal rows are copies if the table would hold fewer such rows than this by coincidence."""
_RESTATED = 0.99
_WIDE, _BESIDE = 8, 10
"""A gap is wide if it is so many times the mean of the gaps beside it, of which so many on each side count."""


@dataclass(frozen=True, eq=False)
class Segment:
    outcome: Outcome
    conditions: tuple[Condition, ...]
    positions: Array
    """Of the rows in the table that meet the conditions and have an outcome."""
    rows: Array
    """Those rows' numbers. They differ from `positions` only under a filter."""
    estimate: Estimate
    """On all those rows."""
    held_out: Estimate
    """On those that played no part in finding the rule, so that luck does not flatter it."""
    p_value: float
    """From the held-out rows, multiplied by the number of rules tested."""

    @property
    def rule(self) -> str:
        return " and ".join(map(str, self.conditions))

    @property
    def value(self) -> float:
        """The outcome's rate or mean."""
        return self.estimate.value

    @property
    def interval(self) -> tuple[float, float]:
        return self.estimate.low, self.estimate.high

    @property
    def overall(self) -> float:
        return self.outcome.overall

    @property
    def is_higher(self) -> bool:
        return self.value > self.overall

    def __str__(self) -> str:
        return f"{self.rule}: {self.outcome.against_all(self.estimate)}"

    def __repr__(self) -> str:
        return f"<Segment {self}>"


@dataclass(frozen=True, eq=False)
class Explanation:
    outcome: Outcome
    segments: list[Segment]
    """The higher ones and then the lower, each by size × difference."""
    searched: int
    held_out: int
    """How many rows found the rules, and how many tested them. Of a long table, the two are a sample."""
    copies: int
    """How many of those repeat another. They stayed on its side, and were not counted again in the test."""
    blank: int
    """How many rows have no outcome, and were left out."""
    restating: tuple[str, ...]
    """The columns that were left out because they only say the outcome again."""
    counters: tuple[str, ...] = ()
    """Those left out because they only count the rows."""

    def frame(self) -> pd.DataFrame:
        columns = ["rule", "rows", "value", "low", "high", "overall", "held-out rows", "held-out value", "p"]
        lines = [
            (s.rule, len(s.rows), s.value, *s.interval, s.overall, s.held_out.size, s.held_out.value, s.p_value)
            for s in self.segments
        ]
        return pd.DataFrame(lines, columns=columns)


def explain(study: Study, column: str, value: Any = None, progress: Progress = no_progress) -> Explanation:
    """Raises a TableError that says why, if the question cannot be put to this table."""
    outcome = outcome_of(study, column, value)
    return _explain(study, column, outcome.category, progress)


@cached
def _explain(study: Study, column: str, category: str | None, progress: Progress = no_progress) -> Explanation:
    table, outcome = study.table, outcome_of(study, column, category)
    known = np.flatnonzero(~np.isnan(outcome.values))
    if len(known) < LEAST_ROWS:
        raise TableError(
            f"{quoted(column)} has a value in only {counted(len(known), 'row')}. "
            f"It takes {LEAST_ROWS} to find segments and test them."
        )
    rows = sample_of(known, _SAMPLE)
    values = outcome.values[rows]
    if outcome.category is None:
        values = values.clip(*bulk_range(values))  # or a rule would chase one stray value
    counters = tuple(name for name in table.decisions if name != column and counts_rows(table, name))
    columns, restating = _columns(table, (column, *counters), rows, values, part_of(progress, 0, 3))
    if not columns:
        others = "Every other usable column only says it again" if restating else "No other column can be used"
        raise TableError(f"There is nothing to explain {quoted(column)} by. {others}.")
    originals = _originals(table, list(dict.fromkeys(one.column for one in columns)), rows)
    count = int(originals.max()) + 1
    is_searched = (np.random.default_rng(0).permutation(count) < _SEARCHED * count)[originals]
    searched, held = np.flatnonzero(is_searched), np.flatnonzero(~is_searched)
    codes = np.column_stack([one.codes for one in columns])
    owners = np.repeat(np.arange(len(columns)), [len(one.tests) for one in columns])
    tests = Tests(owners, *np.ascontiguousarray(np.concatenate([one.tests for one in columns]).T))
    least = max(5, len(searched) // 200)
    rules = distinct_rules(codes[searched], values[searched], tests, least, part_of(progress, 1, 3))
    segments = []
    for done, (rule, chance) in enumerate(_tested(rules, tests, codes[held], values[held], originals[held])):
        progress((2 + done / len(rules)) / 3)
        spans = [(columns[owners[at]], [int(part[at]) for part in tests[1:]]) for at in sorted(rule.tests)]
        conditions = tuple(condition for one, span in spans for condition in one.plainest(*span, columns))
        passes = passing(codes, tests, rule)
        positions = rows[passes] if len(rows) == len(known) else _meeting(table, conditions, known)
        estimates = outcome.estimate(positions), outcome.estimate(rows[passes & ~is_searched])
        if all(rule.direction * (estimate.value - outcome.overall) > 0 for estimate in estimates):
            worded = tuple(_in_own_words(table, condition) for condition in conditions)
            segments.append(Segment(outcome, worded, positions, table.row_numbers(positions), *estimates, chance))
    segments.sort(key=lambda one: (not one.is_higher, -len(one.rows) * abs(one.value - one.overall)))
    blank = len(table) - len(known)
    return Explanation(outcome, segments, len(searched), len(held), len(rows) - count, blank, restating, counters)


def _columns(
    table: Table, left_out: tuple[str, ...], rows: Array, values: Array, progress: Progress
) -> tuple[list[Coded], tuple[str, ...]]:
    """The columns that rules may use, and the names of those that restate the outcome."""
    columns, restating, order = [], [], np.argsort(values, kind="stable")
    for done, name in enumerate(table.kinds):
        progress(done / len(table.kinds))
        if name not in left_out and (one := coded(table, name, rows)):
            if _restates(one, order, values[order], table.kinds[name] != "category"):
                restating.append(name)
            else:
                columns.append(one)
        columns += coded_words(table, name, rows)
    return columns, tuple(restating)


def _restates(one: Coded, order: Array, rising: Array, is_quantity: bool) -> bool:
    """Whether a column is the outcome in other words, units or bands, or is blank just when it does not happen."""
    codes = one.codes[order]
    changes = np.count_nonzero(rising[1:] != rising[:-1])
    if changes > 1:
        # Along the rising outcome, its copy changes only once for each code, and never where the outcome does not.
        steps = codes[1:] != codes[:-1]
        kinds = np.count_nonzero(np.bincount(codes))
        gaps = np.diff(rising)
        if kinds < 2 or steps.sum() != kinds - 1 or not gaps[steps].all():
            return False
        if kinds <= changes:
            return _are_cuts(gaps[gaps > 0], steps[gaps > 0])
        # One code for each value: another unit, or the names of a scale's even steps. A price list is neither.
        turns = np.diff(codes.astype(int))[steps]
        return bool(abs(np.sign(turns).sum()) == len(turns) if is_quantity else np.allclose(gaps[steps], gaps.max()))
    if changes and one.steps is not None and len(one.steps) > 2:  # a measurement that parts two classes is a finding
        codes = (codes == len(one.steps)).astype(np.uint8)
    centred, sizes = rising - rising.mean(), np.bincount(codes)
    between = (np.bincount(codes, centred) ** 2 / np.maximum(sizes, 1)).sum()
    return bool(changes and 4 * np.count_nonzero(sizes) < len(codes) and between >= _RESTATED * (centred @ centred))


def _are_cuts(gaps: Array, is_border: Array) -> bool:
    """Whether most borders run through the outcome's values, as those of bands do. Both are (distinct values − 1,).

    A category that sets the outcome, as a product does its price, leaves wide gaps between its values instead.
    """
    wide = 0
    for at in (borders := np.flatnonzero(is_border)):
        near = slice(max(0, at - _BESIDE), at + _BESIDE + 1)
        beside = gaps[near][~is_border[near]]
        wide += bool(len(beside) and gaps[at] > _WIDE * beside.mean())
    return 2 * wide < len(borders)


def _originals(table: Table, names: list[str], rows: Array) -> Array:
    """A number for each row, from 0 up, that only its copies share. Rows of a few categories are equal by chance."""
    keys, coincidence = np.zeros(len(rows), np.int64), np.full(len(rows), float(len(rows)))
    for name in names:
        if table.has_sentences(name):
            cells = pd.factorize(table.frame[name])[0]
        else:
            cells = table.numbers(name) if table.is_quantity(name) else table.categories(name)[0]
        codes, distinct = pd.factorize(cells[rows], use_na_sentinel=False)
        keys, kinds = pd.factorize(keys * len(distinct) + codes)
        if len(kinds) == len(rows):
            return keys
        coincidence *= (np.bincount(codes) / len(rows))[codes]
    return np.asarray(pd.factorize(np.where(coincidence < _RARE, keys, -1 - np.arange(len(rows))))[0])


def _tested(rules: list[Rule], tests: Tests, codes: Array, values: Array, originals: Array) -> list[tuple[Rule, float]]:
    """The rules that hold on these rows, with their corrected chances. Copies count once, with their mean outcome."""
    if not rules or not len(values):
        return []
    _, firsts, kinds, copies = np.unique(originals, return_index=True, return_inverse=True, return_counts=True)
    members = np.array([passing(codes, tests, rule)[firsts] for rule in rules])
    means = np.bincount(kinds, values) / copies
    found = len(rules) * chances(means, members, np.array([rule.direction for rule in rules]))
    return [(rule, float(chance)) for rule, chance in zip(rules, found, strict=True) if chance <= _FALSE_ALARMS]


def _meeting(table: Table, conditions: tuple[Condition, ...], rows: Array) -> Array:
    for condition in conditions:
        rows = rows[condition.holds(table, rows)]
    return rows


def _in_own_words(table: Table, condition: Condition) -> Condition:
    """A goal of yes and no is held as 1 and 0."""
    words = table.words_for(condition.column)
    return replace(condition, shown=words[float(str(condition.value))]) if words and condition.value else condition
