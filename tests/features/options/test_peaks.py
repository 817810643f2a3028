import numpy as np
import pandas as pd
import pytest

from chunkviz import Project, shortlist
from chunkviz.engine.peaks import basins
from chunkviz.features.evolve.records import arenas, replay
from chunkviz.features.options import words
from chunkviz.features.options.records.cards import shortlist_cards


@pytest.mark.parametrize("method", ["chunk", "sharing", "crowding"])
def test_each_peak_that_evolution_held_is_an_option(method):
    table = replay.last_population(arenas.ARENAS["falling"], replay.Side(method), 2500, 0)
    places = table.numbers(table.decisions[0])[[option.row for option in shortlist(table)]]
    assert sorted(places) == pytest.approx([0.1, 0.3, 0.5, 0.7, 0.9], abs=0.02)


def test_a_low_hill_is_offered_until_the_goal_is_shuffled():
    rng = np.random.default_rng(0)
    x, y = rng.random((2, 2000))
    height = sum(top * np.exp(-((x - at) ** 2 + (y - at) ** 2) / 0.03) for top, at in ((1, 0.25), (0.3, 0.8)))
    for values, peaks in ((height, 2), (rng.permutation(height), 1)):
        listed = shortlist_cards(Project(pd.DataFrame({"x": x, "y": y, "h+": values})).study, 3, "goals", 0, {})
        assert listed.pool.peaks == peaks and len(listed.cards) == 3
        assert ("separate peaks" in words.pool_sentence(listed)) == (peaks > 1)
        assert peaks == 1 or listed.rows[-1] == np.where(x + y > 1.3, height, 0).argmax()


@pytest.mark.parametrize("columns", [1, 2, 5])
def test_noise_and_one_bowl_have_one_peak(columns):
    rng = np.random.default_rng(columns)
    points = rng.random((200, columns))
    for costs in (rng.normal(size=200), ((points - 0.4) ** 2).sum(axis=1)):
        assert not basins(points, costs).any()
