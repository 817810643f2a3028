"""Explore's live view: the tree, the map and one split."""

import math
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from plotly.colors import sample_colorscale

from chunkviz.common import Array
from chunkviz.engine.pruning import prune
from chunkviz.engine.tree import Status
from chunkviz.features.tree.figures import parts
from chunkviz.features.tree.figures.parts import View, menu, own_view
from chunkviz.features.tree.messages import (
    AheadParts,
    Directory,
    ExploreFacts,
    ExploreParts,
    Heat,
    LeavesData,
    MapPoints,
    Menu,
    MenuName,
    SplitPoints,
    TintedCloud,
    TreeFacts,
)
from chunkviz.features.tree.records import profiles
from chunkviz.features.tree.records.reach import Reach, counts_within, largest_splits, reach_of, reached
from chunkviz.present.figures import base
from chunkviz.present.figures.palette import COLOURS, DIVERGING, GREY, SEQUENTIAL, SYMBOLS, category_style
from chunkviz.present.messages import Encoded, packed
from chunkviz.present.records import maps
from chunkviz.project.cache import cached
from chunkviz.project.grouping import Grouping
from chunkviz.project.groups import grouped as groups
from chunkviz.project.project import Project
from chunkviz.project.settings import Settings
from chunkviz.project.study import DRAWN_ROWS, ChunkTree, Study, sample_of
from chunkviz.tables.showing import first_clauses, labels
from chunkviz.tables.table import Table

GROUPS = "groups"
"""In a link, in place of a column to colour by. The project stores it as True, which no column is called."""
_LEGEND_ENTRIES, _SHADES, _EXTRA_ROWS = 12, 24, 200
_ROOT_ROWS, _SPLIT_ROWS = 1_000, 600
"""Few enough for SVG, which starts sooner than WebGL."""
_SMALL_TABLE, _COLOURS_AHEAD = 1_000, 16
_SIDES: tuple[MenuName, ...] = "x", "y"
_LABEL_LETTERS = 60
_MAPS = {"fastmap": "FastMap axes", "pca": "PCA", "columns": "two columns", "goals": "goals"}


@dataclass(frozen=True)
class Map:
    """What the map shows."""

    kind: str
    axes: tuple[str, ...]
    """The two columns, where the user has a choice."""
    colour: str | Grouping | None
    """A column, the groups, or else the leaves."""

    def plane(self, study: Study, reach: Reach) -> maps.Plane:
        if self.axes:
            return maps.column_axis(study, self.axes[0]), maps.column_axis(study, self.axes[1])
        if self.kind == "goals":
            return maps.goal_plane(study, tuple(study.table.goals))
        if self.kind == "pca":
            return maps.pca_plane(study, reach.grown.space)
        return maps.fastmap_plane(study, reach.grown)

    def colouring(self, study: Study, reach: Reach) -> maps.Colouring | None:
        if isinstance(self.colour, Grouping):
            found = groups.grouped(study, reach.grown, self.colour)
            if found.all_labels.min() >= 0:
                return maps.Colouring("group", found.labels, categories=found.names)
            names = (*found.names, groups.MOSTLY_BLANK)
            return maps.Colouring("group", found.all_labels % len(names), categories=names)
        return None if self.colour is None else maps.column_colouring(study, self.colour)


def _map_of(project: Project) -> tuple[Map, list[Menu]]:
    """The user's choice, and the menus that change it. A menu gives a column by its position, as a link does."""
    table, views = project.table, project.choices.views
    shown = dict(zip(project.original.table.kinds, table.kinds, strict=True))
    usable = {name: at for at, name in enumerate(table.kinds) if table.kinds[name] != "empty"}
    kinds = {kind: title for kind, title in _MAPS.items() if kind != "goals" or table.goals}
    kind = own_view(views, "explore", "map", "fastmap", *kinds)

    def chosen(control: str, offered: dict[str, int]) -> str | None:
        name = shown.get(own_view(views, "explore", control, ""))
        return name if name in offered else None

    column, by_group = chosen("colour", usable), own_view(views, "explore", "colour", False)
    colours = {None: "leaf", GROUPS: "group"} | {at: name for name, at in usable.items()}
    colour = GROUPS if by_group else usable.get(column or "")
    menus, axes = [menu("map", "Map of", kind, kinds), menu("colour", "Colour by", colour, colours, "colour: ")], []
    if kind == "columns" or (kind == "goals" and len(table.goals) > 2):
        offered = {name: at for name, at in usable.items() if kind == "columns" or name in table.goals}
        usual = [name for name in offered if table.roles[name] != "label"] * 2
        titles = {at: name for name, at in offered.items()}
        for side, default in zip(_SIDES, usual, strict=False):
            axes.append(chosen(side, offered) or default)
            menus.append(menu(side, f"{side} axis", offered[axes[-1]], titles, f"{side}: "))
    return Map(kind, tuple(axes), (project.choices.grouping or Grouping()) if by_group else column), menus


