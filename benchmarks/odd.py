"""Odd rows: rows planted from another class, against IsolationForest; Diamonds' faulty stones; and a long table."""

import time

import numpy as np
import pandas as pd
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score

from benchmarks.common import Folders, blobs, report
from chunkviz import read_table
from chunkviz.project.odd_rows import odd_rows
from chunkviz.project.study import Study
from chunkviz.tables.samples import load_sample
from chunkviz.tables.table import Table

SEEDS = 6


def planted(table: Table, column: str, seed: int, among_all: bool) -> tuple[float, float]:
    """Our area under the ROC curve and the rival's.

    A fiftieth of the rows are of one class, among all the others; or else of the others, among the commonest.
    """
    rng, classes = np.random.default_rng(seed), table.categories(column)[0]
    is_odd = classes == seed % (classes.max() + 1) if among_all else classes > 0
    usual, odd = np.flatnonzero(~is_odd), rng.permutation(np.flatnonzero(is_odd))
    rows = np.sort(np.append(usual, odd[: max(2, len(usual) // 49)]))
    part, scores = table.only(rows), np.zeros(len(rows))
    for row in odd_rows(Study(part), len(rows)).rows:
        scores[row.position] = row.oddness
    X = part.decision_matrix()
    rival = -IsolationForest(random_state=seed).fit(X).score_samples(X)
    return roc_auc_score(is_odd[rows], scores), roc_auc_score(is_odd[rows], rival)


def areas(title: str, tables: dict[str, tuple[Table, str]], least: float | None) -> None:
    for among_all, usual in ((True, "all other classes"), (False, "one class")):
        found = {
            name: np.mean([planted(*pair, seed, among_all) for seed in range(SEEDS)], axis=0)
            for name, pair in tables.items()
        }
        ours, theirs = np.mean(list(found.values()), axis=0)
        each = ", ".join(f"{name} {a - b:+.2f}" for name, (a, b) in found.items())
        name, detail = f"ROC area less IsolationForest's, {title}, among {usual}", f"{ours:.3f}, {theirs:.3f}; {each}"
        report(name, ours - theirs, least if among_all else None, detail=detail)


def run(folders: Folders) -> None:
    if folders.groups is None:
        print("Tables with known classes not run: give --groups.")
    else:
        tables = {path.stem: read_table(path) for path in sorted((folders.groups / "real").glob("*.parquet"))}
        classes = {name: next(c for c in table.frame if c.startswith("class0")) for name, table in tables.items()}
        areas(f"{len(tables)} real tables", {name: (tables[name], classes[name]) for name in tables}, 0.04)
    samples = {"digits": "digit", "penguins": "species", "rings": "ring", "blobs": "blob"}
    areas("4 samples", {key: (load_sample(key), column) for key, column in samples.items()}, None)
    diamonds = load_sample("diamonds")
    sizes = diamonds.frame[["x", "y", "z"]]
    faulty, found = ((sizes == 0) | (sizes > 30)).any(axis=1), odd_rows(Study(diamonds), 50)
    detail = f"{found.standing_out} rows stand out"
    report("Diamonds' 23 faulty stones among the first 50", faulty[found.frame().index].sum(), 23, detail=detail)
    rng = np.random.default_rng(0)
    draws = (rng.normal, rng.uniform, rng.exponential)
    shapes = [(rows, columns) for rows in (30, 100, 500, 3000) for columns in (2, 3, 5, 10, 30)]
    for draw in draws:
        frames = (pd.DataFrame(draw(size=shape)).add_prefix("c") for shape in shapes * 2)
        alarms = [odd_rows(Study(read_table(frame)), 1).standing_out > 0 for frame in frames]
        report(f"% of tables of {draw.__name__} noise in which a row stands out", 100 * float(np.mean(alarms)))
    study = Study(read_table(pd.DataFrame(blobs(1_000_000)).add_prefix("c")))
    started = time.process_time()
    odd_rows(study)
    report("seconds of processor for 1M × 20", time.process_time() - started)
