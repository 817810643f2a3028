"""A shortlist's niches: on a plane, along all the goals at once, and under every weighing."""

from string import ascii_uppercase
from typing import Any

import numpy as np
import plotly.graph_objects as go

from chunkviz.common import Array
from chunkviz.features.options.records.cards import Shortlist
from chunkviz.features.options.records.niche_maps import GoalProfiles
from chunkviz.features.options.records.weighing import Weighing
from chunkviz.features.options.words import span
from chunkviz.present.figures import base
from chunkviz.present.figures.base import Spec
from chunkviz.present.figures.palette import COLOURS, DARK, GREY, INK, SYMBOLS
from chunkviz.present.figures.scatter import FAINT, Cloud
from chunkviz.present.records.maps import Drawn

_LOOKS = ((4, 0), (15, 0), (10, 0), (0, 0), (7, 2), (13, 2), (2, 2), (8, 0), (15, 2), (10, 2), (0, 2), (5, 2))
"""The palette's hues and shades that differ most, and are light enough for a dark letter."""
_ARROW = {"showarrow": True, "standoff": 8, "arrowcolor": INK, "arrowwidth": 1.5}


def option_style(letter: str) -> int:
    hue, shade = _LOOKS[ascii_uppercase.index(letter) % len(_LOOKS)]
    return 3 * hue + shade


def option_colour(letter: str) -> str:
    return str(COLOURS[option_style(letter)])


def niches_figure(
    drawn: Drawn, shortlist: Shortlist, *, height: int, chosen: str = "", top_scores: bool = False
) -> go.Figure:
    """Zoomed to the rows that qualify; the others are crosses. `chosen` is the letter of the niche to stand out."""
    rows = drawn.rows
    cloud, qualifies = Cloud.of(drawn), shortlist.pool.qualifies[rows]
    placed = np.isfinite(cloud.x) & np.isfinite(cloud.y)
    traces = [cloud.trace(qualifies & ~np.isin(rows, shortlist.pool.rows), GREY, -1, marker={"opacity": 0.45})]
    if (placed & ~qualifies).any():
        other = "left out" if shortlist.infeasible else "unfinished"
        name = "outside the limits" if shortlist.is_limited else other
        outside: Spec = {"marker": {"symbol": "x", "opacity": FAINT}, "name": name}
        traces = [cloud.trace(~qualifies, INK, -1, **outside), traces[0] | {"name": "qualifies", "showlegend": True}]
    heads, notes = list[Spec](), base.sample_note(len(rows), drawn.total)
    pixels, lettered = _pixels(cloud, placed & qualifies), list[int]()
    for card in shortlist.cards:
        style, opacity = option_style(card.letter), 1 if chosen in ("", card.letter) else 0.25
        marker = {"symbol": SYMBOLS[style], "opacity": opacity}
        traces.append(cloud.trace(np.isin(rows, card.option.members), COLOURS[style], 3, marker=marker))
        if not (own := placed & (rows == card.option.row)).any():
            continue
        at, letter, font = int(own.argmax()), f"<b>{card.letter}</b>", {"color": DARK, "size": 14}
        head = cloud.trace(own, COLOURS[style], cliponaxis=False)
        if covered := int((np.linalg.norm(pixels[lettered] - pixels[at], axis=1) < 16).sum()):
            ax, ay = np.copysign((24 * covered, 28), -pixels[at]).tolist()  # towards the middle, where there is room
            look = {"ax": ax, "ay": ay, "font": font, "bgcolor": COLOURS[style], "borderpad": 3}
            notes.append(base.tag(letter, cloud.x[at], cloud.y[at], **look, **_ARROW))
        else:
            head["marker"] |= {"size": 22, "opacity": max(0.45, opacity), "line": {"color": DARK, "width": 1.5}}
            notes.append(base.note(letter, cloud.x[at], cloud.y[at], font=font))
        heads.insert(0, head)
        lettered.append(at)
    if shortlist.knee and (knee := placed & (rows == shortlist.knee.row)).any():
        ax, ay = _clearest_side(pixels - pixels[knee], placed & qualifies, np.isin(rows, shortlist.rows))
        notes.append(base.tag("★ knee", cloud.x[knee][0], cloud.y[knee][0], name="knee", ax=ax, ay=ay, **_ARROW))
    if top_scores:
        heads.append(cloud.rings(shortlist.top_scores, grow=13, name="top by one score"))
    return base.figure(traces + heads, height, annotations=notes, **base.plane_axes(drawn.plane, rows[qualifies]))


