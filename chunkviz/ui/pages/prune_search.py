"""Prune's tab "Search on a budget": the search, shown on a table whose answers are known."""

from itertools import combinations, islice

import streamlit as st

from chunkviz.analysis import budget, maps
from chunkviz.charts import budget as budget_charts
from chunkviz.project.settings import Settings
from chunkviz.project.study import Study
from chunkviz.ui import chart, widgets
from chunkviz.ui.param_kinds import number

PARAMS = {"budget": number(int, 32, 4, 128)}


def _pair(study: Study) -> tuple[str, ...]:
    goals = study.table.goals
    if len(goals) <= 2:
        return tuple(goals)
    pairs = list(islice(combinations(goals, 2), 1000))
    titles = {at: f"{x} × {y}" for at, (x, y) in enumerate(pairs)}
    return pairs[widgets.select("pair", "Goals shown", titles, label_visibility="collapsed", width=280)]


def show(study: Study, settings: Settings) -> None:
    controls, verdict = st.columns([1, 2], gap="medium", vertical_alignment="center")
    with controls:
        allowed = widgets.slider(
            "budget", "budget: evaluations allowed", help="The search may look at the goals of this many rows."
        )
    allowed = min(allowed, len(study))
    left, right = st.columns(2, gap="medium")
    with left:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            widgets.heading("One search")
            plane = maps.goal_plane(study, _pair(study))
        chart.show(
            budget_charts.order_figure(
                budget.searched_rows(study, plane),
                budget.run(study, allowed, settings.random_state, "guided"),
                height=415,
            ),
            "search_order",
        )
    with right:
        pool = f", on a sample of {budget.POOL_ROWS:,} rows" if len(study) > budget.POOL_ROWS else ""
        widgets.heading(f"{budget.SEEDS} searches", f"the mean and the middle half{pool}")
        with widgets.progress("Searching") as progress:
            curves = budget.regret_curves(study, allowed, progress)
        chart.show(budget_charts.regret_figure(curves, height=420), "regret")
    finals = ", ".join(
        f"{budget_charts.METHOD_NAMES[method]} **{regrets[:, -1].mean():.2f}**" for method, regrets in curves.items()
    )
    verdict.markdown(
        f"Mean regret after {allowed} evaluations: {finals}. Lower is better. SWAY follows the better pole "
        "down the tree; search starts so, then tries the rows that look most promising."
    )
