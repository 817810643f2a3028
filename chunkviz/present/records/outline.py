"""A tree in words: names, reasons, the text trace and JSON."""

import json
from typing import Any

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.tree import Status, Tree
from chunkviz.project.study import ChunkTree, Clustering
from chunkviz.tables.table import Table

REASONS = {
    Status.SPLIT: "split in two",
    Status.SMALL: "fewer rows than minSize",
    Status.DEEP: "at the depth limit",
    Status.IDENTICAL: "all rows identical",
    Status.ENOUGH_LEAVES: "enough leaves",
    Status.PRUNED: "pruned",
}
_REASON_OF = [REASONS[status] for status in Status]


def reasons(tree: Tree[Any], nodes: Array) -> list[str]:
    return [_REASON_OF[status] for status in tree.status[nodes].tolist()]


def node_names(tree: Tree[Any], nodes: Any) -> list[str]:
    """'leaf 7', 'pruned branch', or a branch by the leaves below it."""
    before = np.cumsum(np.append(0, tree.leaf_number[tree.leaves] >= 0))
    first = before[np.searchsorted(tree.start[tree.leaves], tree.start[nodes])]
    last = before[np.searchsorted(tree.start[tree.leaves], tree.stop[nodes])] - 1
    names = []
    for node, status, low, high in zip(nodes, tree.status[nodes].tolist(), first.tolist(), last.tolist(), strict=True):
        if status == Status.PRUNED:
            names.append("pruned branch")
        elif status != Status.SPLIT:
            names.append(f"leaf {low}")
        else:
            names.append("all rows" if node == 0 else f"leaves {low}–{high}" if high > low else f"above leaf {low}")
    return names


def node_name(tree: Tree[Any], node: int) -> str:
    return node_names(tree, [node])[0]


def trace(tree: Tree[Any], most: int | None = None) -> list[str]:
    """The classic trace: a line a node, indented by depth, with a full stop after a leaf."""
    endings = {Status.SPLIT: "", Status.PRUNED: ". pruned"}
    nodes = zip(tree.depth[:most].tolist(), tree.size[:most].tolist(), tree.status[:most].tolist(), strict=True)
    return [f"{'|.. ' * depth}{size}{endings.get(status, '.')}" for depth, size, status in nodes]


def tree_json(clustering: Clustering, table: Table | None = None) -> str:
    """Given the table, rows have their numbers in the file, whatever a filter left out."""
    tree = clustering.tree
    numbers = np.arange(len(tree.order)) if table is None else table.row_numbers(np.arange(len(table)))
    root = _node_record(tree, numbers, 0, "")
    return json.dumps({"settings": clustering.settings.in_force(len(tree.order)), "root": root})


def _node_record(tree: ChunkTree, numbers: Array, node: int, path: str) -> dict[str, Any]:
    status = Status(tree.status[node])
    record = {"path": path, "depth": len(path), "size": int(tree.size[node]), "status": status.name.lower()}
    if status != Status.SPLIT:
        number = int(tree.leaf_number[node])
        return record | {"leaf": number if number >= 0 else None, "rows": np.sort(numbers[tree.rows(node)]).tolist()}
    return record | {
        "west_pole": int(numbers[tree.splits.west[node]]),
        "east_pole": int(numbers[tree.splits.east[node]]),
        "cut": float(tree.splits.cut[node]),
        "west": _node_record(tree, numbers, tree.left[node], path + "W"),
        "east": _node_record(tree, numbers, tree.right[node], path + "E"),
    }
