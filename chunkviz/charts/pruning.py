"""Pruning on the page: the cut tree, goal space, the sweep, the trade-off and the contest with chance."""

from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from chunkviz.analysis.audit import Contest, Sweep, four_numbers
from chunkviz.analysis.maps import Plane
from chunkviz.charts import base
from chunkviz.charts import tree as trees
from chunkviz.charts.base import Spec, axis, dots, figure, line
from chunkviz.charts.palette import ACCENT, COLOURS, GREY, INK, LOST, SECOND, node_styles
from chunkviz.charts.scatter import FAINT, Cloud
from chunkviz.common import Array
from chunkviz.engine.goals import pareto_front
from chunkviz.project.study import Clustering, Study

_SWEEP_ROWS, _SWEEP_FRAMES = 1_000, 40


@dataclass(frozen=True, eq=False)
class PruningView:
    """One whole tree and its sweep, drawn at any tolerance with nothing moving."""

    study: Study
    clustering: Clustering
    sweep: Sweep
    plane: Plane
    pair: tuple[str, ...]

    def _cuts(self, tolerance: float) -> Spec:
        tree, needs = self.clustering.whole, self.sweep.needs
        nodes = trees.drawn_nodes(tree)[1:]
        nodes = nodes[(needs[nodes] > tolerance) & (needs[tree.parent[nodes]] <= tolerance)]
        hovers = [f"a cut that drops {size:,} rows" for size in tree.size[nodes].tolist()]
        middles = (tree.start[nodes] + tree.stop[nodes]) / 2
        return base.landmarks(
            (middles, tree.depth[nodes]), size=11, symbol="x", customdata=nodes.tolist(), hovertext=hovers
        )

    def tree_figure(self, tolerance: float, cut: int | None, height: int) -> go.Figure:
        tree = self.clustering.whole
        return trees.icicle_figure(
            tree, height, self.sweep.needs > tolerance, cut, self._cuts(tolerance), labelled=False
        )

    def _cloud(self, size: int) -> tuple[Cloud, Array, Array, Array]:
        """The rows drawn and, for each, its style, the tolerance that it needs, and whether it is on the front."""
        tree = self.clustering.whole
        rows = self.study.drawn(tree if size > _SWEEP_ROWS else None, size=size)
        leaves = tree.leaf_at(self.clustering.grown.places[rows])
        on_front = np.isin(rows, self.study.goals().front)
        return (Cloud.on(self.study, self.plane, rows), node_styles(tree)[leaves], self.sweep.needs[leaves], on_front)

    def _front_line(self, cloud: Cloud, on_front: Array) -> list[Spec]:
        """Through the front rows that are unbeaten on the two goals shown."""
        if len(self.pair) < 2:
            return []
        columns = [self.study.table.goals.index(name) for name in self.pair]
        edge = np.flatnonzero(on_front)[pareto_front(self.study.goals().values[cloud.rows[on_front]][:, columns])]
        edge = edge[np.argsort(cloud.x[edge])]
        return [line(cloud.x[edge], cloud.y[edge], INK, 1.5)]

    def goal_figure(self, tolerance: float, cut: int | None, height: int) -> go.Figure:
        cloud, styles, needs, on_front = self._cloud(5 * _SWEEP_ROWS)
        kept = needs <= tolerance
        traces = [
            *cloud.styled(styles, ~kept & ~on_front, FAINT),
            *cloud.styled(styles, kept),
            *self._front_line(cloud, on_front),
            cloud.rings(cloud.rows[on_front & kept], grow=6, name="front, kept"),
            cloud.trace(on_front & ~kept, LOST, 5, marker={"symbol": "x"}, among=0, name="front, lost"),
        ]
        if cut is not None:
            tree = self.clustering.whole
            poles = [tree.splits.west[tree.parent[cut]], tree.splits.east[tree.parent[cut]]]
            traces.append(
                base.landmarks(
                    (side.values[poles] for side in self.plane),
                    size=17,
                    symbol=["triangle-left", "triangle-right"],
                    name="poles of the cut",
                )
            )
        notes = base.sample_note(len(cloud.rows), len(self.study))
        return figure(traces, height, annotations=notes, **base.plane_axes(self.plane, cloud.rows))

    def sweep_figure(self, unit: float, unit_name: str, height: int) -> go.Figure:
        """From a wriggle that prunes nothing down to zero. `unit` is the tolerance of a wriggle of 1."""
        tree, (cloud, styles, needs, on_front) = self.clustering.whole, self._cloud(_SWEEP_ROWS)
        nodes, hundredths = trees.drawn_nodes(tree), int(100 * self.sweep.needs.max() / unit) + 1
        step = -(-hundredths // _SWEEP_FRAMES)
        wriggles = np.arange(0, hundredths + step, step)[::-1] / 100
        right: Spec = {"xaxis": "x2", "yaxis": "y2", "among": 0}
        traces = [
            trees.icicle(tree, nodes, labelled=False),
            cloud.trace(np.ones(len(needs), bool), COLOURS[styles].tolist(), **right),
            cloud.rings(cloud.rows[on_front], grow=6) | {"xaxis": "x2", "yaxis": "y2"},
            cloud.trace(on_front, LOST, 5, marker={"symbol": "x", "opacity": 0}, **right),
            *(trace | {"xaxis": "x2", "yaxis": "y2"} for trace in self._front_line(cloud, on_front)),
        ]
        sample = [note | {"yanchor": "top"} for note in base.sample_note(len(cloud.rows), len(self.study))]
        frames = []
        for at, wriggle in enumerate(wriggles):
            kept, front_kept = needs <= wriggle * unit, needs[on_front] <= wriggle * unit
            fading = trees.opacities(tree, nodes, self.sweep.needs[nodes] > wriggle * unit)
            looks = zip(traces, (fading, np.where(kept, 0.9, FAINT), 1.0 * front_kept, 1.0 - front_kept), strict=False)
            data = [{"type": trace["type"], "marker": {"opacity": opacity.tolist()}} for trace, opacity in looks]
            layout = {"annotations": self._headline(wriggle * unit) + sample}
            frames.append({"name": str(at), "data": data, "traces": [0, 1, 2, 3], "layout": layout})
        (x, y), goal_axes = trees.icicle_axes(tree, nodes), base.plane_axes(self.plane, cloud.rows)
        return figure(
            traces,
            height,
            frames,
            margin={"l": 4, "r": 4, "t": 100, "b": 4},
            xaxis=x | {"domain": [0, 0.44]},
            yaxis=y,
            xaxis2=goal_axes["xaxis"] | {"domain": [0.54, 1], "anchor": "y2"},
            yaxis2=goal_axes["yaxis"] | {"anchor": "x2"},
            annotations=self._headline(wriggles[0] * unit) + sample,
            **base.player([f"{wriggle:.2f}" for wriggle in wriggles], f"wriggle in this view ({unit_name}): "),
        )

    def _headline(self, tolerance: float) -> list[Spec]:
        notes = []
        for at, (name, value, beside) in enumerate(four_numbers(self.study, self.sweep.at(tolerance))):
            lines = ((name, 74, 14), (f"<b>{value}</b>", 30, 34), (beside, 10, 13))
            place = {"xanchor": "left", "yanchor": "bottom"}
            notes += [
                base.page_note(text, at / 4, 1, yshift=up, font={"size": size}, **place) for text, up, size in lines
            ]
        return notes


def trade_off_figure(
    study: Study, by_score: Sweep, by_pareto: Sweep, current: Sweep, tolerance: float, height: int
) -> go.Figure:
    """Front and best score kept against evaluations: a curve over all wriggles, and one point for the Pareto rule."""
    goals, wriggles = study.goals(), np.unique(by_score.leaf_needs)
    traces = []
    for name, colour, measure in (
        ("front kept", ACCENT, lambda outcome: outcome.front / len(goals.front)),
        (
            "best score kept, as a share of the best",
            SECOND,
            lambda outcome: outcome.best_kept / (goals.best_score or 1),
        ),
    ):
        curve, pareto, now = (by_score.at(wriggles), by_pareto.at(np.zeros(1)), current.at(np.array([tolerance])))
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


def contest_figure(contest: Contest, title: str, tick_format: str, height: int) -> go.Figure:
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
