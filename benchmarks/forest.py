"""The forest beside Annoy, MRPT, hnswlib and exact search: recall@10 against queries a second."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import annoy
import faiss
import hnswlib
import mrpt
import numpy as np
import plotly.graph_objects as go
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

from benchmarks.common import Folders, blobs, fashion, race, report
from chunkviz import RandomBinaryForest
from chunkviz.common import Array
from chunkviz.engine.runtime import thread_map
from chunkviz.project.cache import size_of
from tests.browser.driver import CHROMIUM

K, RECALL = 10, 0.95
VOTES = (1, 2, 3, 4, 5, 6, 8, 11, 14, 18)


@dataclass
class Setting:
    name: str
    build_seconds: float
    ask: Callable[[], Any]
    recall: float = 0
    speed: float = 0


def built(build: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = build()
    return time.perf_counter() - started, result


def ours(data: Array, queries: Array) -> Iterator[Setting]:
    for trees, leaf in ((16, 128), (32, 256), (64, 128), (64, 384), (96, 256)):
        seconds, forest = built(partial(RandomBinaryForest(trees, leaf, n_jobs=1).fit, data))
        for votes in VOTES:
            ask = partial(lambda model, votes: model.query(queries, K, min_votes=votes)[1], forest, votes)
            yield Setting(f"{trees} trees, leaf {leaf}, {votes} votes", seconds, ask)


def by_annoy(data: Array, queries: Array) -> Iterator[Setting]:
    lists = queries.tolist()
    for trees in (10, 25, 100):
        index = annoy.AnnoyIndex(data.shape[1], "euclidean")
        index.set_seed(0)
        for row, vector in enumerate(data):
            index.add_item(row, vector.tolist())
        seconds, _ = built(partial(index.build, trees, n_jobs=1))
        for effort in (300, 600, 1000, 1500, 2000, 2500, 3000, 4000, 5000, 8000):
            ask = partial(lambda index, effort: [index.get_nns_by_vector(q, K, effort) for q in lists], index, effort)
            yield Setting(f"{trees} trees, search_k {effort}", seconds, ask)


def by_mrpt(data: Array, queries: Array) -> Iterator[Setting]:
    for trees, depth in ((50, 8), (100, 8), (100, 9), (200, 9), (200, 10), (400, 10)):
        index = mrpt.MRPTIndex(data)
        seconds, _ = built(partial(index.build, depth, trees))
        for votes in VOTES:
            yield Setting(
                f"{trees} trees, depth {depth}, {votes} votes", seconds, partial(index.ann, queries, K, votes)
            )


def by_hnswlib(data: Array, queries: Array) -> Iterator[Setting]:
    def ask(index: Any, effort: int) -> Array:
        index.set_ef(effort)
        return np.asarray(index.knn_query(queries, K, num_threads=1)[0])

    for links, care in ((8, 100), (12, 200), (16, 200)):
        index = hnswlib.Index("l2", data.shape[1])
        index.init_index(len(data), M=links, ef_construction=care)
        seconds, _ = built(partial(index.add_items, data, num_threads=1))
        for effort in (10, 12, 14, 16, 18, 20, 24, 32, 48, 80):
            yield Setting(f"M {links}, ef_construction {care}, ef {effort}", seconds, partial(ask, index, effort))


def exactly(data: Array, queries: Array) -> Iterator[Setting]:
    index = faiss.IndexFlatL2(data.shape[1])
    seconds, _ = built(partial(index.add, data))
    yield Setting("faiss, flat", seconds, lambda: index.search(queries, K)[1])


def recall_of(found: Any, data: Array, queries: Array, tenth: Array) -> float:
    """A row tied in distance with the tenth true neighbour counts as found."""
    hits = 0
    for rows, query, limit in zip(found, queries, tenth, strict=True):
        rows = np.unique([row for row in rows if row >= 0]).astype(int)
        hits += int((np.linalg.norm(data[rows].astype(float) - query, axis=1) <= limit * (1 + 1e-9)).sum())
    return hits / (K * len(queries))


def compare(name: str, data: Array, queries: Array, has_targets: bool) -> dict[str, list[Setting]]:
    usual = RandomBinaryForest(n_jobs=1).fit(data)
    tenth = usual.exact_kneighbors(queries, K)[0][:, -1]
    report(f"{name}: recall with the defaults", recall_of(usual.kneighbors(queries)[1], data, queries, tenth), RECALL)
    report(f"{name}: index bytes a row a tree", size_of(usual.index_) / usual.index_.orders.size, most=5)
    floats = data.astype(np.float32), queries.astype(np.float32)
    rivals = {"Annoy": by_annoy, "MRPT": by_mrpt, "hnswlib": by_hnswlib, "exact": exactly}
    curves = {"chunkviz": list(ours(data, queries))} | {rival: list(make(*floats)) for rival, make in rivals.items()}
    for setting in (setting for curve in curves.values() for setting in curve):
        times, found = race({"": setting.ask}, 2)
        setting.recall, setting.speed = recall_of(found[""], data, queries, tenth), len(queries) / times[""]

    # Each library's three fastest settings that reach the recall go into a final, taking turns.
    finalists = {
        f"{library} {at}": setting
        for library, curve in curves.items()
        for at, setting in enumerate(sorted((s for s in curve if s.recall >= RECALL), key=lambda s: -s.speed)[:3])
    }
    times, _ = race({key: setting.ask for key, setting in finalists.items()}, 7)
    best: dict[str, Setting] = {}
    for key in sorted(times, key=times.__getitem__):
        finalists[key].speed = len(queries) / times[key]
        best.setdefault(key.split()[0], finalists[key])
    for library, setting in best.items():
        detail = (
            f"{setting.speed:,.0f}/s, recall {setting.recall:.3f}, built in {setting.build_seconds:.2f} s: "
            f"{setting.name}"
        )
        target = {"Annoy": 3, "MRPT": 2}.get(library) if has_targets else None
        report(
            f"{name}: our queries a second ÷ {library}'s", best["chunkviz"].speed / setting.speed, target, detail=detail
        )
    build_ratio = best["chunkviz"].build_seconds / best["hnswlib"].build_seconds
    report(f"{name}: our build time ÷ hnswlib's", build_ratio, most=0.1 if has_targets else None)
    return curves


def threads(data: Array, queries: Array) -> None:
    one, two = (RandomBinaryForest(96, 256, min_votes=6, n_jobs=count).fit(data) for count in (1, 2))
    jobs: dict[str, Callable[[], Any]] = {
        "one": partial(one.kneighbors, queries),
        "two": partial(two.kneighbors, queries),
        "apart": lambda: thread_map(lambda forest: forest.kneighbors(queries), [one, one], 2),
    }
    times, _ = race(jobs, 30)
    report("Fashion-MNIST: queries, two threads ÷ one", times["one"] / times["two"], 1.7)
    report("  the machine's ceiling: two separate batches at once ÷ in turn", 2 * times["one"] / times["apart"])
    times, _ = race({"one": partial(one.fit, data), "two": partial(two.fit, data)}, 6)
    report("Fashion-MNIST: build, two threads ÷ one", times["one"] / times["two"], 1.7)


def plot(results: dict[str, dict[str, list[Setting]]], path: Path) -> None:
    figure = go.Figure().set_subplots(1, len(results), subplot_titles=list(results))
    for column, curves in enumerate(results.values(), 1):
        for (library, curve), colour in zip(
            curves.items(), ("#2a6fc2", "#d98a1f", "#9b6bd6", "#22a7a0", "#555"), strict=True
        ):
            unbeaten = [s for s in curve if not any(o.recall >= s.recall and o.speed > s.speed for o in curve)]
            x, y = zip(*sorted((setting.recall, setting.speed) for setting in unbeaten), strict=True)
            figure.add_scatter(
                x=x,
                y=y,
                name=library,
                mode="lines+markers",
                line_color=colour,
                showlegend=column == 1,
                row=1,
                col=column,
            )
    figure.update_xaxes(title="recall@10", range=[0.8, 1.005]).update_yaxes(title="queries a second", type="log")
    figure.update_layout(template="plotly_white", width=980, height=420, margin={"t": 40, "b": 10})
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.set_content(figure.to_html(config={"displayModeBar": False}))
        page.locator(".js-plotly-plot").screenshot(path=path)


def run(folders: Folders) -> None:
    images, queries, floats = fashion(folders.fashion, "train"), fashion(folders.fashion, "t10k")[:1000], blobs(101_000)
    faiss.omp_set_num_threads(1)
    with threadpool_limits(1):
        results = {"Fashion-MNIST": compare("Fashion-MNIST", images, queries, has_targets=True)}
        results["100,000 × 20 blobs"] = compare("blobs", floats[1000:], floats[:1000], has_targets=False)
    threads(images, queries)
    if folders.plots:
        plot(results, folders.plots / "forest.png")
