"""The search on the MOOT tables: regret beside random sampling's and ezr's in regret.json, and the front it finds."""

import json
from typing import Any

import moocore
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.common import Folders, report
from chunkviz import Search, read_table, search
from chunkviz.common import Array
from chunkviz.engine.goals import merit
from chunkviz.optimize.search import regret

SEEDS, TIE, DRAWS = range(20), 0.02, 500
TARGETS = {16: 0.65, 32: 0.49, 64: 0.50}
BUDGET, BATCH = 32, 4
CORNER = 1.1
"""Hypervolume is measured from here, with each goal running from its best, 0, to its worst, 1."""

Problem = tuple[Array, Array]


def run(folders: Folders) -> None:
    assert folders.moot is not None
    recorded = json.loads((folders.moot / "regret.json").read_text())
    tables = [read_table(folders.moot / f"{name}.csv") for name in recorded]
    problems = [(table.decision_matrix(), table.goal_matrix()) for table in tables]

    def rival(name: str, budget: int) -> Array:
        return np.array([entry[name][str(budget)] for entry in recorded.values()])

    with threadpool_limits(1):
        for budget, target in TARGETS.items():
            ours, ezr = regrets(problems, one_at_a_time, budget=budget), rival("ezr", budget)
            title, ratio = f"{budget} evaluations: mean regret", ours.mean() / rival("random", budget).mean()
            report(f"{title} ÷ random's", ratio, most=target, detail=f"{ours.mean():.3f}")
            wins, losses = int((ours < ezr - TIE).sum()), int((ours > ezr + TIE).sum())
            record = f"{wins} wins, {len(ours) - wins - losses} ties, {losses} losses"
            report(f"{title} ÷ ezr's", ours.mean() / ezr.mean(), detail=record)
        for name, anew in (("one Search", False), ("a new Search each time", True)):
            ratio = regrets(problems, in_batches, anew=anew).mean() / rival("random", BUDGET).mean()
            report(f"batches of {BATCH}, {name}: mean regret ÷ random's", ratio, most=0.55)

        several = [problem for problem in problems if problem[1].shape[1] > 1]
        chance = volumes_missed(several, at_random, range(DRAWS)).mean()
        for name, way, aim, most in (
            ("the front", one_at_a_time, "front", 0.7),
            (f"the front, batches of {BATCH}", in_batches, "front", None),
            ("a compromise", one_at_a_time, "compromise", None),
        ):
            missed = volumes_missed(several, way, aim=aim).mean()
            detail = f"{missed:.3f} against {chance:.3f}, {len(several)} tables"
            report(f"aiming at {name}: hypervolume missed ÷ random's", missed / chance, most=most, detail=detail)


def one_at_a_time(X: Array, G: Array, seed: int, budget: int = BUDGET, aim: str = "compromise") -> Array:
    return search(X, G.__getitem__, budget, seed, aim=aim).evaluated


def in_batches(X: Array, G: Array, seed: int, anew: bool = False, aim: str = "compromise") -> Array:
    """`anew` is how the page and the command work: they keep only the results."""
    hunt = Search(X, seed, aim=aim)
    while len((found := hunt.found).evaluated) < BUDGET:
        if anew:
            (hunt := Search(X, seed, aim=aim)).tell(found.evaluated, found.goals)
        hunt.tell(rows := hunt.ask(BATCH), G[rows])
    return found.evaluated


def at_random(X: Array, G: Array, seed: int) -> Array:
    return np.random.default_rng(seed).choice(len(X), BUDGET, replace=False)


def regrets(problems: list[Problem], way: Any, seeds: range = SEEDS, **options: Any) -> Array:
    """For each table, the mean over the seeds."""
    return np.mean([[regret(G)[way(X, G, seed, **options)].min() for seed in seeds] for X, G in problems], axis=1)


def volumes_missed(problems: list[Problem], way: Any, seeds: range = SEEDS, **options: Any) -> Array:
    """For each table, the mean share of its whole front's hypervolume that the evaluated rows lack."""
    shares = []
    for X, G in problems:
        costs, volume = 1 - merit(G), moocore.Hypervolume(ref=np.full(G.shape[1], CORNER))
        shares.append(1 - np.mean([volume(costs[way(X, G, seed, **options)]) for seed in seeds]) / volume(costs))
    return np.array(shares)
