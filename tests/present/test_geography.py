import numpy as np
import pandas as pd
import pytest

from chunkviz.present.records.geography import compass
from chunkviz.tables.table import Table


def table_of(columns):
    return Table(pd.DataFrame(columns), dict.fromkeys(columns, "decision"), dict.fromkeys(columns, "number"))


@pytest.mark.parametrize(
    "names",
    [
        ("Longitude", "Latitude"),
        ("long", "lat"),
        ("pickup_lng", "pickup_lat"),
        ("startLon", "startLat"),
        ("INTPTLON", "INTPTLAT"),
        ("Längengrad", "Breitengrad"),
        ("geogr. Länge", "geogr. Breite"),
        ("Долгота", "Широта"),
        ("经度", "纬度"),
        ("경도", "위도"),
    ],
)
def test_names_in_either_order(names):
    table = table_of({names[0]: [10.0, 11, 12], names[1]: [59.0, 60, 61]})
    for pair in (names, names[::-1]):
        found = compass(table, *pair)
        assert (found.longitude, found.latitude) == names
        assert found.stretch == pytest.approx(2) and found.longitudes.tolist() == [10, 11, 12]


@pytest.mark.parametrize("names", [("x", "y"), ("long", "late"), ("Länge", "Breite"), ("along", "latency")])
def test_other_names(names):
    assert compass(table_of({names[0]: [10.0, 11], names[1]: [59.0, 60]}), *names) is None


def test_values_must_fit_but_for_a_few_codes():
    assert compass(table_of({"lon": [10.0, 11], "lat": [120.0, 130]}), "lon", "lat") is None
    found = compass(table_of({"lon": [-999.0, *range(30)], "lat": [-999.0, *range(30)]}), "lon", "lat")
    assert np.isnan(found.longitudes[0]) and np.isnan(found.latitudes[0]) and np.nanmin(found.longitudes) == 0


def test_rows_on_both_sides_of_the_date_line_lie_together():
    found = compass(table_of({"lon": [178.0, 179, -179, -177, -170], "lat": [-17.0] * 5}), "lon", "lat")
    assert found.longitudes.tolist() == [-182, -181, -179, -177, -170]
