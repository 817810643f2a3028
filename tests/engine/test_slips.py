import numpy as np
import pytest

from chunkviz.engine.slips import slip_factors


@pytest.mark.parametrize(("slips", "factors"), [([720], [10]), ([7.2], [0.1]), ([850, 6600], [10, 100]), ([110], [1])])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_slipped_decimal_point_is_found(slips, factors, sign):
    values = sign * np.array([*slips, 55, 61, 64, 70, 72, 78, 83, 90])
    assert slip_factors(values).tolist() == [*factors, *[1] * 8]


def test_ordinary_results_hold_no_slip():
    rng = np.random.default_rng(0)
    for draw in (lambda: rng.normal(50, 10, 12), lambda: rng.uniform(0, 1, 12), lambda: rng.normal(0, 1, 12)):
        assert sum((slip_factors(draw()) != 1).any() for _ in range(100)) <= 3
