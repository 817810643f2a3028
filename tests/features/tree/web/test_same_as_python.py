"""What exists in both languages gives the same answers in both: trimming, the text trace, the lasso and find."""

import itertools
import json
import os
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from chunkviz import Project, read_table
from chunkviz.common import PACKAGE
from chunkviz.features.tree.figures import explore, prune
from chunkviz.present.messages import packed, to_json
from chunkviz.present.records.maps import column_axis, rows_inside
from chunkviz.present.records.outline import node_names, trace
from chunkviz.tables.samples import load_sample

pytestmark = pytest.mark.skipif(not shutil.which("node") and not os.environ.get("CI"), reason="Needs node on PATH.")

RNG = np.random.default_rng(0)
AWKWARD = pd.DataFrame(
    {
        "x": RNG.integers(0, 4, 90),
        "y": RNG.integers(0, 3, 90),
        "a+": np.where(RNG.random(90) < 0.2, np.nan, RNG.integers(0, 9, 90)),
        "b-": RNG.integers(0, 9, 90),
    }
)
_IMPORTS = """
import { json } from "node:stream/consumers";
import { unpacked } from "../../../present/web/arrays.js";
import { isInside } from "./cloud.js";
import { bestMatch } from "./finder.js";
import { Grown, pruningAt, Shape } from "./trim.js";
"""
_TRIM = """grid.map((values) => {
    const grown = new Grown(tree), shape = new Shape(grown, values, pruningAt(pruningScores, facts, values));
    const { best, ...counts } = shape.outcome(pruningScores);
    const nodes = shape.nodes.map((node) => `${tree.size[node]} ${shape.status[node]} ${shape.name(node)}`).join();
    const trace = shape.nodes.map((node) => shape.line(node)).join("\\n");
    return grown.reaches(values) && { ...counts, best: best.toFixed(2), nodes, trace };
})"""


def in_node(expression, **given):
    script = f"{_IMPORTS} const {{ {', '.join(given)} }} = unpacked(await json(process.stdin));"
    command = ["node", "--input-type=module", "--eval", f"{script} console.log(JSON.stringify({expression}));"]
    folder = PACKAGE / "features/tree/web"
    return json.loads(subprocess.check_output(command, input=to_json(given).encode(), cwd=folder))


def pythons(project, values):
    names = {"minSize": "min_size", "depth": "max_depth", "wriggle": "wriggle", "depthMin": "prune_depth"}
    clustering = project.study.clustering(project.settings.changed(**{names[k]: v for k, v in values.items()}))
    tree, goals = clustering.tree, project.study.goals()
    kept, nodes = tree.labels() >= 0, zip(tree.size, tree.status, node_names(tree, np.arange(len(tree))), strict=True)
    return {
        "rows": kept.sum(),
        "evaluations": len(clustering.evaluated),
        "front": kept[goals.front].sum(),
        "best": f"{np.nanmax(goals.scores[kept]):.2f}" if np.isfinite(goals.scores[kept]).any() else "-Infinity",
        "nodes": ",".join(f"{size} {status} {name}" for size, status, name in nodes),
        "trace": "\n".join(trace(tree)),
    }


@pytest.mark.parametrize(
    ("table", "settings", "saved"),
    [
        ("cars", {}, False),
        ("cars", {"rule": "pareto", "refine": 2, "random_state": 3}, False),
        ("awkward", {"wriggle_unit": "sd"}, False),
        ("diamonds", {}, True),
        ("large", {}, False),
    ],
)
def test_the_browsers_numbers_are_pythons(table, settings, saved):
    frames = {"awkward": lambda: AWKWARD, "large": lambda: pd.DataFrame(RNG.random((200_000, 4))).add_prefix("c")}
    project = Project(frames[table]() if table in frames else load_sample(table), **settings)
    if table == "large":
        project.set_roles({"c2": "minimize", "c3": "maximize"})
    project.set(prune=True)
    is_small = len(project.table) < 1_000
    ranges = [(2, 7, 21, 500), (0, 3, 10, 16), (0, 0.05, 0.2, 1), (0, 2, 5)]
    ranges = ranges if is_small else [(2, 233, 900), (10, 16), (0.02, 0.2), (1,)]
    grid = [
        dict(zip(("minSize", "depth", "wriggle", "depthMin"), at, strict=True)) for at in itertools.product(*ranges)
    ]
    view = prune.view(project, saved=saved)
    parts = {name: view.parts[name] for name in ("tree", "pruningScores")}
    answers = in_node(_TRIM, **parts, facts=view.facts, grid=grid)
    for values, answer in zip(grid, answers, strict=True):
        # The app sends all that one slider can reach from where they stand, and more once that has moved.
        is_two_moves_away = table == "large" and (values["minSize"], values["depth"]) == (2, 16)
        assert answer == (False if is_two_moves_away else pythons(project, values)), values


def test_a_lasso_holds_the_same_rows():
    study = Project(AWKWARD).study
    plane = x, y = column_axis(study, "a+"), column_axis(study, "b-")
    corners = np.random.default_rng(1).uniform(-1, 9, (20, 2, 7))  # which cross themselves
    outlines = [*corners.tolist(), *corners.round().tolist(), [[2, 6, 6, 2], [1, 1, 5, 5]]]  # with rows on the edge
    inside = "outlines.map(([xs, ys]) => [...x.keys()].filter((at) => isInside(x[at], y[at], xs, ys)))"
    expected = [rows_inside(plane, *outline).tolist() for outline in outlines]
    assert in_node(inside, x=packed(x.values, "f8"), y=packed(y.values, "f8"), outlines=outlines) == expected
    assert 0 < len(expected[-1]) < len(study)


@pytest.mark.parametrize("labels", ["words", "numbers", "none"])
@pytest.mark.parametrize("step", [1, 2], ids=["whole", "filtered"])
def test_find_finds_the_same_row(labels, step):
    words = [
        "part (row 7)",
        "12",
        "Émile",
        None,
        "Straße",
        "row 9",
        *(f"part {at // 2 if at < 10 else at}x" for at in range(6, 40)),
    ]
    columns = {"words": {"name": words}, "numbers": {"id": np.arange(40) + 21}, "none": {}}[labels]
    table = read_table(pd.DataFrame(columns | {"mass": np.arange(40) % 7 / 4})).only(np.arange(0, 40, step))
    assert (table.name_column is None) == (labels == "none")
    names = table.row_names(rows := np.arange(len(table)))
    texts = [*names, *filter(None, words), "émi", "STRASSE", " ROW 8 ", "008", "23", "3x", "x (row 4)", "row", "(", " "]
    found = "texts.map((text) => bestMatch(names, directory, text))"
    answers = in_node(found, names=names, directory=explore.directory(table, rows), texts=texts)
    assert [None if at < 0 else at for at in answers] == list(map(table.find_row, texts))
