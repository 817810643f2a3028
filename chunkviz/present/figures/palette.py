"""Colours that read on a light and on a dark page, and the rule that gives a niche its own."""

from typing import Any

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.tree import Tree
from chunkviz.present.theme import THEME, faded

ACCENT, SECOND, LOST = THEME["ACCENT"], THEME["SECOND"], THEME["LOST"]
INK, GREY, SHADE, DARK, LIGHT = THEME["INK"], THEME["GREY"], THEME["SHADE"], THEME["DARK"], THEME["LIGHT"]
GRID = faded(SHADE, 0.16)
SEQUENTIAL = [[0, "#5b4bc4"], [0.5, "#22a7a0"], [1, "#e8c031"]]
DIVERGING = [[0, faded(ACCENT, 1)], [0.5, "rgba(150,150,150,0.06)"], [1, faded(SECOND, 1)]]

_HUE_TURNS = 4
_SHADES = ((0.68, "circle"), (0.57, "diamond"), (0.79, "square"))


def _from_oklch(lightness: float, chroma: float, degrees: float) -> str:
    lab = np.array([lightness, chroma * np.cos(np.radians(degrees)), chroma * np.sin(np.radians(degrees))])
    cones = (np.array([[1, 0.39634, 0.21580], [1, -0.10556, -0.06385], [1, -0.08948, -1.29149]]) @ lab) ** 3
    to_rgb = np.array([[4.07674, -3.30771, 0.23097], [-1.26844, 2.60976, -0.34132], [-0.0042, -0.70342, 1.70761]])
    linear = np.clip(to_rgb @ cones, 0, 1)
    channels = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


_HUES = np.linspace(345, 55, 2**_HUE_TURNS)
_FAR_APART = (4, 15, 9, 1, 12, 6, 14, 0, 2, 11, 7, 13, 8, 3, 5, 10)
"""Among the first fourteen, neighbouring hues get different shades."""
COLOURS = np.array([_from_oklch(lightness, 0.145, hue) for hue in _HUES for lightness, _ in _SHADES])
SYMBOLS = np.array([symbol for _ in _HUES for _, symbol in _SHADES])


def _style(turns: Any, depth: Any) -> Any:
    """`turns` is a path as binary digits. Its first turns pick the hue, so kin look alike; all pick the shade."""
    hue = ((2 * turns + 1) << _HUE_TURNS) >> (depth + 1)
    return hue * len(_SHADES) + turns % len(_SHADES)


def node_styles(tree: Tree[Any]) -> Array:
    """For each node, an index into COLOURS and SYMBOLS. It depends on the path alone, so no setting changes it."""
    turns = np.zeros(len(tree), np.int64)
    for nodes in tree.levels[1:]:
        parents = tree.parent[nodes]
        turns[nodes] = 2 * turns[parents] + (tree.right[parents] == nodes)
    return np.asarray(_style(turns, tree.depth.astype(np.int64)))


def path_style(path: str) -> int:
    return int(_style(int("0" + path.replace("W", "0").replace("E", "1"), 2), len(path)))


def path_colour(path: str) -> str:
    return str(COLOURS[path_style(path)])


def category_style(code: int) -> int:
    """Far-apart hues for the first categories, and a new shape for each neighbour."""
    return _FAR_APART[code % len(_HUES)] * len(_SHADES) + code % len(_SHADES)


_QUARTERS = ((305, "circle"), (235, "diamond"), (150, "square"), (62, "triangle-up"))
BRANCH_LOOKS = [
    (GREY, "circle"),
    (_from_oklch(0.68, 0.145, 268), "circle"),
    (_from_oklch(0.78, 0.145, 92), "square"),
    *((_from_oklch(light, 0.145, hue), symbol) for light in (0.71, 0.65, 0.78) for hue, symbol in _QUARTERS),
]
"""Colours and shapes: the root, its halves, its quarters, and then a darker and a lighter tone of each quarter."""


_STEPS = 10
OUTCOME_LOOKS = [
    *(
        (_from_oklch(0.8 - 0.15 * abs(at), 0.025 + 0.145 * abs(at), 255 if at < 0 else 85 - 40 * at), "circle")
        for at in np.linspace(-1, 1, 2 * _STEPS + 1)
    ),
    (GREY, "diamond"),
]
"""From blue for low to orange for high, and last the look for no value. All are light enough for dark text."""


def outcome_looks(places: Array) -> Array:
    """For each place from -1 to 1, or NaN, an index into OUTCOME_LOOKS."""
    return np.nan_to_num((places + 1) * _STEPS, nan=len(OUTCOME_LOOKS) - 1).round().astype(int)


def branch_looks(tree: Tree[Any]) -> Array:
    """For each node, an index into BRANCH_LOOKS. The top two splits carry the colour; the last turn picks the tone."""
    looks, quarter = np.zeros((2, len(tree)), int)
    for depth, nodes in enumerate(tree.levels[1:], 1):
        parents = tree.parent[nodes]
        is_east = tree.right[parents] == nodes
        quarter[nodes] = 2 * quarter[parents] + is_east if depth <= 2 else quarter[parents]
        looks[nodes] = quarter[nodes] + (1 if depth == 1 else 3 if depth == 2 else 7 + 4 * is_east)
    return looks
