"""One wild value flattens no chart and no profile, and the chart says where it has gone."""

import numpy as np
import pandas as pd
import pytest

from chunkviz import Project
from chunkviz.features.data.records.summaries import column_summary
from chunkviz.features.groups.records.planes import group_map, groups_choice
from chunkviz.features.tree.records import profiles
from chunkviz.present.figures.base import plane_axes
from chunkviz.present.records import maps

RNG, KIND = np.random.default_rng(0), np.arange(300) % 3
CLEAN = pd.DataFrame({"x": 20 + 20 * KIND + RNG.normal(0, 2, 300), "y": RNG.uniform(1, 9, 300)})


def with_strays(*strays):
    return Project(CLEAN.assign(x=np.append(strays, CLEAN.x[len(strays) :])))


def x_axis(project):
    plane = maps.column_axis(project.study, "x"), maps.column_axis(project.study, "y")
    return plane[0].values, plane_axes(plane, np.arange(300))["xaxis"]


@pytest.mark.parametrize(
    ("strays", "ticks", "said"),
    [
        ([-999999999], ["-999999999", "20", "30", "40", "50", "60"], "1 stray"),
        ([1e6, 1e9, -1e308], ["-1e+308", "20", "30", "40", "50", "60", "≥ 1000000"], "3 strays"),
    ],
)
def test_strays_are_drawn_past_the_ends_at_ticks_of_their_own(strays, ticks, said):
    places, axis = x_axis(with_strays(*strays))
    others = places[len(strays) :]
    assert others.tolist() == CLEAN.x[len(strays) :].tolist() and np.ptp(others) > 0.6 * np.ptp(axis["range"])
    assert set(places[: len(strays)]) <= {axis["tickvals"][0], axis["tickvals"][-1]}
    assert (axis["ticktext"], axis["title"]["text"]) == (ticks, f"x<br><sup>{said} not to scale</sup>")


def test_an_axis_with_no_stray_says_nothing_of_them():
    places, axis = x_axis(with_strays())
    assert places.tolist() == CLEAN.x.tolist() and axis["title"]["text"] == "x" and "tickvals" not in axis


@pytest.mark.parametrize("scale", ["linear", "log", "rank"])
def test_the_groups_map_is_clear_on_any_scale(scale):
    project = with_strays(-999999999).prepare("x", scale=scale)
    found = project.set_groups(3).choose(views={"groups": {"map": "columns"}}).find_groups()
    assert group_map(project.study, found, groups_choice(project, found)).clarity > 0.9


def test_colours_histograms_and_profiles_follow_the_other_rows():
    project = with_strays(-999999999)
    assert np.ptp(maps.column_colouring(project.study, "x").values) < 2 * np.ptp(CLEAN.x)
    counts, missing = column_summary(project.study, "x")
    assert (sum(counts), missing) == (300, 0) and max(counts) < 100
    first = profiles.row_differences(project.study, project.settings, np.flatnonzero(KIND == 0))[0]
    assert first.name == "x (without strays)" and first.effect < -1
    assert float(first.here) == pytest.approx(CLEAN.x[KIND == 0][1:].mean(), abs=0.01)
