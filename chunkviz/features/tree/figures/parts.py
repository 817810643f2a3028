"""The bulky pieces of a live view. Each is made once, and named by its content, so a browser needs it only once."""

import hashlib
from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.tree import Status
from chunkviz.features.tree.records.phrases import phrases
from chunkviz.features.tree.records.reach import Reach, pruning_scores, reached
from chunkviz.present.bundle import packed, to_json
from chunkviz.present.figures.base import Spec
from chunkviz.present.figures.palette import BRANCH_LOOKS, branch_looks
from chunkviz.present.records import maps
from chunkviz.present.records.outline import REASONS
from chunkviz.project.cache import cached
from chunkviz.project.settings import USUAL_DEPTH, Settings
from chunkviz.project.study import Study, default_min_size

SAVED_SPLITS = 511
"""A saved page has no server to ask, so it holds the details of this many splits."""


@dataclass(frozen=True)
class Part:
    digest: str
    json: str

    @classmethod
    def of(cls, value: Any) -> "Part":
        json = to_json(value)
        return cls(hashlib.sha256(json.encode()).hexdigest()[:16], json)


@dataclass(frozen=True)
class View:
    """`facts` are small, and travel every time."""

    facts: Spec
    parts: dict[str, Part]

    def data(self, held: Container[str] = ()) -> Spec:
        """For a module's `mount`, without the parts whose digests the browser holds."""
        sent = {part.digest: part.json for part in self.parts.values() if part.digest not in held}
        return self.facts | {"parts": {name: part.digest for name, part in self.parts.items()}, "sent": sent}


def slider_values(study: Study, settings: Settings) -> Spec:
    """By their names in a link."""
    return {
        "minSize": settings.min_size or default_min_size(len(study)),
        "depth": settings.max_depth,
        "prune": settings.prune,
        "wriggle": settings.wriggle,
        "depthMin": settings.prune_depth,
    }


def tree_parts(study: Study, reach: Reach, settings: Settings) -> dict[str, Part]:
    parts = {"tree": _tree(study, reach)}
    return parts | ({"pruningScores": _pruning_scores(study, reach, settings.rule)} if study.has_scores() else {})


def rule_facts(study: Study, settings: Settings) -> Spec:
    """`unit` turns wriggle into a score gap."""
    if not study.has_scores():
        return {}
    unit = study.rule(settings.changed(wriggle=1)).tolerance
    return {"unit": unit, "rule": settings.rule, "inDeviations": settings.wriggle_unit == "sd"}


@cached
def _tree(study: Study, reach: Reach) -> Part:
    tree, words = reached(study, reach), phrases(study, reach)
    is_fixed = reach.grown.max_leaves is not None
    limits = {name: slider_values(study, reach.grown)[name] for name in ("minSize", "depth")}
    return Part.of(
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
            "fixed": limits if is_fixed else None,
        }
    )


@cached
def _pruning_scores(study: Study, reach: Reach, rule: str) -> Part:
    tree, weighed = reached(study, reach), pruning_scores(study, reach, rule)
    scores, which = np.unique(weighed.best, return_inverse=True)
    best = np.array([round(score, 2) for score in scores.tolist()])[which]  # JavaScript rounds a tie the other way
    poles = {side: packed(getattr(tree.splits, side), "i4") for side in ("west", "east")}
    return Part.of(
        poles | {"lead": packed(weighed.lead, "f8"), "front": packed(weighed.front, "i4"), "best": packed(best, "f4")}
    )


def cloud(study: Study, reach: Reach, rows: Array, x: Array, y: Array, names: Array | None = None) -> Spec:
    """Rows to draw. A row is in a node if its place lies in the node's range."""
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


def menu(name: str, label: str, value: Any, titles: Mapping[Any, str], prefix: str = "") -> Spec:
    """A drop-down in a view. `name` and the titles' keys are as in a link."""
    return {"name": name, "label": label, "value": value, "options": [(key, prefix + t) for key, t in titles.items()]}
