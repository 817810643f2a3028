"""The groups' levels, for the slider above their map."""

import itertools
from dataclasses import replace

import numpy as np

from chunkviz.common import Array, Progress, no_progress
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
    levels, chosen = _levels(study, found.nameless, progress), _chosen(study, found)
    return replace(view, parts={**view.parts, "levels": levels, "chosen": chosen})


@cached
def _levels(study: Study, found: Grouped, progress: Progress = no_progress) -> Encoded[GroupLevels]:
    levels, kept = found.levels(study, progress), found.table_of(study).kept
    cells = levels.cells if kept is None else levels.cells[kept]
    part = GroupLevels(
        counts=list(levels.counts),
        best=levels.best,
        cells=packed(cells, "u1" if levels.tables.shape[1] <= 2**8 else "i4"),
        tables=[packed(table, "i2") for table in levels.tables],
    )
    return Encoded(part)


@cached
def _chosen(study: Study, found: Grouped) -> Encoded[ChosenLevel]:
    """The cards stay while the slider is held. So only a group that is a card's has that card's number and name."""
    levels, count = found.levels(study), found.division.count
    cards = charts.map_painting(found.labels, found.names)
    is_grouped = levels.cells >= 0
    pairs = levels.cells[is_grouped].astype(int) * count + found.all_labels[is_grouped]
    held = np.bincount(pairs, minlength=levels.tables.shape[1] * count).reshape(-1, count)
    styles = [_styles(table, held) for table in levels.tables]
    others = range(max(map(max, styles)) + 1 - count)
    looks = [*cards.looks, *(charts.group_look(colour, "") for colour in others)]
    for place, look in enumerate(looks):
        look["land"] = place
    lands = [*cards.lands, *(charts.unnumbered_land(colour) for colour in others)]
    note = " ".join(found.level_notes)
    return Encoded(ChosenLevel(level=levels.chosen, count=count, note=note, styles=styles, looks=looks, lands=lands))


def _styles(table: Array, held: Array) -> list[int]:
    """For each of a level's groups, its card if it has that card's rows, or else the number of cards plus a colour.

    A card's colour passes to the group that has most of its rows. `table` is (cells,), and `held` (cells, cards).
    """
    cards = held.shape[1]
    shared = np.zeros((table.max() + 1, cards), int)
    np.add.at(shared, table, held)
    fresh, styles = itertools.count(cards), []
    for group, card in enumerate(shared.argmax(axis=1).tolist()):
        if shared[group].sum() == shared[group, card] == shared[:, card].sum():
            styles.append(card)
        else:
            styles.append(cards + (card if shared[:, card].argmax() == group else next(fresh)))
    return styles
