"""Names, merges and splits belong to rows, and outlast filters, weights and other numbers of groups."""

from dataclasses import replace

import numpy as np
import pytest

from chunkviz import Project, TableError, read_table
from chunkviz.project.grouping import Edit, Grouping, Mark, Name
from chunkviz.project.groups import grouped
from tests.helpers.paths import ANALYSIS

CUSTOMERS = Project(read_table(ANALYSIS / "customers.csv")).original
REGION = next(name for name in CUSTOMERS.table.frame if name.startswith("region"))
NARROW, WIDER = {REGION: ["North"]}, {REGION: ["North", "East", "West"]}


@pytest.fixture
def project():
    return Project.of(CUSTOMERS)


def named(project):
    """Each row's group by name, under the row's number."""
    names = np.array(project.group_names)[project.groups]
    return dict(zip(project.table.row_numbers(range(len(names))).tolist(), names.tolist(), strict=True))


def name_all(project):
    for group in range(len(project.group_names)):
        project.rename_group(group, f"name {group}")
    return named(project)


@pytest.mark.parametrize(("then", "now"), [({}, NARROW), (NARROW, {}), (NARROW, WIDER), (WIDER, NARROW)])
def test_names_merges_and_splits_outlast_a_filter(project, then, now):
    before = name_all(project.set_filter(then).merge_groups(0, 1).split_group(1))
    after = named(project.set_filter(now))
    assert set(after.values()) == set(before.values()) and len(set(after.values())) == 4
    assert all(after[row] == before[row] for row in before.keys() & after.keys())
    assert not project.find_groups().notes


@pytest.mark.parametrize("column", ["age", "visits"])
def test_a_splits_halves_keep_their_rows_and_names_under_a_new_weight(project, column):
    before = name_all(project.split_group(0))
    after = named(project.prepare(column, weight=2))
    assert set(after.values()) == set(before.values())
    assert sum(after[row] != before[row] for row in before) <= 2  # rows with a blank cell may change their mass
    assert project.assigned(project.table.frame).groups.tolist() == list(after.values())


def test_a_name_does_not_pass_to_a_group_that_has_swallowed_its_rows(project):
    name_all(project.set_filter(NARROW))
    assert sum(name.startswith("name") for name in project.set_filter({}).set_groups(3).group_names) == 2


def test_a_merge_goes_on_without_a_group_that_is_filtered_out(project):
    oldest = int(project.table.frame.groupby(project.groups)["age"].mean().idxmax())
    project.merge_groups(oldest, *[group for group in range(4) if group != oldest][:2])
    cut = project.table.frame["age"][Project.of(CUSTOMERS).groups == oldest].min() - 0.001
    assert len(project.set_filter({"age": (None, cut)}).group_names) == 2


def test_marks_of_the_earlier_release_still_work(project):
    def old(group):
        mark = grouped.mark(project.study, project.find_groups(), group)
        return Mark(mark.rows, mark.share)

    edits = Edit("merge", (old(0), old(1))), Edit("split", (old(2),))
    project.choose(grouping=Grouping(None, edits, (Name("Kept", old(3)),)))
    for limits in ({}, NARROW, WIDER):
        assert "Kept" in project.set_filter(limits).group_names and not project.find_groups().set_aside


def test_a_damaged_mark_falls_back_on_its_sample(project):
    mark = replace(grouped.mark(project.study, project.find_groups(), 2), members="AAAA")
    assert project.choose(grouping=Grouping(names=(Name("Kept", mark),))).group_names[2] == "Kept"


@pytest.mark.parametrize("steps", [(5, 4), (3, 4), (5, 6, 5, 4), (5, None), (None, 4)])
def test_merges_and_splits_come_back_with_their_number(project, steps):
    before = name_all(project.merge_groups(0, 1).split_group(2))
    for count in steps[:-1]:
        assert len(project.set_groups(count).group_names) == (count or 4) and named(project) != before
    assert named(Project.open(project.to_bytes()).set_groups(steps[-1])) == before


def test_they_come_back_with_the_number_that_they_began_with(project):
    before = named(project.set_groups(4).merge_groups(0, 1))
    assert named(project.set_groups(5).set_groups(4)) == before


def test_stepping_passes_through_the_number_that_they_began_with(project):
    before = named(project.merge_groups(0, 1, 2))
    assert [len(project.set_groups(count).group_names) for count in (3, 4, 5, 4, 3, 2)] == [3, 4, 5, 4, 3, 2]
    assert named(project) == before


def test_a_group_that_was_seen_is_found_under_its_new_number_or_refused(project):
    first, last = (grouped.mark(project.study, project.find_groups(), group) for group in (0, 3))
    project.merge_groups(0, 1)
    assert grouped.number_now(project.study, project.find_groups(), last) == 2
    with pytest.raises(TableError, match="groups have changed"):
        grouped.number_now(project.study, project.find_groups(), first)
