"""The Prune page: what pruning saves, what it loses, and whether it beats chance."""

from dataclasses import replace
from itertools import combinations, islice

import numpy as np
import streamlit as st

from chunkviz.analysis import audit
from chunkviz.charts import pruning as charts
from chunkviz.charts.tree import icicle_figure
from chunkviz.charts.wording import four_numbers, luck_sentence
from chunkviz.commands.code import Code
from chunkviz.common import counted
from chunkviz.project.settings import Settings
from chunkviz.project.study import Study
from chunkviz.tables.table import show as show_value
from chunkviz.ui import chart, params, sources, widgets
from chunkviz.ui.pages import prune_search
from chunkviz.ui.pages.scenes import SCENES, hint
from chunkviz.ui.param_kinds import number, path, tab
from chunkviz.ui.table_params import SETTINGS, settings_link

QUESTION = "What does pruning save, and what does it lose?"
CONTROLS = tuple(name for name in SETTINGS if name != "prune")
PARAMS = {
    "view": tab("live", "sweep", "trade-off", "luck", "search"),
    "cut": path(),
    "pair": number(int, 0, 0, 999),
} | prune_search.PARAMS
_VIEWS = {
    "live": "Live",
    "trade-off": "Trade-off",
    "luck": "Was that luck?",
    "search": "Search on a budget",
}


def show() -> None:
    study = sources.study()
    if not study.has_scores():
        widgets.needs_goals(
            "Pruning drops the rows that look worse, so it needs rows with goals, and this table has none."
        )
        _scenes(None)
        return
    settings = replace(sources.project().settings, prune=True)
    name, container = widgets.tabs("view", _VIEWS)
    with container:
        {"live": _live, "trade-off": _trade_off, "luck": _luck, "search": prune_search.show}[name](study, settings)
    _scenes(settings)


def as_code(code: Code) -> tuple[str, str]:
    pruning = replace(code, settings=replace(code.settings, prune=code.project.study.has_scores()))
    return pruning.python(), pruning.command()


