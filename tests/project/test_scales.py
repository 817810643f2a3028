"""Columns that share a scale of answers are found, and ordered in one edit."""

import numpy as np
import pandas as pd
import pytest

from chunkviz import Project, load_sample
from chunkviz.tables.orders import natural_order
from tests.helpers.surveys import AGREE, survey

FINNISH = ["täysin eri mieltä", "eri mieltä", "siltä väliltä", "samaa mieltä", "täysin samaa mieltä"]


@pytest.mark.parametrize(
    "order",
    [
        "Strongly disagree|Disagree|Somewhat disagree|Neutral|Slightly agree|Agree|Agree strongly",
        "Very dissatisfied|Somewhat dissatisfied|Neither satisfied nor dissatisfied|Satisfied|Extremely satisfied",
        "Very unsatisfied|Unsatisfied|Neutral|Satisfied",
        "Not at all likely|Not so likely|Somewhat likely|Very likely",
        "Very unlikely|Unlikely|Likely|Very likely",
        "No, not at all rude|Yes, somewhat rude|Yes, very rude",
        "Not important|Slightly important|Moderately important|Important|Very important",
        "Not at all|Slightly|Moderately|Very|Extremely",
        "Much worse|Worse|About the same|Better|Much better",
        "Strongly oppose|Somewhat oppose|Somewhat favor|Strongly favor",
        "Never|Once in a while|About half the time|Usually|Always",
        "Never|Once a year or less|Once a month or less|A few times per month|2-3 times a week|Every day",
        "1 - gar nicht|2|3|10 - völlig",
        "None|1-2 times|3-5 times|More than 5 times",
        "Less than 6 months|6-11 months|1-2 years|3 years or more",
        "Under $25k|$25k-$50k|$50,001 to $99,999|$100k+",
        "Under 5 ft.|5'0\"|5'2\"|5'11\"|6'6\" and above",
        "Less than high school degree|High school degree|Some college or Associate degree|Bachelor degree",
    ],
)
def test_the_words_give_the_order_and_dont_know_is_no_point(order):
    order = order.split("|")
    assert natural_order(["Don’t know / Not sure", *sorted(order), "N/A"], is_shared=True) == order


@pytest.mark.parametrize(
    "answers",
    [
        "Yes|No|No internet service",
        "Very red|Very blue|Green",
        "2 cats|3 dogs|40 hens",
        "Insured|Uninsured|Not insured",
    ],
)
def test_other_words_give_none(answers):
    assert natural_order(answers.split("|"), is_shared=True) is None


def test_one_order_goes_to_all_in_their_own_spelling_and_one_undo_takes_it_back():
    frame = survey()
    frame["q1"] = frame["q1"].str.upper()
    frame["q2"] = frame["q2"].replace({"Disagree": "Agree", "Strongly agree": "Agree strongly"})
    frame.loc[:30, "q3"], frame.loc[:9, "q4"] = "Don't know", None
    project = Project(frame.assign(pet=["cat", "dog", "hen", "cat"] * 100))
    (scale,) = project.shared_scales
    assert (scale.columns, scale.answers, scale.off_scale) == (tuple(frame), tuple(AGREE), ("Don't know",))
    table = project.order_answers().table
    assert np.isfinite(table.numbers("q1")).all() and set(table.numbers("q2")) == {0, 2, 3, 4}
    assert np.isnan(table.numbers("q3")).sum() == 31 and not table.is_ordered("pet")
    assert [(one.source, one.unordered) for one in project.shared_scales] == [("chosen", ())]
    assert project.order_answers(AGREE[::-1]).shared_scales[0].answers == tuple(AGREE[::-1])
    assert project.table.preparation("q1").order[0] == "STRONGLY AGREE"
    assert project.undo().undo().choices.preparations == {}


def test_two_scales_stay_apart_though_they_share_a_middle():
    agree, pleased = ["Disagree", "Neutral", "Agree"], ["Unhappy", "Neutral", "Happy"]
    project = Project(survey(agree).join(survey(pleased, questions=2).add_prefix("b")))
    assert [(len(one.columns), list(one.answers)) for one in project.shared_scales] == [(5, agree), (2, pleased)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("answers", [FINNISH, FINNISH[1:4], ["ehkä ei", *FINNISH, "ehkä joo"]])
def test_unknown_words_are_ordered_by_a_guess_that_is_not_applied_unasked(answers, seed):
    project = Project(survey(answers, 800, questions=6, seed=seed, backwards=(1, 4)))
    (scale,) = project.shared_scales
    assert scale.source == "guess" and list(scale.answers) in (answers, answers[::-1])
    assert project.order_answers().choices.preparations == {}
    assert len(project.order_answers(answers).choices.preparations) == 6


def test_a_guess_leaves_out_an_unknown_word_for_dont_know():
    frame = survey(FINNISH, rows=800)
    (scale,) = Project(frame.mask(np.random.default_rng(1).random(frame.shape) < 0.08, "en osaa sanoa")).shared_scales
    assert list(scale.answers) in (FINNISH, FINNISH[::-1]) and scale.off_scale == ("en osaa sanoa",)


@pytest.mark.parametrize("count", [3, 4, 6])
@pytest.mark.parametrize("kind", ["matches", "ranked", "unrelated", "loyal", "leagues"])
def test_names_that_columns_merely_share_get_no_order(kind, count):
    rng, rows = np.random.default_rng(count), 2000
    anyone = rng.choice(count, (rows, 4), p=(odds := np.arange(2, count + 2)) / odds.sum())
    drawn = rng.random((rows, count)).argsort(axis=1)
    codes = {
        "matches": drawn[:, :2],
        "ranked": drawn[:, :3],
        "unrelated": anyone,
        "loyal": np.where(rng.random((rows, 4)) < 0.6, rng.permutation(anyone[:, :1]), anyone),
        "leagues": np.minimum(drawn[:, :1] // 2 * 2 + rng.integers(2, size=(rows, 4)), count - 1),
    }[kind]
    teams = np.array(["Leeds", "Hull", "York", "Bath", "Derby", "Stoke"])
    assert Project(pd.DataFrame(teams[codes]).add_prefix("team ")).shared_scales == []


def test_ratings_in_numbers_share_a_scale_but_counts_and_pixels_do_not():
    frame = survey([1, 2, 3, 4, 5]).join(survey(range(1, 8), questions=3).add_prefix("b")).astype(float)
    frame["q0"], frame["children"] = frame["q0"].clip(2), np.arange(400) % 4
    found = Project(frame).shared_scales
    assert [(len(one.columns), one.answers[-1], one.source) for one in found] == [
        (5, "5", "numbers"),
        (3, "7", "numbers"),
    ]
    assert Project(frame[["q1", "q2", "children"]]).shared_scales == []
    assert all(Project(load_sample(name)).shared_scales == [] for name in ("cars", "digits"))


@pytest.mark.parametrize(
    ("order", "columns", "message"),
    [
        (["up", "down"], None, "No column has"),
        (["Agree", "agree"], None, "each once"),
        ("Agree", None, "a list"),
        (AGREE, ["q0", "age"], "in order already"),
        (AGREE, ["q0", "q9"], "q9"),
    ],
)
def test_a_bad_order_is_refused_whole(order, columns, message):
    project = Project(survey().assign(age=np.arange(400) % 50))
    with pytest.raises(ValueError, match=message):
        project.order_answers(order, columns)
    assert project.choices.preparations == {}
