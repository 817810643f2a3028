"""Prune's live view: four numbers, the tree before and after, and the rows on two goals."""

from dataclasses import replace

import numpy as np

from chunkviz.features.tree.messages import Front, Pole, PruneFacts, PruneParts
from chunkviz.features.tree.records import audit
from chunkviz.features.tree.records.reach import Reach, largest_splits, reach_of, reached
from chunkviz.features.tree.views import parts
from chunkviz.present.messages import Encoded, packed
from chunkviz.present.records import maps
from chunkviz.present.records.map_choice import own_view
from chunkviz.present.views import atlas
from chunkviz.present.views.delivery import View, menu
from chunkviz.project.cache import cached
from chunkviz.project.project import Project
from chunkviz.project.study import Study
from chunkviz.tables.cells import show_cells

_GOALS_LISTED = 4


def view(project: Project, saved: bool = False, hint: str = "") -> View[PruneFacts]:
    """`hint` is said for as long as the sliders stay where they are."""
    study, settings, views = project.study, replace(project.settings, prune=True), project.choices.views
    reach, goals = reach_of(study, settings, everything=saved), study.table.goals
    pairs = audit.goal_pairs(study)
    pair = own_view(views, "prune", "pair", 0, *range(len(pairs)))
    tree, path = reached(study, reach), own_view(views, "prune", "cut", "")
    splits = {*tree.lineage(tree.find(path))[:-1], *(largest_splits(tree, parts.SAVED_SPLITS) if saved else ())}
    pieces: PruneParts = {
        **parts.tree_parts(study, reach, settings),
        "pruningScores": parts.scores_part(study, reach, settings.rule),
        "plane": atlas.plane_part(study, maps.goal_plane(study, pairs[pair])),
        "names": atlas.names_part(study),
        "front": _front(study, pairs[pair]),
        "poles": Encoded(_poles(study, reach, pairs[pair], sorted(splits))),
    }
    choice = menu("pair", "Goals shown", pair, dict(enumerate(map(" × ".join, pairs))))
    facts: PruneFacts = {
        **parts.view_facts(study, reach, settings, [choice] if len(pairs) > 1 and not saved else []),
        "values": {**parts.slider_values(study, settings), "cut": path},
        "goals": goals[:_GOALS_LISTED],
        "hint": hint,
        "rule": settings.rule,
        "inDeviations": settings.wriggle_unit == "sd",
    }
    return View(facts, pieces)


@cached
def _front(study: Study, pair: tuple[str, ...]) -> Encoded[Front]:
    rows = study.goals().front
    # With more goals, some of the front lies off the line, which then needs a name.
    name = "front of these 2 goals" if len(study.table.goals) > 2 else ""
    edge = audit.front_edge(study, rows, pair)
    return Encoded({"rows": packed(rows, "i4"), "edge": packed(edge, "i4"), "edgeName": name})


def _in_pairs(cells: list[float | str]) -> list[str]:
    """Each west pole's cell is shown beside the east's."""
    return [text for at in range(0, len(cells), 2) for text in show_cells(cells[at : at + 2])]


def _poles(study: Study, reach: Reach, pair: tuple[str, ...], splits: list[int]) -> dict[int, list[Pole]]:
    table, tree, plane = study.table, reached(study, reach), maps.goal_plane(study, pair)
    rows = np.column_stack([tree.splits.west[splits], tree.splits.east[splits]]).ravel()
    goals = zip(*(_in_pairs(table.cells(name, rows).tolist()) for name in table.goals[:_GOALS_LISTED]), strict=True)
    (x, y), scores = (side.values for side in plane), study.goals().scores
    poles = [
        Pole(name=name, cells=[*cells, f"{scores[row]:.3f}"], x=float(x[row]), y=float(y[row]))
        for row, name, cells in zip(rows.tolist(), table.row_names(rows), goals, strict=True)
    ]
    return {int(node): poles[2 * at : 2 * at + 2] for at, node in enumerate(splits)}
