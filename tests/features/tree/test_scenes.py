from dataclasses import replace

import numpy as np
import pytest

from chunkviz.features.tree.page.scenes import PAYS, SCENES, caption
from chunkviz.project.study import Study
from chunkviz.tables.samples import load_sample
from tests.helpers import oracle


def shares_kept(study, settings, front):
    kept = study.clustering(settings).tree.labels() >= 0
    return kept.mean(), kept[front].mean()


@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene.sample)
def test_a_scene_shows_what_is_typical(scene):
    study = Study(load_sample(scene.sample))
    seeds = [shares_kept(study, replace(scene.settings, random_state=s), study.goals().front) for s in range(30)]
    assert shares_kept(study, scene.settings, study.goals().front) == pytest.approx(np.median(seeds, axis=0), abs=0.06)
    assert np.mean([scene.holds(*shares) for shares in seeds]) > 0.75
    assert caption(scene, study, 0).startswith(scene.point)


def test_a_caption_is_true_of_any_population():
    claims = set()
    for seed in range(12):
        study = Study(load_sample("zdt1", seed=seed, rows=100))
        rows, front = shares_kept(study, PAYS.settings, oracle.front(study.goals().values))
        said = caption(PAYS, study, 0)
        claims.add(PAYS.point in said)
        assert (PAYS.point in said) == (rows < 0.5 and front > 0.5)
        assert f"keeps {front:.0%} of the front" in said
    assert claims == {True, False}
