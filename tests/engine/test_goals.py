import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from chunkviz.engine.goals import pareto_front
from tests.helpers import oracle


@given(arrays(float, st.tuples(st.integers(1, 40), st.integers(1, 5)), elements=st.sampled_from([0, 1, 2, 3, np.nan])))
def test_the_front_matches_brute_force(goals):
    assert pareto_front(goals).tolist() == oracle.front(goals)
