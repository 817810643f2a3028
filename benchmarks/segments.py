"""Segments against pysubgroup's beam search on held-out rows, on shuffled outcomes, and on a long table."""

import time
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.common import Folders, blobs, report
from chunkviz import read_table
from chunkviz.common import Array
from chunkviz.project.outcomes import outcome_of
from chunkviz.project.segments import explain
from chunkviz.project.study import Study, sample_of
from chunkviz.tables.samples import load_sample
from chunkviz.tables.table import Table

SPLITS, SHUFFLES, MOST_ROWS = 3, 20, 10_000
MOOT = ("BankChurners", "Car_price_cleaned", "Life_Expectancy_Data", "Wine_quality", "coc1000", "pom3a", "SS-N", "LLVM")

Question = tuple[str, Table, str, str | None]


def questions(folders: Folders) -> Iterator[Question]:
    for key, column, value in (("diamonds", "price", None), ("cars", "economy (mpg)", None), ("digits", "digit", "3")):
        yield key, load_sample(key), column, value
    for path in sorted((folders.groups / "real").glob("*.parquet")) if folders.groups else ():
        table = read_table(path)
        column = next(name for name in table.frame if name.startswith("class0"))
        yield path.stem, table, column, table.categories(column)[1][0]
    for path in (folders.moot / f"{name}.csv" for name in MOOT) if folders.moot else ():
        yield path.stem, (table := read_table(path)), table.goals[0], None


def only_decisions(table: Table, column: str) -> Table:
    """Both sides get the same columns."""
    roles = {name: role if role == "decision" or name == column else "ignore" for name, role in table.roles.items()}
    return replace(table.only(sample_of(np.flatnonzero(table.frame[column].notna()), MOST_ROWS)), roles=roles)


def rival(frame: pd.DataFrame, values: Array, is_rate: bool) -> Any:
    """Its best rule of three conditions by size × difference, with its usual selectors and beam."""
    import pysubgroup as ps

    data = frame.assign(outcome_=values == 1 if is_rate else values)
    target = ps.BinaryTarget("outcome_", True) if is_rate else ps.NumericTarget("outcome_")
    quality = ps.WRAccQF() if is_rate else ps.StandardQFNumeric(1.0)
    task = ps.SubgroupDiscoveryTask(data, target, ps.create_selectors(data, ignore=["outcome_"]), quality, 5, 3)
    return ps.BeamSearch().execute(task).results[0][1]


def contest(table: Table, column: str, value: str | None, seed: int) -> list[float]:
    """Our size × difference on a third of the rows that neither side saw, and the rival's; then the two times."""
    outcome = outcome_of(Study(table), column, value)
    is_seen = np.random.default_rng(seed).random(len(table)) < 2 / 3
    seen, unseen = np.flatnonzero(is_seen), np.flatnonzero(~is_seen)
    frame = table.frame[[name for name in table.decisions if name != column]]
    frame = frame.astype({name: object for name in frame if not table.is_quantity(name)})
    study, shown, started = Study(table.only(seen)), frame.iloc[seen], time.process_time()
    ours = [one for one in explain(study, column, value).segments if one.is_higher]
    middle = time.process_time()
    theirs = rival(shown, outcome.values[seen], outcome.category is not None)
    times = [middle - started, time.process_time() - middle]
    gains = outcome.values[unseen] - outcome.values[unseen].mean()
    covered = np.all([one.holds(table, unseen) for one in ours[0].conditions], axis=0) if ours else []
    return [gains[covered].sum(), gains[theirs.covers(frame.iloc[unseen])].sum(), *times]


def false_alarms(table: Table, column: str, value: str | None) -> int:
    rng, cells = np.random.default_rng(0), table.frame[column].to_numpy()
    frames = (table.frame.assign(**{column: rng.permutation(cells)}) for _ in range(SHUFFLES))
    return sum(bool(explain(Study(replace(table, frame=frame)), column, value).segments) for frame in frames)


def run(folders: Folders) -> None:
    explain(Study(load_sample("cars")), "cylinders")  # compiles
    merits, speeds, alarms = [], [], 0
    for name, whole, column, value in questions(folders):
        table = only_decisions(whole, column)
        with warnings.catch_warnings(action="ignore"):
            ours, theirs, took, rival_took = np.sum([contest(table, column, value, at) for at in range(SPLITS)], axis=0)
        merits.append(ours / theirs)
        speeds.append(rival_took / took)
        alarms += false_alarms(table, column, value)
        report(f"{name}: size × difference ÷ pysubgroup's", merits[-1], detail=f"{speeds[-1]:.1f} times its speed")
    ahead = f"at least level on {sum(merit >= 0.9995 for merit in merits)}; worst {min(merits):.2f}"
    report(f"size × difference ÷ pysubgroup's, median of {len(merits)}", float(np.median(merits)), 1, detail=ahead)
    report("speed ÷ pysubgroup's, median", float(np.median(speeds)), 5, detail=f"worst {min(speeds):.1f}")
    report("% of shuffled outcomes that give a segment", 100 * alarms / (SHUFFLES * len(merits)), most=5)
    study = Study(read_table(pd.DataFrame(blobs(1_000_000)).add_prefix("c")))
    started = time.process_time()
    explain(study, "c0")
    report("seconds of processor for 1M × 20", time.process_time() - started)
