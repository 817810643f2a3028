"""A query's way down one tree, and why each node chose its test, in the table's own units."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.forest.bins import Bins, bin_columns
from chunkviz.engine.forest.estimator import RandomBinaryForest
from chunkviz.engine.tree import AxisSplits, Tree
from chunkviz.project.cache import cached
from chunkviz.project.study import DRAWN_ROWS, Study
from chunkviz.tables.features import Feature
from chunkviz.tables.showing import show_quantities

_BARS = 24
_DAY = 86_400
_DATE_STEP = (_DAY * 10**6, 10)
_TIME_STEPS = ((_DAY * 10**6, 16), (3600 * 10**6, 16), (60 * 10**6, 16), (10**6, 19), (1000, 23), (1, 26))
"""In microseconds, each with the length of its text."""


@dataclass(frozen=True, eq=False)
class Quantity:
    """A column of numbers, dates or ordered categories, that can name a round value in any span."""

    values: Array
    is_date: bool
    has_times: bool
    order: tuple[str, ...]

    @property
    def gap(self) -> float:
        """Between one value that has a name and the next."""
        return 1 if self.order else _DAY if self.is_date and not self.has_times else 0

    def roundest(self, low: float, high: float, near: float) -> tuple[float, str] | None:
        """The value in low ≤ value < high that takes the fewest digits, and its text; None if none can be written."""
        return next(((value, text) for value, text in self._round_values(low, high, near) if low <= value < high), None)

    def _round_values(self, low: float, high: float, near: float) -> Iterator[tuple[float, str]]:
        """Those on either side of `near`, ever less round."""
        if self.order:
            yield from ((at, self.order[at]) for at in _either_side(near) if 0 <= at < len(self.order))
        elif self.is_date:
            for step, length in _TIME_STEPS if self.has_times else [_DATE_STEP]:
                for count in _either_side(near * 1e6 / step):
                    yield count * step / 1e6, str(np.datetime64(count * step, "us")).replace("T", " ")[:length]
        else:
            largest = math.floor(math.log10(max(abs(low), abs(high), 1e-290)))
            for power in range(largest, largest - 17, -1):
                for count in _either_side(near / 10.0**power):
                    value = float(f"{count}e{power}")
                    yield value, repr(value).removesuffix(".0")


def _either_side(value: float) -> list[int]:
    return sorted({math.floor(value), math.ceil(value)}, key=lambda whole: abs(whole - value))


@cached
def _quantity(study: Study, name: str) -> Quantity:
    table, values = study.table, study.table.numbers(name)
    is_date = table.kinds[name] == "date"
    has_times = is_date and bool((values[np.isfinite(values)] % _DAY).any())
    return Quantity(values, is_date, has_times, tuple(table.preparation(name).order) if table.is_ordered(name) else ())


def _in_words(study: Study, column: int, threshold: float, value: float) -> str:
    """The bound is the roundest that parts the rows as the threshold does, so no two tests of a path read alike."""
    feature, goes_left = study.features("decisions")[column], value <= threshold
    if feature.component is not None:
        return f"{feature.column} {_leaning(study, column, threshold, goes_left)}"
    if goes_left and feature.other_category not in (None, feature.category):
        return f"{feature.column} = {feature.other_category}"
    if feature.category is not None:
        return f"{feature.column} {'≠' if goes_left else '='} {feature.category}"
    if feature.period:
        ends = feature.unscaled(np.array([0, threshold] if goes_left else [threshold, feature.weight]))
        return "{} from {} round to {}".format(feature.column, *show_quantities(study.table, feature.column, ends))
    quantity, scaled = _quantity(study, feature.column), study.matrix("decisions")[:, column]
    is_known = np.isfinite(quantity.values)
    values, scaled = quantity.values[is_known], scaled[is_known].astype(float)
    if not (scaled == value).any():  # it was typed, or stands in for a blank
        values, scaled = np.append(values, feature.unscaled(value)), np.append(scaled, value)
    near = float(feature.unscaled(threshold))
    below, above = values[scaled <= threshold], values[scaled > threshold]
    low, high = below.max() if len(below) else near, above.min() if len(above) else np.nextafter(near, np.inf)
    # A blank may stand between two days or two categories, with the threshold beside it. Only one then has a name.
    bound = quantity.roundest(low, high, min(max(near, low), high)) or quantity.roundest(low - quantity.gap, high, low)
    return f"{feature.column} {'≤' if goes_left else '>'} {bound[1] if bound else low}"


def _side_word(study: Study, column: int, threshold: float, is_low: bool) -> str | None:
    """The word that is commonest on one side of a component of sentences, beyond the other side."""
    rows, texts = study.sample(DRAWN_ROWS), study.table.texts(study.features("decisions")[column].column)
    side = (study.matrix("decisions")[rows, column] <= threshold) == is_low
    leads = {word: float((has := texts.has(word, rows))[side].sum() - has.mean() * side.sum()) for word in texts.words}
    return max((word for word in leads if leads[word] > 0), key=leads.__getitem__, default=None)


def _leaning(study: Study, column: int, threshold: float, is_low: bool) -> str:
    word = _side_word(study, column, threshold, is_low)
    return f"is more like texts with “{word}”" if word else "is worded more like these texts"


def _end_words(study: Study, column: int) -> list[str | None]:
    """For the low end of a component of sentences, and the high."""
    ends = np.quantile(study.matrix("decisions")[study.sample(DRAWN_ROWS), column], [0.1, 0.9])
    return [_side_word(study, column, float(end), is_low) for end, is_low in zip(ends, (True, False), strict=True)]


@cached
def feature_name(study: Study, column: int) -> str:
    """A component of sentences is called by the words at its ends."""
    feature = study.features("decisions")[column]
    words = [f"“{word}”" for word in _end_words(study, column) if word] if feature.component is not None else []
    return " to ".join(words) if words else feature.name


def route(study: Study, tree: Tree[AxisSplits], query: Array) -> tuple[list[int], list[str]]:
    """The nodes that a query passes, root to leaf, and each test that it passes on the way."""
    nodes, tests = [0], []
    while tree.left[node := nodes[-1]] >= 0:
        column, threshold = int(tree.splits.column[node]), float(tree.splits.threshold[node])
        value = float(query[column])
        tests.append(_in_words(study, column, threshold, value))
        nodes.append(int((tree.left if value <= threshold else tree.right)[node]))
    return nodes, tests


@dataclass(frozen=True, eq=False)
class Weighed:
    """A column that a node drew, on the rows that it counted. Places are on the scale that distances use."""

    name: str
    edges: Array
    """Of the histogram. A node's histograms are all as wide, so that their spreads can be compared."""
    counts: Array
    ticks: tuple[tuple[float, str], ...]
    threshold: float | None
    spread: float
    """The mean distance from the mean under the means rule, and from the threshold under the others."""
    left: int
    chosen: bool


