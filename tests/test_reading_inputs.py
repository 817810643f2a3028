"""Every table in tests/inputs gives the result that expected.json records."""

import json
from pathlib import Path

import numpy as np
import pytest

from chunkviz import Chunk, TableError, read_table

INPUTS = Path(__file__).parent / "inputs"
CASES = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_input(case):
    if "error" in case:
        with pytest.raises(TableError, match=case["error"]):
            read_table(INPUTS / case["file"])
        return
    table = read_table(INPUTS / case["file"])
    assert len(table.frame) == case["rows"]
    for name, total in case["numeric"].items():
        assert table.kinds[name] == "number"
        assert table.frame[name].sum() == pytest.approx(total, rel=1e-9)
    if "goals" in case:
        assert {name: table.roles[name][:3] for name in table.goals} == case["goals"]
    if "text" in case:
        assert (table.frame.astype(object) == case["text"]).any(axis=None)
    matrix = table.decision_matrix()
    assert np.isfinite(matrix).all()
    assert Chunk(scale=False).fit(matrix).labels_.min() == 0
