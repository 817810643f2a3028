"""How well a shortlist covers the front, and how finding the front scales."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

from benchmarks.common import Folders, race, report
from chunkviz import load_sample, read_table, shortlist
from chunkviz.engine.goals import pareto_front
from chunkviz.features.options.records.cards import shortlist_cards
from chunkviz.features.options.records.shortlist import best_scores, coverage_gap, pool_of
from chunkviz.features.tree.records.budget import regret_curves
from chunkviz.project.study import Study
from chunkviz.tables.table import Table

K, SEEDS, LEAST_FRONT = 5, 5, 15


def run(folders: Folders) -> None:
    assert folders.moot is not None
    ratios = []
    for path in sorted(folders.moot.glob("*.csv")):
        study = Study(read_table(path))
        goals = study.goals()
        if len(study.table.goals) < 2 or len(np.unique(goals.values[goals.front], axis=0)) < LEAST_FRONT:
            continue
        pool = pool_of(study, K, "goals", {})
        gap = partial(coverage_gap, study, pool)
        for seed in range(SEEDS):
            ours = gap([option.row for option in shortlist(study.table, K, random_state=seed)])
            central = KMeans(K, n_init=10, random_state=seed).fit_transform(pool.points).argmin(axis=0)
            ratios.append([ours / gap(best_scores(study, pool, K)), ours / gap(pool.rows[central])])
    to_scores, to_means = np.mean(ratios, axis=0)
    report("coverage gap ÷ the five best scores'", to_scores, most=0.3, detail=f"{len(ratios) // SEEDS} tables")
    report("coverage gap ÷ k-means'", to_means, most=1.05)

    spread = np.random.default_rng(0).random((1_000_000, 3))
    for name, points in (("random goals", spread), ("every row on it", spread / spread.sum(axis=1, keepdims=True))):
        times, _ = race({"all": partial(pareto_front, points), "tenth": partial(pareto_front, points[:100_000])}, 3)
        detail = f"{times['all']:.2f} s for 1M; quadratic would be 100"
        report(f"the front, {name}: time for ten times the rows", times["all"] / times["tenth"], most=30, detail=detail)

    floors = np.arange(200_000) % 6
    frame = pd.DataFrame({"floor": floors, "cost-": floors + np.random.default_rng(0).random(len(floors))})
    tables = {rows: read_table(frame.head(rows)) for rows in (20_000, 200_000)}
    times, _ = race({str(rows): partial(_cards, table) for rows, table in tables.items()}, 3)
    detail = f"{times['20000']:.2f} s for 20,000; quadratic would be 100"
    report(
        "one goal, six values: time for ten times the rows", times["200000"] / times["20000"], most=15, detail=detail
    )

    cars, classes = load_sample("cars"), {"thirty": range(12, 129, 4), "one": range(128, 129)}
    times, _ = race({name: partial(_budgets, cars, budgets) for name, budgets in classes.items()}, 2)
    detail = f"{times['thirty']:.1f} s for thirty"
    report(
        "Prune's search: thirty budgets ÷ the largest alone", times["thirty"] / times["one"], most=1.3, detail=detail
    )


def _budgets(table: Table, budgets: range) -> None:
    study = Study(table)
    for budget in budgets:
        regret_curves(study, budget)


def _cards(table: Table) -> None:
    shortlist_cards(Study(table), K, "decisions", 0, {})
