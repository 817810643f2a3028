import json
from pathlib import Path

import pandas as pd
import pytest

from chunkviz import Chunk, Project, read_table


@pytest.mark.parametrize(
    ("output", "read"), [("out.csv", pd.read_csv), ("out.xlsx", lambda path: pd.read_excel(path, engine="openpyxl"))]
)
def test_cluster_prints_the_trace_and_saves_the_leaves(run, output, read):
    code, out, _ = run("cluster", "t.csv", "-o", output, "--min-size", "9", "--prune", "--wriggle", ".1", "--seed", "3")
    table = read_table("t.csv")
    model = Chunk(9, scale=False, prune=True, wriggle=0.1, random_state=3)
    model.fit(table.decision_matrix(), goals=table.goal_matrix())
    assert (code, out.split("\n")[0], out.count("\n")) == (0, "200", len(model.tree_))
    assert read(output).leaf.astype(str).tolist() == [str(n) if n >= 0 else "pruned" for n in model.labels_]


def test_every_setting_and_role_reaches_the_tree_and_a_saved_project_repeats_it(run):
    flags = "--maximize y --label cost- --leaves 9 --refine 2 --prune --rule pareto --depth-min 1 --min-size 5 --seed 2"
    code, trace, _ = run("cluster", "t.csv", *flags.split(), "-o", "t.chunkviz")
    table = read_table("t.csv").with_roles({"y": "maximize", "cost-": "label"})
    model = Chunk(5, max_leaves=9, refine=2, scale=False, prune=True, rule="pareto", prune_depth=1, random_state=2)
    model.fit(table.decision_matrix(), goals=table.goal_matrix())
    assert (code, Project.open("t.chunkviz").leaves.tolist()) == (0, model.labels_.tolist())
    assert run("cluster", "t.chunkviz")[1] == trace != run("cluster", "t.chunkviz", "--no-prune")[1]


def test_the_trees_json_has_the_settings_in_force(run):
    run("cluster", "t.csv", "-o", "tree.json")
    settings = json.loads(Path("tree.json").read_text())["settings"]
    assert settings["min_size"] == 15 and None not in settings.values()


def test_cluster_saves_the_live_view(run):
    assert run("cluster", "t.csv", "-o", "view.html")[0] == 0
    assert Path("view.html").read_text("utf-8") == Project(read_table("t.csv")).to_html()
