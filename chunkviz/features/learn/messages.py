"""What Python says to turning.js, and what it answers."""

from typing_extensions import TypedDict


class TurningData(TypedDict):
    """Steps are counted through the whole lesson, from 0."""

    at: int
    steps: int


class TurningEvent(TypedDict):
    to: int
