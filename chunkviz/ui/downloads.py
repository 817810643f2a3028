"""Download buttons. A file is made only when its button is clicked."""

import secrets
from collections.abc import Callable

import pandas as pd
import streamlit as st

from chunkviz.project.study import ChunkTree, Study
from chunkviz.tables import export

_EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def button(label: str, make: Callable[[], str | bytes], file_name: str, mime: str, obstacle: str | None = None) -> None:
    # Streamlit serves the first of all visitors' files that share a name, a type, a length and a few sampled bytes.
    # A secret in the type makes every file its own, at an address that no one else can work out.
    mime += f"; id={secrets.token_hex(16)}"
    st.download_button(
        label, make, file_name, mime, on_click="ignore", width="stretch", disabled=bool(obstacle), help=obstacle
    )


def table_buttons(label: str, make: Callable[[], pd.DataFrame], stem: str, obstacle: str | None) -> None:
    button(f"{label}, as CSV", lambda: export.to_csv(make()), f"{stem}.csv", "text/csv")
    button(f"{label}, as Excel", lambda: export.to_excel(make()), f"{stem}.xlsx", _EXCEL, obstacle)


def rows_buttons(study: Study, tree: ChunkTree) -> None:
    obstacle = study.cache.get(
        (study.key, "excel"), lambda: export.excel_obstacle(export.with_columns(study.table, {}))
    )
    table_buttons("Rows with their leaf", lambda: export.with_leaves(study.table, tree.labels()), "leaves", obstacle)
