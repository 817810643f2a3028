"""The report's parts on the groups' answers, and on the groups over time."""

from collections.abc import Callable, Sequence
from html import escape

import plotly.graph_objects as go

from chunkviz.features.groups.figures import answers, times
from chunkviz.features.groups.records.answers import Battery
from chunkviz.features.groups.records.times import Timeline

_MOST_QUESTIONS, _MOST_STRIPS = 40, 20


def _first(most: int, total: int, noun: str) -> str:
    return f" These are the first {most} of {total:,} {noun}." if total > most else ""


def answers_html(battery: Battery, names: Sequence[str]) -> str:
    said = answers.caption(battery) + _first(_MOST_QUESTIONS, len(battery.questions), "questions")
    if battery.lacks_order:
        said += f" {answers.LACKS_ORDER}"
    return (
        f'<h2>Answers to {escape(answers.title(battery))}</h2><p class="quiet">{escape(said)}</p>'
        f"{answers.key_html(battery, names)}"
        f'<div class="columns">{answers.questions_html(battery, names, slice(_MOST_QUESTIONS))}</div>'
    )


def time_html(line: Timeline, names: Sequence[str], place: Callable[[go.Figure, str], str]) -> str:
    """`place` gives a chart's HTML."""
    charts = (
        f"<section><h3>{title} by {line.period}</h3>"
        + place(times.figure(line, names, measure, slice(_MOST_STRIPS)), f"the groups' {measure} over time")
        + f'<p class="quiet">{escape(times.caption(line, measure))}</p></section>'
        for measure, title in times.MEASURES.items()
    )
    said = " ".join(times.findings(line)) + _first(_MOST_STRIPS, len(names), "groups")
    return f'<h2>Over time: {escape(line.column)}</h2><p>{escape(said)}</p><div class="columns">{"".join(charts)}</div>'
