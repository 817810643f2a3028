"""Columns of yes and no. As a goal, such a column counts as 1 and 0, and is still shown in its own words."""

import re
from collections.abc import Iterable

import pandas as pd

from chunkviz.tables.cells import MISSING
from chunkviz.tables.parse.measures import TRUTH
from chunkviz.tables.parse.numerals import GAP


def are_yes_no(categories: Iterable[str]) -> bool:
    words = [word.lower() for word in categories if word != MISSING and not re.match(GAP, word)]
    return bool(words) and all(word in TRUTH for word in words)


def as_numbers(cells: pd.Series) -> pd.Series:
    return cells.str.lower().map(TRUTH).astype(float)


def words_for(numbers: pd.Series, as_written: pd.Series | None) -> dict[float, str]:
    """A column's commonest words for 1 and for 0; none unless that is how its numbers were written."""
    if as_written is None or not numbers.dropna().isin([0, 1]).all():
        return {}
    rarest_first = as_written.value_counts().index[::-1]
    words = {TRUTH[word.lower()]: word for word in rarest_first if word.lower() in TRUTH}
    return words and {1.0: "yes", 0.0: "no"} | words
