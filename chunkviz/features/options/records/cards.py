"""A shortlist as an analyst reads it: one card an option, with reasons and caveats."""

import json
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
import pandas as pd

from chunkviz.common import Array, Progress, no_progress
from chunkviz.engine.fastmap import squared_distances
from chunkviz.engine.goals import complete, merit
from chunkviz.features.options.records.shortlist import (
    Option,
    Pool,
    best_scores,
    coverage_gap,
    options_of,
    pool_of,
)
from chunkviz.features.options.records.trust import NICHE_SEEDS, trust
from chunkviz.present.records.wild import WildResult, wild_results
from chunkviz.present.words import cells_of
from chunkviz.project.cache import cached
from chunkviz.project.limits import Limits, in_force
from chunkviz.project.set_aside import with_every_column
from chunkviz.project.study import Study
from chunkviz.tables.cells import has_few_figures, in_figures, show, show_numbers
from chunkviz.tables.export import with_columns
from chunkviz.tables.table import Table
from chunkviz.tables.trials import infeasible, unfinished

_LEAST_BEND, _GAP_FIGURES = 0.05, 5


@dataclass(frozen=True)
class GoalLine:
    name: str
    value: str
    standing: str
    """best, worst or '': against the other options."""
    shortfall: str
    """How far behind the best option, in the goal's units."""
    place: int
    """Among the options, from 1."""


@dataclass(frozen=True, eq=False)
class Card:
    letter: str
    option: Option
    name: str
    goals: list[GoalLine]
    decisions: list[tuple[str, str]]
    """Names and values. Those on which the options differ come first."""
    comebacks: int
    twins: list[str]
    """The letters of options that are really this one."""
    dominated: bool


@dataclass(frozen=True)
class Knee:
    """Where the front bends most: beyond it, a little more of one goal costs much of another."""

    row: int
    name: str
    letter: str
    """Of the option whose niche holds it."""


@dataclass(frozen=True, eq=False)
class Shortlist:
    pool: Pool
    pool_name: str
    cards: list[Card]
    knee: Knee | None
    top_scores: Array
    gap: float
    top_scores_gap: float
    asked: int
    is_limited: bool
    unfinished: int
    infeasible: int
    lacking: int
    """Rows that would qualify, but lack a goal."""
    wild: list[WildResult]

    @property
    def rows(self) -> list[int]:
        return [card.option.row for card in self.cards]

    @property
    def niches_in_top_scores(self) -> int:
        return sum(bool(np.isin(card.option.members, self.top_scores).any()) for card in self.cards)

    def letter_of(self, row: int) -> str:
        """The option whose niche holds this row; '' if none does."""
        return next((card.letter for card in self.cards if row in card.option.members), "")


def shortlist_cards(
    study: Study, k: int, space: str, seed: int, limits: Limits, progress: Progress = no_progress
) -> Shortlist:
    return _cards(with_every_column(study), k, space, seed, json.dumps(in_force(limits)), progress=progress)


@cached
def _cards(study: Study, k: int, space: str, seed: int, limits: str, *, progress: Progress) -> Shortlist:
    table, pool = study.table, pool_of(study, k, space, json.loads(limits))
    progress(0)
    options, one_goal = options_of(study, pool, k, seed), len(table.goals) == 1
    rows, trusted = [option.row for option in options], trust(pool, options, k, seed, progress)
    goals = [_goal_lines(table, name, rows) for name in table.goals]
    decisions = sorted(
        ((name, cells_of(table, name, rows)) for name in table.decisions), key=lambda pair: len(set(pair[1])) == 1
    )
    cards = [
        Card(
            ascii_uppercase[at],
            option,
            table.row_name(option.row),
            [lines[at] for lines in goals],
            [(name, cells[at]) for name, cells in decisions],
            int(trusted.comebacks[at]),
            [ascii_uppercase[sum(pair) - at] for pair in trusted.twins if at in pair],
            option.dominated and not one_goal,
        )
        for at, option in enumerate(options)
    ]
    top = best_scores(study, pool, len(options))
    pool_name = "best rows" if one_goal or len(pool.rows) > len(pool.front) else "front rows"
    gap, top_gap = (coverage_gap(study, pool, chosen) for chosen in (rows, top))
    knee = _knee(study, pool, cards)
    broken, lacking = infeasible(table), pool.qualifies & ~complete(study.goals().values)
    waiting, ruled_out, short = (int(some.sum()) for some in (unfinished(table) & ~broken, broken, lacking))
    wild = wild_results(np.flatnonzero(pool.qualifies), study.goals().values[pool.qualifies])
    wild.sort(key=lambda result: result.row not in rows)
    is_limited = limits != "{}"
    return Shortlist(pool, pool_name, cards, knee, top, gap, top_gap, k, is_limited, waiting, ruled_out, short, wild)


