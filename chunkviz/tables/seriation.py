"""The order of a scale whose words say nothing: neighbouring answers are given together more often than far ones."""

from itertools import combinations

import numpy as np

from chunkviz.common import Array

_LEAST_COLUMNS, _MOST_COLUMNS, _LEAST_ROWS = 3, 30, 30
_LEAST_CORRELATION, _ROUNDS = 0.1, 8
_SURE, _SURE_ON_AVERAGE = 1.0, 3.0
"""In standard deviations: how much rarer each pair of answers two steps apart must be than one a step apart."""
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
    rare = [at for at in np.argsort(totals).tolist() if count > 4 and totals[at] < _MOST_OFF_SCALE * totals.sum()]
    best, surest = None, 0.0
    for left_out in (None, *rare):
        kept = np.array([at for at in range(count) if at != left_out])
        order, sureness = _along_a_line(tables[:, kept][:, :, kept], codes.shape[1])
        if sureness > surest:
            best, surest = kept[order].tolist(), sureness
        if best and left_out is None:
            break
    return best and (best if totals[best[0]] <= totals[best[-1]] else best[::-1])


def _along_a_line(tables: Array, columns: int) -> tuple[Array, float]:
    """The likeliest order, and how sure its weakest step is, or 0. `tables` is (pairs of columns, answers, answers)."""
    sizes = np.maximum(tables.sum(axis=(1, 2), keepdims=True), 1)
    expected = tables.sum(axis=2, keepdims=True) * tables.sum(axis=1, keepdims=True) / sizes
    tables, expected = (part + part.transpose(0, 2, 1) for part in (tables, expected))
    if not (margins := tables.sum(axis=(0, 1))).all():
        return np.arange(len(margins)), 0.0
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
        return order, 0.0
    # Merely repeating an answer, as with a favourite brand, leaves all other pairs equally likely.
    overlap = max(1.0, agreeing.sum() / columns)  # each answer is in several pairs
    lift, variance = seen / due, overlap * (seen + 1) / due**2
    near, far, near_variance, far_variance = (np.diagonal(part, step) for part in (lift, variance) for step in (1, 2))
    sides = (slice(None, -1), slice(1, None))
    steps = np.concatenate([(near[side] - far) / np.sqrt(near_variance[side] + far_variance) for side in sides])
    is_sure = steps.min() > (_SURE if len(order) > 3 else _SURE_ON_AVERAGE) and steps.mean() > _SURE_ON_AVERAGE
    return order, float(steps.min()) if is_sure else 0.0
