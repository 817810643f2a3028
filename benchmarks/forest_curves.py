"""The forest beside Annoy, MRPT, hnswlib and exact search, all on the same floats: recall@10 against speed."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import annoy
import faiss
import mrpt
import plotly.graph_objects as go
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

from benchmarks.common import Folders, race, report
from benchmarks.forest import Index, K, Problem, blob_problem, built, by_hnswlib, fastest, noisy_images, ours
from chunkviz.common import Array
from tests.browser.driver import CHROMIUM

Curve = list[tuple[float, float]]
_POINTS = 16


def by_annoy(data: Array) -> Iterator[Index]:
    def ask(index: Any, queries: Array, effort: int) -> list[list[int]]:
        return [index.get_nns_by_vector(query, K, effort) for query in queries.tolist()]

    for trees in (10, 25, 100):
        index = annoy.AnnoyIndex(data.shape[1], "euclidean")
        index.set_seed(0)
        for row, vector in enumerate(data):
            index.add_item(row, vector.tolist())
        seconds, _ = built(partial(index.build, trees, n_jobs=1))
        efforts = [round(300 * 1.1**step) for step in range(36)]
        yield Index(f"{trees} trees, search_k", seconds, partial(ask, index), efforts)


def by_mrpt(data: Array) -> Iterator[Index]:
    def ask(index: Any, queries: Array, votes: int) -> Any:
        return index.ann(queries, K, votes)

    for trees, depth in ((50, 8), (100, 8), (100, 9), (200, 9), (200, 10), (400, 10)):
        index = mrpt.MRPTIndex(data)
        seconds, _ = built(partial(index.build, depth, trees))
        yield Index(f"{trees} trees, depth {depth}, votes", seconds, partial(ask, index), range(17, 1, -1))


def exactly(data: Array) -> Iterator[Index]:
    index = faiss.IndexFlatL2(data.shape[1])
    seconds, _ = built(partial(index.add, data))
    yield Index("faiss, flat, effort", seconds, lambda queries, _: index.search(queries, K)[1], [1])


def curve(problem: Problem, indexes: list[Index]) -> Curve:
    """Recall and queries a second, for the settings that no other beats on both."""
    points = []
    for index in indexes:
        for effort in index.efforts[:: -(-len(index.efforts) // _POINTS)]:
            times, found = race({"": partial(index.ask, problem.queries, effort)}, 2)
            points.append((problem.recall(found[""]), len(problem.queries) / times[""]))
    return sorted(point for point in points if not any(o[0] >= point[0] and o[1] > point[1] for o in points))


def compare(problem: Problem, targets: dict[str, float], with_curves: bool) -> dict[str, Curve]:
    makers = {"chunkviz": ours, "Annoy": by_annoy, "MRPT": by_mrpt, "hnswlib": by_hnswlib, "exact": exactly}
    indexes = {library: list(make(problem.data)) for library, make in makers.items()}
    best = fastest(problem, indexes)
    for library, setting in best.items():
        ratio, name = best["chunkviz"].speed / setting.speed, f"{problem.name}: our queries a second ÷ {library}'s"
        report(name, ratio, targets.get(library), detail=str(setting))
    return {library: curve(problem, each) for library, each in indexes.items() if with_curves}


def plot(results: dict[str, dict[str, Curve]], path: Path) -> None:
    figure = go.Figure().set_subplots(1, len(results), subplot_titles=list(results))
    colours = ("#2a6fc2", "#d98a1f", "#9b6bd6", "#22a7a0", "#555")
    for column, curves in enumerate(results.values(), 1):
        for (library, points), colour in zip(curves.items(), colours, strict=True):
            x, y = zip(*points, strict=True)
            style = {"mode": "lines+markers", "line_color": colour, "showlegend": column == 1}
            figure.add_scatter(x=x, y=y, name=library, row=1, col=column, **style)
    figure.update_xaxes(title="recall@10", range=[0.8, 1.005]).update_yaxes(title="queries a second", type="log")
    figure.update_layout(template="plotly_white", width=980, height=420, margin={"t": 40, "b": 10})
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.set_content(figure.to_html(config={"displayModeBar": False}))
        page.locator(".js-plotly-plot").screenshot(path=path)


def run(folders: Folders) -> None:
    faiss.omp_set_num_threads(1)
    with threadpool_limits(1):
        results = {
            "Fashion-MNIST as floats": compare(noisy_images(folders), {"Annoy": 3, "MRPT": 2}, bool(folders.plots)),
            "100,000 × 20 blobs": compare(blob_problem(), {}, bool(folders.plots)),
        }
    if folders.plots:
        plot(results, folders.plots / "forest.png")
