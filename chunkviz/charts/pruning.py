"""Pruning on the page: goal space, the trade-off and the contest with chance."""

import numpy as np
import plotly.graph_objects as go

from chunkviz.analysis.audit import Contest, GoalSpace, TradeOff
from chunkviz.charts import base
from chunkviz.charts.base import Spec, axis, dots, figure, line
from chunkviz.charts.palette import ACCENT, GREY, INK, LOST, SECOND, node_styles
from chunkviz.charts.scatter import FAINT, Cloud


def goal_figure(space: GoalSpace, *, tolerance: float, height: int) -> go.Figure:
    """Dropped rows fade. Front rows are ringed if kept, and crossed if lost."""
    tree, drawn, on_front = space.tree, space.drawn, space.on_front
    cloud, styles, kept = Cloud.of(drawn), node_styles(tree)[space.leaves], space.sweep.needs[space.leaves] <= tolerance
    x, y = (side.values for side in drawn.plane)
    traces = [
        *cloud.styled(styles, ~kept & ~on_front, FAINT),
        *cloud.styled(styles, kept),
        line(x[space.edge], y[space.edge], INK, 1.5),
        cloud.rings(cloud.rows[on_front & kept], grow=6, name="front, kept"),
        cloud.trace(on_front & ~kept, LOST, 5, marker={"symbol": "x"}, among=0, name="front, lost"),
    ]
    notes = base.sample_note(len(cloud.rows), drawn.total)
    return figure(traces, height, annotations=notes, **base.plane_axes(drawn.plane, cloud.rows))


def trade_off_figure(trade: TradeOff, *, height: int) -> go.Figure:
    """Front and best score kept against evaluations: a curve over all wriggles, and one point for the Pareto rule."""
    totals, wriggles = trade.totals, trade.wriggles
    traces = []
    for name, colour, measure in (
        ("front kept", ACCENT, lambda outcome: outcome.front / totals.front),
        (
            "best score kept, as a share of the best",
            SECOND,
            lambda outcome: outcome.best_kept / (totals.best_score or 1),
        ),
    ):
        curve, pareto, now = trade.by_score, trade.by_pareto, trade.now
        hovers = [f"wriggle {w:.3f}: {share:.0%}" for w, share in zip(wriggles, measure(curve), strict=True)]
        style: Spec = {"mode": "lines+markers", "marker": {"size": 4}, "hovertext": hovers, "hoverinfo": "text"}
        traces += [
            line(
                curve.evaluations,
                measure(curve),
                colour,
                2.5,
                "solid" if colour == ACCENT else "dash",
                name=name,
                **style,
            ),
            dots(
                pareto.evaluations, measure(pareto), colour, 20, marker={"symbol": "diamond"}, hovertext=["Pareto rule"]
            ),
            base.landmarks((now.evaluations, measure(now)), size=11),
        ]
    traces[1] |= {"name": "Pareto rule", "showlegend": True}
    traces[2] |= {"name": "your setting", "showlegend": True}
    traces.sort(key=lambda trace: "line" not in trace)
    return figure(
        traces, height, xaxis=axis("evaluations", rangemode="tozero"), yaxis=axis(tickformat=".0%", range=[-0.04, 1.06])
    )


def contest_figure(contest: Contest, *, title: str, tick_format: str, height: int) -> go.Figure:
    """The middle 80% as a band and the mean as a stroke; pruning's seeds as dots."""
    traces = []
    for row, (values, colour) in enumerate(((contest.chance.ravel(), GREY), (contest.pruning, ACCENT))):
        low, high = np.quantile(values, [0.1, 0.9])
        traces.append(base.bars([high - low], [row], colour, base=[low], orientation="h", width=0.6, opacity=0.3))
        traces.append(line([values.mean()] * 2, [row - 0.38, row + 0.38], colour, 4))
    spread = 1 + np.linspace(-0.22, 0.22, len(contest.pruning))
    traces.append(dots(contest.pruning, spread, ACCENT, 6, hovertext=[f"seed {at}" for at in range(len(spread))]))
    everything = np.append(contest.pruning, np.quantile(contest.chance, [0.1, 0.9]))
    return figure(
        traces,
        height,
        barmode="overlay",
        xaxis=axis(title, tickformat=tick_format, range=base.padded(everything), fixedrange=True),
        yaxis=axis(tickvals=[0, 1], ticktext=["random", "pruning"], range=[-0.6, 1.6], showgrid=False, fixedrange=True),
    )
