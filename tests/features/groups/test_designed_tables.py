"""Recipes, replicates and designs make no groups of their own, and hide none."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score
from typer.testing import CliRunner

from chunkviz import Groups, Project
from chunkviz.cli import app
from chunkviz.engine.groups.repeats import find_replicates
from chunkviz.features.groups import words
from chunkviz.features.groups.records import cards, planes, reasons
from chunkviz.tables.cycles import seeming_period
from tests.helpers import rewritten


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def answer(project):
    return reasons.answer(project.study, project.find_groups())


def recipes(count, runs, has_groups=False):
    frame, kinds = rewritten.table(0, count, has_groups)
    return frame.take(np.repeat(range(count), runs)).reset_index(drop=True), kinds.repeat(runs)


@pytest.mark.parametrize(("count", "has_groups"), [(15, False), (60, False), (90, True)])
def test_who_ran_a_recipe_does_not_change_the_groups(count, has_groups, rng):
    frame, kinds = recipes(count, 8, has_groups)
    project = Project(frame.assign(by=rng.choice(["Ann", "Bo"], len(frame)), on=rng.choice(list("xyz"), len(frame))))
    assert (answer(project).replicate_sets, answer(project).clusters) == (count, kinds.max() + 1)
    assert not has_groups or adjusted_rand_score(kinds, project.groups) == 1


@pytest.mark.parametrize(("rise", "masses"), [(80, 2), (0, 1)])
def test_a_gap_among_one_persons_readings_is_found(rise, masses, rng):
    is_running = np.tile([0] * 7 + [1] * 3, 40)
    project = Project(recipes(40, 10)[0].assign(pulse=rng.normal(65 + rise * is_running, 4).round(1)))
    assert answer(project).clusters == masses
    assert not rise or adjusted_rand_score(is_running, project.groups) == 1


@pytest.mark.parametrize("has_groups", [False, True])
def test_replicates_that_overlap_count_once(has_groups, rng):
    frame, kinds = recipes(90 if has_groups else 40, 12, has_groups)
    found = Groups().fit(frame + rng.normal(0, 0.2, frame.shape))
    assert found.n_masses_ == kinds.max() + 1 and found.division_.survey.repeats > 0.8


def test_curves_and_a_few_small_groups_are_no_replicates(rng):
    turn = rng.uniform(0, 18, 300)
    helix = np.column_stack([np.cos(turn), np.sin(turn), turn / 9]) + rng.normal(0, 0.02, (300, 3))
    assert find_replicates(helix) is None
    assert find_replicates(rng.normal(0, 9, (16, 4)).repeat(12, axis=0) + rng.normal(size=(192, 4))) is None


def test_many_tight_sets_are_said_to_be_taken_for_replicates_and_can_be_groups(rng, tmp_path):
    sets = np.arange(300) % 25
    frame = pd.DataFrame({"x": rng.normal(sets % 5, 0.05), "y": rng.normal(sets // 5, 0.05)})
    project = Project(frame)
    assert answer(project).clusters == 1 and "25 close sets" in words.assumptions(answer(project))[0]
    project = Project.open(project.join_replicates(False).to_bytes())
    assert adjusted_rand_score(sets, project.groups) == 1 and answer(project).replicate_sets == 25
    frame.to_csv(tmp_path / "sets.csv", index=False)
    assert "use --no-replicates" in CliRunner().invoke(app, ["groups", str(tmp_path / "sets.csv")]).stdout


@pytest.mark.parametrize("levels", [(0.1, 1, 10), (10, 20, 80), (1, 2, 8, 9)])
def test_a_full_factorial_has_no_gaps(levels, rng):
    frame = pd.DataFrame(list(product(levels, repeat=3)) * 5, columns=list("abc"))
    assert answer(Project(frame.assign(x=rng.normal(size=len(frame))))).clusters == 1


@pytest.mark.parametrize("levels", [[[0.1], [1], [10]], [[1, 2], [8, 9]]])
def test_levels_that_go_together_keep_their_groups(levels, rng):
    kinds = rng.integers(len(levels), size=300)
    frame = pd.DataFrame([rng.choice(levels[kind], 3) for kind in kinds], columns=list("abc"))
    project = Project(frame.assign(x=rng.normal(size=300)))
    assert answer(project).clusters == len(levels) and adjusted_rand_score(kinds, project.groups) > 0.95


def on_columns(project):
    found = project.choose(views={"groups": {"map": "columns"}}).find_groups()
    return planes.group_map(project.study, found, planes.groups_choice(project, found))


def test_a_rows_copies_do_not_make_a_map_clear(rng):
    frame = pd.DataFrame(rng.normal(size=(60, 12)).repeat(10, axis=0)).add_prefix("c")
    project = Project(frame).set_groups(6)
    shown = on_columns(project)
    assert shown.clarity < 0.7 and "its repeats aside" in words.map_caption(shown, 6)


def test_a_gap_on_the_map_of_one_mass_is_explained(rng):
    def said(frame):
        project = Project(frame)
        return words.seeming_gap(on_columns(project))

    noise = rewritten.table(0, has_groups=False)[0]
    assert "“smokes”" in said(noise.assign(smokes=rng.choice(["yes", "no"], len(noise))))
    assert not said(noise) and not said(rewritten.table(0)[0])


def test_a_postcode_is_matched_and_never_compared(rng):
    project = Project(pd.DataFrame({"postcode": rng.choice([10115, 20095, 80331], 90), "x": rng.normal(size=90)}))
    found = project.set_roles({"postcode": "decision"}).set_groups(2).find_groups()
    made = cards.cards(project.study, found, [0, 1])
    assert [str(card.rule) for card in made] == [card.name for card in made] == ["postcode ≠ 80331", "postcode = 80331"]


def test_radians_seem_cyclic_by_their_name_or_their_span(rng):
    angles = rng.vonmises(np.pi, 8, 300).round(2)
    assert seeming_period("theta", angles[abs(angles) < 3.1]) == seeming_period("q", angles) == 2 * np.pi
    assert seeming_period("q", angles[abs(angles) < 3.1]) is seeming_period("theta", angles / 2) is None
