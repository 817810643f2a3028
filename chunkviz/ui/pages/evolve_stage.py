"""Runs that play in the browser, for the Evolve page and the lesson. The link carries the position."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from chunkviz.analysis.arenas import Arena, Side
from chunkviz.analysis.replay import Replay, part_of, replay
from chunkviz.charts import evolution
from chunkviz.charts.live.bundle import to_json
from chunkviz.ui import chart, params, widgets
from chunkviz.ui.param_kinds import number, text

MOST_EVALUATIONS = 5_000
PARAMS = {"at": number(int, None, 0, MOST_EVALUATIONS), "who": text(r"(left|right)-\d{1,7}")}


@dataclass(frozen=True)
class Staging:
    arena: Arena
    sides: Sequence[Side]
    budget: int = 2_500
    seed: int = 0

    def replays(self) -> list[Replay]:
        with widgets.progress("Evolving…") as report:
            return [
                replay(self.arena, side, self.budget, self.seed, part_of(report, at, len(self.sides)))
                for at, side in enumerate(self.sides)
            ]


def view(usual: int = 0) -> dict[str, Any]:
    return {"at": usual if params.get("at") is None else params.get("at"), "who": params.get("who")}


def show(
    staging: Staging,
    height: int,
    *,
    start: int = 0,
    locked: bool = False,
    on_peak: Callable[[float, float], None] | None = None,
) -> None:
    """It opens at `start` evaluations, unless the link says otherwise. With `on_peak`, a click places a peak."""

    def answer(event: dict[str, Any]) -> None:
        if "at" in event:
            params.put(at=None if event["at"] == start else event["at"], who=event["who"])
        elif on_peak:
            on_peak(*event["peak"])

    arena, replays = staging.arena, staging.replays()
    run = repr((arena.key, *staging.sides, staging.budget, staging.seed))
    stage = arena.cache.get(("stage", run), lambda: to_json(evolution.stage(arena, replays)))
    rest = json.dumps({"run": run, "view": view(start), "locked": locked, "placing": bool(on_peak)})
    st.html(f"<style>.st-key-stage {{ --ev-height: {chart.filling(height)}; }}</style>")
    chart.mount("evolve.js", f'{{"stage":{stage},{rest[1:]}', "stage", answer)
