"""Explore in Chromium, from an action to the finished redraw, beside a page that only redraws the same figures."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.common import Folders, blobs_csv, report
from chunkviz.common import APP_FOLDER
from tests.browser.driver import CHROMIUM, FLAGS, Visitor, free_port, running

ROUNDS = 12

# From the key or the click to the frame after the last change that it brings to the page's charts.
_STOPWATCH = """() => { window.lap = new Promise(done => {
    let started = 0, changed = 0;
    for (const kind of ['keydown', 'mouseup']) addEventListener(kind, () => started ||= performance.now(), true);
    const watcher = new MutationObserver(changes => {
        const drawn = change => change.target.closest?.('.plot-container');
        if (started && changes.some(change => drawn(change) && !change.target.closest('.hoverlayer')))
            requestAnimationFrame(() => setTimeout(() => changed = performance.now()));
    });
    watcher.observe(document.body, {subtree: true, childList: true});
    const poll = setInterval(() => {
        const idle = document.querySelector('[data-testid=stApp]').dataset.testScriptState === 'notRunning';
        if (idle && changed && performance.now() - changed > 900) {
            clearInterval(poll); watcher.disconnect(); done((changed - started) / 1000);
        }
    }, 100);
})}"""
_FIGURES = """() => Object.fromEntries([...document.querySelectorAll('.js-plotly-plot')].map(plot => [
    plot.closest('[class*=st-key-]').className.match(/st-key-(\\w+)/)[1], {data: plot.data, layout: plot.layout},
]))"""


def serving(port: int, *arguments: str) -> AbstractContextManager[Any]:
    command = [sys.executable, "-m", "chunkviz", "serve", *arguments, "--no-browser", "--port", str(port)]
    return running(command, port, stdout=subprocess.DEVNULL)


def timed(visitor: Visitor, prepare: Callable[[Visitor, int], Callable[[], None]], turn: int) -> float:
    visitor.page.bring_to_front()
    act = prepare(visitor, turn)
    visitor.page.evaluate(_STOPWATCH)
    act()
    return float(visitor.page.evaluate("window.lap"))


def slider(visitor: Visitor, turn: int) -> Callable[[], None]:
    visitor.slider("depth").focus()
    return lambda: visitor.page.keyboard.press("ArrowRight" if turn % 2 else "ArrowLeft")


def click(visitor: Visitor, turn: int) -> Callable[[], None]:
    bars = visitor.traces("split_tree")[0]
    halves = [node for node, depth in zip(bars["rows"], bars["y"], strict=True) if depth == 1]
    x, y = visitor.place("split_tree", halves[turn % 2])
    visitor.page.mouse.move(x, y, steps=3)
    visitor.page.wait_for_timeout(200)
    return lambda: visitor.page.mouse.click(x, y)


def measure(app: Visitor, bare: Visitor, name: str, folder: Path) -> dict[str, float]:
    seconds = {}
    for action in (slider, click):
        states = []
        for turn in range(2):
            timed(app, action, turn)
            states.append(json.loads(app.page.evaluate(f"JSON.stringify(({_FIGURES})())")))
        (folder / f"{name}{action.__name__}.json").write_text(json.dumps(states[::-1]))
        bare.open(f"?figures={name}{action.__name__}")
        laps = [[timed(visitor, action, turn) for visitor in (app, bare)] for turn in range(ROUNDS)]
        ours, theirs = map(median, zip(*laps, strict=True))
        report(
            f"{name}, {action.__name__}: time ÷ the bare page's",
            ours / theirs,
            most=1.3,
            detail=f"{ours:.2f} s against {theirs:.2f} s",
        )
        seconds[action.__name__] = ours
    return seconds


def run(folders: Folders) -> None:
    port, bare_port = free_port(), free_port()
    command = [sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("bare_page.py"))]
    command += [f"--server.port={bare_port}", "--server.headless=true"]
    environment = os.environ | {"FIGURES": str(folders.scratch)}
    with (
        serving(port),
        running(command, bare_port, env=environment, cwd=APP_FOLDER, stdout=subprocess.DEVNULL),
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        app, bare = (Visitor(browser, f"http://127.0.0.1:{at}") for at in (port, bare_port))
        measure(app.open("?depth=6"), bare, "cars", folders.scratch)
        diamonds = measure(app.open("?sample=diamonds"), bare, "diamonds", folders.scratch)
        app.open("data").page.locator("input[type=file]").set_input_files(blobs_csv(folders.scratch, 1_000_000))
        app.page.get_by_text("1,000,000 rows and").wait_for()
        million = measure(app.settle().go_to("Explore"), bare, "million", folders.scratch)
        for action, seconds in million.items():
            report(f"million, {action}: time ÷ diamonds'", seconds / diamonds[action], most=2)
