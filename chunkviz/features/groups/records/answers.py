"""How each group answered the questions of each shared scale."""

from dataclasses import dataclass

import numpy as np

from chunkviz.common import Array
from chunkviz.project.cache import cached
from chunkviz.project.groups.grouped import Grouped
from chunkviz.project.scales import OFF_SCALE, SharedScale, points_of, shared_scales
from chunkviz.project.study import Study


@dataclass(frozen=True, eq=False)
class Question:
    """The last entry of each array is that of all the grouped rows."""

    column: str
    counts: Array
    """(groups + 1, points of the scale)."""
    off_scale: Array
    """How many gave an answer such as "Don't know". (groups + 1,)."""
    strength: float
    """The share of the answers' variance that lies between the groups, less what chance would put there."""

    @property
    def shares(self) -> Array:
        """Of those who answered on the scale. (groups + 1, points)."""
        return np.asarray(self.counts / np.maximum(self.counts.sum(axis=1, keepdims=True), 1))

    @property
    def below(self) -> Array:
        """How far each bar reaches below the scale's middle. A middle answer lies half on each side. (groups + 1,)."""
        points = self.counts.shape[1]
        return np.asarray(self.shares @ np.clip(points / 2 - np.arange(points), 0, 1))


@dataclass(frozen=True, eq=False)
class Battery:
    """The questions of one scale."""

    scale: SharedScale
    questions: list[Question]
    """Those that tell the groups apart come first."""
    sizes: Array
    """(groups + 1,)."""
    clustered: int
    """How many of the questions the groups were made from."""
    lacks_order: bool
    """Whether any of those counted as plain categories."""


def batteries(study: Study, found: Grouped) -> list[Battery]:
    """`study` is the project's."""
    return _batteries(study, found.nameless)


@cached
def _batteries(study: Study, found: Grouped) -> list[Battery]:
    table, clustered, made = found.table_of(study), set(study.columns(found.space)), []
    sizes = np.append(found.division.sizes, len(table))
    for scale in shared_scales(study):
        questions, width = [], len(scale.answers) - OFF_SCALE
        for name in scale.columns:
            cells = found.labels.astype(int) * width + points_of(table, name, scale.answers) - OFF_SCALE
            counts = np.bincount(cells, minlength=found.division.count * width).reshape(-1, width)
            counts = np.vstack([counts, counts.sum(axis=0)])
            on_scale = counts[:, -OFF_SCALE:]
            questions.append(Question(name, on_scale, counts[:, 0], _strength(on_scale[:-1])))
        questions.sort(key=lambda question: -question.strength)
        used = clustered.intersection(scale.columns)
        made.append(Battery(scale, questions, sizes, len(used), not used.isdisjoint(scale.unordered)))
    return made


def _strength(counts: Array) -> float:
    """Epsilon squared, so that a question that few answered does not lead by luck. `counts` is (groups, points)."""
    counts = counts[counts.any(axis=1)]
    sizes, points = counts.sum(axis=1), np.arange(counts.shape[1])
    if len(sizes) < 2 or (rows := sizes.sum()) <= len(sizes):
        return 0.0
    within = (counts * (points - (counts @ points / sizes)[:, None]) ** 2).sum() / (rows - len(sizes))
    overall = (counts * (points - (counts @ points).sum() / rows) ** 2).sum() / (rows - 1)
    return float(max(0, 1 - within / overall)) if overall else 0.0
