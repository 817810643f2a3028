"""The bulky pieces of a live view. Each is made once, and named by its content, so a browser needs it only once."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.tree import Status
from chunkviz.features.tree.messages import (
    Cloud,
    Delivery,
    Limits,
    Menu,
    MenuName,
    MenuValue,
    PruningScores,
    SliderValues,
    Tree,
    TreeParts,
    ViewFacts,
)
from chunkviz.features.tree.records.phrases import phrases
from chunkviz.features.tree.records.reach import Reach, pruning_scores, reached
from chunkviz.present.figures.palette import BRANCH_LOOKS, branch_looks
from chunkviz.present.messages import Encoded, packed
from chunkviz.present.records import maps
from chunkviz.present.records.outline import REASONS
from chunkviz.project.cache import cached
from chunkviz.project.settings import USUAL_DEPTH, Settings
from chunkviz.project.study import Study, default_min_size

SAVED_SPLITS = 511
"""A saved page has no server to ask, so it holds the details of this many splits."""

Facts = TypeVar("Facts", bound=Mapping[str, object], covariant=True)


@dataclass(frozen=True)
class View(Generic[Facts]):
    """`facts` are small, and travel every time. Each of `parts` is encoded, or is a dict of further parts."""

    facts: Facts
    parts: Mapping[str, object]

    def delivery(self, held: Container[str] = ()) -> Delivery:
        """Without the parts whose digests the browser holds."""
        sent = {}

        def named(part: Any) -> Any:
            if not isinstance(part, Encoded):
                return {name: named(inner) for name, inner in part.items()}
            if part.digest not in held:
                sent[part.digest] = part.json
            return part.digest

        return {"parts": named(self.parts), "sent": sent}

    def digests(self) -> set[str]:
        return set(self.delivery()["sent"])


def slider_values(study: Study, settings: Settings) -> SliderValues:
    return {
        "minSize": settings.min_size or default_min_size(len(study)),
        "depth": settings.max_depth,
        "prune": settings.prune,
        "wriggle": settings.wriggle,
        "depthMin": settings.prune_depth,
    }


def tree_parts(study: Study, reach: Reach, settings: Settings) -> TreeParts:
    parts = TreeParts(tree=tree_part(study, reach))
    if study.has_scores():
        parts["pruningScores"] = scores_part(study, reach, settings.rule)
    return parts


def view_facts(study: Study, reach: Reach, settings: Settings, menus: list[Menu]) -> ViewFacts:
    return {
        "treeDigest": tree_part(study, reach).digest,
        "menus": menus,
        "uncounted": study.uncounted(settings) if study.has_scores() else "",
        "unit": study.rule(settings.changed(wriggle=1)).tolerance if study.has_scores() else 0,
    }


@cached
def tree_part(study: Study, reach: Reach) -> Encoded[Tree]:
    tree, words = reached(study, reach), phrases(study, reach)
    values = slider_values(study, reach.grown)
    limits = Limits(minSize=values["minSize"], depth=values["depth"])
    return Encoded(
        {
            "size": packed(tree.size, "i4"),
            "status": packed(tree.status, "u1"),
            "look": packed(branch_looks(tree), "u1"),
            "apart": packed(words.apart, "u2" if len(words.texts) < 2**16 else "i4"),
            "trait": packed(words.trait, "u2" if len(words.texts) < 2**16 else "i4"),
            "phrases": words.texts,
            "looks": BRANCH_LOOKS,
            "reasons": [REASONS[status] for status in Status],
            "floor": {"depth": USUAL_DEPTH, "minSize": reach.floor},
            "fixed": None if reach.grown.max_leaves is None else limits,
        }
    )


@cached
def scores_part(study: Study, reach: Reach, rule: str) -> Encoded[PruningScores]:
    tree, weighed = reached(study, reach), pruning_scores(study, reach, rule)
    scores, which = np.unique(weighed.best, return_inverse=True)
    best = np.array([round(score, 2) for score in scores.tolist()])[which]  # JavaScript rounds a tie the other way
    return Encoded(
        {
            "west": packed(tree.splits.west, "i4"),
            "east": packed(tree.splits.east, "i4"),
            "lead": packed(weighed.lead, "f8"),
            "front": packed(weighed.front, "i4"),
            "best": packed(best, "f4"),
        }
    )


def cloud(study: Study, reach: Reach, rows: Array, x: Array, y: Array, names: Array | None = None) -> Cloud:
    return {
        "rows": packed(rows, "i4"),
        "places": packed(study.grown(reach.grown).places[rows], "i4"),
        "names": (maps.row_names(study, rows) if names is None else names).tolist(),
        "x": packed(x, "f4" if x.dtype == np.float32 else "f8"),
        "y": packed(y, "f4" if y.dtype == np.float32 else "f8"),
    }


def own_view(views: dict[str, dict[str, Any]], page: str, name: str, usual: Any, *allowed: Any) -> Any:
    """One of a page's own controls, as the project stores it. A file may hold anything there."""
    value = views.get(page, {}).get(name)
    return value if type(value) is type(usual) and (not allowed or value in allowed) else usual


def menu(name: MenuName, label: str, value: MenuValue, titles: Mapping[Any, str], prefix: str = "") -> Menu:
    """A drop-down in a view. `name` and the titles' keys are as in a link."""
    return {"name": name, "label": label, "value": value, "options": [(key, prefix + t) for key, t in titles.items()]}
