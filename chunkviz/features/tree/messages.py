"""What Python says to the live views, and what they report. Values have their names in a link."""

from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from chunkviz.present.messages import Axes, ColourScale, Encoded, Packed

SliderName = Literal["minSize", "depth", "wriggle", "depthMin"]
MenuName = Literal["map", "colour", "x", "y", "pair"]
MenuValue = int | str | None


class Limits(TypedDict):
    minSize: int
    depth: int


class SliderValues(Limits):
    prune: bool
    wriggle: float
    depthMin: int


class Slider(TypedDict):
    name: SliderName
    label: str
    help: str
    min: float
    max: float
    step: float
    note: str
    play: bool
    prunes: bool
    disabled: bool


class SlidersData(TypedDict):
    """For sliders.js."""

    sliders: list[Slider]
    values: SliderValues
    hasSwitch: bool
    seen: NotRequired[int]


class Tree(TypedDict):
    """Nodes in pre-order. `look` is an index into `looks`, and `apart` and `trait` into `phrases`."""

    size: Packed
    status: Packed
    look: Packed
    apart: Packed
    trait: Packed
    phrases: Sequence[Sequence[str]]
    looks: list[tuple[str, str]]
    reasons: list[str]
    floor: Limits
    """Every node is here that is within either of these."""
    fixed: Limits | None
    """Given a number of leaves, the tree is good for these alone."""


class PruningScores(TypedDict):
    """By node: its poles, the west one's lead, its count of front rows and its best score."""

    west: Packed
    east: Packed
    lead: Packed
    front: Packed
    best: Packed


class Cloud(TypedDict):
    """Rows to draw. A row is in a node if its place lies in the node's range."""

    rows: Packed
    places: Packed
    names: list[str]
    x: Packed
    y: Packed


class TintedCloud(Cloud):
    tint: Packed
    """A legend entry, or a shade; -1 where the value is missing."""


class ShadeTicks(TypedDict):
    tickvals: list[float]
    ticktext: Sequence[str]


class MapPoints(TintedCloud):
    axes: Axes
    legend: NotRequired[list[tuple[str, str, str]]]
    """Each entry's title, colour and symbol."""
    shades: NotRequired[list[str]]
    ticks: NotRequired[ShadeTicks]


class SplitPoints(Cloud):
    """The poles are the first two rows. The histogram is of all the node's rows."""

    cut: float
    edges: Packed
    counts: Packed
    across: list[float]
    up: list[float]


class GoalPoints(Cloud):
    axes: Axes
    onFront: Packed
    edge: list[int]
    edgeName: str


class Pole(TypedDict):
    name: str
    cells: list[str]
    x: float | None
    y: float | None


class LassoRows(TypedDict):
    """The drawn rows in a lasso, and how many rows of each node it holds."""

    rows: Packed
    counts: Packed


class Directory(TypedDict):
    """For finding a row with no server: each one's cell in the column of names, and its number in the file."""

    labels: list[str]
    numbers: Packed


class TreeParts(TypedDict):
    tree: Encoded[Tree]
    pruningScores: NotRequired[Encoded[PruningScores]]


class ExploreParts(TreeParts):
    points: Encoded[MapPoints]
    splits: dict[str, Encoded[SplitPoints]]
    """By path."""
    extra: NotRequired[Encoded[TintedCloud]]
    """More of the selection's rows than `points` has."""
    lasso: NotRequired[Encoded[LassoRows]]
    directory: NotRequired[Encoded[Directory]]
    """Of `points` and then `extra`."""


class AheadParts(TypedDict):
    splits: dict[str, Encoded[SplitPoints]]
    maps: dict[str, dict[str, Encoded[MapPoints]]]
    """By the values of `map` and of `colour`."""


class PruneParts(TypedDict):
    tree: Encoded[Tree]
    pruningScores: Encoded[PruningScores]
    points: Encoded[GoalPoints]
    poles: Encoded[dict[int, list[Pole]]]
    """By node, its west pole and its east."""


class Delivery(TypedDict):
    """`parts` are a view's, with a digest in the place of each. `sent` has the JSON of those that the browser lacks."""

    parts: Mapping[str, object]
    sent: dict[str, str]
    seen: NotRequired[int]
    """The `at` of the latest report."""
    height: NotRequired[str]


class Menu(TypedDict):
    name: MenuName
    label: str
    value: MenuValue
    options: list[tuple[MenuValue, str]]


class TreeFacts(TypedDict):
    treeDigest: str


class ViewFacts(TreeFacts):
    menus: list[Menu]
    uncounted: str
    unit: float
    """Turns wriggle into a score gap."""


class ExploreValues(SliderValues):
    node: str
    row: int | None
    tree: str
    map: MenuValue
    colour: MenuValue


class ExploreFacts(ViewFacts):
    values: ExploreValues
    title: str
    columns: int
    space: Literal["goal", "decision"]
    hasNames: bool
    notFound: NotRequired[str | None]


class PruneValues(SliderValues):
    cut: str


class PruneFacts(ViewFacts):
    values: PruneValues
    goals: list[str]
    hint: str
    rule: str
    inDeviations: bool


class ExploreData(ExploreFacts, Delivery):
    """For explore.js."""


class PruneData(PruneFacts, Delivery):
    """For prune.js."""


class AheadData(TreeFacts, Delivery):
    """For ahead.js."""


class SavedData(TypedDict):
    """For saved.js."""

    title: str
    explore: ExploreData
    prune: PruneData | None
    sliders: list[SlidersData]
    opensOn: Literal["explore", "prune"]


class Heat(TypedDict):
    """A row for each feature, with its title in three lengths, and a column for each of `paths`."""

    names: list[str]
    narrow: list[str]
    wide: list[str]
    effects: list[list[float]]
    means: list[list[str]]
    scale: ColourScale
    paths: list[str]
    leaves: int
    aside: str


class LeavesData(TypedDict):
    """For leaves.js."""

    heat: NotRequired[Heat]


class Outline(TypedDict):
    """A lasso's corners, and the legend's entries that are switched off."""

    xs: list[float]
    ys: list[float]
    hidden: list[int]


class Changes(TypedDict, total=False):
    minSize: int
    depth: int
    prune: bool
    wriggle: float
    depthMin: int
    node: str
    row: int | None
    tree: str
    map: MenuValue
    colour: MenuValue
    x: MenuValue
    y: MenuValue
    pair: MenuValue
    cut: str
    tab: Literal["leaves", "selection"]
    lasso: Outline | None
    find: str
    lacks: bool
    """A part that was left out is no longer in the browser."""


class Report(TypedDict):
    """All that Python has not yet confirmed, oldest first. `at` rises with every report."""

    at: int
    set: Changes
