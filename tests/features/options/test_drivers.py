import numpy as np
import pandas as pd

from chunkviz import Project
from chunkviz.features.options import words
from chunkviz.features.options.records.cards import shortlist_cards
from chunkviz.features.options.records.drivers import goal_drivers


def test_a_small_shortfall_is_short_and_has_no_exponent():
    project = Project(pd.DataFrame({"x": [1.5, 2.5], "loss-": [0.25, 0.25 + 4.25076263e-05]}))
    second = shortlist_cards(project.study, 2, "goals", 0, {}).cards[1]
    assert words.trade_off(second) == "Another way, 0.00004251 behind the best."


def leavers(shuffled):
    """So many rows that the model sees a sample, and a best way to pay that only all of them reveal."""
    rng, at = np.random.default_rng(0), np.arange(8_000)
    rates = np.array([152, 153, 154, 700])[at % 4]
    left = (at // 4 % 1000 < rates).astype(float)
    pays = np.array(["card", "transfer", "post", "cheque"])[at % 4]
    frame = pd.DataFrame({"pays": pays, "age": rng.integers(20, 70, 8_000), "left-": left})
    return Project(frame.assign(**{"left-": rng.permutation(left)}) if shuffled else frame)


def test_the_best_category_is_counted_on_every_row():
    (found,) = goal_drivers(leavers(False).study, {})
    assert found.rows < found.total and (found.drivers[0].name, found.drivers[0].way) == ("pays", "card is best")


def test_a_shuffled_goal_has_no_driver():
    (found,) = goal_drivers(leavers(True).study, {})
    assert not found.drivers and "do not predict" in words.drivers_sentence(found)


def test_categories_that_tie_are_not_ranked():
    frame = pd.DataFrame({"wood": ["ash", "elm", "oak"] * 30, "cost-": [1, 1, 5] * 30})
    assert goal_drivers(Project(frame).study, {})[0].drivers[0].way == "ash and elm tie for best"
