"""Each column at a glance."""

import numpy as np

from chunkviz.project.cache import cached
from chunkviz.project.study import Study
from chunkviz.tables.features import Feature


@cached
def column_summary(study: Study, name: str) -> tuple[list[int], int]:
    """A small histogram of a column, in which strays count as its nearer end, and its missing count."""
    table = study.table
    if table.has_sentences(name):  # of their lengths
        lengths = table.frame[name].str.len().dropna()
        return np.histogram(lengths, 16)[0].tolist(), len(table) - len(lengths)
    if not table.is_quantity(name):
        return np.bincount(table.categories(name)[0])[:16].tolist(), int(table.frame[name].isna().sum())
    values = table.numbers(name)
    known = values[np.isfinite(values)]
    return np.histogram(Feature.fitted(name, known).scaled(known), 16, (0, 1))[0].tolist(), len(values) - len(known)
