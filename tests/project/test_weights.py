import pytest

from chunkviz import Project, TableError, load_sample
from chunkviz.project.weights import set_weights, weights_of

CARS = load_sample("cars")


def test_weights_are_kept_in_the_file_and_bad_ones_refused():
    project = Project(CARS).rename("weight (lb)", "mass")
    set_weights(project, {"mass": 90, "0-60 mph (s)": 0})
    assert weights_of(Project.open(project.to_bytes())) == weights_of(project) == (50, 0, 90)
    for bad in ({"year": 5}, {"mass": -1}, {"mass": float("nan")}, {"mass": 0, "economy (mpg)": 0}):
        with pytest.raises(TableError):
            set_weights(project, bad)
    assert weights_of(project) == (50, 0, 90)
