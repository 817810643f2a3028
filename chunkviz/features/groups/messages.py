"""What Python says to the Groups page's map, beyond what map.js needs."""

from typing_extensions import TypedDict

from chunkviz.present.messages import Encoded, Land, Packed, PaintedParts, RowLook


class GroupLevels(TypedDict):
    """A row's group at a level is that level's table at the row's cell."""

    counts: list[int]
    best: int
    cells: Packed
    tables: list[Packed]


class ChosenLevel(TypedDict):
    level: int
    count: int
    """With the user's merges and splits, so it need not be the level's."""
    note: str
    styles: list[list[int]]
    """For each level's groups, their places in `looks` and `lands` while the slider is held."""
    looks: list[RowLook]
    lands: list[Land]


class GroupsParts(PaintedParts):
    """For levels.js, which reports a level's number of groups as its `value`."""

    levels: Encoded[GroupLevels]
    chosen: Encoded[ChosenLevel]