def _scenes(settings: Settings | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Scenes:", width="content")
        for scene in SCENES:
            widgets.page_link(
                "prune",
                scene.title,
                query_params={"sample": scene.sample} | settings_link(scene.settings),
                icon=":material/play_circle:",
            )


def _pair(study: Study) -> tuple[str, ...]:
    goals = study.table.goals
    if len(goals) <= 2:
        return tuple(goals)
    pairs = list(islice(combinations(goals, 2), 1000))
    titles = {at: f"{x} × {y}" for at, (x, y) in enumerate(pairs)}
    return pairs[widgets.select("pair", "Goals shown", titles, label_visibility="collapsed", width=280)]


def _view(study: Study, settings: Settings, title: str, aside: str = "") -> audit.GoalSpace:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        widgets.heading(title, aside)
        pair = _pair(study)
    return audit.goal_space(study, settings, pair)


def _count_note(study: Study, settings: Settings) -> str:
    look = study.uncounted_look(settings)
    return f"The count is of poles only. All the goals were also read once, for {look}." if look else ""


def _live(study: Study, settings: Settings) -> None:
    tolerance, swept = study.rule(settings).tolerance, audit.sweep(study, settings)
    with st.container(key="four_numbers"):
        for column, (name, value, beside) in zip(
            st.columns(4), four_numbers(swept.at(tolerance), audit.totals(study)), strict=True
        ):
            column.metric(name, value, beside, delta_color="off", delta_arrow="off")
    left, right = st.columns(2, gap="medium")
    with right:
        view = _view(study, settings, "Goal space")
    tree = view.tree
    cut = audit.cut_above(tree, swept, tree.find(params.get("cut")), tolerance)

    def click_node(node: int) -> None:
        params.put(cut=tree.path(node))

    with right:
        places = study.clustering(settings).grown.places
        chart.show(
            charts.goal_figure(view, tolerance=tolerance, cut=cut, height=375),
            "goal_space",
            lambda row: click_node(int(tree.leaf_at(places[row]))),
        )
        if note := _count_note(study, settings):
            widgets.words(note, quiet=True)
    with left:
        widgets.heading("The whole tree", "this page always prunes, whatever the sidebar's switch")
        chart.show(icicle_figure(tree, height=95, labelled=False), "whole_tree", click_node)
        rule = "the Pareto rule" if settings.rule == "pareto" else f"wriggle {settings.wriggle:g}"
        widgets.heading("The pruned tree", f"with {rule}, from depth {settings.prune_depth}")
        chart.show(charts.cut_tree_figure(view, tolerance=tolerance, cut=cut, height=130), "pruned_tree", click_node)
        if cut is not None:
            _cut(study, settings, view, cut)
        else:
            hints = [hint(study, settings)]
            is_pruned = swept.needs.max() > tolerance
            widgets.words(
                " ".join([*hints, "Click a ✕ or a faded row to see the cut behind it."])
                if is_pruned
                else "Nothing is pruned. Lower wriggle or depthMin."
            )


def _cut(study: Study, settings: Settings, view: audit.GoalSpace, cut: int) -> None:
    table, goals, tree = study.table, study.goals(), view.tree
    split = tree.parent[cut]
    poles = {"west": int(tree.splits.west[split]), "east": int(tree.splits.east[split])}
    loser = "west" if tree.left[split] == cut else "east"
    lost = tree.rows(cut)
    on_front = int(study.clustering(settings.unpruned()).within(cut, goals.front).sum())
    if settings.rule == "pareto":
        why = f"The {loser} pole is dominated"
    else:
        limit = f"wriggle {settings.wriggle:g}"
        limit += f" sd = {study.rule(settings).tolerance:.3f}" if settings.wriggle_unit == "sd" else ""
        why = f"Score gap {abs(view.sweep.leads[split]):.3f} > {limit}"
    shown = table.goals[:4]
    lines = [
        [f"{side}: row {row}", *(show_value(table.frame[name].iloc[row]) for name in shown), f"{goals.scores[row]:.3f}"]
        for side, row in poles.items()
    ]
    with st.container(key="cut"):
        widgets.heading(f"{why}, so the {loser} half goes.")
        widgets.grid(["pole", *(name[:16] for name in shown), "score"], lines)
        with st.popover(f"{counted(len(lost), 'row')} lost, {on_front:,} on the front", type="tertiary"):
            widgets.heading("The two poles")
            widgets.rows_table(study, np.array(list(poles.values())), width=700)
            widgets.heading("The rows lost")
            widgets.rows_table(study, np.sort(lost), height=250, width=700)


def _trade_off(study: Study, settings: Settings) -> None:
    widgets.heading("What each evaluation buys", "every wriggle from 0, on the left, to no pruning, on the right")
    chart.show(charts.trade_off_figure(audit.trade_off(study, settings), height=470), "trade_off")
    widgets.words(_count_note(study, settings), quiet=True)


def _luck(study: Study, settings: Settings) -> None:
    with widgets.progress(f"Pruning with {audit.SEEDS} seeds") as progress:
        luck = audit.luck(study, settings, progress)
    if not luck.evaluations.any():
        st.info(luck_sentence(luck))
        return
    st.markdown(f"#### {luck_sentence(luck)}", anchors=False)
    left, right = st.columns(2, gap="medium")
    with left:
        widgets.heading("Best row found", f"with {luck.evaluations.mean():,.0f} evaluations on average")
        chart.show(
            charts.contest_figure(luck.found, title="best score among evaluated rows", tick_format=".2f", height=300),
            "best_found",
        )
    with right:
        widgets.heading("Front kept", "with as many rows kept")
        chart.show(
            charts.contest_figure(luck.front, title="share of the front kept", tick_format=".0%", height=300),
            "front_kept",
        )
    legend = (
        "Each dot is a seed, each band the middle 80%, each stroke the mean. "
        "A row kept but never evaluated is not counted as found."
    )
    widgets.words(f"{legend} {_count_note(study, settings)}", quiet=True)
