import numpy as np
import pandas as pd
import pytest

from chunkviz.present.records.maps import Axis, column_axis, pca_plane
from chunkviz.present.records.regions import regions
from chunkviz.present.records.traits import LONGEST
from chunkviz.project.study import Study
from chunkviz.tables.read.source import read_table
from chunkviz.tables.samples import load_sample


def plane_of(places):
    return Axis("x", places[:, 0]), Axis("y", places[:, 1])


def test_islands_take_the_name_of_their_class_in_any_units_and_with_rows_unplaced():
    study = Study(load_sample("blobs"))
    places = study.table.frame[["x", "y"]].to_numpy() * [1e6, 1e-3]
    places[:100] = np.nan
    found = regions(study, "decisions", plane_of(places))
    coarse = [region for region in found if region.level == 0]
    assert sorted((region.name, region.size) for region in coarse) == [(f"blob = {blob}", 225) for blob in "ABCD"]
    assert all(2e6 < region.width < 5e6 and 2e-3 < region.height < 5e-3 for region in coarse)
    finer = [region for region in found if region.level]
    assert finer and not any("blob" in region.name for region in finer)
    assert all((places == [region.x, region.y]).all(axis=1).any() for region in found)


def test_a_plane_that_has_nothing_to_do_with_the_rows_has_no_names():
    study = Study(load_sample("cars"))
    assert regions(study, "decisions", plane_of(np.random.default_rng(0).normal(size=(len(study), 2)))) == []


def test_a_name_is_true_of_the_rows_at_its_anchor():
    study = Study(load_sample("penguins"))
    plane, frame, checked = pca_plane(study, "decisions"), study.table.frame, 0
    for region in regions(study, "decisions", plane):
        near = np.argsort(np.hypot(plane[0].values - region.x, plane[1].values - region.y))[: min(9, region.size)]
        assert len(region.name) <= LONGEST
        for column, is_category, value in (trait.partition(" = ") for trait in region.name.split(" · ")):
            if is_category:
                checked += 1
                assert (frame[column].iloc[near] == value).mean() > 0.5
    assert checked > 5


def test_pixels_name_nothing():
    study = Study(load_sample("digits"))
    names = [region.name for region in regions(study, "decisions", pca_plane(study, "decisions"))]
    assert "digit = 0" in names and all(name.startswith("digit = ") for name in names)


def test_dates_and_blanks_give_names():
    rng, side = np.random.default_rng(0), np.arange(400) % 4
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 300, 400) + 900 * (side == 0), "D")
    study = Study(read_table(pd.DataFrame({"sold": days, "fee": np.where(side == 1, np.nan, rng.random(400))})))
    places = np.column_stack([side % 2, side // 2]) + rng.normal(0, 0.05, (400, 2))
    names = [region.name for region in regions(study, "decisions", plane_of(places)) if region.level == 0]
    assert "fee is blank" in names and any("sold" in name for name in names)


@pytest.mark.parametrize("rows", [3, 12, 13, 30, 200])
def test_few_rows_and_few_places_are_no_trouble(rows):
    study = Study(load_sample("cars").only(np.arange(rows)))
    for places in (np.zeros((rows, 2)), np.full((rows, 2), np.nan)):
        assert regions(study, "decisions", plane_of(places)) == []
    axis = column_axis(study, "cylinders")
    assert len(regions(study, "decisions", (axis, axis))) <= rows // 6
