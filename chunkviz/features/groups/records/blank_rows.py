"""What the mostly blank rows have in common. In a survey, it is often the answer that ended the questions."""

from dataclasses import dataclass

import numpy as np

from chunkviz.project.cache import cached
from chunkviz.project.groups.table import group_table
from chunkviz.project.study import Study
from chunkviz.tables.cells import MISSING, OTHER

_LEAST_ROWS, _LEAST_LEAD = 10, 0.6


@dataclass(frozen=True)
class CommonValue:
    column: str
    value: str
    blank_rows: int
    other_rows: int
    """How many of each have it."""


@cached
def common_value(study: Study, space: str) -> CommonValue | None:
    """A category that most of them have, and few other rows. `study` is the project's."""
    table, kept = study.table, group_table(study, space, False).kept
    if kept is None or (blank := len(table) - len(kept)) < _LEAST_ROWS:
        return None
    found, best = None, _LEAST_LEAD
    for name in (name for name in table.frame if table.kinds[name] == "category" and table.roles[name] != "ignore"):
        codes, categories = table.categories(name)
        others = np.bincount(codes[kept], minlength=len(categories))
        own = np.bincount(codes, minlength=len(categories)) - others
        leads = np.where(np.isin(categories, (MISSING, OTHER)), 0, own / blank - others / len(kept))
        if leads[at := int(leads.argmax())] > best:
            found, best = CommonValue(name, categories[at], int(own[at]), int(others[at])), leads[at]
    return found
