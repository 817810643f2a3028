"""What the map and the notes say of named groups at other levels."""

import json

import numpy as np
import pandas as pd

from chunkviz import Project
from chunkviz.features.groups.figures.charts import map_painting
from chunkviz.features.groups.records import planes
from chunkviz.features.groups.views.levels import with_levels
from chunkviz.present.records import maps, neighbour_map
from chunkviz.present.views import painted
from chunkviz.present.views.atlas import Showing


def blobs():
    centres = np.repeat([(0, 0), (0, 10), (40, 0), (40, 25)], [90, 80, 70, 100], axis=0)
    return Project(pd.DataFrame(centres + np.random.default_rng(0).normal(size=centres.shape), columns=["a", "b"]))


def view_of(project):
    found = project.find_groups()
    study, showing = found.study_of(project.study), Showing(planes.groups_choice(project, found))
    view = painted.on_map(study, showing, map_painting(found.labels, found.names), has_regions=False)
    return with_levels(view, project.study, found)


def test_only_a_group_with_a_cards_rows_has_its_number_and_name_while_the_slider_is_held():
    project = blobs().rename_group(0, "Mine")
    chosen, levels = json.loads(view_of(project).parts["chosen"].json), project.group_levels()
    level, row = levels.counts.index(3), int(np.argmax(project.groups == 0))
    lands, own = [chosen["lands"][style] for style in chosen["styles"][level]], levels.labels(level)[row]
    assert own != 0 and lands[own] == chosen["lands"][0] and lands[own]["name"] == "Mine"
    assert sorted(land["number"] for land in lands) == ["", "0", "3"]
    assert len({land["colour"] for land in lands}) == 3


def test_a_name_from_another_level_is_told_of_briefly():
    project = blobs().rename_group(0, "Mine").rename_group(1, "Yours")
    assert not project.find_groups().notes
    found = project.set_group_level(3).find_groups()
    assert found.notes == found.level_notes == ("Named at another level: “Yours”.",)


def test_one_column_opens_on_itself_and_no_map_counts_the_random_spread():
    rng = np.random.default_rng(0)
    project = Project(pd.DataFrame({"height": np.r_[rng.normal(160, 4, 200), rng.normal(190, 4, 200)].round(1)}))
    choice = planes.groups_choice(project, project.find_groups())
    across, upright = choice.plane(project.study)
    assert across.title == "height" and upright.is_random
    assert neighbour_map.kept(project.study, "decisions", maps.pca_plane(project.study, "decisions")).share > 0.95
