"""How much each column counts in the distance between rows, and what might make that fairer."""

from dataclasses import dataclass, replace

import numpy as np

from chunkviz.common import Array
from chunkviz.present.records.shares import shares
from chunkviz.present.scale_words import in_order
from chunkviz.project.cache import cached
from chunkviz.project.groups.table import seeming_period_of
from chunkviz.project.scales import answers_of, shared_scales
from chunkviz.project.study import Study
from chunkviz.tables.errors import listed, quoted
from chunkviz.tables.features import Feature
from chunkviz.tables.orders import natural_order
from chunkviz.tables.preparation import LEAST_WEIGHT, Preparation
from chunkviz.tables.showing import show_quantities
from chunkviz.tables.table import Table

_JUDGED_ROWS, _LEAST_ROWS = 20_000, 10
_CRAMPED = 0.08
"""A scale is poor if half of the rows share less than this much of it."""


@dataclass(frozen=True)
class Suggestion:
    reason: str
    action: str
    preparations: dict[str, Preparation]
    refusal: dict[str, Preparation] | None = None
    """What "No" does, if this is a question."""


@cached
def suggestions(study: Study, space: str) -> list[Suggestion]:
    table, found = study.table, [_lighter_categories(study.table, shares(study, space))]
    shared = {name for scale in shared_scales(study) for name in scale.columns}  # these get one order for all
    for name in study.columns(space):
        if period := seeming_period_of(table, name):
            found.append(_a_cycle(table, name, period))
        elif table.preparation(name).period or table.has_sentences(name):
            continue
        elif table.kinds[name] == "number" and table.preparation(name).scale == "linear":
            found.append(_other_scale(table, name, table.numbers(name)[study.sample(_JUDGED_ROWS)]))
        elif not table.is_quantity(name) and not table.is_ordered(name) and name not in shared:
            found.append(_an_order(table, name))
    return [suggestion for suggestion in found if suggestion]


def _lighter_categories(table: Table, share: dict[str, float]) -> Suggestion | None:
    numbers = [share[name] for name in share if table.is_quantity(name) and share[name]]
    categories = {name: share[name] for name in share if not table.is_quantity(name) and not table.has_sentences(name)}
    fair = float(np.mean(numbers)) if numbers else 1.0
    heavy = [name for name, part in categories.items() if part > 1.5 * fair]
    if sum(categories.values()) <= 0.5 or not heavy:
        return None

    def lighter(before: Preparation, part: float) -> Preparation:
        return replace(before, weight=max(LEAST_WEIGHT, round(before.weight * (fair / part) ** 0.5, 2)))

    return Suggestion(
        f"Categories carry {sum(categories.values()):.0%} of the distance, and so count for more than the numbers.",
        "Weigh each like a number",
        {name: lighter(table.preparation(name), share[name]) for name in heavy},
    )


def _a_cycle(table: Table, name: str, period: float) -> Suggestion:
    yes, no = ({name: table.preparation(name).changed(period=answer)} for answer in (period, 0))
    question = f"Does {quoted(name)} wrap round every {period:.4g}? Its rows crowd both ends, and Groups assumes so."
    return Suggestion(question, "Yes, it is cyclic", yes, no)


def _other_scale(table: Table, name: str, values: Array) -> Suggestion | None:
    known = values[np.isfinite(values)]
    if len(known) < _LEAST_ROWS:
        return None

    def room(scale: str, among: Array = known) -> float:
        """The least share of the scale that holds half of the rows."""
        scaled = np.sort(Feature.fitted(name, among, scale).scaled(among))
        half = len(scaled) // 2
        return float((scaled[half:] - scaled[: len(scaled) - half]).min())

    if not 0 < (cramped := room("linear")) < _CRAMPED:  # with no room at all, half of the rows are one value
        return None
    feature = table.features([name])[0]
    ends = " to ".join(show_quantities(table, name, (feature.low, feature.high)))
    counted_room = room("linear", (every := table.numbers(name))[np.isfinite(every)])  # what is said holds for all rows
    width = "under 1%" if counted_room < 0.01 else f"{counted_room:.0%}"
    for scale, action, least in (("log", "Use a log scale", 2 * cramped), ("rank", "Use ranks", 4 * cramped)):
        preparation = replace(table.preparation(name), scale=scale)
        if not table.obstacle_to(name, preparation) and room(scale) >= max(least, _CRAMPED):
            reason = f"{quoted(name)} runs from {ends}, but half of the rows lie within {width} of that range."
            return Suggestion(reason, action, {name: preparation})
    return None


def _an_order(table: Table, name: str) -> Suggestion | None:
    if len(order := natural_order(answers_of(table, name)) or []) < 3:
        return None
    off_scale = [answer for answer in answers_of(table, name) if answer not in order]
    aside = f" Off the scale, like a blank: {listed(off_scale)}." if off_scale else ""
    return Suggestion(
        f"{quoted(name)} seems to have an order: {in_order(order)}.{aside} Now any two of these are equally far apart.",
        "Use that order",
        {name: replace(table.preparation(name), order=tuple(order))},
    )
