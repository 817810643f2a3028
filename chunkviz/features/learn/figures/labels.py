"""Labels that keep clear of each other. Plotly has no way to do this, so they are laid out for a 1280×720 screen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chunkviz.common import Array
from chunkviz.present.figures.base import Spec, hidden, tag
from chunkviz.present.figures.palette import INK

_PIXELS = np.array([720, 500])
_LETTER, _LINE, _MARKER, _LEADER = 9.5, 28, 20, 40
_TURNS = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_MOVES = np.vstack([radius * np.column_stack([np.sin(_TURNS), np.cos(_TURNS)]) for radius in range(0, 300, 7)])


@dataclass(frozen=True, eq=False)
class Label:
    text: str
    at: Array
    lift: float = 0
    """How many pixels above that place it would rather stand."""


def apart(wishes: Array, sizes: Array, fixed: int = 0) -> Array:
    """The middles of boxes, in pixels: each in turn as near its wish as is free. The first `fixed` do not move."""
    places = wishes.astype(float)
    for box in range(fixed, len(places)):
        tries = wishes[box] + _MOVES
        overlaps = (sizes[box] + sizes[:box]) / 2 - np.abs(tries[:, None] - places[:box])
        outside = (np.abs(tries - _PIXELS / 2) > (_PIXELS - sizes[box]) / 2).any(axis=1)
        places[box] = tries[(overlaps.clip(0).prod(axis=2).sum(axis=1) + outside * _PIXELS.prod()).argmin()]
    return places


@dataclass(frozen=True, eq=False)
class Canvas:
    """The part of a plane that a slide shows."""

    low: Array
    high: Array

    @classmethod
    def around(cls, points: Array) -> "Canvas":
        """True to scale, and as wide or as tall as the slide has room for."""
        middle, spans = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0)
        reach = 0.59 * _PIXELS * ((spans / _PIXELS).max() or 1)
        return cls(middle - reach, middle + reach)

    @property
    def axes(self) -> Spec:
        x, y = (hidden(range=list(ends), constrain="domain") for ends in zip(self.low, self.high, strict=True))
        return {"xaxis": x, "yaxis": y | {"scaleanchor": "x"}}

    def pixels(self, places: Array) -> Array:
        return np.asarray((places - self.low) / (self.high - self.low) * _PIXELS)

    def badges(self, places: Array, size: float) -> Array:
        """These places, moved until markers of this size do not touch."""
        moved = apart(self.pixels(places), np.full(places.shape, size))
        return np.asarray(self.low + moved / _PIXELS * (self.high - self.low))

    def tags(self, labels: Sequence[Label], markers: Array) -> list[Spec]:
        """Annotations that cover neither each other nor the markers. One that had to move far points to its place."""
        anchors = self.pixels(np.array([label.at for label in labels]))
        wishes = anchors + [(0, label.lift) for label in labels]
        letters = [len(label.text.replace("<b>", "").replace("</b>", "")) for label in labels]
        sizes = [(_MARKER, _MARKER)] * len(markers) + [(_LETTER * count + 8, _LINE) for count in letters]
        places = apart(np.vstack([self.pixels(markers), wishes]), np.array(sizes), len(markers))[len(markers) :]
        notes = []
        for label, (across, up) in zip(labels, (places - anchors).tolist(), strict=True):
            leader: Spec = {"showarrow": True, "arrowhead": 0, "arrowwidth": 1.5, "arrowcolor": INK}
            near: Spec = {"xshift": across, "yshift": up}
            is_far = np.hypot(across, up) > _LEADER
            notes.append(tag(label.text, *label.at, **(leader | {"ax": across, "ay": -up} if is_far else near)))
        return notes
