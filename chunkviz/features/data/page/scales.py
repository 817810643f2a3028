"""On the Data page: the columns that share a scale of answers, and one order for all of them."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from chunkviz.app import sources, widgets
from chunkviz.present.scale_words import scale_sentence
from chunkviz.project.project import Project
from chunkviz.project.scales import SharedScale, shared_scales

ORDER_LABEL = "Choose the categories from the least to the greatest. Any left out counts as a blank."


def order_all(order: Sequence[str], columns: Sequence[str]) -> None:
    with sources.changing() as project:
        project.order_answers(order, columns)


def show(project: Project, only_news: bool = False) -> None:
    """`only_news` is for the tab that opens after an upload: the largest scale that is still without its order."""
    scales = [scale for scale in shared_scales(project.study) if scale.source != "numbers"]
    if only_news:
        scales = [scale for scale in scales if set(scale.unordered) & set(project.table.decisions)][:1]
    if scales:
        with st.container(border=True, key="shared_scales"):
            for at, scale in enumerate(scales):
                _scale(at, scale)


def _scale(at: int, scale: SharedScale) -> None:
    reason, action = st.columns([2.2, 1], vertical_alignment="center")
    items = "".join(f"<li>{escape(name)}</li>" for name in scale.columns)
    which = f'<details class="quiet"><summary>Which columns</summary><ul>{items}</ul></details>'
    reason.html(f'<div class="words">{escape(scale_sentence(scale))}{which}</div>')
    with action.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        if scale.unordered:
            label = f"Use it for all {len(scale.columns):,}"
            st.button(label, f"shared order {at}", on_click=order_all, args=(scale.answers, scale.columns))
        key = f"shared order {at} {hash(scale)}"  # a new form closes its popover
        with st.popover("Reorder", key=f"{key} box"), st.form(key, border=False, width=460):
            st.multiselect(ORDER_LABEL, [*scale.answers, *scale.off_scale], scale.answers, key=f"{key} list")
            widgets.words(f"It goes to all {len(scale.columns):,} columns.", quiet=True)

            def submit(step: int) -> None:
                order_all(st.session_state[f"{key} list"][::step], scale.columns)

            with st.container(horizontal=True):
                st.form_submit_button("Use this order", type="primary", on_click=submit, args=(1,))
                st.form_submit_button("Use it reversed", on_click=submit, args=(-1,))
                if scale.source == "chosen":
                    st.form_submit_button("No order", on_click=order_all, args=((), scale.columns))