def view(project: Project, saved: bool = False) -> View[ExploreFacts]:
    """A saved view holds all that its sliders and clicks can ask for; the app's holds what is selected."""
    study, settings, selection = project.study, project.settings, project.choices.selection
    reach, (shown, menus) = reach_of(study, settings, everything=saved), _map_of(project)
    tree, places, lasso = reached(study, reach), study.grown(reach.grown).places, project.lasso
    row = None if selection.row is None or len(lasso) else project.table.position_of(selection.row)
    pieces = ExploreParts(**parts.tree_parts(study, reach, settings), points=_points(study, reach, shown), splits={})

    path, rows = _selected(project, reach, row, lasso)
    rows = rows if len(rows) * DRAWN_ROWS < _EXTRA_ROWS * len(study) else rows[:0]  # else the sample has enough of them
    extra = np.setdiff1d(np.append(sample_of(rows, _EXTRA_ROWS), [] if row is None else row), study.drawn()).astype(int)
    if len(extra):
        pieces["extra"] = Encoded(_cloud(study, reach, shown, extra))
    if saved:
        pieces["directory"] = Encoded(directory(study.table, np.append(study.drawn(), extra)))
    most = {path: _most_drawn(path) for path in ("", path) if tree.status[0] == Status.SPLIT}
    for node in largest_splits(tree, parts.SAVED_SPLITS) if saved else ():
        share = max(40, math.ceil(4 * _SPLIT_ROWS * tree.size[node] / len(study)))
        most.setdefault(tree.path(node), min(share, _SPLIT_ROWS))
    pieces["splits"] = {path: _split(study, reach, path, count) for path, count in most.items()}
    if len(lasso):
        splits = [maps.projection(study, reach.grown, path, count).rows for path, count in most.items()]
        drawn = np.intersect1d(lasso, np.concatenate([study.drawn(), extra, *splits]))
        counts = counts_within(tree, places[lasso])
        pieces["lasso"] = Encoded({"rows": packed(drawn, "i4"), "counts": packed(counts, "i4")})

    clustered = study.columns(settings.space)
    facts: ExploreFacts = {
        **parts.view_facts(study, reach, settings, [] if saved else menus),
        "values": {
            **parts.slider_values(study, settings),
            "node": selection.node,
            "row": row,
            "tree": own_view(project.choices.views, "explore", "tree", "bars", "links", "text"),
            "map": menus[0]["value"],
            "colour": menus[1]["value"],
        },
        "title": study.table.name,
        "columns": len(clustered),
        "space": "goal" if clustered == study.table.goals else "decision",
        "hasNames": study.table.name_column is not None,
    }
    return View(facts, pieces)


def directory(table: Table, rows: Array) -> Directory:
    """It holds no more of a label than the row's name shows."""
    cells = [] if table.name_column is None else table.frame[table.name_column].take(rows).astype("str").fillna("")
    return {"labels": [cell[:_LABEL_LETTERS] for cell in cells], "numbers": packed(table.row_numbers(rows), "i4")}


def _most_drawn(path: str) -> int:
    return _SPLIT_ROWS if path else _ROOT_ROWS


def ahead(project: Project) -> View[TreeFacts]:
    """What the next click is likely to need: the largest splits and, of a small table, the other maps."""
    study, shown = project.study, _map_of(project)[0]
    reach = reach_of(study, project.settings)
    pieces = AheadParts(splits=_largest_splits(study, reach), maps={})
    if len(study) <= _SMALL_TABLE and not shown.axes and not isinstance(shown.colour, Grouping):
        columns = enumerate(islice(study.table.kinds.items(), _COLOURS_AHEAD))
        colours: dict[object, str] = {None: "null"}
        colours |= {name: str(at) for at, (name, kind) in columns if kind != "empty"}
        others = [Map(shown.kind, (), name) for name in (None, *study.table.kinds) if name in colours]
        others += [replace(shown, kind=kind) for kind in ("fastmap", "pca") if shown.colour in colours]
        for other in others:
            pieces["maps"].setdefault(other.kind, {})[colours[other.colour]] = _points(study, reach, other)
    return View(TreeFacts(treeDigest=parts.tree_part(study, reach).digest), pieces)


@cached
def _largest_splits(study: Study, reach: Reach) -> dict[str, Encoded[SplitPoints]]:
    tree = reached(study, reach)
    paths = map(tree.path, largest_splits(tree, 63 if len(study) <= DRAWN_ROWS else 31))
    return {path: _split(study, reach, path, _most_drawn(path)) for path in paths}


def _selected(project: Project, reach: Reach, row: int | None, lasso: Array) -> tuple[str, Array]:
    """The path of the split to show, and the rows that are lit."""
    study, settings = project.study, project.settings
    if not len(lasso) and row is None and not project.choices.selection.node:
        return "", lasso
    values, places = parts.slider_values(study, settings), study.grown(reach.grown).places
    tree = reached(study, reach).trimmed(values["minSize"], values["depth"])
    if settings.prune:
        tree = prune(tree, study.goals().values.__getitem__, study.rule(settings))[0]
    if len(lasso):
        node = _lowest_holding(tree, places[lasso])
    else:
        node = tree.find(project.choices.selection.node) if row is None else int(tree.leaf_at(places[row]))
    path = tree.path(node)
    return path if tree.status[node] == Status.SPLIT else path[:-1], lasso if len(lasso) else tree.rows(node)


