"""Each column's values as at most 256 bins, so that a node's histogram is cheap."""

from typing import NamedTuple

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.kernels.simd import count_below
from chunkviz.engine.runtime import kernel

BINS = 256
_QUANTILE_ROWS = 4096
_QUANTILES = (1 - np.cos(np.linspace(0, np.pi, BINS))) / 2
"""Closer together towards the ends, where a long tail's values lie far apart."""
_STRIP, _GROUP = 256, 16


class Bins(NamedTuple):
    """Each array has one row for each column of the data."""

    codes: Array
    """Every value's bin."""
    values: Array
    """A typical value of each bin."""
    edges: Array
    """The threshold between each bin and the next."""


def bin_columns(X: Array) -> Bins:
    """Bytes are their own bins. Other data is cut at quantiles, which an outlier cannot squeeze together.

    X is (n, d).
    """
    if X.dtype == np.uint8:
        values = np.tile(np.arange(BINS, dtype=float), (X.shape[1], 1))
        codes = np.empty(X.shape[::-1], np.uint8)
        _transpose(X, codes)
        return Bins(codes, values, values + 0.5)
    bins = Bins(np.empty(X.shape[::-1], np.uint8), np.zeros((X.shape[1], BINS)), np.full((X.shape[1], BINS), np.inf))
    samples = np.ascontiguousarray(np.vstack([X[:: -(-len(X) // _QUANTILE_ROWS)], X.min(axis=0), X.max(axis=0)]).T)
    samples.sort()
    ranks = np.rint(_QUANTILES * (samples.shape[1] - 1)).astype(int)
    for at, sample in enumerate(samples):
        values = _landmarks(sample, ranks, X[:, at]).astype(float)
        middles = values[:-1] / 2 + values[1:] / 2
        bins.values[at, : len(values)] = values
        bins.edges[at, : len(middles)] = np.where(middles < values[1:], middles, values[:-1])
    edges = _rounded_down(bins.edges, X.dtype)
    _encode(X, edges[:, _GROUP - 1 :: _GROUP].copy(), edges, bins.codes)
    return bins


def _landmarks(sample: Array, quantile_ranks: Array, column: Array) -> Array:
    """Every distinct value if they fit. Otherwise quantiles, the bins that ties leave over spread evenly."""
    distinct = _distinct(sample)
    if len(distinct) <= BINS and len(sample) < len(column):
        distinct = np.unique(column)  # the sample may have missed a rare value
    if len(distinct) <= BINS:
        return distinct
    quantiles = _distinct(sample[quantile_ranks])
    spare = BINS - len(quantiles)
    others = distinct[np.arange(spare) * (len(distinct) - 1) // max(1, spare - 1)]
    return _distinct(np.sort(np.concatenate([quantiles, others])))


def _distinct(ascending: Array) -> Array:
    return np.asarray(ascending[np.concatenate([[True], ascending[1:] > ascending[:-1]])])


def _rounded_down(edges: Array, dtype: np.dtype) -> Array:
    """A value of this type is above an edge just when it is above the edge rounded down."""
    nearest = edges.astype(dtype)
    return np.where(nearest > edges, np.nextafter(nearest, -np.inf), nearest)


@kernel
def _encode(X: Array, group_ends: Array, edges: Array, codes: Array) -> None:
    """Find each value's group of bins, and then its bin in the group."""
    for start in range(0, len(X), _STRIP):  # in strips that fit the cache
        strip = X[start : start + _STRIP]
        for column in range(X.shape[1]):
            target = codes[column, start : start + _STRIP]
            for row in range(len(strip)):
                target[row] = _GROUP * count_below(group_ends, column, 0, strip[row, column])
            for row in range(len(strip)):
                target[row] += count_below(edges, column, target[row], strip[row, column])


@kernel
def _transpose(X: Array, out: Array) -> None:
    for start in range(0, len(X), 64):  # in strips that fit the cache
        strip = X[start : start + 64]
        for column in range(X.shape[1]):
            target = out[column, start : start + 64]
            for row in range(len(strip)):
                target[row] = strip[row, column]
