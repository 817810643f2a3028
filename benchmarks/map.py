"""The neighbour map beside UMAP and PaCMAP, on noise, and on a million rows. One thread, in processor time."""

import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

import numba
import numpy as np
from scipy.spatial import KDTree
from sklearn.datasets import make_blobs
from threadpoolctl import threadpool_limits

from benchmarks.common import Folders, blobs, fashion, report
from chunkviz import NeighborMap, load_sample, read_table
from chunkviz.common import Array
from chunkviz.engine.map import neighbours_kept
from chunkviz.engine.neighbours import nearest_neighbours
from tests.helpers.maps import empty_share, triplets_in_order

TUNED_ON = {"Diamonds", "Fashion-MNIST", "pendigits", "BankChurners", "pom3a"}
QUERIES = 1_000


class Result(NamedTuple):
    seconds: float
    kept: float
    order: float


def run(folders: Folders) -> None:
    with threadpool_limits(1):
        ours(np.random.default_rng(0).random((1_000, 100)))  # compiles
        noise()
        scaling()
        beside_peers(dict(tables(folders)))


def tables(folders: Folders) -> Iterator[tuple[str, Array]]:
    yield "Diamonds", load_sample("diamonds").decision_matrix()
    if folders.fashion.is_dir():
        yield "Fashion-MNIST", fashion(folders.fashion, "train").astype(np.float32)
    for folder, option, files in (
        (folders.groups, "--groups", ["real/pendigits.parquet", "real/mushroom.parquet"]),
        (folders.moot, "--moot", ["BankChurners.csv", "pom3a.csv", "Life_Expectancy_Data.csv"]),
        (folders.moot, "--moot", ["SQL_AllMeasurements.csv", "xomo_flight.csv"]),
    ):
        if folder is None:
            print(f"{', '.join(files)} not run: give {option}.")
        else:
            yield from (((folder / file).stem, read_table(folder / file).decision_matrix()) for file in files)


def ours(X: Array) -> Array:
    return NeighborMap(n_jobs=1).fit_transform(X)


def timed(job: Callable[[], Array]) -> tuple[float, Array]:
    started, result = time.process_time(), job()
    return time.process_time() - started, result


def measured(make_map: Callable[[Array], Array], X: Array) -> Result:
    seconds, places = timed(lambda: make_map(X))
    rows = np.random.default_rng(0).choice(len(X), QUERIES, replace=False)
    return Result(seconds, float(neighbours_kept(X, places, rows).mean()), triplets_in_order(X, places))


def beside_peers(named: dict[str, Array]) -> None:
    import pacmap
    import umap

    numba.set_num_threads(1)
    warnings.filterwarnings("ignore", module="umap|sklearn")
    makers = {
        "ours": ours,
        "UMAP": lambda X: umap.UMAP(random_state=0, n_jobs=1).fit_transform(X),
        "PaCMAP": lambda X: pacmap.PaCMAP(random_state=0).fit_transform(X),
    }
    widest = max(named.values(), key=lambda X: X.shape[1])
    for make, X in product(makers.values(), (widest[:300], widest[:4_200], named["Diamonds"][:4_200])):
        make(X)  # UMAP compiles other code for small, large and wide tables
    results: dict[str, list[Result]] = {}
    for name, X in named.items():
        results[name] = row = [measured(make, X) for make in makers.values()]
        told = (f"{by} {r.seconds:.3g} s, {r.kept:.2f}, {r.order:.2f}" for by, r in zip(makers, row, strict=True))
        print(f"{name}, {len(X):,} × {X.shape[1]} (time, kept, in order): {'; '.join(told)}", flush=True)
    for kind, names in (("all tables", set(named)), ("tables not tuned on", set(named) - TUNED_ON)):
        if names:
            own, by_umap, by_pacmap = (Result(*part.T) for part in np.stack([results[name] for name in names], 1))
            report(f"{kind}: speed ÷ UMAP's, least", np.min(by_umap.seconds / own.seconds), 20)
            report(f"{kind}: speed ÷ PaCMAP's, mean", float(np.mean(by_pacmap.seconds / own.seconds)), 8)
            report(f"{kind}: neighbours kept ÷ UMAP's, mean", float(np.mean(own.kept / by_umap.kept)), 1)
            report(f"{kind}: neighbours kept ÷ UMAP's, least", np.min(own.kept / by_umap.kept), 0.95)
            report(f"{kind}: triplets in order ÷ UMAP's, mean", float(np.mean(own.order / by_umap.order)), 1.05)


def noise() -> None:
    rng, shares = np.random.default_rng(2027), {}
    for kind, rows, columns in product(("uniform", "normal"), (1_000, 20_000), (2, 3, 4, 6, 10, 20, 50)):
        shares[f"{kind} {rows:,} × {columns}"] = 100 * empty_share(ours(getattr(rng, kind)(size=(rows, columns))))
    worst = max(shares, key=shares.__getitem__)
    detail = f"{worst}; mean of {len(shares)} is {np.mean(list(shares.values())):.1f}, and rows at random give 1.8"
    report("noise: % of the map that is empty, most", shares[worst], most=8, detail=detail)


def scaling() -> None:
    tenth, X = blobs(100_000), blobs(1_000_000)
    runs = [timed(partial(ours, table)) for table in (tenth, tenth, X, tenth, tenth)]  # others' load falls on both
    long, places = runs.pop(2)
    short = float(np.mean([seconds for seconds, _ in runs]))
    report("time for 1M × 20 ÷ that for 100,000", long / short, most=12, detail=f"{long:.1f} s and {short:.2f} s")
    blob = make_blobs(len(X), 20, centers=50, random_state=0)[1]
    beside = KDTree(places).query(places[: QUERIES * 10], 16)[1][:, 1:]
    report(
        "1M × 20: share of a row's map neighbours in its own blob",
        np.mean(blob[: QUERIES * 10] == blob[beside].T),
        0.999,
    )
    calls, pictures = [time.process_time()], []
    tracemalloc.start()
    NeighborMap(n_jobs=1).fit(
        X, progress=lambda _: calls.append(time.process_time()), watch=lambda _: pictures.append(time.process_time())
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    report("peak memory at 1M × 20, with the input, ÷ the input", 1 + peak / X.nbytes, most=6)
    report("1M × 20: seconds to the first picture", pictures[0] - calls[0])
    report("1M × 20: longest wait for progress, in seconds", np.diff(calls).max())
    report(
        "1M × 20: seconds to count 300 rows' kept neighbours", timed(lambda: neighbours_kept(X, places, range(300)))[0]
    )
    seconds, found = timed(lambda: nearest_neighbours(tenth, 15)[1])
    exact = np.array([np.partition(np.linalg.norm(tenth - row, axis=1), 15)[15] for row in tenth[:200]])
    recall = float(np.mean(found[:200] <= exact[:, None] * 1.0001))
    report("100,000 × 20: recall of nearest_neighbours, k = 15", recall, detail=f"{seconds:.1f} s")
