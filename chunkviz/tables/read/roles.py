"""A first guess at what each column is for. Values decide first, then marks in the header."""

import re

import numpy as np
import pandas as pd

from chunkviz.tables.errors import quoted

_ION = re.compile(
    r"(H|Li|Na|K|Ag|Cu|NH4|H3O|NADP?|(Ca|Mg|Ba|Sr|Fe|Zn|Cu|Mn|Ni|Pb|Cd)2|(Fe|Al)3)\+"
    r"|(Cl|Br|OH|NO2|NO3|HCO3|H2PO4|SO42|CO32|PO43)-"
)
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|zip|zipcode|postcode|isbn|sku|phone)$|^id[\W_])|[a-z](Id|ID)$")
_DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|datum|datetime|timestamp)$")
_COUNTER_NAME = re.compile(r"(?i)#|no\.?|nr\.?|num(ber)?|row|index|idx|key|column 1|unnamed: 0|__index_level_\d__")


def marked_goal(header: str) -> str | None:
    """The role that a final + or - gives to a numeric column."""
    if _ION.fullmatch(header) or not re.search(r"[^\W_][+-]$", header):
        return None
    return "maximize" if header.endswith("+") else "minimize"


def guess_roles(frame: pd.DataFrame, kinds: dict[str, str], notes: list[str]) -> dict[str, str]:
    goals = {name: role for name in frame if kinds[name] == "number" and (role := marked_goal(name))}
    has_marks = bool(goals) or any(name.endswith("!") for name in frame)
    roles = {}
    for name, kind in kinds.items():
        if name in goals:
            roles[name] = goals[name]
        elif kind == "empty" or (has_marks and re.search("[a-z]X$", name) and name[:-1] + "Y" not in kinds):
            roles[name] = "ignore"
            notes.append(f"Ignoring {quoted(name)}: {'it is empty' if kind == 'empty' else 'its name ends in X'}.")
        elif name.endswith("!") or kind in ("text", "date") or _identifies(name, frame[name]):
            roles[name] = "label"
        else:
            roles[name] = "decision"
    if goals:
        notes.append(f"Took {', '.join(map(quoted, goals))} as goals, from the + or - that ends each name.")
    return roles


def _identifies(name: str, values: pd.Series) -> bool:
    """IDs, row counters, and dates that a spreadsheet left as day numbers or as 20240131."""
    is_numeric = pd.api.types.is_numeric_dtype(values)
    if is_numeric and _DATE_NAME.search(name):
        return bool(values.min() > 10_000)
    if _ID_NAME.search(name):
        return not is_numeric or bool((values.dropna() % 1 == 0).all())
    counts_up = values.dtype.kind == "i" and len(values) > 2 and bool((np.diff(values) == 1).all())
    return counts_up and _COUNTER_NAME.fullmatch(name) is not None
