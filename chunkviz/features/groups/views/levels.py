"""The groups' levels, for the slider above their map."""

from dataclasses import replace

from chunkviz.common import Progress, no_progress
from chunkviz.features.groups.figures import charts
from chunkviz.features.groups.messages import ChosenLevel, GroupLevels
from chunkviz.present.messages import Encoded, PaintedFacts, packed
from chunkviz.present.views.delivery import View
from chunkviz.project.cache import cached
from chunkviz.project.groups.grouped import Grouped
from chunkviz.project.study import Study


def with_levels(
    view: View[PaintedFacts], study: Study, found: Grouped, progress: Progress = no_progress
) -> View[PaintedFacts]:
    """`study` is the project's."""
    levels, chosen = _parts(study, found.nameless, progress)
    return replace(view, parts={**view.parts, "levels": levels, "chosen": chosen})


@cached
def _parts(
    study: Study, found: Grouped, progress: Progress = no_progress
) -> tuple[Encoded[GroupLevels], Encoded[ChosenLevel]]:
    levels, kept = found.levels(study, progress), found.table_of(study).kept
    cells, numbers = levels.cells if kept is None else levels.cells[kept], range(max(levels.counts))
    part = GroupLevels(
        counts=list(levels.counts),
        best=levels.best,
        cells=packed(cells, "u1" if levels.tables.shape[1] <= 2**8 else "i4"),
        tables=[packed(table, "i2") for table in levels.tables],
        looks=[charts.group_look(group, f"group {group}") for group in numbers],
        lands=[charts.group_land(group) for group in numbers],
    )
    return Encoded(part), Encoded(ChosenLevel(level=levels.chosen, count=found.division.count))
