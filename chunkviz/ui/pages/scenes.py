"""Settings on the samples that each make one point about pruning. Tests check that they still do."""

from dataclasses import dataclass

from chunkviz.project.settings import Settings


@dataclass(frozen=True)
class Scene:
    title: str
    sample: str
    settings: Settings
    look_for: str


PAYS = Scene(
    "Pruning pays",
    "zdt1",
    Settings(prune=True, wriggle=0.1, prune_depth=1),
    "Few evaluations, most rows gone, and most of the front still here.",
)
LOST_TRADE_OFF = Scene(
    "A trade-off is lost",
    "guns",
    Settings(prune=True, wriggle=0.0, prune_depth=0),
    "One score keeps a single corner of the front. Under More, choose the Pareto rule: "
    "it drops a half only if its pole is beaten outright.",
)
CHANCE = Scene(
    "No better than chance",
    "dtlz2",
    Settings(prune=True, wriggle=0.1, prune_depth=1),
    "The front goes as fast as the other rows. See “Was that luck?”.",
)
SCENES = (PAYS, LOST_TRADE_OFF, CHANCE)
