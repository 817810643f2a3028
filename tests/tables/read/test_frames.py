"""DataFrames, and types that the caller sets."""

import numpy as np
import pandas as pd
import pytest

from chunkviz import TableError, read_table


def test_a_frame_keeps_what_its_dtypes_declare():
    frame = pd.DataFrame(
        {
            0: pd.array([1, None, 3], "Int64"),
            "code": pd.Categorical([10, 20, 10]),
            "ok": pd.array([True, None, False], "boolean"),
            "took-": pd.to_timedelta(["1s", "2min", None]),
            "when": pd.date_range("2024-01-01 00:30", periods=3, tz="Asia/Tokyo"),
            "mixed": [1, "two", None],
            "quarter": pd.period_range("2024Q1", periods=3, freq="Q"),
            "band": pd.cut([1, 5, 1], [0, 2, 9]),
            "again": np.float32([0.1, 0.2, 0.3]),
        },
        index=pd.Index([7, 3, 5], name="pupil"),
    ).rename(columns={"again": 0})
    before = frame.copy(deep=True)
    table = read_table(frame)
    pd.testing.assert_frame_equal(frame, before)
    assert table.frame.iloc[0].tolist() == [7, 1, "10", "true", 1, frame.when.iloc[0], "1", "2024Q1", "(0, 2]", 0.1]
    assert str(table.frame.when[0]) == "2024-01-01 00:30:00+09:00"
    assert (table.roles["pupil"], table.kinds["code"], table.goals) == ("label", "category", ["took-"])
    assert list(table.frame)[1::8] == ["0", "0 (2)"]


def test_a_frame_keeps_its_empty_rows_and_is_not_shared():
    frame = pd.DataFrame({"a": [1.5, 2.5, 3.5], "b": [1.5, 2.5, 3.5]})
    table = read_table(frame)
    frame.iloc[1] = np.nan
    assert table.frame.a.tolist() == [1.5, 2.5, 3.5]
    assert read_table(frame).frame.shape == (3, 2)


def test_any_type_can_be_set():
    text = b"code,size,day,n\n1,4,2024-01-02,1\n2,big,soon,2\n1,huge,never,3\n"
    table = read_table(text, types={"code": "category", "size": "number", "day": "date", "n": "text"})
    assert list(table.kinds.values()) == ["category", "number", "date", "text"]
    assert table.frame.iloc[0].tolist() == [1, 4, pd.Timestamp("2024-01-02"), "1"]
    assert table.as_written["size"].to_dict() == {1: "big", 2: "huge"}
    with pytest.raises(TableError, match="no column “weight”"):
        read_table(text, types={"weight": "number"})


def test_one_new_row_is_read_like_its_table():
    table = read_table(b"name,size\nAnn,\n", types={"size": "number", "gone": "date"}, strict=False)
    assert (len(table), table.kinds["size"], table.frame["size"].dtype) == (1, "number", float)
