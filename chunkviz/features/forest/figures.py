"""The forest on the page: a query's map, votes, a node's choice, recall, and cuts on a plane."""

import numpy as np
import plotly.graph_objects as go

from chunkviz.common import Array, counted
from chunkviz.features.forest.records.neighbour_map import QueryPlace
from chunkviz.features.forest.records.neighbours import Neighbours, VoteCounts
from chunkviz.features.forest.records.path import Weighed
from chunkviz.features.forest.records.trials import Trial
from chunkviz.present.figures import base
from chunkviz.present.figures.base import Spec, axis, dots, figure, line, literal
from chunkviz.present.figures.painting import Painting, look
from chunkviz.present.figures.palette import ACCENT, COLOURS, DARK, GREY, INK, LIGHT, LOST, SECOND, SYMBOLS, node_styles
from chunkviz.present.figures.scatter import literals
from chunkviz.present.records.cuts import Partition
from chunkviz.present.records.maps import Plane

MOST_HISTOGRAMS = 12
_VOTE_FRAMES = 40
_ON_PAGE = {"xref": "paper", "yref": "paper", "yanchor": "top"}
_RULE_LINES = {"means": (ACCENT, "solid"), "spread": (SECOND, "dash"), "balance": (GREY, "dot")}


def query_painting(plane: Plane, query: QueryPlace, near: Neighbours) -> Painting:
    """Lines run from the query to its true neighbours, wherever the map has put them."""
    tint = np.zeros(len(plane[0].values), np.int8)
    tint[near.found], tint[near.exact[near.missed]] = 1, 2
    looks = [look(GREY, opacity=0.45), look(ACCENT, 1, "found", grow=3, name="found")]
    looks += [look(LOST, 1, "missed", grow=5, symbol="x", name="missed")] if near.missed.any() else []
    if np.isnan(query.place).any():
        return Painting(tint, looks, notes=[base.tag("your row has no place on this map", 0.5, 1, **_ON_PAGE)])
    where = ", beyond the edge" if query.is_beyond else ", far outside the table" if query.is_far else ""
    star = {"symbol": "star-open", "line": {"width": 2.5}}
    ends = np.column_stack([side.values[near.exact] for side in plane])
    marks = [
        base.segments(np.tile(query.place, (len(ends), 1)), ends, colour=SECOND, width=1),
        dots(query.place[:1], query.place[1:], SECOND, 24, marker=star, name=f"your row{where}"),
    ]
    axes = base.plane_axes(plane)
    for spec, side, at in zip(axes.values(), plane, query.place, strict=True):
        spec["range"] = base.padded(np.append(side.values, at))
    return Painting(tint, looks, marks, axes=axes)


def pictures_figure(yours: Array, found: Array, exact: Array, missed: Array, *, height: int) -> go.Figure:
    """Your row's picture, then the neighbours found, above the exact ones if any was missed, which is framed."""
    side = len(yours)
    pitch = side + 2
    lines = {"found": found, "exact": exact} if missed.any() else {"found": found}
    sheet = np.full((len(lines) * pitch, (len(found) + 1) * pitch), np.nan)
    for row, each in enumerate(lines.values()):
        for place, picture in enumerate([yours, *each]):
            sheet[row * pitch + 1 :, place * pitch + 1 :][:side, :side] = picture
    scale = [[0, LIGHT], [1, DARK]]
    heatmap = {"type": "heatmap", "z": sheet, "colorscale": scale, "zmin": 0, "zmax": 1, "showscale": False}

    def frame(row: int, place: int, colour: str) -> Spec:
        corners = {"x0": place * pitch + 0.1, "x1": (place + 1) * pitch - 1.1, "y0": row * pitch + 0.1}
        return corners | {"type": "rect", "y1": (row + 1) * pitch - 1.1, "line": {"color": colour, "width": 2}}

    lost = [frame(1, place + 1, LOST) for place in np.flatnonzero(missed).tolist()]
    bare: Spec = {"showgrid": False, "fixedrange": True, "constrain": "domain"}
    middles = (side + 1) / 2 + pitch * np.arange(len(found) + 1)
    return figure(
        [heatmap | {"hoverinfo": "skip"}],
        height,
        xaxis=axis(tickvals=middles, ticktext=["yours", *map(str, range(1, len(middles)))], tickangle=0, **bare),
        yaxis=axis(tickvals=middles[: len(lines)], ticktext=list(lines), autorange="reversed", scaleanchor="x", **bare),
        shapes=[*(frame(row, 0, SECOND) for row in range(len(lines))), *lost],
    )


