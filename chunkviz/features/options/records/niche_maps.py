"""Where a shortlist's niches lie: on two goals, and along every goal at once."""

from dataclasses import dataclass

from chunkviz.common import Array
from chunkviz.engine.goals import goal_range, merit
from chunkviz.features.options.records.cards import Shortlist
from chunkviz.present.words import cells_of
from chunkviz.project.study import Study, sample_of

_NICHE_LINES = 40


def usual_pair(study: Study) -> tuple[str, str]:
    """The first two goals. One goal stands over the first decision."""
    goals = study.table.goals
    return (goals[0], goals[1]) if len(goals) > 1 else (study.columns("decisions")[0], goals[0])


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
    table, goals, rows = study.table, study.goals().values, shortlist.pool.rows
    ends = [
        cells_of(table, name, rows[[costs.argmin(), costs.argmax()]])
        for name, costs in zip(table.goals, goals[rows].T, strict=True)
    ]
    bounds, (best, worst) = goal_range(goals[rows]), map(list, zip(*ends, strict=True))
    members = [merit(goals[sample_of(card.option.members, _NICHE_LINES)], bounds) for card in shortlist.cards]
    return GoalProfiles(table.goals, best, worst, merit(goals[shortlist.rows], bounds), members)
