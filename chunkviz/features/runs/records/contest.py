"""A player against the search and against chance, on a table whose answers are hidden."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import rankdata

from chunkviz.common import Array, Progress, no_progress
from chunkviz.engine.goals import comparable, distance_to_ideal
from chunkviz.features.runs.records.ledger import Entry, record
from chunkviz.features.runs.records.next_runs import RunStatus, aim_of, covered
from chunkviz.optimize.search import Search
from chunkviz.project.cache import cached
from chunkviz.project.original import Original
from chunkviz.project.project import Project
from chunkviz.project.study import Study
from chunkviz.project.weights import weights_of
from chunkviz.tables.table import Table

RUNS, PLAYS = 24, 21
_RANDOM_PLAYS = 201


@dataclass(frozen=True, eq=False)
class Contest:
    """Scores after each run. A rival's is the median of many plays."""

    aim: str
    rows: int
    player: Array
    search: Array
    chance: Array

    @property
    def lead(self) -> int:
        """1 if the player is ahead of the search after as many runs, -1 if behind, and 0 if level."""
        gap = self.player[-1] - self.search[len(self.player) - 1]
        return int(np.sign(gap if self.aim == "front" else -gap))


def answered(project: Project, answers: Table) -> Study:
    """The project's table as it would be with every result in."""
    original = Original(answers, project.original.cache, (project.original.key, "answers"))
    return original.study(replace(project.choices, runs={}, filter={}, outcome=None))


def reveal(project: Project, answers: Table, rows: list[int]) -> None:
    """Run these rows of `project.table` at once."""
    truth, numbers = answered(project, answers).table, project.table.row_numbers(rows).tolist()
    record(project, {row: Entry({name: truth.numbers(name)[row] for name in truth.goals}) for row in numbers})


def contest(project: Project, answers: Table, now: RunStatus, progress: Progress = no_progress) -> Contest:
    """By the true answers, whatever was typed in."""
    study, aim, weights = answered(project, answers), aim_of(project), weights_of(project)
    played = project.table.row_numbers(now.found.evaluated[:RUNS])
    search, chance = _rivals(study, aim, weights, progress=progress)
    return Contest(aim, len(study), _scores(study, aim, weights, played[None])[0], search, chance)


def _scores(study: Study, aim: str, weights: tuple[float, ...], plays: Array) -> Array:
    """The best row's place among all rows or, for the front, the percentage of its hypervolume."""
    merits = comparable(study.goals().values)
    if aim != "front":
        places = rankdata(distance_to_ideal(merits, np.array(weights)), "min")
        return np.asarray(np.minimum.accumulate(places[plays], axis=1))
    counts, whole = np.arange(1, plays.shape[1] + 1), covered(1 - merits, np.array([len(merits)]))
    return np.array([100 * covered(1 - merits[rows], counts) / whole for rows in plays]).round()


@cached
def _rivals(study: Study, aim: str, weights: tuple[float, ...], *, progress: Progress) -> tuple[Array, Array]:
    goals, searches, rng = study.goals().values, [], np.random.default_rng(0)
    for seed in range(PLAYS):
        progress(seed / PLAYS)
        hunt = Search(study.matrix("decisions"), seed, aim=aim, weights=weights)
        for _ in range(RUNS):
            hunt.tell(rows := hunt.ask(), goals[rows])
        searches.append(hunt.found.evaluated)
    draws = [rng.choice(len(study), RUNS, replace=False) for _ in range(_RANDOM_PLAYS)]
    search, chance = (np.median(_scores(study, aim, weights, np.array(plays)), axis=0) for plays in (searches, draws))
    return search, chance
