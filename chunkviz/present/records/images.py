"""Whether a table's rows are small grey images, told from the values and not from the columns' names."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from chunkviz.common import Array
from chunkviz.project.cache import cached
from chunkviz.project.study import Study, sample_of

_LEAST_SIDE, _MOST_SIDE, _MOST_OBLONG = 6, 128, 3
_LEAST_ROWS, _SAMPLE = 20, 300
_MOST_BESIDE = 3
"""How many other columns of numbers, such as an id and a class, may stand before and after the pixels."""
_ALIKE, _FADING = 0.25, 0.12
"""The least correlation of neighbouring pixels, and by how much it must pass that of pixels far apart."""


@dataclass(frozen=True, eq=False)
class Images:
    width: int
    height: int
    columns: tuple[str, ...]
    """The pixels, line by line from the top left."""
    background: float
    ink: float
    cells: Callable[[Array], Array]
    """These rows' values. A function, so that the cache does not count the table's bytes as this record's."""

    def pixels(self, rows: Array) -> Array:
        """0 for the background and for blanks, and 255 for full ink. (len(rows), height * width), uint8."""
        shares = (self.cells(np.asarray(rows, int)) - self.background) / (self.ink - self.background)
        return np.asarray(np.rint(255 * np.nan_to_num(shares).clip(0, 1)), np.uint8)


@cached
def images_of(study: Study) -> Images | None:
    """It is judged on the whole table, so that no filter changes the answer."""
    table, whole = study.table, study.table.whole
    names = [name for name, kind in table.kinds.items() if kind == "number" and table.roles[name] != "label"]
    if not _LEAST_SIDE**2 <= len(names) <= _MOST_SIDE**2 + _MOST_BESIDE or len(whole) < _LEAST_ROWS:
        return None
    values = whole.frame.take(sample_of(np.arange(len(whole)), _SAMPLE))[names].to_numpy(float)
    values = np.nan_to_num(values, posinf=0, neginf=0).clip(-1e100, 1e100)
    likeness = _likeness(values)
    fitting = [layout for layout in _layouts(len(names)) if _is_picture(likeness, layout)]
    if not fitting:
        return None
    layout = min(fitting, key=lambda layout: (-layout.size, _corner_steps(values, layout)))
    columns, shown = [names[at] for at in layout.flat], values[:, layout]
    low, high = float(shown.min()), float(shown.max())
    rim = np.median(np.concatenate([shown[:, [0, -1]].ravel(), shown[:, :, [0, -1]].ravel()]))
    is_on_white = high - rim < 0.1 * (high - low)
    background, ink = (high, low) if is_on_white else (low, high)
    height, width = layout.shape
    return Images(
        width, height, tuple(columns), background, ink, lambda rows: table.frame.take(rows)[columns].to_numpy(float)
    )


def _layouts(count: int) -> Iterator[Array]:
    """Each way in which nearly all of so many columns could form a picture: their positions, (height, width)."""
    for size in range(count, count - _MOST_BESIDE - 1, -1):
        for width in range(_LEAST_SIDE, size // _LEAST_SIDE + 1):
            height = size // width
            if width * height == size and max(width, height) <= _MOST_OBLONG * min(width, height):
                for first in range(count - size + 1):
                    yield np.arange(first, first + size).reshape(height, width)


def _likeness(values: Array) -> Callable[[Array, int], float]:
    """The mean correlation of some columns with those that stand `stride` after them; 0 if none of them varies."""
    spreads = values.std(axis=0)
    varies = spreads > 0
    standard = (values - values.mean(axis=0)) / np.where(varies, spreads, 1)

    @cache
    def correlations(stride: int) -> Array:
        return np.asarray(np.einsum("ij,ij->j", standard[:, :-stride], standard[:, stride:]) / len(values))

    def likeness(columns: Array, stride: int) -> float:
        columns = columns[varies[columns] & varies[columns + stride]]
        return float(correlations(stride)[columns].mean()) if len(columns) else 0.0

    return likeness


def _is_picture(likeness: Callable[[Array, int], float], layout: Array) -> bool:
    """Pixels are like those beside and below them, and less like those farther off in either direction.

    A spectrum has no likeness downwards, and in a survey's grid of questions it does not fade. A series with a
    season has both, but runs on from the end of one line to the start of the next, where a picture breaks off.
    """
    height, width = layout.shape
    across, down = likeness(layout[:, :-1], 1), likeness(layout[:-1], width)
    if min(across, down) < _ALIKE:
        return False
    aside, below = width // 2, height // 2
    slanting = max(likeness(layout[:-1, 1:], width - 1), likeness(layout[:-1, :-1], width + 1))
    return (
        down > slanting
        and min(across, down) - likeness(layout[:, :-aside], aside) > _FADING
        and down - likeness(layout[:-below], below * width) > _FADING
        and across - likeness(layout[:-1, -1], 1) > _FADING
    )


def _corner_steps(values: Array, layout: Array) -> float:
    """How unlike their neighbours the first and last pixels are, as they would be if one were really a class."""
    corners = ((layout[0, 0], [layout[0, 1], layout[1, 0]]), (layout[-1, -1], [layout[-1, -2], layout[-2, -1]]))
    return sum(float(np.abs(values[:, beside] - values[:, [corner]]).mean()) for corner, beside in corners)