def votes_figure(vote_counts: VoteCounts, *, height: int) -> go.Figure:
    """Each candidate's votes against its true distance, as trees are added."""
    true, others = np.flatnonzero(vote_counts.is_true), np.flatnonzero(~vote_counts.is_true)
    counts = np.unique(np.geomspace(1, len(vote_counts.votes), _VOTE_FRAMES).round().astype(int))

    def votes(count: int, shown: Array) -> Array:
        return vote_counts.votes[count - 1, shown]

    def group(shown: Array, colour: str, size: int, name: str, marker: Spec) -> Spec:
        hovers = literals(vote_counts.names[shown])
        return dots(
            vote_counts.distances[shown],
            votes(counts[-1], shown),
            colour,
            size,
            marker=marker,
            name=name,
            hovertext=hovers,
        )

    reach = base.padded(np.append(vote_counts.distances, 0))
    traces = [
        group(others, GREY, 7, "other rows with a vote", {"opacity": 0.6}),
        group(true, ACCENT, 12, "true neighbours", {"symbol": "diamond"}),
        line(
            reach,
            [vote_counts.needed - 0.5] * 2,
            SECOND,
            2,
            "dash",
            name=f"examined: {counted(vote_counts.needed, 'vote')} or more",
        ),
    ]
    frames = [
        {
            "name": f"{counted(count, 'tree')} asked",
            "traces": [0, 1],
            "data": [{"type": "scatter", "y": votes(count, shown)} for shown in (others, true)],
        }
        for count in counts.tolist()
    ]
    return figure(
        traces,
        height,
        frames,
        xaxis=axis("true distance from your row", range=reach),
        yaxis=axis("votes", range=[-0.5, 1.05 * max(vote_counts.needed, int(vote_counts.votes.max())) + 1]),
        annotations=[note | {"y": 0.9} for note in base.sample_note(len(true) + len(others), vote_counts.total)],
    )


def _tick_text(text: str) -> str:
    """A time goes under its date."""
    return literal(text, 26).replace(" ", "<br>", len(text) > 12)


def weighing_figure(weighed: list[Weighed], *, height: int) -> go.Figure:
    """A histogram for each column drawn, all on one scale."""
    across = min(len(weighed), 2 if len(weighed) <= 4 else 3 if len(weighed) <= 9 else 4)
    down = -(-len(weighed) // across)
    traces, notes = [], []
    layout: Spec = {}
    under = 46 if any("<br>" in _tick_text(text) for column in weighed for _, text in column.ticks) else 30
    for at, column in enumerate(weighed):
        row, place = divmod(at, across)
        refs: Spec = {"xaxis": f"x{at + 1}", "yaxis": f"y{at + 1}"}
        edges, counts = column.edges, column.counts
        traces.append(base.bars((edges[:-1] + edges[1:]) / 2, counts, ACCENT if column.chosen else GREY, **refs))
        facts = "cannot part these rows"
        if column.threshold is not None:
            traces.append(line([column.threshold] * 2, [0, int(counts.max())], SECOND, 2.5, "dash", **refs))
            facts = f"spread {column.spread:#.3g} · rows {column.left} | {counts.sum() - column.left}"
        left, top = place / across, 1 - row / down
        layout[f"xaxis{at + 1}"] = axis(
            domain=[left, left + 0.9 / across],
            anchor=refs["yaxis"],
            fixedrange=True,
            range=[edges[0], edges[-1]],
            tickvals=[mark for mark, _ in column.ticks],
            ticktext=[_tick_text(text) for _, text in column.ticks],
            tickangle=0,
            ticks="outside",
            automargin=False,
        )
        layout[f"yaxis{at + 1}"] = base.hidden(
            domain=[top - 1 / down + under / height, top - 40 / height], anchor=refs["xaxis"]
        )
        name = literal(column.name, 24)
        title = f"<b>✓ {name}</b>" if column.chosen else name
        style: Spec = {"xanchor": "left", "yanchor": "top", "align": "left", "font": {"size": 12} if across > 2 else {}}
        notes.append(base.page_note(f"{title}<br>{facts}", left, top, **style))
    return figure(traces, height, annotations=notes, bargap=0.08, **layout)


def recall_figure(tried: Trial, *, height: int) -> go.Figure:
    traces = []
    for rule, (colour, dash) in _RULE_LINES.items():
        hovers = [
            f"{counted(count, 'tree')}: recall {recall:.1%}"
            for count, recall in zip(tried.trees, tried.recall[rule], strict=True)
        ]
        style: Spec = {"mode": "lines+markers", "hovertext": hovers, "hoverinfo": "text", "name": f"{rule} rule"}
        traces.append(line(tried.examined[rule], tried.recall[rule], colour, 3, dash, **style))
    most_missed = max(0.1, *(1 - recalls.min() for recalls in tried.recall.values()))
    reach = [max(0, 1 - 1.15 * most_missed), 1 + 0.04 * most_missed]
    return figure(
        traces,
        height,
        xaxis=axis("share of rows examined", tickformat=".2~%", rangemode="tozero"),
        yaxis=axis("recall: true neighbours found", tickformat=".0%", range=reach),
    )


def cut_lines(partition: Partition, nodes: list[int]) -> Spec:
    ends = np.array([partition.cuts[node] for node in nodes if len(partition.cuts[node]) == 2]).reshape(-1, 2, 2)
    return base.segments(ends[:, 0], ends[:, 1], width=2)


def partition_figure(partition: Partition, *, titles: tuple[str, str], total: int, height: int) -> go.Figure:
    tree, (x, y) = partition.tree, partition.points.T.astype(float)
    styles = node_styles(tree)[tree.leaf_at(tree.places())]
    points = dots(x, y, COLOURS[styles].tolist(), base.dot_size(len(x)), marker={"symbol": SYMBOLS[styles].tolist()})
    bare = {"showticklabels": False, "showgrid": False, "fixedrange": True, "constrain": "domain"}
    return figure(
        [points, cut_lines(partition, list(partition.cuts)) | {"line": {"color": INK, "width": 1.5}}],
        height,
        xaxis=axis(literal(titles[0], 40), **bare),
        yaxis=axis(literal(titles[1], 40), scaleanchor="x", **bare),
        annotations=base.sample_note(len(x), total),
    )
