"""Prune's live view: four numbers, the tree before and after, and the rows on two goals."""

from dataclasses import replace

import numpy as np

from chunkviz.features.tree.figures import parts
from chunkviz.features.tree.figures.parts import View, own_view
from chunkviz.features.tree.messages import GoalPoints, Pole, PruneFacts, PruneParts
from chunkviz.features.tree.records import audit
from chunkviz.features.tree.records.reach import Reach, largest_splits, reach_of, reached
from chunkviz.present.figures import base
from chunkviz.present.messages import Encoded, packed
from chunkviz.present.records import maps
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
        "tree": parts.tree_part(study, reach),
        "pruningScores": parts.scores_part(study, reach, settings.rule),
        "points": _points(study, reach, pairs[pair]),
        "poles": Encoded(_poles(study, reach, pairs[pair], sorted(splits))),
    }
    menu = parts.menu("pair", "Goals shown", pair, dict(enumerate(map(" × ".join, pairs))))
    facts: PruneFacts = {
        **parts.view_facts(study, reach, settings, [menu] if len(pairs) > 1 and not saved else []),
        "values": {**parts.slider_values(study, settings), "cut": path},
        "goals": goals[:_GOALS_LISTED],
        "hint": hint,
        "rule": settings.rule,
        "inDeviations": settings.wriggle_unit == "sd",
    }
    return View(facts, pieces)


@cached
def _points(study: Study, reach: Reach, pair: tuple[str, ...]) -> Encoded[GoalPoints]:
    rows, plane = study.drawn(), maps.goal_plane(study, pair)
    on_front = np.isin(rows, study.goals().front)
    edge = np.searchsorted(rows, audit.front_edge(study, rows[on_front], pair))
    points: GoalPoints = {
        **parts.cloud(study, reach, rows, plane[0].values[rows], plane[1].values[rows]),
        "axes": base.plane_axes(plane, rows),
        "onFront": packed(on_front, "u1"),
        "edge": edge.tolist(),
        # With more goals, some of the front lies off the line, which then needs a name.
        "edgeName": "front of these 2 goals" if len(study.table.goals) > 2 else "",
    }
    return Encoded(points)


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
