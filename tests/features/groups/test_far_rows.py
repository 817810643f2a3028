"""Five cities, whose place columns are squeezed by a few rows at 0, 0 or with their coordinates swapped."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from chunkviz import Project
from chunkviz.features.groups import words
from chunkviz.features.groups.records import reasons

CITIES = np.array([(51.5, -0.12), (53.8, -1.55), (55.86, -4.25), (51.48, -3.18), (54.6, -5.93)])


def shops(seed, odd=20):
    rng = np.random.default_rng(seed)
    city = rng.integers(5, size=1200)
    places = CITIES[city] + rng.normal(0, 0.15, (1200, 2))
    places[:12], places[12:odd] = 0, places[12:odd, ::-1].copy()
    frame = pd.DataFrame(places, columns=["latitude", "longitude"])
    return frame.assign(sales=rng.lognormal(8, 0.4, 1200).round()), city


def headline(project):
    return words.headline(reasons.answer(project.study, project.find_groups()))


@pytest.mark.parametrize("has_city", [False, True])
def test_a_small_far_clump_hides_no_gap_among_the_rest(has_city):
    frame, city = shops(0)
    project = Project(frame.assign(city=np.array(list("ABCDE"))[city]) if has_city else frame)
    assert adjusted_rand_score(city[20:], project.groups[20:]) > 0.99 and "clear gaps" in headline(project)
    assert "do not set the scale" in project.find_groups().notes[0]


def test_a_small_far_clump_is_still_a_group():
    values = np.random.default_rng(0).normal(size=(1200, 2))
    values[:20] += 100
    groups = Project(pd.DataFrame(values, columns=["a", "b"])).groups
    assert len(set(groups[:20])) == 1 and groups[0] not in groups[20:]


def test_a_border_across_a_strand_is_never_a_clear_gap():
    """With 3% of the rows far out, the columns stay squeezed, and the cities are thin strands side by side."""
    for seed in range(4):
        frame, city = shops(seed, odd=48)
        project = Project(frame)
        held = pd.crosstab(city[48:], project.groups[48:], normalize="index").max(axis=1)
        assert held.min() > 0.85 or "clear gaps" not in headline(project), seed
