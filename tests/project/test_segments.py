import numpy as np
import pandas as pd
import pytest

from chunkviz import Project
from chunkviz.project.outcomes import outcome_of
from chunkviz.project.segments import explain
from chunkviz.tables.errors import TableError


def customers(rows=1500, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "id": np.arange(rows),
            "plan": rng.choice(["monthly", "yearly", "free"], rows),
            "age": rng.uniform(18, 80, rows).round(2),
            "fee": np.where(rng.random(rows) < 0.2, np.nan, rng.random(rows)),
            "joined": pd.Timestamp("2019-01-01") + pd.to_timedelta(rng.integers(0, 1460, rows), "D"),
        }
    )


def leaving(frame, at_risk, seed=1):
    chance = np.random.default_rng(seed).random(len(frame))
    return frame.assign(left=np.where(chance < np.where(at_risk, 0.9, 0.05), "Yes", "No"))


@pytest.mark.parametrize(
    ("query", "rule"),
    [
        ("plan == 'monthly' and age <= 50", "plan = monthly and age ≤ 50"),
        ("fee != fee", "fee is blank"),
        ("joined >= '2021-01-01'", "joined ≥ 2021-01-01"),
    ],
)
def test_a_planted_segment_comes_first_and_every_rule_gives_its_rows(query, rule):
    frame = leaving(frame := customers(), at_risk := frame.eval(query))
    project = Project(frame)
    found = project.segments("left", "yes")
    assert found[0].rule == rule and found[0].rows.tolist() == np.flatnonzero(at_risk).tolist()
    assert found[0].value == pytest.approx((frame.left[at_risk] == "Yes").mean())
    assert found[0].held_out.size < len(found[0].rows) / 2 and not found[-1].is_higher
    for segment in found:
        holds = np.all([one.holds(project.table, np.arange(len(frame))) for one in segment.conditions], axis=0)
        assert np.array_equal(np.flatnonzero(holds), segment.rows)


def test_a_small_sharp_segment_is_offered_beside_the_broad_one():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"plan": rng.choice(["a", "b"], 4000), "age": rng.integers(1, 81, 4000)})
    rates = np.where(frame.plan == "a", np.where(frame.age <= 10, 0.95, 0.5), 0.05)
    broad, sharp = Project(frame.assign(left=rng.random(4000) < rates)).segments("left")[:2]
    assert broad.rule == "plan = a" and sharp.rule == "plan = a and age ≤ 10"


def test_copies_of_rows_do_not_make_chance_look_like_a_segment():
    frames = (leaving(customers(120, seed).drop(columns="id"), np.arange(120) % 2, seed + 50) for seed in range(8))
    assert sum(bool(Project(pd.concat([frame] * 8, ignore_index=True)).segments("left")) for frame in frames) <= 1


def test_equal_rows_of_a_few_categories_are_not_copies():
    frame = leaving(frame := customers()[["plan"]], frame.plan == "free")
    assert Project(frame).segments("left")[0].rule == "plan = free"


def test_restating_columns_and_blank_outcomes_are_left_out():
    frame = customers().assign(price=lambda f: (f.age + 40 * (f.plan == "yearly")).where(f.id >= 100))
    frame = leaving(frame.assign(cents=frame.price * 100), frame.plan == "free")
    frame["why"] = np.where(frame.left == "Yes", np.where(frame.id % 2, "cost", "moved"), None)
    study = Project(frame).study
    found = explain(study, "price")
    assert (found.restating, found.blank) == (("cents",), 100) and found.segments[0].rows.min() >= 100
    assert explain(study, "left").restating == ("why",)


def test_a_yes_no_goal_and_a_filter_keep_their_words_and_numbers():
    frame = leaving(frame := customers(), frame.plan == "free").assign(spend=lambda f: 99.0 * (f.left == "Yes") + f.age)
    project = Project(frame).set_roles({"left": "minimize"}).set_filter({"age": (30, None)})
    best = project.segments("spend")[0]
    assert best.rule == "left = Yes" and (frame.left[best.rows] == "Yes").all()


def test_intervals():
    study = Project(pd.DataFrame({"won": ["Yes"] * 7 + ["No"] * 33, "x": np.arange(40) ** 2 / 2})).study
    rate, mean = outcome_of(study, "won").estimate(np.arange(10)), outcome_of(study, "x").estimate(np.array([0, 2]))
    assert (rate.value, rate.low, rate.high, rate.direction) == pytest.approx((0.7, 0.3968, 0.8922, 1), abs=1e-4)
    assert (mean.value, mean.high) == pytest.approx((1, 13.706), abs=1e-3)


@pytest.mark.parametrize(
    ("rows", "question", "said"),
    [
        (99, ("same",), "same value in every row"),
        (99, ("plan",), "Say which value"),
        (99, ("plan", "weekly"), "is never"),
        (99, ("joined",), "holds dates"),
        (99, ("nope",), "nope"),
        (12, ("age",), "only 12 rows"),
    ],
)
def test_a_question_that_cannot_be_put_says_why(rows, question, said):
    with pytest.raises(TableError, match=said):
        Project(customers(rows).assign(same=3)).segments(*question)
