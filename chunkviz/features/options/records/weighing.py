"""Which option wins under the user's weights, and over which range of each weight."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.goals import TIE_DECIMALS, distance_to_ideal, nearest_ideal
from chunkviz.features.options.records.cards import Shortlist
from chunkviz.present.words import cells_of
from chunkviz.project.study import Study


@dataclass(frozen=True)
class WinningRange:
    """An option wins while one goal's share of the weight runs from `start` to `stop`."""

    letter: str
    start: float
    stop: float


@dataclass(frozen=True)
class Weighing:
    """The winner lies nearest the ideal, with each goal scaled over the rows that qualify, as on Next runs."""

    goals: list[str]
    shares: list[float]
    winners: list[str]
    """More than one if they tie."""
    winning_ranges: list[list[WinningRange]]
    """For each goal, with the other goals' weights kept in proportion."""
    better_row: str
    """The name of the front row that suits the weights best, if that is no option."""
    better_cells: list[tuple[str, str]]
    """That row's goals and decisions."""


def weigh(study: Study, shortlist: Shortlist, weights: tuple[float, ...]) -> Weighing:
    merits, shares = shortlist.pool.merits, np.array(weights) / sum(weights)
    cards = [card for card in shortlist.cards if not card.option.dominated]
    letters, rows = [card.letter for card in cards], [card.option.row for card in cards]
    losses, front = (1 - merits[rows]) ** 2, shortlist.pool.front
    table, row = study.table, int(front[nearest_ideal(merits[front], shares)])
    distances, least = (distance_to_ideal(some, shares).round(TIE_DECIMALS) for some in (merits[rows], merits[[row]]))
    winners = [letter for letter, distance in zip(letters, distances, strict=True) if distance == distances.min()]
    is_bettered = bool(least[0] < distances.min())
    cells = [(name, cells_of(table, name, [row])[0]) for name in (*table.goals, *table.decisions) if is_bettered]
    winning_ranges = (
        [_winning_ranges(letters, losses, shares, goal) for goal in range(len(shares))] if len(shares) > 1 else []
    )
    return Weighing(
        table.goals, shares.tolist(), winners, winning_ranges, table.row_name(row) if is_bettered else "", cells
    )


def _winning_ranges(letters: list[str], losses: Array, shares: Array, goal: int) -> list[WinningRange]:
    """Each option's loss is a straight line in the goal's share, so the winner changes only where two lines cross."""
    others = np.delete(shares, goal)
    without = np.average(np.delete(losses, goal, axis=1), axis=1, weights=others if others.any() else None)
    slopes = losses[:, goal] - without
    with np.errstate(divide="ignore", invalid="ignore"):
        crossings = ((without[:, None] - without) / (slopes - slopes[:, None])).round(9)
    edges = np.unique([0, 1, *crossings[(crossings > 0) & (crossings < 1)]]).tolist()
    winning_ranges: list[WinningRange] = []
    for start, stop in pairwise(edges):
        letter = letters[int(np.argmin(without + slopes * (start + stop) / 2))]
        winning_ranges.append(
            WinningRange(
                letter,
                winning_ranges.pop().start if winning_ranges and winning_ranges[-1].letter == letter else start,
                stop,
            )
        )
    return winning_ranges
