import numpy as np
import pytest

from chunkviz import TableError
from chunkviz.tables.candidates import candidates, values_of


def test_candidates_are_every_combination_or_an_even_spread():
    goals = [("yield", "maximize")]
    grid = candidates([("a", "0.1 to 0.3 by 0.1"), ("b", "oak, ash"), ("c", "1,5; 2")], goals)
    assert set(grid.frame[["a", "b", "c"]].itertuples(index=False, name=None)) == {
        (a, b, c) for a in (0.1, 0.2, 0.3) for b in ("oak", "ash") for c in (1.5, 2)
    }
    spread = candidates([("t", "-50 to 50"), ("rate", "0.0001 to 1 log"), ("n", "1 to 4 by 1")], goals, 400).frame
    assert len(spread.drop_duplicates()) == 400 and spread["yield"].isna().all()
    for values, ends in ((spread.t, (-50, 50)), (np.log10(spread.rate), (-4, 0)), (spread.n, (0.5, 4.5))):
        assert np.histogram(values, 4, ends)[0] == pytest.approx(100, abs=5)


@pytest.mark.parametrize("values", ["", "7", "5 to 1", "1 to 5 by 0", "1 to 5 by 9", "0 to 1 log", "1 to 2, 4", "a, a"])
def test_values_that_make_no_sense_are_refused_by_name(values):
    with pytest.raises(TableError, match="“heat”"):
        candidates([("heat", values)], [("yield", "maximize")])


@pytest.mark.parametrize(
    ("written", "listed"),
    [
        ("500, 1,000, 1,500", (500, 1000, 1500)),
        ("1,200, 1,500", (1200, 1500)),
        ("50,100,200", (50, 100, 200)),
        ("0,5, 1,5, 2,125", (0.5, 1.5, 2.125)),
        ("0,5; 1,250", (0.5, 1.25)),
        ("1.125; 2.250", (1.125, 2.25)),
        ("1e-3, 1e-2", (0.001, 0.01)),
        ("$1,000, $2,000", ("$1,000", "$2,000")),
        ("007, 008", ("007", "008")),
        ("oak,ash, elm", ("oak", "ash", "elm")),
    ],
)
def test_a_list_of_candidates_keeps_its_numbers_whole(written, listed):
    assert values_of("x", written).listed == listed


@pytest.mark.parametrize("written", ["500,1,000,1,500", "100,200, 300", "1,2, 3", "500; 1,000", "0.5, 0,7, 1,250"])
def test_a_list_that_reads_two_ways_is_refused(written):
    with pytest.raises(TableError, match="“x”"):
        values_of("x", written)


def test_a_range_may_have_commas_in_its_numbers():
    assert values_of("x", "1,000 to 2,000 by 500") == values_of("x", "1000 to 2000 by 500")
    assert values_of("x", "0,5 to 2,5, by 0,5") == values_of("x", "0.5 to 2.5 by 0.5")
