"""Whether words make categories, and which of their spellings mean the same."""

import re

import pandas as pd

from chunkviz.tables.cells import as_seen
from chunkviz.tables.columns import MAX_CATEGORIES


def are_few(distinct: int, present: int) -> bool:
    """Whether so many different values, in so many cells, make categories."""
    return distinct <= min(0.8 * present, 12) or distinct <= min(0.6 * present, MAX_CATEGORIES)


def usual_spellings(counts: pd.Series, merge: bool | None) -> tuple[dict[str, str], list[str]]:
    """The spelling that stands for each, and a pair to ask about.

    Case is a slip in a word, or where it is rare. In a short code such as Aa or mW it may be meant.
    """
    commonest: dict[str, str] = {}
    ranked = counts.sort_values(ascending=False, kind="stable").index
    usual = {word: commonest.setdefault(as_seen(word).casefold(), word) for word in ranked}
    others = [word for word in usual if as_seen(word) != as_seen(usual[word])]
    common = [word for word in others if not counts[word] <= max(1, counts[usual[word]] / 20) < counts[usual[word]]]
    is_short = max(map(len, usual)) < 3
    are_codes = any(is_short or re.search("[a-z][A-Z]", f"{word} {usual[word]}") for word in common)
    doubts = [[usual[word], word] for word in common if are_codes or counts[word] == counts[usual[word]] > 1]
    if merge is False or (merge is None and are_codes):
        usual = {word: word for word in usual}
    return usual, doubts[0] if doubts and merge is None else []
