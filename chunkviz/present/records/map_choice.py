"""Which map a page shows, and its plane."""

from dataclasses import dataclass, replace
from typing import Any

from chunkviz.common import Progress, no_progress
from chunkviz.present.records import maps, neighbour_map, piles
from chunkviz.present.records.geography import compass, places_of
from chunkviz.project.cache import cached
from chunkviz.project.project import Project
from chunkviz.project.settings import Settings
from chunkviz.project.study import Study

KINDS = ("neighbours", "fastmap", "pca", "columns", "goals")
_RANKED_ROWS = 2_000


@dataclass(frozen=True)
class MapChoice:
    kind: str
    settings: Settings
    """Untrimmed. They say which columns count, and give FastMap's axes their seed."""
    axes: tuple[str, ...] = ()
    """The two columns, where the user has a choice."""
    controls: tuple[str, str] = ("x", "y")
    """What a link calls those two."""
    parts_piles: bool = False
    """Whether rows that lie on one spot, as those of a designed grid do, are moved a little apart."""

    def plane(self, study: Study, progress: Progress = no_progress) -> maps.Plane:
        plane = self.exact_plane(study, progress)
        return piles.parted(study, plane) if self.parts_piles else plane

    def exact_plane(self, study: Study, progress: Progress = no_progress) -> maps.Plane:
        if self.axes:
            return _two_columns(study, self.axes[0], self.axes[1])
        if self.kind == "goals":
            return maps.goal_plane(study, tuple(study.table.goals))
        if self.kind == "neighbours":
            return neighbour_map.mapped(study, self.settings.space, progress).plane
        if self.kind == "pca":
            return maps.pca_plane(study, self.settings.space)
        return maps.fastmap_plane(study, self.settings)


@cached
def _two_columns(study: Study, first: str, second: str) -> maps.Plane:
    """A longitude and a latitude are drawn as on any map, whichever was named first. One column makes a strip."""
    if first == second:
        return maps.column_axis(study, first), maps.strip(len(study))
    if (found := compass(study.table, first, second)) is None:
        return maps.column_axis(study, first), maps.column_axis(study, second)
    across = maps.Axis(found.longitude, found.longitudes)
    return maps.with_longitudes(across), maps.Axis(found.latitude, found.latitudes, stretch=found.stretch)


def own_view(views: dict[str, dict[str, Any]], page: str, name: str, usual: Any, *allowed: Any) -> Any:
    """One of a page's own controls, as the project stores it. A file may hold anything there."""
    value = views.get(page, {}).get(name)
    return value if type(value) is type(usual) and (not allowed or value in allowed) else usual


def own_column(project: Project, page: str, control: str) -> str | None:
    """The column that one of a page's controls names, if the table still has it."""
    shown = project.by_shown_name({own_view(project.choices.views, page, control, ""): None})
    return next((name for name in shown if project.table.kinds[name] != "empty"), None)


def kinds_for(study: Study) -> list[str]:
    return [kind for kind in KINDS if kind != "goals" or study.table.goals]


def axes_for(study: Study, kind: str) -> list[str]:
    """The columns among which the user may choose two; none if this kind of map leaves no choice."""
    table = study.table
    if kind == "columns":
        return [name for name in table.kinds if table.kinds[name] != "empty"]
    return table.goals if kind == "goals" and len(table.goals) > 2 else []


@cached
def _usual_axes(study: Study, kind: str) -> tuple[str, ...]:
    table, offered = study.table, axes_for(study, kind)
    if (places := places_of(table)) and set(places) <= set(offered):
        return places
    return tuple(([name for name in offered if table.roles[name] != "label"] * 2)[:2])


def map_choice(project: Project, page: str, study: Study | None = None, usual: MapChoice | None = None) -> MapChoice:
    """As the page's controls say. `study` stands in for the project's, and `usual` for our own defaults.

    `usual` may leave its kind or its axes empty. Its axes are those of the map of two columns.
    """
    study, usual = study or project.study, usual or MapChoice("", project.settings.untrimmed())
    kind = own_view(project.choices.views, page, "map", "", *kinds_for(study)) or usual.kind
    kind = kind or ("neighbours" if neighbour_map.beats_flat(study, usual.settings.space) else "fastmap")
    if not (offered := axes_for(study, kind)):
        return replace(usual, kind=kind, axes=())
    chosen = (own_column(project, page, control) for control in usual.controls)
    others = usual.axes if kind == "columns" and usual.axes else _usual_axes(study, kind)
    x, y = (str(name if name in offered else other) for name, other in zip(chosen, others, strict=True))
    upright = _two_columns(study, x, y)[1]
    is_turned = upright.stretch and upright.title == x
    return replace(usual, kind=kind, axes=(y, x) if is_turned else (x, y))


@cached
def _usual_decisions(study: Study) -> tuple[str, ...]:
    """The two numbers with the most values."""
    table, top, names = study.table, study.table.frame.head(_RANKED_ROWS), study.columns("decisions")
    ranked = sorted(names, key=lambda name: (not table.is_quantity(name), -top[name].nunique()))
    return tuple(sorted(ranked[:2], key=names.index)) if len(ranked) > 1 else ()


def decisions_choice(
    project: Project, page: str, controls: tuple[str, str] = ("x", "y"), few: int = 2, study: Study | None = None
) -> MapChoice:
    """For a page that is about the decisions, whatever is clustered on, and on which single rows are picked.

    With up to `few` decisions it opens on two of them.
    """
    study, settings = study or project.study, replace(project.settings.untrimmed(), space="decisions")
    axes = _usual_decisions(study)
    kind = "columns" if axes and len(study.columns("decisions")) <= few else ""
    return map_choice(project, page, study, MapChoice(kind, settings, axes, controls, parts_piles=True))
