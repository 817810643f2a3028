"""On Next runs: candidates made from ranges and lists, and goals for a table that has none."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from chunkviz.app import link, params, sources, uploads, widgets
from chunkviz.common import counted
from chunkviz.project.project import Project
from chunkviz.project.results import with_room_for
from chunkviz.tables.candidates import MOST_CANDIDATES, candidates, check_names
from chunkviz.tables.errors import TableError

_WAYS = {"higher": "maximize", "lower": "minimize"}
_DECISIONS = [("temperature", "150 to 250 by 5"), ("minutes", "10 to 60"), ("catalyst", "iron, nickel, zinc")]
_GOALS = [("yield", "higher"), ("cost", "lower")]


def open_form() -> None:
    params.put(new=True)


def _pairs(key: str, usual: list[tuple[str, str]], titles: tuple[str, str], second: Any) -> list[tuple[str, str]]:
    """A small grid that the user fills in, without its blank lines."""
    frame = pd.DataFrame(usual, columns=list(titles), dtype="str")
    edited = st.data_editor(
        frame, key=key, num_rows="dynamic", hide_index=True, column_config={titles[1]: second}, placeholder=""
    )
    pairs = [(name.strip(), value.strip()) for name, value in edited.fillna("").itertuples(index=False, name=None)]
    return [pair for pair in pairs if any(pair)]


def _goals(key: str, usual: list[tuple[str, str]]) -> list[tuple[str, str]]:
    way = st.column_config.SelectboxColumn(options=list(_WAYS), default="higher")
    return [(name, _WAYS.get(better, "")) for name, better in _pairs(key, usual, ("goal", "better when"), way) if name]


def new_candidates() -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        widgets.heading("Decisions", "what you can choose; type over the example")
        decisions = _pairs("new decisions", _DECISIONS, ("decision", "values"), st.column_config.TextColumn())
        st.caption("A range is `10 to 50`, `10 to 50 by 5` or `0.001 to 1 log`. A list is `oak, ash, elm`.")
    with right:
        widgets.heading("Goals", "what each run measures")
        goals = _goals("new goals", _GOALS)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        help_ = "You get every combination if there are no more than this, and otherwise an even spread."
        most = st.number_input("Candidates, at most", 2, MOST_CANDIDATES, 500, 100, help=help_, width=180)
        try:
            table, problem = candidates(decisions, goals, most, params.get("seed")), ""
        except TableError as error:
            table, problem = None, str(error)
        label = f"Use these {len(table):,} candidates" if table else "Use these candidates"
        if st.button(label, "use candidates", type="primary", disabled=not table) and table:
            params.put(new=False)
            uploads.adopt(table)
            link.write()
            st.rerun()
        st.button("Cancel", on_click=params.clear, args=("new",))
    if table is None:
        st.error(widgets.safe_markdown(problem))
    else:
        st.caption("The first of them:")
        top = table.frame.head(6)
        st.dataframe(top, placeholder="", row_height=28, column_config=widgets.number_formats(top))


def name_goals(project: Project) -> None:
    table = project.table
    st.info("This table has no goals yet. Name what each run will measure: a column that it has, or a new one.")
    empty = [(name, "") for name, kind in table.kinds.items() if kind == "empty"][:12]
    with st.container(width=520):
        goals = _goals(f"goals of {hash(project.study.key)}", empty or [("result", "")])
    ready = [(name, role) for name, role in goals if role]
    with st.container(horizontal=True, vertical_alignment="center"):
        label = f"Use {counted(len(ready), 'goal')}" if ready else "Use these goals"
        st.button(label, type="primary", disabled=not ready, on_click=_set_goals, args=(ready,))
        widgets.words("Double-click under “better when” to choose higher or lower. Left blank, it is no goal.", True)
    widgets.page_link("data", "Or choose among its columns on the Data page", icon=":material/table:")


def _set_goals(goals: list[tuple[str, str]]) -> None:
    """A new column makes a new table, and the old one stays as it is."""
    with sources.changing() as project:
        check_names([name for name, _ in goals])
        table, roles = project.table, dict(goals)
        if roles.keys() <= table.kinds.keys():
            project.set_roles(roles)
        else:
            wider = with_room_for(table, roles).with_roles(roles)
            uploads.adopt(replace(wider, name=f"{project.title}, with goals"))
