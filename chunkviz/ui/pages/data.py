"""The Data page: bring a table, see how it was read, and say what each column is for."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import streamlit as st

from chunkviz.analysis.profiles import column_summary
from chunkviz.common import counted
from chunkviz.project.study import Study
from chunkviz.tables.errors import Question, quoted
from chunkviz.tables.read.delimited import SEPARATORS
from chunkviz.tables.read.roles import marked_goal
from chunkviz.tables.reading import Layout
from chunkviz.tables.table import GOAL_ROLES, Table
from chunkviz.ui import params, sources, widgets

_ROLES = {
    "decision": "decision",
    "minimize": "goal: minimise",
    "maximize": "goal: maximise",
    "label": "label",
    "ignore": "ignore",
}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, no BOM",
    "cp1252": "Western (1252)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
    "mac-roman": "Mac Roman",
}
_COLUMNS_A_PAGE, _NOTES_IN_VIEW, _PREVIEW_ROWS = 12, 6, 100
_WIDTHS = [3, 2, 2.4, 2.2, 1.2]


def show() -> None:
    study, file = sources.study(), sources.file()
    _bring()
    if file and file.error:
        st.error(widgets.safe_markdown(f"{quoted(file.name)} was not loaded. {file.error}"))
        if file.error.question:
            _answers(file.error.question)
        _layout(Layout(**file.options), None)
    table = study.table
    st.space("xxsmall")
    widgets.heading(table.name, f"{counted(len(table), 'row')} and {counted(table.frame.shape[1], 'column')}")
    if file and not file.error and sources.current() == params.UPLOAD:
        _layout(table.reading.layout, table)
        for question in table.questions[:1]:
            st.warning(widgets.safe_markdown(f"{question.text} Which is it?"))
            _answers(question)
    _notes(study.notes())
    _columns(study)
    widgets.heading("Preview", f"the first {_PREVIEW_ROWS} rows" if len(table) > _PREVIEW_ROWS else "")
    widgets.rows_table(study, np.arange(min(len(table), _PREVIEW_ROWS)))


def _bring() -> None:
    def uploaded() -> None:
        if (upload := st.session_state["uploader"]) is not None:
            sources.load(upload.name, upload.getvalue())

    upload, paste = st.columns([4, 1], vertical_alignment="center")
    label = "Upload CSV, TSV, Excel, ODS, Parquet, ARFF or JSON. Only you can see it."
    upload.file_uploader(label, key="uploader", on_change=uploaded)
    with paste.popover("Paste cells", icon=":material/content_paste:", width="stretch"), st.form("paste", border=False):
        st.text_area("Cells copied from a spreadsheet", key="pasted", height=180, width=420)
        st.form_submit_button(
            "Read them", on_click=lambda: sources.load("Pasted cells", st.session_state["pasted"].encode())
        )


def _answers(question: Question) -> None:
    with st.container(horizontal=True):
        for answer, value in question.answers.items():
            st.button(answer, type="primary", on_click=sources.reread, kwargs={question.option: value})


def _override(option: str, label: str, titles: Mapping[Any, str], value: Any) -> None:
    titles = {**titles} if value in titles else {value: "work it out" if value is None else str(value), **titles}
    keys = list(titles)
    widgets.controlled(
        st.selectbox,
        label,
        f"{option} {hash(tuple(keys))}",
        keys.index(value),
        lambda at: sources.reread(**{option: keys[at]}),
        options=range(len(keys)),
        format_func=lambda at: titles[keys[at]],
    )


def _layout(layout: Layout, table: Table | None) -> None:
    """How the file was read, as far as its format leaves a choice. With no table, every choice is open."""
    with st.container(horizontal=True):
        if table and table.reading.sheets:
            _override("sheet", "Sheet", {name: name for name in table.reading.sheets}, layout.sheet)
        elif (file := sources.file()) and file.error and file.error.sheets:
            _override("sheet", "Sheet", {name: name for name in file.error.sheets}, layout.sheet)
        if layout.separator or not table:
            _override("separator", "Separator", {mark: name for name, mark in SEPARATORS.items()}, layout.separator)
        if layout.encoding or not table:
            _override("encoding", "Encoding", _ENCODINGS, layout.encoding)
        _override("decimal", "Decimal mark", {".": "point: 1,234.5", ",": "comma: 1.234,5"}, layout.decimal)
        if layout.header is not None or not table:
            _override("header", "Header row", {0: "none"} | {at: f"row {at}" for at in range(1, 101)}, layout.header)
        if layout.day_first is not None:
            _override("day_first", "Dates", {True: "day first", False: "month first"}, layout.day_first)


def _notes(notes: list[str]) -> None:
    if not notes:
        widgets.words("Nothing was skipped, assumed or filled in.", quiet=True)
        return
    widgets.bullets(notes[:_NOTES_IN_VIEW])
    if len(notes) > _NOTES_IN_VIEW:
        with st.expander(counted(len(notes) - _NOTES_IN_VIEW, "more note")):
            widgets.bullets(notes[_NOTES_IN_VIEW:])


def _columns(study: Study) -> None:
    table, plain = study.table, sources.as_read().table
    names = list(table.frame)
    st.space("xxsmall")
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.heading("Columns", "decisions group the rows, goals say how good they are, labels name them")
        if marked := [name for name in table.goals if name in plain.goals and marked_goal(name)]:
            st.button(
                "Switch off the marked goals",
                on_click=sources.change_columns,
                args=(dict.fromkeys(marked, "decision"), {}),
            )
        if params.get("roles"):
            st.button("Reset roles", on_click=sources.change_columns, args=(plain.roles, plain.kinds))
    first = 0
    if len(names) > _COLUMNS_A_PAGE:
        spans = {at: names[at : at + _COLUMNS_A_PAGE] for at in range(0, len(names), _COLUMNS_A_PAGE)}
        first = st.selectbox(
            "Columns shown",
            spans,
            format_func=lambda at: f"{at + 1}–{at + len(spans[at])} of {len(names)}: {spans[at][0]} to {spans[at][-1]}",
            label_visibility="collapsed",
        )
    for cell, title in zip(
        st.container(key="column_titles").columns(_WIDTHS, wrap=False),
        ("Name", "Type", "Role", "Values", "Missing"),
        strict=True,
    ):
        cell.caption(title)
    for at, name in list(enumerate(names))[first : first + _COLUMNS_A_PAGE]:
        _column(study, at, name, plain.kinds[name])


def _column(study: Study, at: int, name: str, kind_as_read: str) -> None:
    table, (counts, missing) = study.table, column_summary(study, name)
    kind, role = table.kinds[name], table.roles[name]
    title, type_, role_, values, gaps = st.container(key=f"column_{at}").columns(
        _WIDTHS, vertical_alignment="center", wrap=False
    )

    def change_type(new: str) -> None:
        sources.change_columns({name: "decision"} if role in GOAL_ROLES else {}, {name: new})

    with title:
        widgets.words(name)
    with type_:
        kinds = ["number", "category"] if kind_as_read == "number" else [kind]
        look = {"options": kinds, "disabled": len(kinds) == 1, "label_visibility": "collapsed"}
        widgets.controlled(st.selectbox, f"Type of column {at + 1}", f"type {at} {kinds}", kind, change_type, **look)
    with role_:
        roles = [option for option in _ROLES if kind == "number" or option not in GOAL_ROLES]
        look = {"options": roles, "format_func": _ROLES.get, "label_visibility": "collapsed"}
        widgets.controlled(
            st.selectbox,
            f"Role of column {at + 1}",
            f"role {at} {len(roles)}",
            role,
            lambda new: sources.change_columns({name: new}, {}),
            **look,
        )
    heights = "".join(f'<i style="height: {100 * count / max(1, *counts):.0f}%"></i>' for count in counts)
    values.html(f'<div class="spark" role="img" aria-label="histogram">{heights}</div>')
    gaps.text(f"{missing:,}")
