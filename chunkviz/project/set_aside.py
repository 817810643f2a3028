"""A study in which the outcome keeps its role, and takes no part in the distance."""

from collections.abc import Hashable
from dataclasses import dataclass

from chunkviz.project.study import Study


@dataclass(frozen=True, eq=False, kw_only=True)
class _Without(Study):
    column: str
    full_key: Hashable
    """Of the study that has the column."""

    def columns(self, space: str) -> list[str]:
        kinds = self.table.decisions, self.table.goals
        decisions, goals = ([name for name in names if name != self.column] for names in kinds)
        return (goals or decisions) if space == "goals" else (decisions or goals)


def without(study: Study, column: str, space: str) -> Study:
    """The same study, with all that was worked out, if the column is not clustered on or is the only one."""
    if column not in study.columns(space) or len(study.table.decisions) + len(study.table.goals) == 1:
        return study
    return _Without(study.table, study.cache, (study.key, "without", column), column=column, full_key=study.key)


def with_every_column(study: Study) -> Study:
    """For choosing among rows and searching for better ones, which an outcome must not change."""
    return Study(study.table, study.cache, study.full_key) if isinstance(study, _Without) else study
