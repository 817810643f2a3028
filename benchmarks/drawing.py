"""A step of a slider, a zoom and a brush in Chromium, with a million rows drawn, beside the same with 5,000.

A step's time is the processor time of the page's main thread, from the event to the frame after it.
"""

from collections.abc import Callable
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.common import Folders, blobs_csv, report, serving
from tests.browser.driver import CHROMIUM, FLAGS, Visitor, free_port

STEPS = 12


def step_seconds(visitor: Visitor, step: Callable[[int], object]) -> float:
    session, laps = visitor.page.context.new_cdp_session(visitor.page), []
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def now() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))

    for turn in range(STEPS):
        began = now()
        step(turn)
        visitor.next_frame()
        laps.append(now() - began)
    visitor.page.mouse.up()
    visitor.settle()
    return median(laps)


def slider(visitor: Visitor, name: str, shares: tuple[float, float]) -> float:
    drag = visitor.grab(name)
    return step_seconds(visitor, lambda turn: drag(shares[turn % 2]))


def zoom(visitor: Visitor) -> float:
    """By Plotly's own call, which any version of the page answers."""
    plot = visitor.page.locator("[data-chart=map] .js-plotly-plot")
    low, high = plot.evaluate("plot => plot.layout.xaxis.range")
    relayout = "(plot, range) => Plotly.relayout(plot, {'xaxis.range': range}).then(() => null)"
    return step_seconds(
        visitor, lambda turn: plot.evaluate(relayout, [low, high if turn % 2 else 0.2 * low + 0.8 * high])
    )


def brush(visitor: Visitor) -> float:
    box, mouse = visitor.page.locator(".cv-range").first.bounding_box(), visitor.page.mouse
    assert box
    mouse.move(box["x"] + 1, box["y"] + 9)
    mouse.down()
    return step_seconds(
        visitor, lambda turn: mouse.move(box["x"] + box["width"] * (turn + 2) / (STEPS + 3), box["y"] + 9)
    )


def steps(visitor: Visitor) -> dict[str, float]:
    found = {"depth": slider(visitor.go_to("Explore"), "depth", (5 / 16, 10 / 16)), "zoom": zoom(visitor)}
    return found | {"brush": brush(visitor), "wriggle": slider(visitor.go_to("Prune"), "wriggle", (0.05, 0.2))}


def run(folders: Folders) -> None:
    port, found = free_port(), []
    with serving(port), sync_playwright() as playwright:
        visitor = Visitor(playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS), f"http://127.0.0.1:{port}")
        for rows in (5_000, 1_000_000):
            visitor.open("data").page.locator("input[type=file]").first.set_input_files(
                blobs_csv(folders.scratch, rows)
            )
            visitor.page.get_by_text(f"{rows:,} rows and").wait_for(timeout=300_000)
            found.append(steps(visitor.settle()))
    few, many = found
    for name in few:
        detail = f"{1000 * many[name]:.0f} ms against {1000 * few[name]:.0f} ms"
        report(f"a step of {name}: 1M rows ÷ 5,000", many[name] / few[name], most=2, detail=detail)
    report("1M rows: a step of the brush ÷ one of depth", many["brush"] / many["depth"], most=1)
