"""The lesson's chapters. Each step is a function from the Lesson to one Screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import plotly.graph_objects as go

from chunkviz.project.study import Study
from chunkviz.tables.samples import Recipe
from chunkviz.ui import sources


@dataclass(frozen=True)
class Quiz:
    prompt: str
    choices: Sequence[str]
    right: int
    because: str


@dataclass(frozen=True)
class Screen:
    """Its texts are Markdown, and so never hold the user's words."""

    title: str
    text: str
    figure: go.Figure
    on_click: Callable[[int], None] | None = None
    controls: Callable[[], object] | None = None
    readout: str = ""
    quiz: Quiz | None = None
    footnote: str = ""


@dataclass(frozen=True)
class Lesson:
    own: Study | None
    """The user's table, if they asked to learn on it."""
    answered: bool

    def table(self, sample: str, rows: int = 0, noise: int = 0) -> Study:
        return self.own or stock(sample, rows, noise)


def stock(sample: str, rows: int = 0, noise: int = 0) -> Study:
    return sources.sample_study(sample, Recipe(rows, 0, noise) if rows else None)


def band(value: float, bounds: Sequence[float]) -> int:
    """Which of the ranges between these bounds a value falls in."""
    return sum(value >= bound for bound in bounds)


Step = Callable[[Lesson], Screen]
