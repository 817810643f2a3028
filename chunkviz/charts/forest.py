"""The forest on the page: a query's map, votes, a node's choice, recall, and cuts on a plane."""

import numpy as np
import plotly.graph_objects as go

from chunkviz.analysis.cuts import Partition
from chunkviz.analysis.maps import Drawn
from chunkviz.analysis.neighbours import Ballot, Neighbours, Trial, Weighed
from chunkviz.charts import base
from chunkviz.charts.base import Spec, axis, dots, figure, line, literal
from chunkviz.charts.palette import ACCENT, COLOURS, GREY, INK, LOST, SECOND, SYMBOLS, node_styles
from chunkviz.charts.scatter import Cloud, literals
from chunkviz.common import Array

MOST_HISTOGRAMS = 12
_VOTE_FRAMES = 40


def query_figure(drawn: Drawn, near: Neighbours, *, row: int | None, height: int) -> go.Figure:
    rows, plane = drawn.rows, drawn.plane
    cloud, missed = Cloud.of(drawn), near.exact[near.missed]
    traces = [
        cloud.background(np.ones(len(rows), bool), 0.45),
        *(
            []
            if row is None
            else [base.landmarks((side.values[[row]] for side in plane), size=20, symbol="star", name="your row")]
        ),
        cloud.trace(np.isin(rows, near.found), ACCENT, 2, among=0, name="found"),
        cloud.trace(np.isin(rows, missed), LOST, 5, marker={"symbol": "x"}, among=0, name="missed"),
    ]
    return figure(traces, height, annotations=base.sample_note(len(rows), drawn.total), **base.plane_axes(plane, rows))


def votes_figure(ballot: Ballot, *, needed: int, height: int) -> go.Figure:
    """Each candidate's votes against its true distance, as trees are added."""
    true, others = np.flatnonzero(ballot.is_true), np.flatnonzero(~ballot.is_true)
    counts = np.unique(np.geomspace(1, len(ballot.votes), _VOTE_FRAMES).round().astype(int))

    def votes(count: int, shown: Array) -> Array:
        return ballot.votes[count - 1, shown]

    def group(shown: Array, colour: str, size: int, name: str, marker: Spec) -> Spec:
        hovers = literals(ballot.names[shown])
        return dots(
            ballot.distances[shown],
            votes(counts[-1], shown),
            colour,
            size,
            marker=marker,
            name=name,
            hovertext=hovers,
        )

    reach = base.padded(np.append(ballot.distances, 0))
    traces = [
        group(others, GREY, 7, "other rows with a vote", {"opacity": 0.6}),
        group(true, ACCENT, 12, "true neighbours", {"symbol": "diamond"}),
        line(reach, [needed - 0.5] * 2, SECOND, 2, "dash", name="measured above this line"),
    ]
    frames = [
        {
            "name": str(at),
            "traces": [0, 1],
            "data": [{"type": "scatter", "y": votes(count, shown)} for shown in (others, true)],
        }
        for at, count in enumerate(counts)
    ]
    return figure(
        traces,
        height,
        frames,
        xaxis=axis("true distance from your row", range=reach),
        yaxis=axis("votes", range=[-1, 1.05 * max(needed, int(ballot.votes.max())) + 1]),
        annotations=[note | {"y": 0.9} for note in base.sample_note(len(true) + len(others), ballot.total)],
        **base.player(list(map(str, counts)), "trees asked: ", active=len(counts) - 1, milliseconds=250),
    )


def weighing_figure(weighed: list[Weighed], *, height: int) -> go.Figure:
    """A histogram for each column drawn, over the column's whole range so that spreads can be compared."""
    across = min(len(weighed), 2 if len(weighed) <= 4 else 3 if len(weighed) <= 9 else 4)
    down = -(-len(weighed) // across)
    traces, notes = [], []
    layout: Spec = {}
    for at, column in enumerate(weighed):
        row, place, feature = *divmod(at, across), column.feature
        refs: Spec = {"xaxis": f"x{at + 1}", "yaxis": f"y{at + 1}"}
        counts, edges = np.histogram(feature.scaled(column.values).clip(0, 1), 24, (0, 1))
        middles = feature.unscaled((edges[:-1] + edges[1:]) / 2)
        traces.append(base.bars(middles, counts, ACCENT if column.chosen else GREY, **refs))
        facts = "cannot part these rows"
        if column.threshold is not None:
            traces.append(line([column.threshold] * 2, [0, int(counts.max())], SECOND, 2.5, "dash", **refs))
            facts = f"spread {column.spread:.3f} · halves {column.left} | {len(column.values) - column.left}"
        left, top = place / across, 1 - row / down
        layout[f"xaxis{at + 1}"] = axis(
            domain=[left, left + 0.9 / across], anchor=refs["yaxis"], fixedrange=True, nticks=4
        )
        if feature.category is not None:
            layout[f"xaxis{at + 1}"] |= {"tickvals": [0, feature.level], "ticktext": ["no", "yes"]}
        layout[f"yaxis{at + 1}"] = base.hidden(
            domain=[top - 1 / down + 26 / height, top - 42 / height], anchor=refs["xaxis"]
        )
        name = literal(feature.name, 24)
        title = f"<b>✓ {name}</b>" if column.chosen else name
        notes.append(
            base.page_note(
                f"{title}<br>{facts}", left, top, xanchor="left", yanchor="top", align="left", font={"size": 12}
            )
        )
    return figure(traces, height, annotations=notes, bargap=0.08, **layout)


def recall_figure(tried: Trial, *, height: int) -> go.Figure:
    traces = []
    for rule, colour, dash in (("spread", ACCENT, "solid"), ("balance", SECOND, "dash")):
        hovers = [
            f"{count} trees: recall {recall:.1%}" for count, recall in zip(tried.trees, tried.recall[rule], strict=True)
        ]
        style: Spec = {"mode": "lines+markers", "hovertext": hovers, "hoverinfo": "text", "name": f"{rule} rule"}
        traces.append(line(tried.examined[rule], tried.recall[rule], colour, 3, dash, **style))
    return figure(
        traces,
        height,
        xaxis=axis("share of rows examined", tickformat=".2~%", rangemode="tozero"),
        yaxis=axis("recall: true neighbours found", tickformat=".0%", range=[0, 1.04]),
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
