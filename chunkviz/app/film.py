"""A figure that plays its frames in the browser, or a slide whose type follows its size."""

from collections.abc import Callable
from dataclasses import dataclass

import plotly.graph_objects as go

from chunkviz.app import chart
from chunkviz.present.messages import Encoded, Figure, FilmData, FilmEvent


@dataclass(frozen=True)
class Film:
    """A figure as the browser gets it. Packing one takes a while, so it is worth keeping."""

    figure: Encoded[Figure]
    frames: int
    name: str
    pace: float
    """Milliseconds a frame."""
    room: tuple[int, int] | None
    """The width and height that its type was chosen for. None leaves the type alone."""

    @classmethod
    def of(cls, figure: go.Figure, name: str, pace: float, room: tuple[int, int] | None = None) -> "Film":
        return cls(Encoded(figure), len(figure.frames), name, pace, room)

    def show(
        self, key: str, height: str, at: int, on_event: Callable[[FilmEvent], None] | None = None, clicks: bool = False
    ) -> None:
        data = FilmData(figure=self.figure, name=self.name, pace=self.pace, room=self.room, at=at, clicks=clicks)
        chart.mount("film.js", data, key, on_event, height)
