"""Runs that play in the browser, for the Evolve page and the lesson. The link carries the position."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from chunkviz.app import chart, params, widgets
from chunkviz.app.param_kinds import number, text
from chunkviz.common import Progress, no_progress, part_of
from chunkviz.features.evolve import figures
from chunkviz.features.evolve.messages import StageData, StageEvent, StageView
from chunkviz.features.evolve.records.arenas import Arena, Side
from chunkviz.features.evolve.records.replay import Frame, Replay, replay
from chunkviz.present.messages import Encoded

MOST_EVALUATIONS = 5_000
PARAMS = {"at": number(int, None, 0, MOST_EVALUATIONS), "who": text(r"(left|right)-\d{1,7}")}


@dataclass(frozen=True)
class Staging:
    arena: Arena
    sides: Sequence[Side]
    budget: int = 2_500
    seed: int = 0

    def replays(self, progress: Progress = no_progress) -> list[Replay]:
        return [
            replay(self.arena, side, self.budget, self.seed, part_of(progress, at, len(self.sides)))
            for at, side in enumerate(self.sides)
        ]

    def ends(self, progress: Progress = no_progress) -> list[Frame]:
        return [run.frames[-1] for run in self.replays(progress)]


def view(usual: int = 0) -> StageView:
    return {"at": usual if params.get("at") is None else params.get("at"), "who": params.get("who")}


def show(
    staging: Staging,
    height: int,
    *,
    key: str = "stage",
    start: int = 0,
    locked: bool = False,
    distances: bool = True,
    on_peak: Callable[[float, float], None] | None = None,
    on_move: Callable[[int], None] | None = None,
) -> None:
    """It opens at `start` evaluations, unless the link says otherwise. With `on_peak`, a click places a peak.

    `on_move` hears at how many evaluations the film came to rest.
    """

    def answer(event: StageEvent) -> None:
        if "view" in event:
            at, who = event["view"]["at"], event["view"]["who"]
            params.put(at=None if at == start else at, who=who)
            if on_move:
                on_move(at)
        elif on_peak:
            on_peak(*event["peak"])

    arena, run = staging.arena, repr((staging.arena.key, *staging.sides, staging.budget, staging.seed))
    with widgets.progress("Evolving…") as report:
        stage = arena.cache.get(("stage", run), lambda: Encoded(figures.stage(arena, staging.replays(report))))
    data: StageData = {
        "run": run,
        "stage": stage,
        "view": view(start),
        "locked": locked,
        "placing": bool(on_peak),
        "distances": distances,
        "height": chart.filling(height),
    }
    chart.mount("evolve.js", data, key, answer)
