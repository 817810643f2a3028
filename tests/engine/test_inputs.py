import numpy as np
import pandas as pd
import pytest

from chunkviz import Chunk, Groups, NeighborMap, RandomBinaryForest

DAYS = pd.date_range("2020-01-01", periods=30)


@pytest.mark.parametrize("estimator", [Chunk, RandomBinaryForest, Groups, NeighborMap])
def test_a_column_that_holds_no_numbers_is_named(estimator):
    frame = pd.DataFrame({"size": np.arange(30.0)})
    kinds = [(DAYS, "dates"), (DAYS.tz_localize("UTC"), "dates"), (DAYS - DAYS[0], "durations"), (DAYS.date, "values")]
    for cells, held in kinds:
        with pytest.raises(ValueError, match=f"column 'when' holds {held}"):
            estimator().fit(frame.assign(when=cells))
