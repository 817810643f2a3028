"""The search's regret on the MOOT tables, beside random sampling's and ezr's as recorded in regret.json."""

import json

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.common import Folders, report
from chunkviz import read_table, search
from chunkviz.optimize.search import regret

SEEDS, TIE = 20, 0.02
TARGETS = {16: 0.65, 32: 0.55, 64: 0.50}


def run(folders: Folders) -> None:
    assert folders.moot is not None
    recorded = json.loads((folders.moot / "regret.json").read_text())
    tables = [read_table(folders.moot / f"{name}.csv") for name in recorded]
    problems = [(table.decision_matrix(), table.goal_matrix()) for table in tables]
    for budget, target in TARGETS.items():
        with threadpool_limits(1):
            found = [
                [regret(G)[search(X, G.__getitem__, budget, seed).evaluated].min() for seed in range(SEEDS)]
                for X, G in problems
            ]
        ours = np.mean(found, axis=1)
        chance, ezr = (
            np.array([entry[rival][str(budget)] for entry in recorded.values()]) for rival in ("random", "ezr")
        )
        report(
            f"{budget} evaluations: mean regret ÷ random's",
            ours.mean() / chance.mean(),
            most=target,
            detail=f"{ours.mean():.3f}",
        )
        wins, losses = int((ours < ezr - TIE).sum()), int((ours > ezr + TIE).sum())
        record = f"{wins} wins, {len(ours) - wins - losses} ties, {losses} losses"
        report(f"{budget} evaluations: mean regret ÷ ezr's", ours.mean() / ezr.mean(), detail=record)
