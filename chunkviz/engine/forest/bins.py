"""Each column's values as at most 256 bins, so that a node's histogram is cheap."""

from typing import NamedTuple

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.runtime import kernel

BINS = 256
_QUANTILE_ROWS = 20_000


class Bins(NamedTuple):
    """Each array has one row for each column of the data."""

    codes: Array
    """Every value's bin."""
    values: Array
    """A typical value of each bin."""
    edges: Array
    """The threshold between each bin and the next."""


def bin_columns(X: Array) -> Bins:
    """Bytes are their own bins. Other data is cut at quantiles, which an outlier cannot squeeze together."""
    if X.dtype == np.uint8:
        values = np.tile(np.arange(BINS, dtype=float), (X.shape[1], 1))
        codes = np.empty(X.shape[::-1], np.uint8)
        _transpose(X, codes)
        return Bins(codes, values, values + 0.5)
    bins = Bins(np.empty(X.shape[::-1], np.uint8), np.zeros((X.shape[1], BINS)), np.full((X.shape[1], BINS), np.inf))
    for at in range(X.shape[1]):
        column = X[:, at].astype(float)
        values = _landmarks(column)
        middles = values[:-1] / 2 + values[1:] / 2
        bins.values[at, : len(values)] = values
        bins.edges[at, : len(middles)] = np.where(middles < values[1:], middles, values[:-1])
        _encode(column, bins.edges[at], bins.codes[at])
    return bins


def _landmarks(column: Array) -> Array:
    """Every distinct value if they fit. Otherwise quantiles, the bins that ties leave over spread evenly."""
    sample = np.sort(np.append(column[:: max(1, len(column) // _QUANTILE_ROWS)], [column.min(), column.max()]))
    distinct = np.unique(sample)
    if len(distinct) <= BINS and len(sample) < len(column):
        distinct = np.unique(column)  # the sample may have missed a rare value
    if len(distinct) <= BINS:
        return distinct
    quantiles = np.unique(sample[np.linspace(0, len(sample) - 1, BINS).astype(int)])
    return np.union1d(quantiles, distinct[np.linspace(0, len(distinct) - 1, BINS - len(quantiles)).astype(int)])


@kernel
def _encode(column: Array, edges: Array, codes: Array) -> None:
    for row in range(len(column)):
        code = 0
        for step in (128, 64, 32, 16, 8, 4, 2, 1):
            code += step * (column[row] > edges[np.uint64(code + step - 1)])
        codes[row] = code


@kernel
def _transpose(X: Array, out: Array) -> None:
    for start in range(0, len(X), 64):  # in strips that fit the cache
        strip = X[start : start + 64]
        for column in range(X.shape[1]):
            target = out[column, start : start + 64]
            for row in range(len(strip)):
                target[row] = strip[row, column]
