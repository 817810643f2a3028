import numpy as np

from chunkviz.present.words import seeds_record


def test_every_seed_is_accounted_for():
    assert seeds_record(np.array([1, 1, 0, 0, 0])) == "ahead on 2 of 5 seeds and tied on 3"
    assert seeds_record(np.array([1, 0, -1])) == "ahead on 1 of 3 seeds, tied on 1 and behind on 1"
    assert seeds_record(np.ones(3)) == "ahead on 3 of 3 seeds"
