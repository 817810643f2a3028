"""On the Groups page: the evidence for the groups, two of them compared, and labels and goals by group."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import streamlit as st

from chunkviz.app import chart, params, sources, widgets
from chunkviz.common import Array, counted
from chunkviz.features.groups import words
from chunkviz.features.groups.figures import charts as figures
from chunkviz.features.groups.figures import markup
from chunkviz.features.groups.records import cards, reasons
from chunkviz.project.groups.grouped import Grouped
from chunkviz.project.groups.marks import positions
from chunkviz.project.project import Project

LASSO, REST = -1, -2
"""What a group can be compared with, besides another."""


@dataclass(frozen=True, eq=False)
class Focus:
    """What the open tab wants the map to show."""

    groups: tuple[int, ...] = ()
    lasso: Array | None = None
    kmeans: reasons.Alternative | None = None


def regroup(change: Callable[[Project], object]) -> None:
    """The groups get new numbers, so those that were picked by number are let go."""
    with sources.changing() as project:
        change(project)
        params.clear("a", "b")


def set_number(count: int | None) -> None:
    regroup(lambda project: project.set_groups(count))


def titles_of(found: Grouped) -> dict[int, str]:
    return {group: f"{group} · {name}" for group, name in enumerate(found.names)}


def _pair(found: Grouped, more: dict[int, str]) -> tuple[int, int]:
    """At first, the two groups that are nearest."""
    titles, pairs = titles_of(found), reasons.nearest_pairs(found)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        first = widgets.select(
            "a", "One group", titles, usual=pairs[0][0] if pairs else 0, label_visibility="collapsed"
        )
        st.html("and", width="content")
        others = {group: title for group, title in titles.items() if group != first} | more
        usual = next((sum(pair) - first for pair in pairs if first in pair), next(iter(others)))
        return first, widgets.select("b", "The other", others, usual=usual, label_visibility="collapsed")


def why(project: Project, found: Grouped) -> Focus:
    pair: tuple[int, ...] = ()
    if found.division.count > 1:
        border = reasons.border(found.study_of(project.study), found, *(pair := _pair(found, {})))
        widgets.words(words.border_verdict(border))
        if border.line:
            chart.show(figures.border_figure(border.line, border.groups, found.names, height=130), "group_line")
            widgets.words(words.border_method(border), quiet=True)
    with widgets.progress("Trying other numbers of groups…") as report:
        others = reasons.alternatives(found.study_of(project.study), found, report)
    if others is None:
        widgets.words("These rows are too few, or too much alike, to try other numbers of groups.")
        return Focus(pair)
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.heading("Other numbers of groups", "click one to use it")
        shows_kmeans = widgets.toggle("kmeans", "k-means on the map")
    widgets.words(words.kmeans_verdict(others))
    chart.show(figures.numbers_figure(others, height=170), "group_numbers", set_number)
    widgets.words(words.SILHOUETTE, quiet=True)
    return Focus(pair, kmeans=others.kmeans if shows_kmeans else None)


def compare(project: Project, found: Grouped) -> Focus:
    study = found.study_of(project.study)
    lasso = positions(study.table, project.table.row_numbers(project.lasso))
    more = {LASSO: "the lasso"} if len(lasso) else {}
    more |= {REST: "all other rows"} if found.division.count > 1 else {}
    if not more:
        widgets.words("There is one group. Draw a lasso on the map to compare some rows with it.")
        return Focus()
    first, second = _pair(found, more)
    own = found.labels == first
    rows = lasso if second == LASSO else np.flatnonzero(~own if second == REST else found.labels == second)
    key = study.key, "compare", found.nameless, first, second, second == LASSO and project.choices.selection.lasso
    with widgets.progress("Comparing…") as report:
        compared = study.cache.get(key, lambda: cards.compare(study, found.space, np.flatnonzero(own), rows, report))
    shared = f", of which {compared.shared:,} are in both" if compared.shared else ""
    widgets.words(f"{counted(compared.sizes[0], 'row')} against {compared.sizes[1]:,}{shared}.")
    st.html(markup.comparison_html(compared, first, {LASSO: "lasso", REST: "others"}.get(second, second)))
    widgets.words(
        "Numbers are means, and a bar spans the middle half of the rows. “Apart” is in standard deviations. "
        "To compare any rows with a group, pick the lasso in the map's corner and draw around them.",
        quiet=True,
    )
    return Focus((first, second) if second >= 0 else (first,), lasso if second == LASSO else None)


def outcomes(project: Project, found: Grouped) -> Focus:
    with widgets.progress("Describing the groups…") as report:
        columns = cards.by_group(found.study_of(project.study), found, report).outcomes
    if (chosen := cards.explained(project, found)) or columns:
        widgets.words(words.OUTCOMES, quiet=True)
        st.html(markup.outcomes_html(cards.beside(columns, chosen), found.names, chosen))
    else:
        widgets.words("Choose an outcome, or make a column a label or a goal, to see it here for each group.")
        widgets.page_link("explore", "Explain a column on Explore", icon=":material/arrow_forward:")
        widgets.page_link("data", "Choose roles on the Data page", icon=":material/table:")
    return Focus()
