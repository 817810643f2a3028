"""The four sliders that trim the tree: their ranges, their help, and what holds each back."""

from collections.abc import Collection

from chunkviz.engine.tree import Status
from chunkviz.features.tree.messages import Slider, SliderName, SlidersData, SliderValues
from chunkviz.features.tree.records.reach import reach_of, reached
from chunkviz.features.tree.views.parts import slider_values
from chunkviz.project.settings import MOST_DEPTH, Settings
from chunkviz.project.study import Study, default_min_size

_HELP: dict[SliderName, str] = {
    "minSize": "A node needs this many rows to be split; it starts at the square root of the table's rows.",
    "depth": "Nodes this many splits below the root are not split.",
    "wriggle": "A half is dropped when its pole scores more than this below the other pole.",
    "depthMin": "Splits above this depth are never pruned.",
}
NAMES = tuple(_HELP)


def sliders(
    study: Study, settings: Settings, names: Collection[SliderName], *, play: bool, switch: bool, saved: bool = False
) -> SlidersData:
    """`play` and `switch` come with wriggle. In a saved page nothing can be grown again, nor a note kept true."""
    values, rows = slider_values(study, settings), len(study)
    if values["depth"] > MOST_DEPTH:
        values["depth"] = min(values["depth"], max(MOST_DEPTH, reached(study, reach_of(study, settings)).depth.max()))
    most = {"minSize": min(rows + 1, max(100, 4 * default_min_size(rows))), "depth": MOST_DEPTH, "depthMin": 10}
    notes = {} if saved else _held_back(study, settings, values)
    specs = {
        name: Slider(
            name=name,
            label=name,
            help=_HELP[name],
            min=2 if name == "minSize" else 0,
            max=max(values[name], most.get(name, 1), 3 if name == "minSize" else 0),
            step=0.01 if name == "wriggle" else 1,
            note=notes.get(name, ""),
            play=play and name == "wriggle",
            prunes=name in ("wriggle", "depthMin"),
            disabled=False,
        )
        for name in NAMES
    }
    if settings.wriggle_unit == "sd":
        specs["wriggle"]["label"] = "wriggle, in standard deviations"
    if settings.rule == "pareto":
        specs["wriggle"] |= {"disabled": True, "note": "The Pareto rule has no wriggle."}
    for name in NAMES[:2] if settings.max_leaves is not None else ():
        note = "Fixed by the number of leaves." if saved else "With a number of leaves, acts on release."
        specs[name] |= {"disabled": saved, "note": specs[name]["note"] or note}
    return {"sliders": [specs[name] for name in names], "values": values, "hasSwitch": switch and "wriggle" in names}


def _held_back(study: Study, settings: Settings, values: SliderValues) -> dict[str, str]:
    tree = reached(study, reach_of(study, settings)).trimmed(values["minSize"], values["depth"])
    deepest, has = int(tree.depth.max()), set(tree.status.tolist())
    notes = {}
    if deepest < values["depth"] and Status.SMALL in has and Status.ENOUGH_LEAVES not in has:
        notes["depth"] = f"minSize stops the tree at depth {deepest}."
    if Status.DEEP in has and Status.SMALL not in has:
        notes["minSize"] = "depth stops every branch first."
    if settings.prune_depth >= deepest:
        notes["depthMin"] = "No split is this deep, so none prunes."
        notes["wriggle"] = "Held back by depthMin."
    return notes
