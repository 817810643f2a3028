"""Slow, plain calculations that the tests hold the product against."""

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
