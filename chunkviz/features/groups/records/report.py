"""All that a report on the groups needs, as one record."""

from dataclasses import dataclass

from chunkviz.common import Array, Progress, no_progress, part_of
from chunkviz.features.groups.records import cards, planes, reasons
from chunkviz.features.groups.records.answers import Battery, batteries
from chunkviz.features.groups.records.cards import Explained
from chunkviz.features.groups.records.columns import Summary
from chunkviz.features.groups.records.times import Timeline, calendars, timeline
from chunkviz.present.records.filtered import RowFilter, row_filter
from chunkviz.present.records.map_choice import MapChoice
from chunkviz.present.records.shares import shares
from chunkviz.project.project import Project
from chunkviz.project.study import Study
from chunkviz.tables.preparation import Preparation

_MOST_BORDERS, _MOST_DATES = 6, 4


@dataclass(frozen=True, eq=False)
class Provenance:
    """How the groups came about."""

    seed: int
    columns: list[tuple[str, float, Preparation]]
    """Each with its share of the distance, the largest first."""
    n_groups: int | None
    actions: list[str]
    named: int
    filter: RowFilter | None
    notes: list[str]


@dataclass(frozen=True, eq=False)
class GroupsReport:
    title: str
    answer: reasons.Answer
    map: planes.GroupMap
    study: Study
    choice: MapChoice
    labels: Array
    cards: list[cards.GroupCard]
    explained: Explained | None
    outcomes: list[Summary]
    borders: list[reasons.Border]
    has_more_borders: bool
    alternatives: reasons.Alternatives | None
    provenance: Provenance
    batteries: list[Battery]
    timelines: list[Timeline]

    @property
    def names(self) -> list[str]:
        return [card.name for card in self.cards]


def groups_report(project: Project, progress: Progress = no_progress) -> GroupsReport:
    def step(number: int) -> Progress:
        return part_of(progress, number, 4)

    found = project.find_groups(step(0))
    study, table = found.study_of(project.study), found.table_of(project.study)
    choice, pairs, share = (
        planes.groups_choice(project, found),
        reasons.nearest_pairs(found),
        shares(study, found.space),
    )
    choice.plane(study, step(1))
    provenance = Provenance(
        found.seed,
        [(name, share[name], table.preparation(name)) for name in sorted(share, key=lambda name: -share[name])],
        found.grouping.n_groups,
        [edit.action for edit in found.grouping.edits if edit not in found.set_aside],
        sum(map(bool, found.named_by)),
        row_filter(project),
        project.study.notes(),
    )
    chosen = cards.explained(project, found)
    return GroupsReport(
        project.title,
        reasons.answer(project.study, found),
        planes.group_map(study, found, choice),
        study,
        choice,
        found.labels,
        cards.cards(study, found, list(range(found.division.count)), step(2), chosen),
        chosen,
        cards.beside(cards.by_group(study, found).outcomes, chosen),
        [reasons.border(study, found, *pair) for pair in pairs[:_MOST_BORDERS]],
        len(pairs) > _MOST_BORDERS,
        reasons.alternatives(study, found, step(3)),
        provenance,
        batteries(project.study, found),
        [timeline(study, found, name, one.usual) for name, one in list(calendars(study).items())[:_MOST_DATES]],
    )
