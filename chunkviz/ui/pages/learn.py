"""The Learn page: one step of the lesson on one screen."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from chunkviz.lesson.anatomy import flat_points
from chunkviz.project.study import Study
from chunkviz.tables.errors import MAX_ROWS
from chunkviz.ui import chart, params, sources, widgets
from chunkviz.ui.pages.lesson import Lesson, Quiz, Step, breaking, choice, pruning, speed, splitting
from chunkviz.ui.param_kinds import flag, number

CHAPTERS: dict[str, Sequence[Step]] = {
    "One number hides the choice": choice.ONE_NUMBER,
    "Niches": choice.NICHES,
    "One split": splitting.ONE_SPLIT,
    "Recursion": splitting.RECURSION,
    "Why it is fast": speed.SPEED,
    "Where it breaks": breaking.BREAKING,
    "Pruning": pruning.PRUNING,
}
STEPS = {(c, s): step for c, steps in enumerate(CHAPTERS.values(), 1) for s, step in enumerate(steps, 1)}
PARAMS = {
    "chapter": replace(number(int, 1, 1, len(CHAPTERS)), resets=False),
    "step": replace(number(int, 1, 1, 9), resets=False),
    "own": replace(flag(), resets=False),
    "size": number(int, 20, 2, 80),
    "levels": number(int, 4, 0, 8),
    "gap": number(float, None, 0, 1),
    **{name: number(int, None, 0, MAX_ROWS) for name in ("a", "b", "start", "answer")},
}
USES_TABLE = "own"
_FIRST_OWN_CHAPTER, _LEAST_OWN_ROWS = 3, 8


def _go(chapter: int, step: int = 1) -> None:
    params.put(chapter=chapter, step=step, a=None, b=None, answer=None, gap=None)


def show() -> None:
    chapter = params.get("chapter")
    place = chapter, min(params.get("step"), len(list(CHAPTERS.values())[chapter - 1]))
    own = _bar(place)
    text, picture = st.columns([5, 8], gap="large")
    with picture:
        with st.container():
            screen = STEPS[place](Lesson(own, params.get("answer") is not None))
        chart.show(screen.figure, "lesson_chart", screen.on_click)
    with text, st.container(key="lesson_text"):
        st.subheader(screen.title, anchor=False)
        st.markdown(screen.text)
        if screen.controls:
            screen.controls()
        if screen.readout:
            st.container(border=True, key="readout").markdown(screen.readout)
        if screen.quiz:
            _ask(screen.quiz)
        if screen.footnote.strip():
            st.caption(screen.footnote)


def _bar(place: tuple[int, int]) -> Study | None:
    """Back, Next and the chapters. Returns the user's table if the step is to use it."""
    places, (chapter, step) = list(STEPS), place
    at, titles = places.index(place), {n: f"{n}. {title}" for n, title in enumerate(CHAPTERS, 1)}
    study, own = sources.study(), False
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.select("chapter", "Chapter", titles, setter=_go, label_visibility="collapsed", width=270)
        st.markdown(f"Step {step} of {sum(c == chapter for c, _ in places)}", width="content")
        if chapter >= _FIRST_OWN_CHAPTER:
            usable = len(study) >= _LEAST_OWN_ROWS and bool(flat_points(study).any())
            help_ = (
                "The table chosen in the sidebar, which » opens. Upload your own on the Data page."
                if usable
                else f"It needs {_LEAST_OWN_ROWS} rows that are not all alike."
            )
            own = widgets.toggle("own", "Use my table", disabled=not usable, help=help_)
            widgets.words(study.table.name[:24], quiet=True)
        st.space("stretch")
        st.button("Back", on_click=_go, args=places[at - 1], disabled=not at, width=90)
        if at + 1 < len(places):
            st.button("Next", on_click=_go, args=places[at + 1], type="primary", width=90)
        elif st.button("On to the Prune page", type="primary"):
            st.switch_page(st.session_state["pages"]["prune"])
    return study if own else None


def _ask(quiz: Quiz) -> None:
    st.markdown(f"**{quiz.prompt}**")
    answer = params.get("answer")
    if answer is None:
        with st.container(horizontal=True, key="choices"):
            for at, label in enumerate(quiz.choices):
                st.button(label, key=f"choice {at}", on_click=params.put, kwargs={"answer": at})
        return
    right = quiz.choices[quiz.right]
    verdict = f"**Right: {right}.**" if answer == quiz.right else f"**The answer: {right}.**"
    (st.success if answer == quiz.right else st.info)(f"{verdict} {quiz.because}")
    st.button("Ask again", on_click=params.clear, args=("answer",), type="tertiary")
