"""A shortlist's niches: on a plane, and along all the goals at once."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from chunkviz.analysis.cards import GoalProfiles, Shortlist
from chunkviz.analysis.maps import Drawn
from chunkviz.charts import base
from chunkviz.charts.base import Spec
from chunkviz.charts.palette import ACCENT, COLOURS, DARK, INK, SYMBOLS, path_style
from chunkviz.charts.scatter import FAINT, Cloud
from chunkviz.common import Array


def niches_figure(
    drawn: Drawn, shortlist: Shortlist, *, height: int, chosen: str = "", top_scores: bool = False, rest: str = ACCENT
) -> go.Figure:
    """Rows outside the limits are grey crosses. `chosen` is the letter of the niche to stand out, or ''."""
    rows = drawn.rows
    cloud, qualifies = Cloud.of(drawn), shortlist.pool.qualifies[rows]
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
    notes = letters + base.sample_note(len(rows), drawn.total)
    return base.figure(traces + heads, height, annotations=notes, **base.plane_axes(drawn.plane, rows))


def parallel_figure(profiles: GoalProfiles, shortlist: Shortlist, *, height: int, chosen: str = "") -> go.Figure:
    """Each row as a line across the goals, with the best of every goal at the top."""
    columns = list(range(len(profiles.goals)))

    def lines(merits: Array, colour: str, width: float, **more: Any) -> base.Spec:
        heights = np.column_stack([merits, np.full(len(merits), np.nan)])
        return base.line(np.tile([*columns, np.nan], len(merits)), heights.ravel(), colour, width) | more

    traces: list[Spec] = []
    for card, own, members in zip(shortlist.cards, profiles.options, profiles.members, strict=True):
        colour, opacity = COLOURS[path_style(card.option.path)], 1 if chosen in ("", card.letter) else 0.2
        letters = {"mode": "lines+text", "text": [f"<b>{card.letter}</b> "], "textposition": "middle left"}
        traces.insert(0, lines(members, colour, 1, opacity=0.4 * opacity))
        traces.append(lines(own[None], colour, 4, opacity=opacity, **letters))
    notes = base.sample_note(sum(map(len, profiles.members)), len(shortlist.pool.rows))
    for at, (best, worst) in enumerate(zip(profiles.best, profiles.worst, strict=True)):
        notes += [base.note(best, at, 1.07), base.note(worst, at, -0.07)]
    names = [base.literal(name, 22) for name in profiles.goals]
    return base.figure(
        traces,
        height,
        annotations=notes,
        xaxis=base.axis(
            tickvals=columns, ticktext=names, range=[-0.3, len(columns) - 0.7], fixedrange=True, showgrid=True
        ),
        yaxis=base.axis(tickvals=[0, 1], ticktext=["worst", "best"], range=[-0.14, 1.14], fixedrange=True),
    )
