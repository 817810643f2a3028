"""How much each column counts in the distance between rows, and what might make that fairer."""

import re
from dataclasses import dataclass, replace

import numpy as np

from chunkviz.common import Array
from chunkviz.present.records.shares import shares
from chunkviz.project.cache import cached
from chunkviz.project.groups.table import seeming_period_of
from chunkviz.project.study import Study
from chunkviz.tables.cells import MISSING, OTHER
from chunkviz.tables.errors import quoted
from chunkviz.tables.features import Feature
from chunkviz.tables.preparation import LEAST_WEIGHT, Preparation
from chunkviz.tables.showing import show_quantities
from chunkviz.tables.table import Table

_JUDGED_ROWS, _LEAST_ROWS = 20_000, 10
_CRAMPED = 0.08
"""A scale is poor if half of the rows share less than this much of it."""
_LADDERS = (
    "terrible|very bad|very poor|bad|poor|fair|ok|average|good|very good|great|premium|excellent|ideal",
    "none|very low|low|medium|mid|moderate|high|very high|critical|extreme",
    "none|mild|moderate|severe",
    "tiny|very small|small|medium|large|big|very large|extra large|huge",
    "xxs|xs|s|m|l|xl|xxl|xxxl",
    "never|rarely|seldom|occasionally|sometimes|often|usually|very often|always",
    "strongly disagree|disagree|somewhat disagree|neutral|somewhat agree|agree|strongly agree",
    "very dissatisfied|dissatisfied|neutral|satisfied|very satisfied",
    "beginner|novice|intermediate|advanced|expert",
    "first|second|third|fourth|fifth",
    "bronze|silver|gold|platinum",
    "daily|weekly|monthly|quarterly|yearly",
)
_NUMBER = r"\d[\d,]*(?:\.\d+)?"
_BAND = re.compile(
    rf"(<=?|≤|under |up to )?(?:>=?|≥|over )?\s*[$€£]?({_NUMBER})(?:\s*(?:-|–|to)\s*[$€£]?{_NUMBER}|\+)?"
)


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
    for name in study.columns(space):
        if period := seeming_period_of(table, name):
            found.append(_a_cycle(table, name, period))
        elif table.preparation(name).period or table.has_sentences(name):
            continue
        elif table.kinds[name] == "number" and table.preparation(name).scale == "linear":
            found.append(_other_scale(table, name, table.numbers(name)[study.sample(_JUDGED_ROWS)]))
        elif not table.is_quantity(name) and not table.is_ordered(name):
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


def orderable(table: Table, name: str) -> list[str]:
    """The categories that an order can list."""
    return [category for category in table.categories(name)[1] if category not in (MISSING, OTHER)]


def natural_order(categories: list[str]) -> list[str] | None:
    """If they are all steps of one well-known ladder, or all bands of numbers such as 18–25."""
    plain = {category: re.sub(r"[\s_]+", " ", category).strip().casefold() for category in categories}
    for ladder in (steps.split("|") for steps in _LADDERS):
        if set(plain.values()) <= set(ladder):
            return sorted(categories, key=lambda category: ladder.index(plain[category]))
    bands = {category: found for category, text in plain.items() if (found := _BAND.fullmatch(text))}
    if len(bands) < len(categories) or all(found[0] == found[2] for found in bands.values()):  # bare numbers are codes
        return None
    return sorted(bands, key=lambda category: (float(bands[category][2].replace(",", "")), not bands[category][1]))


def _an_order(table: Table, name: str) -> Suggestion | None:
    if len(categories := orderable(table, name)) < 3 or not (order := natural_order(categories)):
        return None
    return Suggestion(
        f"{quoted(name)} seems to have an order: {' < '.join(order)}. Now any two of these are equally far apart.",
        "Use that order",
        {name: replace(table.preparation(name), order=tuple(order))},
    )
