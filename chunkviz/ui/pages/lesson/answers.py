"""A student's first answer to each question. They are kept with the visitor's tables, and never in a link."""

from typing import Any

import pandas as pd
import streamlit as st

from chunkviz.common import counted
from chunkviz.project.choices import Choices
from chunkviz.tables import export
from chunkviz.tables.errors import TableError
from chunkviz.ui import downloads, params, visit
from chunkviz.ui.pages.lesson import Quiz

_KEY = "lesson-answers"
_COLUMNS = ["chapter", "step", "title", "own table", "question", "first answer", "right answer", "result", "why"]

Sheet = dict[str, dict[str, Any]]


def _sheet() -> Sheet:
    return (visit.current().shelf.choices(_KEY) or Choices()).views


def _change(before: Sheet, after: Sheet) -> None:
    try:
        visit.current().shelf.update(_KEY, Choices(views=before), Choices(views=after))
    except TableError as error:
        params.complain(str(error))


def record(place: tuple[int, int], title: str, table: str, quiz: Quiz, answer: int) -> None:
    """`table` names the student's own table, if the question was about it."""
    result, why = "right" if answer == quiz.right else "wrong", quiz.because.replace("**", "")
    cells = [*place, title, table, quiz.prompt, quiz.choices[answer], quiz.choices[quiz.right], result, why]
    sheet = _sheet()
    _change(sheet, {f"{place} {table}": dict(zip(_COLUMNS, cells, strict=True))} | sheet)


def _forget() -> None:
    _change(_sheet(), {})
    params.clear("answer")


def menu() -> None:
    sheet = _sheet()
    lines = [line for _, line in sorted(sheet.items())]
    with st.popover("My answers"):
        right = sum(line["result"] == "right" for line in lines)
        if lines:
            st.markdown(f"You have answered **{counted(len(lines), 'question')}**, and **{right}** right at first try.")
        else:
            st.markdown("You have not answered a question yet.")
        obstacle = None if lines else "Answer a question first."
        frame = pd.DataFrame(lines, columns=_COLUMNS)
        downloads.button("Download my answers", lambda: export.to_csv(frame), "answers.csv", "text/csv", obstacle)
        st.button("Forget my answers", on_click=_forget, disabled=not lines, width="stretch")
