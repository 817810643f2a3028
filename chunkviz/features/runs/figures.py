"""Runs: where they lie among the candidates, the front that they make, and progress from run to run."""

import numpy as np
import plotly.graph_objects as go
from scipy.stats import rankdata

from chunkviz.common import Array
from chunkviz.features.runs.records.contest import Contest
from chunkviz.features.runs.records.next_runs import ProgressCurve, RunStatus
from chunkviz.present.figures import base
from chunkviz.present.figures.base import Spec
from chunkviz.present.figures.palette import ACCENT, DARK, GREY, INK, LOST, SECOND
from chunkviz.present.figures.scatter import Cloud
from chunkviz.present.records.maps import Drawn
from chunkviz.tables.trials import DONE, FAILED, UNDER_WAY, UNTRIED

_WORSE_TO_BETTER = [[0, "rgba(35,115,225,0.1)"], [1, "rgba(35,115,225,1)"]]  # fades into a light page or a dark one
_MOST_DOTS, _FEW, _MOST_NUMBERS = 2_000, 150, 12


def _star(cloud: Cloud, row: int | None, name: str) -> list[Spec]:
    if row is None:
        return []
    look: Spec = {"symbol": "star", "size": 17, "line": {"color": DARK, "width": 1.5}}
    return [cloud.trace(cloud.rows == row, "white", marker=look, name=name)]


def _numbers(cloud: Cloud, numbers: Array, shown: Array) -> list[Spec]:
    """Each over its point, unless it would cover another. Hovering names them all."""
    wide, high = (share * np.ptp(base.padded(side)) for share, side in ((0.1, cloud.x), (0.12, cloud.y)))
    tags: list[Spec] = []
    for x, y, number in zip(cloud.x[shown], cloud.y[shown], numbers[shown], strict=True):
        if len(tags) < _MOST_NUMBERS and all(abs(x - tag["x"]) > wide or abs(y - tag["y"]) > high for tag in tags):
            tags.append(base.tag(str(number), x, y, yshift=16, borderpad=0))
    return tags


def map_figure(drawn: Drawn, now: RunStatus, *, picked: int | None, height: int) -> go.Figure:
    """Suggestions carry their row's number, as in the list beside the map."""
    cloud, states, grow = Cloud.of(drawn), now.book.states[drawn.rows], 4 * (now.results <= _FEW)
    goodness = np.zeros(len(now.book.states))
    goodness[now.found.evaluated] = -rankdata(now.found.distances)
    done = {"colorscale": _WORSE_TO_BETTER, "line": {"color": INK, "width": 0.5}}
    kinds = {
        DONE: (goodness[drawn.rows[states == DONE]], done, DONE),
        FAILED: (LOST, {"symbol": "x"}, FAILED),
        UNDER_WAY: (SECOND, {"symbol": "diamond-open", "line": {"width": 2.5}}, UNDER_WAY),
    }
    traces = [cloud.background(states == UNTRIED, 0.4)]
    for state, (colour, marker, name) in kinds.items():
        if (states == state).any():
            traces.append(cloud.trace(states == state, colour, grow, marker=marker, name=name))
    traces += _star(cloud, now.found.best, "best")
    notes, suggested = base.sample_note(len(drawn.rows), drawn.total), np.isin(drawn.rows, now.rows)
    if suggested.any():
        marker = {"symbol": "diamond", "size": 14, "line": {"color": DARK, "width": 1}}
        traces.append(cloud.trace(suggested, SECOND, marker=marker, name="try next"))
    placed = suggested & np.isfinite(cloud.x) & np.isfinite(cloud.y)
    notes += _numbers(cloud, drawn.numbers, placed)
    traces += [] if picked is None else [cloud.rings([picked], grow=12)]
    axes = base.plane_axes(drawn.plane, drawn.rows)
    axes["yaxis"]["range"][1] = base.padded(cloud.y, 0.16)[1]  # room for a number over the highest point
    return base.figure(traces, height, annotations=notes, **axes)


def front_figure(drawn: Drawn, now: RunStatus, *, height: int) -> go.Figure:
    """`drawn` has only rows with results."""
    cloud, on_front = Cloud.of(drawn), np.isin(drawn.rows, now.found.front)
    traces = [cloud.background(~on_front, 0.7, name="beaten")] if (~on_front).any() else []
    traces += [cloud.trace(on_front, ACCENT, 2, name="on the front"), *_star(cloud, now.found.best, "best compromise")]
    notes = base.sample_note(len(drawn.rows), now.results)
    return base.figure(traces, height, annotations=notes, **base.plane_axes(drawn.plane, drawn.rows))


def _run_axis(last: int) -> Spec:
    return base.axis("run", range=[0.5, last + 0.5], **{"dtick": 1} if last < 10 else {})


def course_figure(course: ProgressCurve, *, height: int) -> go.Figure:
    steps = np.union1d(np.flatnonzero(np.diff(course.best, prepend=np.nan) != 0), [len(course.runs) - 1])
    traces, notes = [base.line(course.runs[steps], course.best[steps], ACCENT, 3, shape="hv", name="best so far")], []
    if course.own is None:
        traces[0] |= {"mode": "lines+markers", "hoverinfo": "x+y", "showlegend": False}
    else:
        shown = np.unique(np.linspace(0, len(course.runs) - 1, _MOST_DOTS).round().astype(int))
        own = base.dots(course.runs[shown], course.own[shown], GREY, base.dot_size(4 * len(shown)), name="each run")
        traces, notes = [own | {"hoverinfo": "x+y"}, *traces], base.sample_note(len(shown), len(course.runs))
    measure = base.axis(base.literal(course.title, 26))
    return base.figure(traces, height, annotations=notes, xaxis=_run_axis(int(course.runs[-1])), yaxis=measure)


def contest_figure(contest: Contest, *, height: int) -> go.Figure:
    looks = (
        ("random picks", contest.chance, GREY, "dot"),
        ("the search", contest.search, SECOND, "dash"),
        ("you", contest.player, ACCENT, "solid"),
    )
    traces = [
        base.line(np.arange(1, len(scores) + 1), scores, colour, 3, dash, name=name, hoverinfo="x+y")
        for name, scores, colour, dash in looks
    ]
    traces[-1]["mode"] = "lines+markers"
    places = base.axis("the best row's place", type="log", autorange="reversed", tickvals=[1, 3, 10, 30, 100, 300])
    measure = base.axis("% of the true front") if contest.aim == "front" else places
    return base.figure(traces, height, xaxis=_run_axis(len(contest.search)), yaxis=measure)
