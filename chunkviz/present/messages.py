"""What Python and the shared browser modules say to each other, and the pieces that other messages are made of.

`npm run types` turns the TypedDicts of every messages.py into the browser's types, as `Py.Name`. Nothing is checked
at run time.
"""

import base64
import hashlib
import json
from collections.abc import Mapping
from typing import Annotated, Any, Generic, NotRequired, TypeVar, get_args

import numpy as np
from plotly.io.json import to_json_plotly
from pydantic import GetCoreSchemaHandler, WithJsonSchema
from typing_extensions import TypedDict  # pydantic cannot read typing's before Python 3.12

from chunkviz.common import Array

T = TypeVar("T")

# Plotly's own forms, which the browser declares in web/plotly.d.ts.
Figure = Annotated[Any, WithJsonSchema({"tsType": "Figure"})]
Axes = Annotated[Any, WithJsonSchema({"tsType": "Axes"})]
ColourScale = Annotated[Any, WithJsonSchema({"tsType": "ColourScale"})]


class Packed(TypedDict):
    """An array in Plotly's binary form, which `unpacked` in arrays.js turns into a typed array."""

    dtype: str
    bdata: str


def packed(values: Array, dtype: str) -> Packed:
    return {"dtype": dtype, "bdata": base64.b64encode(np.ascontiguousarray(values, f"<{dtype}").tobytes()).decode()}


def to_json(data: object) -> str:
    """Figures and arrays may stand anywhere in `data`. The text holds no < or >, and so is safe inside a script."""
    if isinstance(data, Encoded):
        return data.json
    if isinstance(data, Mapping) and any(isinstance(value, Encoded) for value in data.values()):
        return "{" + ",".join(f"{json.dumps(name)}:{to_json(value)}" for name, value in data.items()) + "}"
    return str(to_json_plotly(data))


class Encoded(Generic[T]):
    """A bulky value, turned into JSON once. It may be a whole message or one of its fields, and arrives as a T."""

    def __init__(self, value: T) -> None:
        self.json = to_json(value)
        self.digest = hashlib.sha256(self.json.encode()).hexdigest()[:16]

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> Any:
        return handler.generate_schema(*get_args(source))


class Sample(TypedDict):
    """The `meta` of a figure that draws only some of its rows."""

    total: int


class FigureData(TypedDict):
    """For figure.js."""

    figure: Figure
    name: str
    clicks: NotRequired[bool]
    areas: NotRequired[bool]


class FigureEvent(TypedDict, total=False):
    """A clicked point's custom datum, or the corners of a lasso or a box."""

    datum: int
    xs: list[float]
    ys: list[float]


class FilmData(TypedDict):
    """For film.js."""

    figure: Encoded[Figure]
    name: str
    pace: float
    room: tuple[int, int] | None
    at: int
    clicks: bool


class FilmEvent(TypedDict, total=False):
    """The frame on which the player rests, or a clicked point's custom datum."""

    at: int
    datum: int