def _pixels(cloud: Cloud, shown: Array) -> Array:
    """From the middle of a chart of the usual size that is zoomed to the rows shown."""
    places = np.column_stack([cloud.x, cloud.y]) / 2  # halved, because a range can overflow
    low, high = (end(places[shown], axis=0) if shown.any() else np.zeros(2) for end in (np.min, np.max))
    return np.asarray((places - low / 2 - high / 2) / np.where(high > low, high - low, 1) * (600, -350))


def _clearest_side(places: Array, shown: Array, letters: Array) -> tuple[float, float]:
    """Where a label covers least. Places are in pixels from its point."""
    ways = np.array([(1, 1), (-1, -1), (1, -1), (-1, 1), (0, 1.2), (0, -1.2)]) * (42, 26)
    gaps = np.linalg.norm((places[shown] - ways[:, None]) / (1.6, 1), axis=2) - 10 * letters[shown]
    room = np.array([50, -20])  # the label is wide, and a phone's chart is narrow
    is_inside = ((ways > places[shown].min(axis=0) + room) & (ways < places[shown].max(axis=0) - room)).all(axis=1)
    x, y = ways[np.argmax(gaps.min(axis=1) - 100 * (~is_inside & (ways[:, 0] != 0)))]
    return float(x), float(y)


def winners_figure(weighing: Weighing) -> go.Figure:
    """A strip for each goal: the winner at every share of the weight, and a mark at the present share."""
    strips = (
        weighing.winning_ranges[:1] if len(weighing.goals) == 2 else weighing.winning_ranges
    )  # the second would mirror the first
    traces, notes = [], []
    for at, (goal, winning_ranges) in enumerate(zip(weighing.goals, strips, strict=False)):
        name = base.literal(goal, 40)
        look: Spec = {"orientation": "h", "width": 0.42, "base": [winning.start for winning in winning_ranges]}
        look["hovertext"] = [f"{r.letter} wins while {name} has {span(r)} of the weight" for r in winning_ranges]
        widths, colours = [r.stop - r.start for r in winning_ranges], [option_colour(r.letter) for r in winning_ranges]
        traces.append(base.bars(widths, [at] * len(winning_ranges), colours, **look))
        notes.append(base.note(name, 0, at - 0.21, xanchor="left", yanchor="bottom", borderpad=0, font={"size": 12}))
        notes += [
            base.note(f"<b>{r.letter}</b>", (r.start + r.stop) / 2, at, font={"color": DARK})
            for r in winning_ranges
            if r.stop - r.start > 0.035
        ]
    marks = (weighing.shares[: len(strips)], np.arange(len(strips)) + 0.3)
    traces.append(base.landmarks(marks, size=9, symbol="triangle-up", cliponaxis=False))
    return base.figure(
        traces,
        36 + 50 * len(strips),
        annotations=notes,
        barmode="overlay",
        margin={"l": 4, "r": 4, "t": 0, "b": 24},
        xaxis=base.axis(range=[-0.06, 1.08], tickvals=[0, 0.25, 0.5, 0.75, 1], tickformat=".0%", fixedrange=True),
        yaxis=base.hidden(range=[len(strips) - 0.5, -0.6]),
    )


def parallel_figure(profiles: GoalProfiles, shortlist: Shortlist, *, height: int, chosen: str = "") -> go.Figure:
    """Each row as a line across the goals, with the best of every goal at the top."""
    columns = list(range(len(profiles.goals)))

    def lines(merits: Array, colour: str, width: float, **more: Any) -> base.Spec:
        heights = np.column_stack([merits, np.full(len(merits), np.nan)])
        return base.line(np.tile([*columns, np.nan], len(merits)), heights.ravel(), colour, width) | more

    traces: list[Spec] = []
    for card, own, members in zip(shortlist.cards, profiles.options, profiles.members, strict=True):
        colour, opacity = option_colour(card.letter), 1 if chosen in ("", card.letter) else 0.2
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
