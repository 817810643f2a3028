"""The order of a scale whose words say nothing: neighbouring answers are given together more often than far ones."""

from itertools import combinations

import numpy as np

from chunkviz.common import Array

_LEAST_COLUMNS, _MOST_COLUMNS, _LEAST_ROWS = 3, 30, 30
_LEAST_CORRELATION, _ROUNDS = 0.1, 8
_SURE, _SURE_ON_AVERAGE = 1.0, 3.0
"""In standard deviations: how much more often neighbours must be given together than answers farther apart."""
_MOST_OFF_SCALE = 0.2


def guessed_order(codes: Array, count: int) -> list[int] | None:
    """The answers from one end to the other, which is the commoner; None if they do not lie along a line.

    `codes` is (rows, columns), with answers from 0 to `count` - 1, and -1 for none. One rare answer that fits nowhere,
    as "don't know" does, may be left out.
    """
    codes = codes[:, :_MOST_COLUMNS]
    if codes.shape[1] < _LEAST_COLUMNS or len(codes) < _LEAST_ROWS:
        return None
    given = (codes[:, :, None] == np.arange(count)).reshape(len(codes), -1).astype(np.float32)
    crossed = (given.T @ given).reshape(codes.shape[1], count, -1, count).astype(float)
    tables = np.array([crossed[one, :, other] for one, other in combinations(range(codes.shape[1]), 2)])
    totals = np.bincount(codes[codes >= 0], minlength=count)
    kept, telling = np.arange(count), _telling(tables)
    odd, next_odd = np.argsort(telling)[:2]
    if count > 4 and totals[odd] < _MOST_OFF_SCALE * totals.sum() and _says_nothing(telling[odd], telling[next_odd]):
        kept = np.delete(kept, odd)
    if (order := _along_a_line(tables[:, kept][:, :, kept], codes.shape[1])) is None:
        return None
    found: list[int] = kept[order].tolist()
    return found if totals[found[0]] <= totals[found[-1]] else found[::-1]


def _telling(tables: Array) -> Array:
    """How much each answer says of which other one is given: chi-squared over its degrees of freedom. (answers,)."""
    tables = np.concatenate([tables, tables.transpose(0, 2, 1)])
    is_other = 1 - np.eye(tables.shape[1])
    seen, usual = tables * is_other, tables.sum(axis=1, keepdims=True) * is_other
    due = seen.sum(axis=2, keepdims=True) * usual / np.maximum(usual.sum(axis=2, keepdims=True), 1)
    return np.asarray(((seen - due) ** 2 / np.maximum(due, 1e-9)).sum(axis=2).mean(axis=0) / (len(is_other) - 2))


def _says_nothing(own: float, next_least: float) -> bool:
    """Chance gives 1. A scale's middle says little too, but not so much less than its neighbours."""
    return own < 1.5 and next_least > 1.8 * own


def _along_a_line(tables: Array, columns: int) -> Array | None:
    """The likeliest order, if it is sure enough. `tables` is (pairs of columns, answers, answers)."""
    sizes = np.maximum(tables.sum(axis=(1, 2), keepdims=True), 1)
    expected = tables.sum(axis=2, keepdims=True) * tables.sum(axis=1, keepdims=True) / sizes
    tables, expected = (part + part.transpose(0, 2, 1) for part in (tables, expected))
    if not (margins := tables.sum(axis=(0, 1))).all():
        return None
    roots = np.sqrt(margins / margins.sum())
    excess = (tables - expected) / (2 * sizes) / np.outer(roots, roots)
    # Scores that make the columns correlate most, either way, since some questions are put the other way round.
    fits = []
    for scores in np.linalg.eigh((excess @ excess).sum(axis=0))[1].T[-2:]:
        for _ in range(_ROUNDS):
            scores = np.linalg.eigh(np.tensordot(excess @ scores @ scores, excess, 1))[1][:, -1]
        fits.append(scores)
    scores = max(fits, key=lambda scores: float(np.square(excess @ scores @ scores).sum()))
    order, agreeing = np.argsort(scores / roots), excess @ scores @ scores > _LEAST_CORRELATION
    seen, due = (part[agreeing].sum(axis=0)[np.ix_(order, order)] for part in (tables, expected))
    if not due.all() or np.trace(seen) <= np.trace(due):
        return None
    # Merely repeating an answer, as with a favourite brand, leaves all other pairs equally likely.
    overlap = max(1.0, agreeing.sum() / columns)  # each answer is in several pairs
    lift, variance = seen / due, overlap * (seen + 1) / due**2
    apart = 2 if len(order) <= 5 else 3  # the steps of a long scale are too fine to tell one from two
    near, far, near_variance, far_variance = (np.diagonal(part, by) for part in (lift, variance) for by in (1, apart))
    sides = (slice(len(far)), slice(-len(far), None))
    steps = np.concatenate([(near[side] - far) / np.sqrt(near_variance[side] + far_variance) for side in sides])
    least = _SURE if len(order) > 3 else _SURE_ON_AVERAGE
    return order if steps.min() > least and steps.mean() > _SURE_ON_AVERAGE else None
