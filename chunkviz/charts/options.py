"""A shortlist's niches: on a plane, and along all the goals at once."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from chunkviz.analysis.cards import Shortlist
from chunkviz.analysis.maps import Plane
from chunkviz.charts import base
from chunkviz.charts.base import Spec
from chunkviz.charts.palette import ACCENT, COLOURS, DARK, INK, SYMBOLS, path_style
from chunkviz.charts.scatter import FAINT, Cloud
from chunkviz.common import Array
from chunkviz.engine.goals import merit
from chunkviz.project.study import Study, sample_of
from chunkviz.tables.table import show

_NICHE_ROWS, _NICHE_LINES = 400, 40


def niches_figure(
    study: Study,
    shortlist: Shortlist,
    plane: Plane,
    chosen: str,
    height: int,
    top_scores: bool = False,
    rest: str = ACCENT,
) -> go.Figure:
    """Rows outside the limits are grey crosses. `chosen` is the letter of the niche to stand out, or ''."""
    members = [sample_of(card.option.members, _NICHE_ROWS) for card in shortlist.cards]
    rows = study.drawn(None, shortlist.rows, shortlist.top_scores, *members)
    cloud, qualifies = Cloud.on(study, plane, rows), shortlist.pool.qualifies[rows]
    traces = [cloud.trace(qualifies & ~np.isin(rows, shortlist.pool.rows), rest, -1, marker={"opacity": 0.3})]
    if not qualifies.all():
        outside: Spec = {"marker": {"symbol": "x", "opacity": FAINT * 1.5}, "name": "outside the limits"}
        traces = [cloud.trace(~qualifies, INK, -1, **outside), traces[0] | {"name": "qualifies", "showlegend": True}]
    heads, letters = [], []
    for card in shortlist.cards:
        style, opacity = path_style(card.option.path), 1 if chosen in ("", card.letter) else 0.25
        marker = {"symbol": SYMBOLS[style], "opacity": opacity}
        traces.append(cloud.trace(np.isin(rows, card.option.members), COLOURS[style], 3, marker=marker))
        head = cloud.trace(rows == card.option.row, COLOURS[style], cliponaxis=False)
        letters.append(base.note(f"<b>{card.letter}</b>", head["x"][0], head["y"][0], font={"color": DARK, "size": 14}))
        head["marker"] |= {"size": 22, "opacity": max(0.45, opacity), "line": {"color": DARK, "width": 1.5}}
        heads.append(head)
    if top_scores:
        heads.append(cloud.rings(shortlist.top_scores, grow=13, name="best single scores"))
    notes = letters + base.sample_note(len(rows), len(study))
    return base.figure(traces + heads, height, annotations=notes, **base.plane_axes(plane, rows))


def parallel_figure(study: Study, shortlist: Shortlist, chosen: str, height: int) -> go.Figure:
    """Each row as a line across the goals, with the best of every goal at the top."""
    table, goals = study.table, study.goals().values
    low, high = goals[shortlist.pool.rows].min(axis=0), goals[shortlist.pool.rows].max(axis=0)
    columns = list(range(len(table.goals)))

    def lines(rows: Array, colour: str, width: float, **more: Any) -> base.Spec:
        heights = np.column_stack([merit(goals[rows], (low, high)), np.full(len(rows), np.nan)])
        return base.line(np.tile([*columns, np.nan], len(rows)), heights.ravel(), colour, width) | more

    traces: list[Spec] = []
    drawn = 0
    for card in shortlist.cards:
        colour, opacity = COLOURS[path_style(card.option.path)], 1 if chosen in ("", card.letter) else 0.2
        members = sample_of(card.option.members, _NICHE_LINES)
        drawn += len(members)
        letters = {"mode": "lines+text", "text": [f"<b>{card.letter}</b> "], "textposition": "middle left"}
        traces.insert(0, lines(members, colour, 1, opacity=0.4 * opacity))
        traces.append(lines(np.array([card.option.row]), colour, 4, opacity=opacity, **letters))
    notes = base.sample_note(drawn, len(shortlist.pool.rows))
    for at, sign in enumerate(table.goal_signs()):
        notes += [base.note(show(sign * low[at]), at, 1.07), base.note(show(sign * high[at]), at, -0.07)]
    names = [base.literal(name, 22) for name in table.goals]
    return base.figure(
        traces,
        height,
        annotations=notes,
        xaxis=base.axis(
            tickvals=columns, ticktext=names, range=[-0.3, len(columns) - 0.7], fixedrange=True, showgrid=True
        ),
        yaxis=base.axis(tickvals=[0, 1], ticktext=["worst", "best"], range=[-0.14, 1.14], fixedrange=True),
    )