def _difference(one: float, other: float) -> str:
    """Without the noise that subtracting leaves in the last figures."""
    if not np.isfinite(gap := abs(one - other)):
        return "∞"
    gap = round(gap, 13 - int(np.log10(max(abs(one), abs(other))))) or gap
    return in_figures(gap) if has_few_figures(gap, _GAP_FIGURES + max(0, int(np.log10(gap or 1)))) else show(gap)


def _goal_lines(table: Table, name: str, rows: list[int]) -> list[GoalLine]:
    costs = (table.numbers(name)[rows] * table.goal_signs()[table.goals.index(name)]).tolist()
    best, worst = min(costs), max(costs)
    standings = {} if best == worst else {best: "best", worst: "worst"}
    gaps = {cost: _difference(cost, best) for cost in costs if cost > best}
    if len(set(gaps.values())) < len(gaps):
        gaps = dict(zip(gaps, show_numbers([cost - best for cost in gaps]), strict=True))
    return [
        GoalLine(
            name,
            value,
            standings.get(cost, ""),
            gaps.get(cost, ""),
            sorted(costs).index(cost) + 1,
        )
        for cost, value in zip(costs, cells_of(table, name, rows), strict=True)
    ]


def _knee(study: Study, pool: Pool, cards: list[Card]) -> Knee | None:
    """The front row farthest beyond the rows that win a goal. A straight or hollow front has none."""
    shortfalls = 1 - merit(-pool.merits[pool.front])
    sums = shortfalls.sum(axis=1)
    ends = [sums[goal == 0].min() for goal in shortfalls.T if goal.any()]
    if not ends or sums.min() > np.mean(ends) - _LEAST_BEND or sums.min() >= min(ends):
        return None
    row = int(pool.front[sums.argmin()])
    letter = next(card.letter for card in cards if row in card.option.members)
    return Knee(row, study.table.row_name(row), letter)


def similar_within(study: Study, pool: Pool, row: int, count: int = 10) -> tuple[Array, Array]:
    """The distances and rows of those nearest this one by their decisions, among the rows that qualify."""
    matrix, others = study.matrix("decisions"), np.flatnonzero(pool.qualifies)
    others = others[others != row]
    distances = np.sqrt(squared_distances(matrix, matrix[row])[others])
    nearest = np.argsort(distances, kind="stable")[:count]
    return distances[nearest], others[nearest]


def shortlist_frame(study: Study, shortlist: Shortlist, caveats: list[str]) -> pd.DataFrame:
    cards = shortlist.cards
    rules = [card.option.rule for card in cards]
    added = {
        "option": [card.letter for card in cards],
        "row": study.table.row_numbers(shortlist.rows),
        "rows in niche": [len(card.option.members) for card in cards],
        "rule": pd.array([rule and str(rule) for rule in rules], dtype="str"),
        "rule precision": [rule.precision if rule else np.nan for rule in rules],
        "rule coverage": [rule.coverage if rule else np.nan for rule in rules],
        f"came back in {NICHE_SEEDS} seeds": [card.comebacks for card in cards],
        "caveats": caveats,
    }
    return with_columns(study.table, added, np.array(shortlist.rows))


def comparison(study: Study, one: Card, other: Card) -> pd.DataFrame:
    """Two options, column by column."""
    table, rows, lines = study.table, [one.option.row, other.option.row], []
    for name in dict.fromkeys([*table.goals, *table.decisions, *table.frame]):
        (a, b), texts = table.frame[name].take(rows).tolist(), cells_of(table, name, rows)
        verdict = "same" if texts[0] == texts[1] else "differs"
        if table.kinds[name] == "number" and verdict == "differs" and not np.isnan([a, b]).any():
            if not table.words_for(name):
                verdict = f"{other.letter} is {_difference(a, b)} {'higher' if b > a else 'lower'}"
            if name in table.goals:
                verdict += f": {other.letter if (b > a) == (table.roles[name] == 'maximize') else one.letter} wins"
        lines.append((name, *texts, verdict))
    return pd.DataFrame(lines, columns=["column", f"option {one.letter}", f"option {other.letter}", "difference"])
