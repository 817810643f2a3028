"""Settings on the samples that each make one point about pruning, with a seed that is typical of its kind.

A caption makes its point only if the rows on screen bear it out: the sample may have another size, seed or roles.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from chunkviz.app import sources, widgets
from chunkviz.features.tree.records import audit
from chunkviz.project.settings import Settings
from chunkviz.project.study import Study


@dataclass(frozen=True)
class Scene:
    title: str
    sample: str
    settings: Settings
    point: str
    holds: Callable[[float, float], bool]
    """Whether the point is true, given the shares of the rows and of the front that are kept."""


PAYS = Scene(
    "Pruning pays",
    "zdt1",
    Settings(prune=True, wriggle=0.2, prune_depth=1, random_state=7),
    "Most rows are gone, and most of the front is still here.",
    lambda rows, front: rows < 0.5 < front,
)
LOST_TRADE_OFF = Scene(
    "A trade-off is lost",
    "guns",
    Settings(prune=True, wriggle=0.0, prune_depth=0),
    "One score keeps a single corner of the front. Compare the Pareto rule, under More in the sidebar.",
    lambda rows, front: 0 < front < 0.35,
)
CHANCE = Scene(
    "No better than chance",
    "dtlz2",
    Settings(prune=True, wriggle=0.1, prune_depth=1),
    "The front goes as fast as the other rows. See “Was that luck?”.",
    lambda rows, front: rows < 0.9 and abs(front - rows) < 0.1,
)
SCENES = (PAYS, LOST_TRADE_OFF, CHANCE)


def caption(scene: Scene, study: Study, typical_front: float) -> str:
    kept = audit.sweep(study, scene.settings).at(study.rule(scene.settings).tolerance)
    rows, front = float(kept.rows / len(study)), float(kept.front / len(study.goals().front))
    point = scene.point if scene.holds(rows, front) else "On these rows the scene does not make its usual point."
    return f"{point} This seed keeps {front:.0%} of the front; the median over {audit.SEEDS} is {typical_front:.0%}."


def hint(study: Study, settings: Settings) -> str:
    """The caption of the scene that is open, if one is."""
    for scene in SCENES:
        if (scene.sample, scene.settings) == (sources.current(), settings):
            with widgets.progress("Trying other seeds") as progress:
                return caption(scene, study, float(np.median(audit.luck(study, settings, progress).front.pruning)))
    return ""
