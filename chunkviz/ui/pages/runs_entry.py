"""On Next runs: results typed or pasted into a grid, or brought back in a sheet."""

import secrets
from copy import copy
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from chunkviz.analysis.next_runs import Standing, described
from chunkviz.charts import run_words as words
from chunkviz.common import Array
from chunkviz.project.project import Project
from chunkviz.project.runs import Entry, record
from chunkviz.project.sheet import Taken, sheet, take_sheet
from chunkviz.tables.errors import TableError
from chunkviz.tables.export import excel_obstacle, unused_name
from chunkviz.tables.trials import DONE, FAILED, UNDER_WAY, UNTRIED
from chunkviz.ui import downloads, sessions, sources, widgets

_NEWS = "news of runs"
_STATES = {UNDER_WAY: UNDER_WAY, DONE: DONE, FAILED: FAILED, "not run": UNTRIED}
_MOST_ROWS, _ROWS_IN_SIGHT = 1_000, 6


@dataclass
class _Grid:
    """Its rows keep their places while the user types. Any other change to the table makes a new grid."""

    rows: Array
    shows: Any
    """The key of the study that it shows."""
    key: str = field(default_factory=lambda: f"results {secrets.token_hex(4)}")


@dataclass
class _Refused:
    error: TableError
    data: bytes
    options: dict[str, Any]


def results(project: Project, now: Standing, can_edit: bool) -> None:
    table, best = project.table, now.found.best
    widgets.heading(words.best_title(table, now))
    # Always there: if the grid moved down, it would be rebuilt under the user's fingers.
    widgets.words("" if best is None else words.cells_sentence(table, best, table.goals[:12]), quiet=True)
    if not (count := len(now.book.states) - now.count(UNTRIED)):
        how = (
            "Start some rows, and type or paste their results here. Or fill in the sheet elsewhere, and bring it back."
        )
        widgets.words(how if can_edit else "Run some rows to see their results.", quiet=True)
        return
    widgets.heading("Your runs", words.tally(now))
    grid = st.session_state.get("results grid")
    if grid is None or grid.shows != project.study.key:
        latest = np.append(now.book.rows(UNDER_WAY), now.book.rows(DONE, FAILED)[::-1])[:_MOST_ROWS]
        grid = st.session_state["results grid"] = _Grid(latest, project.study.key)
    rows, status, run = grid.rows, unused_name("status", table.kinds), unused_name("run", table.kinds)
    frame = described(table, rows, table.decisions)
    own = {status: now.book.states[rows].astype(str), **{name: table.numbers(name)[rows] for name in table.goals}}
    frame = pd.concat([pd.DataFrame(own, frame.index), frame], axis=1).assign(**{run: now.book.numbers[rows]})
    config = {  # a long name must not push the other goals out of sight
        name: st.column_config.NumberColumn(format="%.15g", step=None, width=140 if len(name) > 16 else None)
        for name in table.goals
    }
    st.data_editor(
        frame.rename_axis(unused_name("row", frame)),
        key=grid.key,
        on_change=_edited,
        args=(grid, status),
        column_config=config | {status: st.column_config.SelectboxColumn(options=list(_STATES), required=True)},
        disabled=["_index", *(name for name in frame if name not in own)] if can_edit else True,
        height="content" if len(rows) <= _ROWS_IN_SIGHT else 28 * _ROWS_IN_SIGHT + 38,
        row_height=28,
        placeholder="",
    )
    more = f" These are the latest {len(rows):,}; the sheet has all." * (len(rows) < count)
    if can_edit:
        widgets.words(f"Type or paste results, or change a status: each is saved at once.{more}", quiet=True)
    if stray := words.stray_sentence(table, now):
        widgets.words(f"⚠ {stray}")


def _edited(grid: _Grid, status: str) -> None:
    """The editor reports every edit since it was made, so those that the table has already are passed over."""
    edits, shows, grid.shows = st.session_state[grid.key]["edited_rows"], grid.shows, None
    with sources.changing() as project:
        table, entries = project.table, {}
        if shows != project.study.key:
            raise TableError("The table changed while you typed. Please enter that again.")
        for at, cells in edits.items():
            row = grid.rows[int(at)]
            typed = {name: np.nan if cells[name] is None else cells[name] for name in table.goals if name in cells}
            news = {
                name: None if np.isnan(value) else value
                for name, value in typed.items()
                if not np.array_equal(value, table.numbers(name)[row], equal_nan=True)
            }
            if news or status in cells:
                entries[int(table.row_numbers([row])[0])] = Entry(news, _STATES.get(cells.get(status)))
        record(project, entries)
        if said := words.status_sentences(table.whole, project.table.whole, entries):
            st.session_state[_NEWS] = project.study.key, said
        if not any(status in cells for cells in edits.values()):
            grid.shows = project.study.key


def sheet_menu(project: Project, now: Standing) -> None:
    as_now, rows, width = copy(project), now.rows, len(project.table.kinds)  # files are made later, on another thread
    key = f"sheet {st.session_state.setdefault('sheets taken', 0)}"
    with st.popover("Sheet", icon=":material/table:", key=f"menu of {key}"):  # a new one is shut, and hides no news
        st.caption("Fill it in anywhere, and bring it back as often as you like: no result counts twice.")
        obstacle = project.study.cache.get((project.original.key, "sheet"), lambda: excel_obstacle(sheet(as_now)))
        to_do = now.count(UNDER_WAY) + len(rows)
        with st.container(horizontal=True):
            downloads.table_buttons("Rows to do", lambda: sheet(as_now, rows, True), "runs-to-do", None, to_do * width)
        with st.container(horizontal=True):
            downloads.table_buttons("All rows", lambda: sheet(as_now, rows), "runs", obstacle)
        st.file_uploader("Bring back a filled-in sheet", key=key, on_change=_uploaded, args=(key,))


def _uploaded(key: str) -> None:
    if upload := st.session_state[key]:
        st.session_state["sheets taken"] += 1
        _take(upload.getvalue(), {"name": upload.name})
        sessions.forget_uploads()


def _take(data: bytes, options: dict[str, Any]) -> None:
    with sources.changing() as project:
        outcome: Taken | _Refused
        try:
            with sources.room_to_read(data):
                outcome = take_sheet(project, data, **options)
        except TableError as error:
            outcome = _Refused(TableError(str(error), error.question), data if error.question else b"", options)
        st.session_state[_NEWS] = project.study.key, outcome


def news() -> None:
    """What the last sheet or status brought, until the table next changes. It always takes one place on the page."""
    about, outcome = st.session_state.get(_NEWS, (None, None))
    with st.empty().container() if about == sources.study().key else st.empty():
        if about != sources.study().key:
            st.session_state.pop(_NEWS, None)
        elif isinstance(outcome, list):
            widgets.bullets(outcome)
        elif isinstance(outcome, Taken):
            (st.warning if outcome.problems else st.success)(str(outcome))
            if outcome.problems:
                widgets.bullets(outcome.problems)
        else:
            st.error(widgets.safe_markdown(f"Nothing was taken from the sheet. {outcome.error}"))
            if question := outcome.error.question:
                with st.container(horizontal=True):
                    for at, answer in enumerate(question.answers):
                        again = outcome.data, question.answered(outcome.options, answer)
                        st.button(widgets.safe_markdown(answer), f"sheet answer {at}", on_click=_take, args=again)
