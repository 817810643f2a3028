"""Every table in tests/inputs gives the result that expected.json records."""

import json

import numpy as np
import pytest

from chunkviz import Chunk, TableError, read_table
from tests.helpers.paths import INPUTS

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


GUESSES = json.loads((INPUTS / "guesses" / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", GUESSES, ids=lambda case: case["file"])
def test_guess(case):
    """Where a question would do, the first guess must still be right."""
    table = read_table(INPUTS / "guesses" / case["file"])
    frame, goals = table.frame, table.goal_matrix()
    printed = " ".join(frame.astype(str).fillna("").to_numpy().ravel())

    def on_front(row):
        beaten = (goals <= goals[row]).all(axis=1) & (goals < goals[row]).any(axis=1)
        return np.isfinite(goals[row]).all() and not beaten.any()

    checks = {
        "rows": lambda count: len(frame) == count,
        "columns": lambda count: frame.shape[1] == count,
        "decisions": lambda count: len(table.decisions) == count,
        "numbers": lambda names: {table.kinds[name] for name in names} == {"number"},
        "dates": lambda names: {table.kinds[name] for name in names} == {"date"},
        "roles": lambda roles: roles.items() <= table.roles.items(),
        "distinct": lambda counts: all(frame[name].nunique() == count for name, count in counts.items()),
        "complete": lambda names: frame[names].notna().all(axis=None),
        "names_hold": lambda words: all(word in " ".join(frame) for word in words),
        "holds": lambda text: text in printed,
        "never_holds": lambda text: text not in printed,
        "on_front": lambda rows: all(map(on_front, rows)),
    }
    for key in case.keys() - {"file", "shows", "or_asks"}:
        assert checks[key](case[key]), key
    assert np.isfinite(table.decision_matrix()).all()
