"""A step, worked out once for everyone who opens it, and its picture on the page."""

from dataclasses import replace
from typing import Any

import plotly.graph_objects as go

from chunkviz.lesson.figures import HEIGHT, ROOM
from chunkviz.project.cache import Cache
from chunkviz.project.study import Study
from chunkviz.ui import chart, params, widgets
from chunkviz.ui.film import Film
from chunkviz.ui.pages import evolve_stage
from chunkviz.ui.pages.evolve_stage import Staging
from chunkviz.ui.pages.lesson import INPUTS, Lesson, Screen, Step

_STOCK_STEPS = Cache(32 * 2**20)
_FILM_MILLISECONDS, _SLOWEST = 1_500, 700


def prepared(step: Step, own: Study | None) -> tuple[Screen, Film | Staging]:
    """A step on the user's table is kept with that table, and so only for those who may see it."""
    answered = params.get("answer") is not None

    def work() -> tuple[Screen, Film | Staging]:
        screen = step(Lesson(own, answered, report))
        if isinstance(figure := screen.picture, go.Figure):
            pace = _FILM_MILLISECONDS / len(figure.frames) if screen.is_smooth else _SLOWEST
            return replace(screen, picture=None), Film.of(figure, "lesson chart", pace, ROOM)
        assert screen.picture is not None
        return replace(screen, picture=None), screen.picture

    key = step, own and own.key, answered, *map(params.get, INPUTS)
    with widgets.progress("Working out this step…") as report:
        return (own.cache if own else _STOCK_STEPS).get(key, work)


def show(screen: Screen, picture: Film | Staging, key: str) -> None:
    """`key` names the step, so that a film that is playing ends with it."""

    def heard(event: dict[str, Any]) -> None:
        if "at" in event:
            params.put(at=None if event["at"] == screen.opens_at else event["at"])
        elif screen.on_click and "datum" in event:
            screen.on_click(int(event["datum"]))

    if isinstance(picture, Staging):
        waits = screen.quiz is not None and params.get("answer") is None
        start = picture.budget if screen.quiz and not waits else screen.opens_at
        evolve_stage.show(picture, HEIGHT, key=key, start=start, locked=waits, distances=screen.counts_distances)
    else:
        height = f"min({chart.filling(HEIGHT)}, 105vw)"  # on a phone, no taller than its drawing can fill
        at = evolve_stage.view(screen.opens_at)["at"]
        picture.show(key if picture.frames else "lesson_figure", height, at, heard, bool(screen.on_click))
