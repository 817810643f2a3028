import numpy as np
import pandas as pd
import pytest

from chunkviz import Project
from chunkviz.features.tree.records import profiles
from chunkviz.features.tree.records.phrases import phrases
from chunkviz.features.tree.records.reach import reach_of
from chunkviz.project.settings import Settings
from chunkviz.project.study import Study
from chunkviz.tables.samples import load_sample

CARS = Study(load_sample("cars"))


def test_profiles_are_means_of_the_values_present():
    clustering, facts = CARS.clustering(Settings(min_size=50)), profiles.profiles(CARS, Settings().untrimmed())
    names, nodes = [feature.name for feature in facts.features], np.arange(len(clustering.tree))
    for node, means in zip(nodes, facts.means(facts.effects(clustering.tree, nodes)), strict=True):
        rows = CARS.table.frame.take(clustering.tree.rows(node))
        assert means[names.index("horsepower")] == pytest.approx(rows.horsepower.mean())
        assert means[names.index("origin = Japan")] == pytest.approx((rows.origin == "Japan").mean())


def test_a_bar_never_says_yes_or_no_without_its_column():
    rng = np.random.default_rng(0)
    project = Project(pd.DataFrame({name: rng.choice(["Yes", "No", "No line"], 400) for name in ("web", "tv", "fax")}))
    said = [
        text for phrase in phrases(project.study, reach_of(project.study, project.settings)).texts for text in phrase
    ]
    assert len(said) > 9 and all(text.split()[0] in ("web", "tv", "fax", "nothing") for text in said)
