"""A page's own part of a chart of every row: how each row looks, and a few marks and notes over them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from chunkviz.common import Array
from chunkviz.present.figures import base
from chunkviz.present.figures.base import Spec
from chunkviz.present.figures.palette import INK
from chunkviz.present.messages import Land, RowLook
from chunkviz.present.records.maps import Plane


@dataclass(frozen=True, eq=False)
class Painting:
    tint: Array
    """Each row's index into `looks`; -1 leaves it out. (rows,)."""
    looks: Sequence[RowLook]
    marks: Sequence[Spec] = ()
    """Plotly's traces. One whose custom data are rows answers the pointer as those rows do."""
    notes: Sequence[Spec] = ()
    lands: Sequence[Land] = ()
    axes: Spec | None = None
    """In place of those that show the whole plane."""


def look(colour: str, tier: int = 0, title: str = "", **marker: Any) -> RowLook:
    """`marker` has Plotly's attributes, `grow` to add to the usual size, and a `name` for the legend."""
    return RowLook(marker={"color": colour} | marker, tier=tier, title=title)


def marked(plane: Plane, rows: Sequence[int] | Array, colour: str, size: int, **more: Any) -> Spec:
    rows = np.asarray(rows, int)
    return base.dots(plane[0].values[rows], plane[1].values[rows], colour, size, customdata=rows, **more)


def rings(plane: Plane, rows: Sequence[int] | Array, size: int, **more: Any) -> Spec:
    return marked(plane, rows, INK, size, marker={"symbol": "circle-open", "line": {"width": 2.5}}, **more)


def is_placed(plane: Plane) -> Array:
    return np.asarray(np.isfinite(plane[0].values) & np.isfinite(plane[1].values))
