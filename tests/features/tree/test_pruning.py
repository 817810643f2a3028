import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunkviz import Chunk, Search, load_sample
from chunkviz.features.tree.figures.pruning import contest_figure, luck_verdict, trade_off_sentence
from chunkviz.features.tree.page import scenes
from chunkviz.features.tree.records import audit, budget
from chunkviz.project.settings import Settings
from chunkviz.project.study import Study
from chunkviz.tables.table import Table
from tests.helpers import oracle
from tests.helpers.pages import UPLOADS, drawn, html, opened, start, visit

STUDIES = {key: Study(load_sample(key)) for key in ("cars", "demo", "guns", "zdt1", "dtlz2")}
settings = st.builds(
    Settings,
    min_size=st.none() | st.integers(2, 60),
    max_depth=st.integers(0, 13),
    random_state=st.integers(0, 3),
    space=st.sampled_from(["decisions", "goals"]),
    refine=st.integers(0, 2),
    max_leaves=st.none() | st.integers(1, 30),
    prune=st.just(True),
    wriggle=st.integers(0, 40).map(lambda n: n / 100),
    wriggle_unit=st.sampled_from(["score", "sd"]),
    prune_depth=st.integers(0, 3),
    rule=st.sampled_from(["score", "pareto"]),
)


def outcome_of(study, chosen):
    return audit.sweep(study, chosen).at(study.rule(chosen).tolerance)


@given(st.sampled_from(["cars", "demo"]), settings)
def test_the_apps_cached_tree_and_sweep_agree_with_a_fresh_estimator(key, s):
    study, table = STUDIES[key], STUDIES[key].table
    model = Chunk(s.min_size, s.max_depth, s.max_leaves, s.refine, False, True, s.prune_depth, s.wriggle, s.rule)
    model.set_params(random_state=s.random_state, wriggle_unit=s.wriggle_unit)
    model.fit(table.matrix(getattr(table, s.space)), goals=table.goal_matrix(), goal_bounds=table.goal_bounds())
    clustering, outcome = study.clustering(s), outcome_of(study, s)
    assert (clustering.tree.labels() == model.labels_).all()
    numbers = outcome.rows, outcome.evaluations, outcome.front, outcome.best_kept
    assert numbers == pytest.approx(oracle.four_numbers(table, model))
    found = oracle.scores(table.goal_matrix(), table.goal_bounds())[model.evaluated_]
    assert outcome.best_found == pytest.approx(np.fmax.reduce(found, initial=np.nan), nan_ok=True)


def test_the_scene_where_pruning_pays():
    study, chosen = Study(load_sample(scenes.PAYS.sample)), scenes.PAYS.settings
    outcome = outcome_of(study, chosen)
    assert outcome.evaluations < 0.01 * len(study)
    assert outcome.rows < 0.4 * len(study)
    assert outcome.front > 0.7 * len(study.goals().front)
    assert audit.luck(study, chosen).front.verdict == 1


def test_the_scene_where_a_trade_off_is_lost():
    study, chosen = STUDIES[scenes.LOST_TRADE_OFF.sample], scenes.LOST_TRADE_OFF.settings
    by_pareto = outcome_of(study, replace(chosen, rule="pareto"))
    assert outcome_of(study, chosen).front < 0.2 * len(study.goals().front)
    assert by_pareto.front > 0.95 * len(study.goals().front)
    assert by_pareto.rows < 0.3 * len(study)


def test_the_scene_where_pruning_is_no_better_than_chance():
    study, chosen = STUDIES[scenes.CHANCE.sample], scenes.CHANCE.settings
    luck = audit.luck(study, chosen)
    assert luck.front.pruning.mean() == pytest.approx(1 - luck.dropped.mean() / len(study), abs=0.03)
    assert luck_verdict(luck).startswith("No better than chance")


def test_the_verdict_says_so_when_pruning_loses():
    losing = audit.Contest(np.linspace(0.3, 0.4, 30), np.full((30, 5), 0.6), negligible=0.01)
    assert luck_verdict(audit.Luck(losing, losing, np.ones(30), np.ones(30))).startswith("Worse than chance")


def test_no_credit_is_taken_where_nothing_is_pruned():
    lenient = Settings(prune=True, wriggle=1)
    luck = audit.luck(STUDIES["guns"], lenient)
    assert luck.evaluations.all() and luck_verdict(luck).startswith("Nothing is pruned")
    assert contest_figure(luck.front, title="", tick_format="", height=300).layout.xaxis.range[1] < 1.05


def test_the_trade_off_in_words():
    def said(**changes):
        return trade_off_sentence(audit.trade_off(STUDIES["cars"], Settings(prune=True, **changes)))

    table = STUDIES["cars"].table
    usual, lenient = (
        Chunk(scale=False, prune=True, wriggle=wriggle).fit(table.decision_matrix(), goals=table.goal_matrix())
        for wriggle in (0.2, 1)
    )
    front = oracle.front(table.goal_matrix())
    numbers = len(usual.evaluated_), (usual.labels_[front] >= 0).sum(), len(front), len(lenient.evaluated_)
    assert tuple(map(int, re.findall(r"\d+", said()))) == numbers
    assert said(wriggle=1).startswith("Your setting drops nothing") and said(max_depth=1).startswith("No wriggle")


def test_one_stray_value_does_not_change_which_row_a_search_calls_best():
    x = np.linspace(0, 1, 31)
    frame = pd.DataFrame({"x": x, "cost": np.where(x == 0, 1e7, x), "gain": x})
    table = Table(frame, {"x": "decision", "cost": "minimize", "gain": "maximize"}, dict.fromkeys(frame, "number"), "t")
    assert x[budget.run(Study(table), 31, 0, "random").best[-1]] == pytest.approx(0.5, abs=0.05)


def test_the_demonstration_names_its_best_row_and_takes_no_credit_for_seeing_the_answers():
    app = visit(start(), "prune", view="search", budget="6")
    assert "Its best:" in html(app) and "of 398" in html(app)
    assert any("missing goal: 8 rows" in link.proto.label for link in app.get("page_link"))
    app = opened(UPLOADS["only goals"], "prune", view="search")
    assert "no credit" in app.info[0].value and not drawn(app)


def test_every_budget_reads_the_same_searches(monkeypatch):
    study, asked, ask = Study(load_sample("cars")), [], Search.ask
    monkeypatch.setattr(Search, "ask", lambda self: asked.append(1) or ask(self))
    runs = [budget.run(study, allowed, 0, "guided") for allowed in (20, 5, 32, 50, 33, 64)]
    assert len(asked) == 64
    assert all(run.rows.tolist() == runs[-1].rows[: len(run.rows)].tolist() for run in runs)
    G = study.goals().values
    distances = np.linalg.norm(
        (G - np.nanmin(G[budget.pool(study)], axis=0)) / np.ptp(G[budget.pool(study)], axis=0), axis=1
    )
    assert runs[0].best[-1] == runs[0].rows[distances[runs[0].rows].argmin()]
    assert runs[0].place == 1 + (distances < distances[runs[0].best[-1]]).sum()
