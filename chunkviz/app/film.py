"""A figure that plays its frames in the browser, or a slide whose type follows its size."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go

from chunkviz.app import chart
from chunkviz.present.bundle import to_json


@dataclass(frozen=True)
class Film:
    """A figure as the browser gets it. Packing one takes a while, so it is worth keeping."""

    json: str
    frames: int
    name: str
    pace: float
    """Milliseconds a frame."""
    room: tuple[int, int] | None
    """The width and height that its type was chosen for. None leaves the type alone."""

    @classmethod
    def of(cls, figure: go.Figure, name: str, pace: float, room: tuple[int, int] | None = None) -> "Film":
        return cls(to_json(figure), len(figure.frames), name, pace, room)

    def show(
        self, key: str, height: str, at: int, on_event: Callable[[Any], None] | None = None, clicks: bool = False
    ) -> None:
        """`on_event` gets {"at": frame} when the player rests and, with `clicks`, {"datum": …} for a point."""
        rest = json.dumps({"name": self.name, "pace": self.pace, "room": self.room, "at": at, "clicks": clicks})
        chart.mount("film.js", f'{{"figure":{self.json},{rest[1:]}', key, on_event, height)
