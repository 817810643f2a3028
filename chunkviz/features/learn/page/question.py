"""A step's question: its choices, and then which was chosen and whether it was right."""

from collections.abc import Callable

import streamlit as st

from chunkviz.app import params
from chunkviz.app.param_kinds import flag, number
from chunkviz.features.learn.page import picture
from chunkviz.features.learn.page.screen import Quiz

PARAMS = {"answer": number(int, None, 0, 9), "again": flag()}
"""`again` asks a question anew, though the student has answered it."""
_PRESSED = "choice pressed"


def chosen(first: int | None) -> int | None:
    """The answer on screen: the link's, or else the student's first. None while the question is open."""
    answer: int | None = params.get("answer")
    return first if answer is None and not params.get("again") else answer


def _ask_again() -> None:
    params.clear("answer", *picture.PARAMS)
    params.put(again=True)


def ask(quiz: Quiz, has_run: bool, record: Callable[[int], None]) -> None:
    def choose(at: int) -> None:
        params.clear("again", *picture.PARAMS)
        params.put(answer=at, at=0 if has_run else None)
        st.session_state[_PRESSED] = quiz, at
        record(at)

    with st.container(horizontal=True, key="choices"):
        for at, label in enumerate(quiz.choices):
            st.button(label, key=f"choice {at}", on_click=choose, args=(at,))


def _whose(quiz: Quiz, answer: int, first: int | None) -> str:
    if answer >= len(quiz.choices):
        return ""
    is_own = answer == first or st.session_state.get(_PRESSED) == (quiz, answer)
    return f"{'You' if is_own else 'This link'} chose “{quiz.choices[answer]}”."


def wait(quiz: Quiz, answer: int, first: int | None) -> None:
    """The run is to show the answer before any words do."""
    st.container(border=True).markdown(f"{_whose(quiz, answer, first)} Watch the run to its end.")
    st.button("Skip to the end", on_click=params.clear, args=("at",), type="tertiary")


def judge(quiz: Quiz, answer: int, first: int | None) -> None:
    whose, right = _whose(quiz, answer, first), quiz.choices[quiz.right]
    if answer == quiz.right:
        st.success(f"**✓ Right.** {whose} {quiz.because}")
    else:
        st.info(f"{f'**✗ Wrong.** {whose} ' if whose else ''}**The answer: {right}.** {quiz.because}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Ask again", on_click=_ask_again, type="tertiary")
        if first is not None and first != answer:
            st.caption(f"Your first answer: “{quiz.choices[first]}”, {'right' if first == quiz.right else 'wrong'}.")
