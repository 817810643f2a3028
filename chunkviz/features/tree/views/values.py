"""Selecting by value: the histograms beside the map, and the terms that they make."""

import numpy as np

from chunkviz.features.tree import words
from chunkviz.features.tree.messages import Histogram, TermRows
from chunkviz.features.tree.records import histograms
from chunkviz.features.tree.records.selection import Term
from chunkviz.present.messages import Encoded, packed, row_set
from chunkviz.project.cache import cached
from chunkviz.project.study import Study
from chunkviz.tables.showing import shortened

_TITLE_LETTERS = 48


def position(study: Study, column: str) -> int:
    return list(study.table.kinds).index(column)


@cached
def histogram_part(study: Study, column: str) -> Encoded[Histogram]:
    found = histograms.histogram(study, column)
    part: Histogram = {
        "column": position(study, column),
        "title": column,
        "shortTitle": shortened(column, _TITLE_LETTERS),
        "bars": packed(found.bars, "u1"),
        "counts": np.bincount(found.bars, minlength=len(found))[: len(found)].tolist(),
        "labels": [own[0] if len(own) == 1 else f"{len(own)} others" for own in found.members],
    }
    if found.ends:
        part["ends"] = [(words.end_words(low), words.end_words(high)) for low, high in found.ends]
        (lowest, low), (high, highest) = part["ends"][0], part["ends"][-1]
        part["axis"] = f"≤ {low}" if found.is_open[0] else lowest, f"≥ {high}" if found.is_open[1] else highest
    return Encoded(part)


@cached
def term_part(study: Study, term: Term) -> Encoded[TermRows]:
    is_text = isinstance(term.limit, str)
    bars = [] if is_text else histograms.histogram(study, term.column).holding(term.rows)
    return Encoded({"words": words.term_words(study.table, term), "bars": bars, "rows": row_set(term.rows, len(study))})
