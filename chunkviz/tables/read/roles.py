"""A first guess at what each column is for. A name decides nothing unless the values bear it out."""

import re
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from chunkviz.tables.errors import Question, quoted
from chunkviz.tables.read.spellings import are_few

_MARK = re.compile(r"(.*[^-+\s/]) ?([-+−–])( ?[(\[].*[)\]])?", re.DOTALL)
_ION = re.compile(
    r"(H|Li|Na|K|Ag|Cu|NH4|H3O|NADP?|(Ca|Mg|Ba|Sr|Fe|Zn|Cu|Mn|Ni|Pb|Cd)2|(Fe|Al)3)\+"
    r"|(Cl|Br|OH|NO2|NO3|HCO3|H2PO4|SO42|CO32|PO43)-"
)
_ID_NAME = re.compile(r"(^| )(id|uuid|zip|zip ?code|postcode|isbn|sku|phone)$|^id \w\w")
_COUNTER_NAME = re.compile(
    r"(.* )?(#|no|nr|num|number|idx)|.* code|unnamed \d+( level \d+)?|level \d|row ?names?|index|key|serial|seq|s/?n|i"
    r"|(row|line|record|entry|item|case|obs|observation|sample|instance|trial|run|experiment|job|subject|iter|iteration"
    r"|participant|respondent|patient|student|pupil|candidate|customer|client|person|roll|config)(id|no|num| index)?"
)
_DATE_NAME = re.compile(r"(^|(?<!\bto) )(date|datum|datetime|timestamp)$")
_LONGEST_SWEEP = 20
"""From this many rows on, a setting that runs 1, 2, 3 through all of them may well be a counter."""
_DAY_NUMBERS = [(10_000, 60_000), (1800_01_01, 2200_12_31), (1e8, 4e9), (1e11, 4e12)]


def marked_goal(header: str) -> str | None:
    """The role that a final + or - asks for. A unit may stand on either side of the mark."""
    found = _MARK.fullmatch(header)
    return None if not found or _ION.fullmatch(header) else "maximize" if found[2] == "+" else "minimize"


def guess_role(
    name: str, values: pd.Series, kinds: Mapping[str, str], has_name: bool | None
) -> tuple[str, str, Question | None]:
    """A column's role, the reason if it is left out, and any doubt. With no header, `has_name` is None."""
    kind = kinds[name]
    if kind == "number" and (goal := marked_goal(name)):
        return _marked(name, goal, kinds)
    if pd.isna(values.iat[0]) and values.isna().all():
        return "ignore", "It is empty" if kind == "empty" else "It has no value of its type", None
    if name.endswith("!"):
        return "label", "Its name ends in !", None
    ends_in_x = re.search("[a-z]X$", name) and name[:-1] + "Y" not in kinds
    if ends_in_x and any(other.endswith("!") or (kinds[other] == "number" and marked_goal(other)) for other in kinds):
        return "ignore", "Its name ends in X, in a file that marks its columns", None
    if kind in ("text", "date"):
        return "label", "It holds dates" if kind == "date" else "", None
    words = re.sub(r"[\s_.:-]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).strip().lower()
    is_dated = kind == "number" and _DATE_NAME.search(words)
    if is_dated and any(low <= values.min() and values.max() <= high for low, high in _DAY_NUMBERS):
        return "label", "Its name and its numbers are those of dates", None
    if kind == "number" and (np.modf(values.to_numpy()[:100])[0] > 0).any():
        return "decision", "", None
    return _by_repeats(name, words, values.dropna(), kind, has_name)


def _marked(name: str, goal: str, names: Collection[str]) -> tuple[str, str, Question | None]:
    if re.search(r"(^|[\W_])\d+ ?\+$|(?i:\bage)\d+\+$", name):
        is_band = re.search(r"(?i)^\d|(\b|_)age", name) or any(re.search(r"\d ?(-|–|to|_) ?\d+$", n) for n in names)
        if is_band or re.search(r" \d+ ?\+$", name):
            doubt = _ask(name, "may end in a range, such as 65 and over, or in a goal's mark", "decision", goal)
            return "decision" if is_band else goal, "", doubt
    if name[:-1] + ("-" if goal == "maximize" else "+") in names:
        return "decision", "", _ask(name, "comes with both signs, as grades and blood groups do", "decision", goal)
    return goal, "", None


def _by_repeats(
    name: str, words: str, values: pd.Series, kind: str, has_name: bool | None
) -> tuple[str, str, Question | None]:
    is_id, is_counter = _ID_NAME.search(words), _COUNTER_NAME.fullmatch(words) or has_name is False
    is_run = kind == "number" and len(values) > 2 and values.max() - values.min() + 1 == len(values)
    if not (is_id or is_counter or is_run) or (kind == "number" and not (values % 1 == 0).all()):
        return "decision", "", None
    distinct = values.nunique()
    if distinct == len(values) > 1:
        if is_id or is_counter or (has_name is None and values.min() in (0, 1)):
            is_spread = kind == "number" and has_name and not is_id and values.max() > 50 * (len(values) + values.min())
            doubt = _ask(name, "is named like a counter, but its numbers lie far apart", "label", "decision")
            return "label", "It numbers or identifies the rows", doubt if is_spread else None
        if len(values) >= _LONGEST_SWEEP and values.min() in (0, 1):
            return "decision", "", _ask(name, "numbers the rows, but is not named like a counter", "decision", "label")
    elif is_id and not are_few(distinct, len(values)):
        doubt = _ask(name, "is named like an ID, but some values repeat", "label", "decision")
        return "label", "It is named like an ID, and has many different values", doubt if distinct > 1 else None
    elif (is_id or (is_counter and kind == "number")) and distinct > 2:
        named = "has no name, as an index has none" if has_name is False else "is named like an ID or a counter"
        return "decision", "", _ask(name, f"{named}, but its values repeat", "decision", "label")
    return "decision", "", None


def _ask(name: str, doubt: str, *roles: str) -> Question:
    titles = {"decision": "Group the rows by it", "label": "It only names the rows"}
    titles |= {"minimize": "It is a goal to minimise", "maximize": "It is a goal to maximise"}
    return Question(f"{quoted(name)} {doubt}.", "roles", {titles[role]: {name: role} for role in roles})


def unmet_mark(name: str, kind: str, why_text: str) -> str | None:
    """Why a name that ends like a goal's gives no goal."""
    if _ION.fullmatch(name):
        return f"{quoted(name)} is not a goal: its sign is taken as an ion's charge."
    if marked_goal(name) and kind != "number":
        why = "It holds dates" if kind == "date" else why_text
        return f"{quoted(name)} is marked as a goal but cannot be one, as it does not hold numbers. {why}."
    return None
