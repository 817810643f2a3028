"""The Data page: bring a table, see how it was read, and say what each column is for."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import streamlit as st

from chunkviz.analysis.profiles import column_summary
from chunkviz.commands.code import PASTED
from chunkviz.common import counted
from chunkviz.project.file import is_project
from chunkviz.project.original import Source
from chunkviz.project.study import Study
from chunkviz.tables.errors import Question, quoted
from chunkviz.tables.read.delimited import SEPARATORS
from chunkviz.tables.read.roles import marked_goal
from chunkviz.tables.reading import Layout
from chunkviz.tables.table import GOAL_ROLES
from chunkviz.ui import params, sources, widgets
from chunkviz.ui.pages import my_tables, new_rows
from chunkviz.ui.visit import Refusal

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
    project = sources.project()
    study, table, source = project.study, project.table, project.original.source
    _bring()
    if refusal := sources.refusal():
        _refused(refusal)
    my_tables.show()
    st.space("xxsmall")
    widgets.heading(project.title, f"{counted(len(table), 'row')} and {counted(table.frame.shape[1], 'column')}")
    if source:
        _layout(source, table.reading.layout, table.reading.sheets, "")
        for question in table.questions[:1]:
            st.warning(widgets.safe_markdown(f"{question.text} Which is it?"))
            _answers(source, question, "")
    _notes(study.notes())
    _columns(study)
    widgets.heading("Preview", f"the first {_PREVIEW_ROWS} rows" if len(table) > _PREVIEW_ROWS else "")
    widgets.rows_table(study, np.arange(min(len(table), _PREVIEW_ROWS)))
    with st.expander("Assign new rows to these leaves"):
        new_rows.show(project)


def _bring() -> None:
    uploads = st.session_state.setdefault("uploads", 0)

    def uploaded() -> None:
        if (upload := st.session_state[f"uploader {uploads}"]) is not None:
            st.session_state["uploads"] += 1  # a fresh box lets go of the file, and takes the same one again
            sources.load(Source(upload.name, upload.getvalue()))

    upload, paste = st.columns([4, 1], vertical_alignment="center")
    label = "Upload CSV, TSV, Excel, ODS, Parquet, ARFF or JSON, or open a .chunkviz project. Only you can see it."
    upload.file_uploader(label, key=f"uploader {uploads}", on_change=uploaded)
    with paste.popover("Paste cells", icon=":material/content_paste:", width="stretch"), st.form("paste", border=False):
        st.text_area("Cells copied from a spreadsheet", key="pasted", height=180, width=420)
        st.form_submit_button(
            "Read them", on_click=lambda: sources.load(Source(PASTED, st.session_state["pasted"].encode()))
        )


def _refused(refusal: Refusal) -> None:
    source, error = refusal.source, refusal.error
    with st.container(border=True, key="refusal"):
        st.error(widgets.safe_markdown(f"{quoted(source.name)} was not loaded. {error}"))
        if error.question:
            _answers(source, error.question, "refused")
        with st.container(horizontal=True):
            if not is_project(source.name, source.data[:64]):
                with widgets.popover("Read it another way"):
                    _layout(source, None, error.sheets, "refused")
            st.button("Dismiss", on_click=sources.dismiss)


def _answers(source: Source, question: Question, place: str) -> None:
    with st.container(horizontal=True):
        for answer, value in question.answers.items():
            again = source.with_options(**{question.option: value})
            st.button(answer, f"{place} {answer}", type="primary", on_click=sources.read_again, args=(again,))


def _layout(source: Source, found: Layout | None, sheets: tuple[str, ...], place: str) -> None:
    """How the file is read, as far as its format leaves a choice. With nothing found, every choice is open."""

    def override(option: str, label: str, titles: Mapping[Any, str]) -> None:
        chosen, guess = source.options.get(option), getattr(found, option, None)
        if option == "sheet" and guess:
            chosen = guess
        else:
            worked_out = f" ({titles.get(guess, guess)})" if chosen is None and guess is not None else ""
            titles = {None: f"work it out{worked_out}", **titles}
        titles = {**titles} if chosen in titles else {chosen: str(chosen), **titles}
        keys = list(titles)
        widgets.controlled(
            st.selectbox,
            label,
            f"{place} {option} {hash(tuple(titles.items()))}",
            keys.index(chosen),
            lambda at: sources.read_again(source.with_options(**{option: keys[at]})),
            options=range(len(keys)),
            format_func=lambda at: titles[keys[at]],
        )

    with st.container(horizontal=found is not None):
        if len(sheets) > 1:
            override("sheet", "Sheet", {name: name for name in sheets})
        if not found or found.separator:
            override("separator", "Separator", {mark: name for name, mark in SEPARATORS.items()})
        if not found or found.encoding:
            override("encoding", "Encoding", _ENCODINGS)
        override("decimal", "Decimal mark", {".": "point: 1,234.5", ",": "comma: 1.234,5"})
        if not found or found.header is not None:
            override("header", "Header row", {0: "none"} | {at: f"row {at}" for at in range(1, 101)})
        if found and found.day_first is not None:
            override("day_first", "Dates", {True: "day first", False: "month first"})


def _change(roles: dict[str, str], kinds: dict[str, str]) -> None:
    with sources.changing() as project:
        numbers = {project.table.name_as_read(name) for name, kind in kinds.items() if kind == "number"}
        project.choose(categories=tuple(name for name in project.choices.categories if name not in numbers))
        project.set_roles(roles, [name for name, kind in kinds.items() if kind == "category"])


def _reset_roles() -> None:
    with sources.changing() as project:
        project.choose(roles={}, categories=())


def _notes(notes: list[str]) -> None:
    if not notes:
        widgets.words("Nothing was skipped, assumed or filled in.", quiet=True)
        return
    widgets.bullets(notes[:_NOTES_IN_VIEW])
    if len(notes) > _NOTES_IN_VIEW:
        with st.expander(counted(len(notes) - _NOTES_IN_VIEW, "more note")):
            widgets.bullets(notes[_NOTES_IN_VIEW:])


def _columns(study: Study) -> None:
    table, plain = study.table, sources.project().original.table.renamed(sources.project().choices.names)
    names = list(table.frame)
    st.space("xxsmall")
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.heading("Columns", "decisions group the rows, goals say how good they are, labels name them")
        if marked := [name for name in table.goals if name in plain.goals and marked_goal(name)]:
            st.button(
                "Switch off the marked goals",
                on_click=_change,
                args=(dict.fromkeys(marked, "decision"), {}),
            )
        if params.get("roles"):
            st.button("Reset roles", on_click=_reset_roles)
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
        _change({name: "decision"} if role in GOAL_ROLES else {}, {name: new})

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
            lambda new: _change({name: new}, {}),
            **look,
        )
    heights = "".join(f'<i style="height: {100 * count / max(1, *counts):.0f}%"></i>' for count in counts)
    values.html(f'<div class="spark" role="img" aria-label="histogram">{heights}</div>')
    gaps.text(f"{missing:,}")