def _lowest_holding(tree: ChunkTree, places: Array) -> int:
    return int(np.flatnonzero((tree.start <= places.min()) & (tree.stop > places.max()))[-1])


def rows_in_lasso(project: Project, xs: list[float], ys: list[float], hidden: list[int]) -> Array:
    """Every row inside the outline, drawn or not, but for those of the legend's hidden entries."""
    study, shown = project.study, _map_of(project)[0]
    reach = reach_of(study, project.settings)
    rows = maps.rows_inside(shown.plane(study, reach), xs, ys)
    if (colouring := shown.colouring(study, reach)) and colouring.categories:
        return rows[~np.isin(_legend_entries(colouring, rows), hidden)]
    return rows


def _legend_entries(colouring: maps.Colouring, rows: Array) -> Array:
    return np.asarray(np.minimum(colouring.values[rows], _LEGEND_ENTRIES))


def _ends(colouring: maps.Colouring) -> tuple[float, float]:
    known = colouring.values[np.isfinite(colouring.values)]
    return (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)


def _shades(colouring: maps.Colouring, values: Array) -> Array:
    low, high = _ends(colouring)
    return np.asarray((values / 2 - low / 2) / (high / 2 - low / 2 or 1) * (_SHADES - 1))


def _cloud(study: Study, reach: Reach, shown: Map, rows: Array) -> TintedCloud:
    x, y = (side.values[rows] for side in shown.plane(study, reach))
    tint = np.zeros(len(rows))
    if colouring := shown.colouring(study, reach):
        tint = _legend_entries(colouring, rows) if colouring.categories else _shades(colouring, colouring.values[rows])
    return {**parts.cloud(study, reach, rows, x, y), "tint": packed(np.nan_to_num(tint, nan=-1).round(), "i1")}


@cached
def _points(study: Study, reach: Reach, shown: Map) -> Encoded[MapPoints]:
    rows = study.drawn()
    points = MapPoints(**_cloud(study, reach, shown, rows), axes=base.plane_axes(shown.plane(study, reach), rows))
    if (colouring := shown.colouring(study, reach)) and colouring.categories:
        names = colouring.categories
        styles = [category_style(code) for code in range(min(len(names), _LEGEND_ENTRIES))]
        titles = [base.literal(first_clauses(name, 32)) for name in names]
        legend = [(title, COLOURS[at], SYMBOLS[at]) for title, at in zip(titles, styles, strict=False)]
        points["legend"] = legend + ([("others", GREY, "circle")] if len(names) > _LEGEND_ENTRIES else [])
    elif colouring:
        marks, texts = zip(*colouring.ticks, strict=True)
        points["shades"] = sample_colorscale(_rgb_scale(), _SHADES)
        points["ticks"] = {"tickvals": _shades(colouring, np.array(marks)).tolist(), "ticktext": texts}
    return Encoded(points)


def _rgb_scale() -> list[list[object]]:
    return [[at, f"rgb{tuple(bytes.fromhex(str(colour)[1:]))}"] for at, colour in SEQUENTIAL]


@cached
def _split(study: Study, reach: Reach, path: str, most: int) -> Encoded[SplitPoints]:
    split = maps.projection(study, reach.grown, path, most)
    along, off = split.along.astype(np.float32), split.off.astype(np.float32)
    points: SplitPoints = {
        **parts.cloud(study, reach, split.rows, along, off, split.names),
        "cut": split.cut,
        "edges": packed(split.bar_edges, "f4"),
        "counts": packed(split.bar_counts, "i4"),
        "across": base.padded(split.bar_edges, 0.02),
        "up": base.padded(np.append(off, [0, 0.1 * split.cut]), 0.08),
    }
    return Encoded(points)


@cached
def leaves_data(study: Study, settings: Settings) -> Encoded[LeavesData]:
    clustering = study.clustering(settings)
    tree, heat = clustering.tree, profiles.heat(study, clustering)
    limits = [f"the {len(heat.leaves)} largest leaves"] if len(heat.leaves) < len(tree.leaves) else []
    if len(heat.names) < heat.feature_count:
        limits.append(f"the {len(heat.names)} columns that vary most")
    cells: Heat = {
        "names": heat.names,
        "narrow": labels(heat.titles, 18),
        "wide": labels(heat.titles, 32),
        "effects": heat.effects.round(2).tolist(),
        "means": heat.means,
        "scale": DIVERGING,
        "paths": list(map(tree.path, heat.leaves)),
        "leaves": len(tree.leaves),
        "aside": "; ".join(limits) or "each leaf's mean against the table's",
    }
    return Encoded({"heat": cells})
