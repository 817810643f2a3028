"""A shortlist as an analyst reads it: one card an option, with reasons and caveats."""

import json
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
import pandas as pd

from chunkviz.analysis.maps import Drawn, Plane, drawn
from chunkviz.analysis.stability import NICHE_SEEDS, trust
from chunkviz.common import Array, Progress, no_progress
from chunkviz.engine.goals import merit
from chunkviz.project.cache import cached
from chunkviz.project.limits import Limits
from chunkviz.project.shortlist import Option, Pool, best_scores, coverage_gap, options_of, pool_of
from chunkviz.project.study import Study, sample_of
from chunkviz.tables.export import with_columns
from chunkviz.tables.table import show

_NICHE_ROWS, _NICHE_LINES = 400, 40


@dataclass(frozen=True)
class GoalLine:
    name: str
    value: str
    standing: str
    """best, worst or '': against the other options."""
    shortfall: str
    """How far behind the best option, in the goal's units."""


@dataclass(frozen=True, eq=False)
class Card:
    letter: str
    option: Option
    name: str
    goals: list[GoalLine]
    comebacks: int
    twins: list[str]
    """The letters of options that are really this one."""
    dominated: bool


@dataclass(frozen=True, eq=False)
class Shortlist:
    pool: Pool
    pool_name: str
    cards: list[Card]
    top_scores: Array
    gap: float
    top_scores_gap: float

    @property
    def rows(self) -> list[int]:
        return [card.option.row for card in self.cards]

    @property
    def niches_in_top_scores(self) -> int:
        return sum(bool(np.isin(card.option.members, self.top_scores).any()) for card in self.cards)


def shortlist_cards(
    study: Study, k: int, space: str, seed: int, limits: Limits, progress: Progress = no_progress
) -> Shortlist:
    return _cards(study, k, space, seed, json.dumps(limits), progress=progress)


@cached
def _cards(study: Study, k: int, space: str, seed: int, limits: str, *, progress: Progress) -> Shortlist:
    pool = pool_of(study, k, space, json.loads(limits))
    options, one_goal = options_of(study, pool, k, seed), len(study.table.goals) == 1
    trusted, goals = (trust(pool, options, k, seed, progress), study.goals().values[[option.row for option in options]])
    cards = []
    for at, option in enumerate(options):
        twins = [ascii_uppercase[sum(pair) - at] for pair in trusted.twins if at in pair]
        lines = [_goal_line(study, goals, at, goal) for goal in range(goals.shape[1])]
        name = study.table.row_name(option.row)
        cards.append(
            Card(
                ascii_uppercase[at],
                option,
                name,
                lines,
                int(trusted.comebacks[at]),
                twins,
                option.dominated and not one_goal,
            )
        )
    top = best_scores(study, pool, len(options))
    pool_name = "best rows" if one_goal or len(pool.rows) > len(pool.front) else "front rows"
    gaps = (coverage_gap(study, pool.front, rows) for rows in ([option.row for option in options], top))
    return Shortlist(pool, pool_name, cards, top, *gaps)


def _goal_line(study: Study, goals: Array, option: int, goal: int) -> GoalLine:
    column, own = goals[:, goal], goals[option, goal]
    standing = "" if not np.ptp(column) else "best" if own == column.min() else "worst" if own == column.max() else ""
    value = show(own * study.table.goal_signs()[goal])
    return GoalLine(study.table.goals[goal], value, standing, show(own - column.min()) if own > column.min() else "")


def niche_rows(study: Study, shortlist: Shortlist, plane: Plane) -> Drawn:
    """The table's usual sample, with enough of every niche."""
    members = [sample_of(card.option.members, _NICHE_ROWS) for card in shortlist.cards]
    return drawn(study, plane, study.drawn(None, shortlist.rows, shortlist.top_scores, *members))


@dataclass(frozen=True, eq=False)
class GoalProfiles:
    """Rows along every goal, scaled from the worst in the niches, 0, to the best, 1."""

    goals: list[str]
    best: list[str]
    worst: list[str]
    options: Array
    members: list[Array]
    """For each option, its niche's rows or a sample of them."""


def goal_profiles(study: Study, shortlist: Shortlist) -> GoalProfiles:
    goals = study.goals().values
    bounds = goals[shortlist.pool.rows].min(axis=0), goals[shortlist.pool.rows].max(axis=0)
    best, worst = (list(map(show, ends * study.table.goal_signs())) for ends in bounds)
    members = [merit(goals[sample_of(card.option.members, _NICHE_LINES)], bounds) for card in shortlist.cards]
    return GoalProfiles(study.table.goals, best, worst, merit(goals[shortlist.rows], bounds), members)


def shortlist_frame(study: Study, shortlist: Shortlist, caveats: list[str]) -> pd.DataFrame:
    cards = shortlist.cards
    rules = [card.option.rule for card in cards]
    added = {
        "option": [card.letter for card in cards],
        "row": shortlist.rows,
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
    table, lines = study.table, []
    for name in table.goals + [name for name in table.frame if name not in table.goals]:
        a, b = (table.frame[name].iloc[card.option.row] for card in (one, other))
        verdict = "same" if show(a) == show(b) else "differs"
        if table.kinds[name] == "number" and np.isfinite([a, b]).all() and a != b:
            verdict = f"{other.letter} is {show(abs(b - a))} {'higher' if b > a else 'lower'}"
            if name in table.goals:
                verdict += f": {other.letter if (b > a) == (table.roles[name] == 'maximize') else one.letter} wins"
        lines.append((name, show(a), show(b), verdict))
    return pd.DataFrame(lines, columns=["column", f"option {one.letter}", f"option {other.letter}", "difference"])
