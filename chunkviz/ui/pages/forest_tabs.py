"""The Forest page's five views."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from chunkviz.analysis import neighbours as analysis
from chunkviz.analysis.cuts import both_partitions
from chunkviz.analysis.neighbours import ForestSettings, Neighbours
from chunkviz.charts import forest as charts
from chunkviz.charts.tree import icicle_figure
from chunkviz.common import Array, counted
from chunkviz.engine.forest.estimator import RandomBinaryForest
from chunkviz.project.study import Study
from chunkviz.ui import chart, widgets


def neighbours(study: Study, near: Neighbours, query: Array, row: int | None, pick: Callable[[int], None]) -> None:
    found = len(near.exact) - int(near.missed.sum())
    widgets.heading(
        f"The forest found {found} of the {len(near.exact)} true neighbours",
        f"by measuring {near.examined:,} of {len(study):,} rows",
    )
    pictures = bool(study.table.picture_side) and len(query) == study.table.picture_side**2
    if pictures:
        _pictures(study, near, query)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        drawn = analysis.neighbourhood(study, near, row)
        chart.show(charts.query_figure(drawn, near, row=row, height=255 if pictures else 425), "neighbour_map", pick)
        st.caption("Click any point to ask about that row.")
    with right, st.container(key="neighbours"):
        names = study.table.row_names
        exact = [f"✕ missed: {n}" if missed else n for n, missed in zip(names(near.exact), near.missed, strict=True)]
        found_at, exact_at = ([f"{gap:.3f}" for gap in gaps] for gaps in (near.found_distances, near.exact_distances))
        rows = zip(names(near.found), found_at, exact, exact_at, strict=True)
        widgets.grid(["Found by the forest", "distance", "Exact neighbours", "distance"], rows)
        with st.expander("Their values"):
            widgets.rows_table(study, near.found if row is None else np.append(row, near.found))


def _pictures(study: Study, near: Neighbours, query: Array) -> None:
    side, features = study.table.picture_side, study.features("decisions")
    brightest = max(feature.high for feature in features) or 1

    def picture(scaled: Array) -> Array:
        ink = np.array([feature.unscaled(value) for feature, value in zip(features, scaled, strict=True)]) / brightest
        return np.kron(1 - ink.clip(0, 1).reshape(side, side), np.ones((6, 6)))

    matrix = study.matrix("decisions")
    exact_titles = ["✕ missed" if missed else "exact" for missed in near.missed]
    for rows, titles in ((near.found, ["found"] * len(near.found)), (near.exact, exact_titles)):
        st.image(
            [picture(query), *map(picture, matrix[rows])], ["yours", *titles], width=6 * side + 8, output_format="PNG"
        )


def path(study: Study, model: RandomBinaryForest, query: Array) -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        trees = {at: f"tree {at + 1}" for at in range(model.settings_["n_trees"])}
        number = widgets.select("tree", "Tree", trees, label_visibility="collapsed")
        tree = model.tree(number)
        nodes, tests = analysis.route(study, tree, query)
        chart.show(
            icicle_figure(tree, height=130, faded=~np.isin(np.arange(len(tree)), nodes), labelled=False), "forest_tree"
        )
        steps = [
            f"{at + 1}. {test}, leaving {counted(int(tree.size[nodes[at + 1]]), 'row')}"
            for at, test in enumerate(tests)
        ]
        widgets.heading("The tests that your row passes")
        st.text("\n".join(steps) or "None: this tree is a single leaf. Lower the leaf size.")
        widgets.words(
            f"Each of the {counted(int(tree.size[nodes[-1]]), 'row')} in this leaf gets one vote.", quiet=True
        )
    if not tests:
        return
    with right:
        titles = {at: f"Why test {at + 1}: {test}?" for at, test in enumerate(tests)}
        at = widgets.select("test", "Test", titles, label_visibility="collapsed")
        weighed = analysis.weighed_columns(study, model, number, tree.path(nodes[at]))
        shown = weighed[-charts.MOST_HISTOGRAMS :]
        best = "the widest spread about its median" if model.split == "spread" else "the most even halves"
        rows, size = len(weighed[0].values), int(tree.size[nodes[at]])
        counted_on = f"a sample of {rows} of its {size:,} rows" if rows < size else f"its {size} rows"
        last = f" The last {len(shown)} are shown." * (len(shown) < len(weighed))
        widgets.words(
            f"The node drew {counted(len(weighed), 'column')} at random and took the one with {best}, "
            f"judged on {counted_on}.{last}"
        )
        chart.show(charts.weighing_figure(shown, height=380), "candidate_columns")
        st.caption("Dashed: the cut nearest the median. Spread: the mean distance from it, with columns scaled 0..1.")


def votes(study: Study, near: Neighbours, needed: int) -> None:
    widgets.heading(
        "Near rows gather votes",
        f"each tree votes for the rows in your row's leaf; those with {counted(needed, 'vote')} are measured",
    )
    chart.show(charts.votes_figure(analysis.ballot(study, near), needed=needed, height=475), "votes")


def recall(study: Study, settings: ForestSettings, needed: int, k: int) -> None:
    with widgets.progress("Growing a forest by each rule") as progress:
        tried = analysis.trial(study, settings, needed, k, progress=progress)
    left, right = st.columns([3, 1], gap="medium")
    with left:
        widgets.heading(
            "More trees examine more rows, and miss fewer",
            f"asking about {counted(tried.queries, 'row')} kept out of the forest",
        )
        chart.show(charts.recall_figure(tried, height=420), "recall")
        st.caption(
            "The spread rule cuts the column whose values lie farthest apart; balance, the one that halves most evenly."
        )
    with right:
        st.metric(f"Recall with {counted(settings.trees, 'tree')}", f"{tried.recall[settings.rule][-1]:.1%}")
        st.metric("Rows examined", f"{tried.examined[settings.rule][-1]:.1%}")
        table = study.table
        labels = {at: n for at, n in enumerate(table.frame) if table.roles[n] == "label" and table.has_classes(n)}
        if not labels:
            st.caption("Make a column of categories a label, on the Data page, to see how well neighbours predict it.")
            return
        by_forest, exactly = analysis.accuracies(table, labels[widgets.select("predict", "Predicting", labels)], tried)
        st.metric("Accuracy: forest", f"{by_forest:.1%}")
        st.metric("Accuracy: exact k-NN", f"{exactly:.1%}")


def cuts(study: Study, settings: ForestSettings) -> None:
    features = study.features("decisions")
    if len(features) < 2:
        st.info("Cuts on a plane need two decision columns, and this table has one.")
        return
    names, sample = [feature.name for feature in features], study.matrix("decisions")[study.sample(500)]
    usual = np.argsort([-len(np.unique(column)) for column in sample.T], kind="stable")[:2].tolist()
    with st.container(horizontal=True, gap="medium"):
        x, y = (
            widgets.select(side, side.title(), dict(enumerate(names)), usual=at)
            for side, at in zip(("across", "up"), usual, strict=True)
        )
        levels = widgets.slider("levels", "Levels")
    partitions = both_partitions(study, (x, y), levels, settings.rule, settings.seed)
    titles = (
        ("A forest tree", "cuts across one column at a time"),
        ("CHUNK", "cuts across the line between two poles"),
    )
    for at, (column, partition) in enumerate(zip(st.columns(2, gap="medium"), partitions, strict=True)):
        with column:
            widgets.heading(*titles[at])
            chart.show(
                charts.partition_figure(partition, titles=(names[x], names[y]), total=len(study), height=400),
                f"cuts_{at}",
            )