@cached
def _bins(study: Study) -> Bins:
    return bin_columns(study.matrix("decisions"))


def _ticks(study: Study, feature: Feature, start: float, stop: float) -> tuple[tuple[float, str], ...]:
    """A round value towards each end of the part of this span in which the column has rows."""
    if feature.component is not None:
        return ()
    if feature.category is not None:
        return (0.0, "no"), (feature.level, "yes")
    quantity, (start, stop) = _quantity(study, feature.column), np.clip([start, stop], 0, feature.weight)
    ticks = []
    for shares in ((0, 0.3, 0.15), (0.7, 1.001, 0.85)):
        low, high, near = (
            float(feature.unscaled(min(start + share * (stop - start), feature.weight))) for share in shares
        )
        if found := quantity.roundest(low, np.nextafter(high, np.inf), near):
            ticks.append((float(feature.scaled(found[0])), found[1]))
    return tuple(dict.fromkeys(ticks))


def weighed_columns(study: Study, model: RandomBinaryForest, number: int, path: str) -> list[Weighed]:
    """The engine's own weighing at one node, run again."""
    bins, features = _bins(study), study.features("decisions")
    candidates, rows, chosen = model.replay(number, path, bins)
    columns = study.matrix("decisions")[rows][:, [candidate.column for candidate in candidates]].astype(float).T
    width, weighed = 1.05 * np.ptp(columns, axis=1).max() or 1.0, []
    for candidate, values in zip(candidates, columns, strict=True):
        feature, start = features[candidate.column], (values.min() + values.max() - width) / 2
        counts, edges = np.histogram(values, _BARS, (start, start + width))
        edge = float(bins.edges[candidate.column, candidate.last_left])
        threshold, ticks = edge if candidate.last_left >= 0 else None, _ticks(study, feature, start, start + width)
        spread, left = candidate.spread / len(rows), int((values <= edge).sum())
        name = feature_name(study, candidate.column)
        weighed.append(Weighed(name, edges, counts, ticks, threshold, spread, left, candidate == chosen))
    return weighed
