"""All that the report on a shortlist says and draws."""

from dataclasses import dataclass

from chunkviz.features.options.records import niche_maps
from chunkviz.features.options.records.cards import Shortlist
from chunkviz.features.options.records.drivers import GoalDrivers, goal_drivers
from chunkviz.features.options.records.weighing import Weighing, weigh
from chunkviz.present.records.filtered import RowFilter, row_filter
from chunkviz.present.records.map_choice import MapChoice
from chunkviz.present.records.maps import Plane
from chunkviz.present.records.value_axes import value_axis
from chunkviz.present.words import wild_sentences
from chunkviz.project.limits import in_force, in_words
from chunkviz.project.project import Project
from chunkviz.project.set_aside import with_every_column
from chunkviz.project.study import Study
from chunkviz.project.weights import weights_of


@dataclass(frozen=True, eq=False)
class OptionsReport:
    title: str
    shortlist: Shortlist
    weighing: Weighing
    drivers: list[GoalDrivers]
    study: Study
    in_goals: Plane
    in_decisions: MapChoice
    profiles: niche_maps.GoalProfiles
    settings: list[tuple[str, str]]
    filter: RowFilter | None
    wild: list[str]
    """A sentence on each goal value that may be a slip."""


def options_report(project: Project, shortlist: Shortlist, plane: Plane | None = None) -> OptionsReport:
    """`plane` is the goal chart's, if not the usual one."""
    study, table = with_every_column(project.study), project.table
    limits = in_force(project.limits)
    x, y = plane or (value_axis(study, n, shortlist.pool.qualifies) for n in niche_maps.usual_pair(study, shortlist))
    settings = [
        ("Goals", "; ".join(f"{table.roles[name].replace('ize', 'ise')} {name}" for name in table.goals)),
        ("Decisions", "; ".join(table.decisions) or "none"),
        ("Limits", "; ".join(in_words(table, name, limit) for name, limit in limits.items()) or "none"),
        ("Options differ in", shortlist.pool.space),
        ("Seed", str(project.settings.random_state)),
    ]
    return OptionsReport(
        project.title,
        shortlist,
        weigh(study, shortlist, weights_of(project)),
        goal_drivers(study, limits),
        study,
        (x, y),
        niche_maps.decision_map(project),
        niche_maps.goal_profiles(study, shortlist),
        settings,
        row_filter(project),
        wild_sentences(table, shortlist.wild),
    )
