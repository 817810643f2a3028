"""Slow, plain calculations that the tests hold the product against."""

import operator
from functools import reduce

import numpy as np


def front(goals):
    known = [row for row in range(len(goals)) if np.isfinite(goals[row]).all()]
    rivals = goals[known]
    return [row for row in known if not ((rivals <= goals[row]).all(1) & (rivals < goals[row]).any(1)).any()]


def scores(goals, bounds=None):
    low, high = bounds or (np.nanmin(goals, axis=0), np.nanmax(goals, axis=0))
    return np.sqrt((((high - goals) / (high - low)) ** 2).mean(axis=1))


def four_numbers(table, model):
    """Rows kept, evaluations, front rows kept and the best score kept, from a fitted estimator."""
    goals, kept = table.goal_matrix(), model.labels_ >= 0
    best = np.nanmax(scores(goals, table.goal_bounds())[kept])
    return kept.sum(), len(model.evaluated_), kept[front(goals)].sum(), best


OPERATORS = {"≤": operator.le, ">": operator.gt, "≥": operator.ge, "=": operator.eq, "≠": operator.ne}
OPERATORS["from"] = lambda cells, ends: cells.between(*map(float, ends.split(" to ")))


def check_rule(table, rule, members, among):
    """Reads the rule back from its words, as a user would, and returns the rows that fit."""
    tests = []
    for words in str(rule).split(" and "):
        sign = next(sign for sign in OPERATORS if f" {sign} " in words)
        column, value = words.split(f" {sign} ")
        tests.append(
            OPERATORS[sign](
                table.frame[column], float(value) if sign != "from" and table.is_quantity(column) else value
            )
        )
    fits = set(np.flatnonzero(reduce(operator.and_, tests))) & set(among)
    assert len(tests) <= 3
    assert {condition.column for condition in rule.conditions} <= set(table.decisions)
    assert rule.precision == len(fits & set(members)) / len(fits)
    assert rule.coverage == len(fits & set(members)) / len(members)
    return fits
