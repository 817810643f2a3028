"""Values that differ are shown differently, and no longer than it takes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunkviz.tables.cells import grid_figures, show_cells, show_numbers, show_shares, show_times
from chunkviz.tables.showing import first_clauses, labels


@given(st.lists(st.floats(-1e9, 1e9).map(lambda number: float(f"{number:.14g}") + 0.0), min_size=1, max_size=6))
def test_different_numbers_never_look_alike(numbers):
    texts = show_cells(numbers)
    assert len(set(texts)) == len(set(numbers))
    assert list(map(float, texts)) == pytest.approx(numbers, rel=1e-4)


QUESTION = "Under normal circumstances, is it rude to {} on a plane when you are flying for work?"


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1, unique=True), st.integers(-20, 20))
def test_numbers_that_differ_read_differently(counts, power):
    numbers = [count * 10.0**power for count in counts]
    texts = show_numbers(numbers)
    assert len(set(texts)) == len(counts) and list(map(float, texts)) == pytest.approx(numbers, rel=1e-3)


def test_no_more_is_shown_than_it_takes():
    assert show_numbers([0.1 + 0.2, 0.3, 1 / 3, -0.0, np.nan]) == ["0.3", "0.3", "0.3333", "0", "missing"]
    assert show_shares([-1e-17, 0.001, 0.5, 0.999, 1]) == ["0%", "<1%", "50%", ">99%", "100%"]
    assert show_shares([0.152, 0.154]) == ["15.2%", "15.4%"]
    assert show_times([0, 86_400]) == ["1970-01-01", "1970-01-02"]
    assert show_times([0, 3_630]) == ["1970-01-01 00:00", "1970-01-01 01:00"]
    assert show_times([61, 62]) == ["1970-01-01 00:01:01", "1970-01-01 00:01:02"]
    assert grid_figures(np.array([40.751103, np.nan])) == 15 and grid_figures(np.array([1 / 3, 2 / 3])) == 5


def test_a_long_name_gives_way_to_its_value_and_to_what_sets_it_apart():
    pairs = [(QUESTION.format(act), answer) for act in ("recline", "snore") for answer in ("Yes, very", "No")]
    made = labels(pairs, 32)
    assert len(set(made)) == 4 and max(map(len, made)) <= 32
    assert all(text.endswith(f" = {answer}") for text, (_, answer) in zip(made, pairs, strict=True))


def test_a_legend_drops_whole_clauses():
    assert first_clauses("high flipper_length_mm, low bill_depth_mm", 32) == "high flipper_length_mm, …"
    assert first_clauses("high a, low b", 32) == "high a, low b"
