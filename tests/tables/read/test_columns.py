"""Each column's values, type and role: each rule on tables where it must act, and where it must not."""

import io

import pandas as pd
import pytest

from chunkviz import TableError
from tests.helpers.reading import column, read


@pytest.mark.parametrize(
    ("name", "cells", "role", "asks"),
    [
        ("", "7|0|31|4", "label", False),
        ("Unnamed: 0", "7|0|31|4", "label", False),
        ("Student No.", "1043|1007|1920|1311", "label", False),
        ("", "0|1|2|0|1|2", "decision", True),
        *(
            (name, "7|0|31|4", "label", False)
            for name in ("Unnamed: 0.1", "...1", "OBJECTID", "N°", "Kundennr", "序号")
        ),
        ("trial", "30|10|20|40", "label", False),
        ("overlap_5+", "0.1|0.3|0.2", "maximize", False),
        ("snr", "7|0|31|4", "decision", False),
        ("iter", "100|200|500|1000", "decision", True),
        *((name, "1|5|2", "minimize", False) for name in ("cost-\n(EUR)", "cost- USD", "loss- %", "cost－")),
        *((name, "1|5|2", "decision", False) for name in ("pre- test", "Na+ (mg)", "Mass - kg", "CD4+ %")),
        *((name, "14|3|90", "decision", True) for name in ("65 years+", "$100k+")),
        ("flops", "7000000000000|2000000000000000|31000000000000", "decision", False),
        ("mark", "|".join(["ausente"] * 9 + list("23456789")), "decision", True),
        ("grade+", "A|F|B|F|F", "decision", False),
        ("", "|".join(map(str, [*range(15), *range(15)])), "label", True),
        ("Number", "4100|90000|27310|55002", "label", True),
        ("max_depth", "None|5|10|None|5|10", "decision", True),
        ("Over65+", "14|3|90", "decision", True),
        ("run_id", "3|1|2|9", "label", False),
        ("threads", "1|2|3|4", "decision", False),
        ("run", "1|2|3|1|2|3", "decision", True),
        ("site_id", "1|2|3|1|2|3", "decision", True),
        ("has_id", "0|1|1|0", "decision", False),
        ("index", "0.5|1.25|0.75|2", "decision", False),
        ("Reynolds number", "10|1000|50000|200", "decision", True),
        ("date", "20240131|20240201|20240131", "label", False),
        ("days to date", "14|3|90", "decision", False),
        ("config_a", "|".join(map(str, range(25))), "decision", True),
        ("user_id", "|".join(map(str, [*range(20), 3])), "label", True),
        ("65+", "14|3|90", "decision", True),
        ("recall@10+", "0.1|0.3|0.2", "maximize", False),
        ("cost- ($)", "1|5|2", "minimize", False),
        ("ok+", "True|True|error", "maximize", False),
        ("day", "24-03-13|24-03-14|24-03-15", "label", True),
        ("day", "31/12/19|31/12/20|31/12/21", "label", False),
        ("cost-", "||", "minimize", False),
        ("cost-", "pending|pending|", "minimize", False),
        ("cost-", "oom|oom|oom|4|7", "minimize", False),
        ("cost-", "$1|€5|$2", "label", True),
        ("size-", "3 kg|4 m|5 s|6 V", "label", False),
    ],
)
def test_values_and_name_decide_a_role_together(name, cells, role, asks):
    table = column(name, cells)
    first = table.frame.columns[0]
    assert (table.roles[first], bool(table.questions)) == (role, asks)
    assert bool(table.reading.reasons.get(first)) == (role == "label")


def test_a_mark_that_cannot_be_obeyed_is_explained():
    notes = " ".join(column("cost-", "low|high|low|mid").notes)
    assert "“cost-” is marked as a goal but cannot be one" in notes and "“low” on line 2" in notes


@pytest.mark.parametrize(
    ("name", "cells", "values"),
    [
        ("t-", "230 ms|1.5 s|2 min", [0.23, 1.5, 120]),
        ("t-", "1:02:03|0:00:30|26:00:00", [3723, 30, 93600]),
        ("t-", "1:30|0:45.5", [90, 45.5]),
        ("t-", "1h 30m|45m|2h", [5400, 2700, 7200]),
        ("t-", "0 days 00:00:01.5|1 days 00:00:00", [1.5, 86400]),
        ("t-", "2 weeks|10 days", [1_209_600, 864_000]),
        ("mass-", "5 lbs|1 lb|7 lbs", [5, 1, 7]),
        ("card", "9007199254740993.0|12.0", ["9007199254740993.0", "12.0"]),
        ("version", "10.15.20|11.14.22", ["10.15.20", "11.14.22"]),
        ("drink", "café|tea|cafe\u0301|café|tea", ["café", "tea", "café", "café", "tea"]),
        ("rate+", "12req/s|7req/s", [12, 7]),
        ("t-", "1,5 s|2,25 s|3 s", [1.5, 2.25, 3]),
        ("t-", "1,500 ms|2.5 s", [1.5, 2.5]),
        ("ram-", "1 GiB|512 MiB|2 GiB", [1, 0.5, 2]),
        ("price-", "$1.2k|$900|$3M", [1200, 900, 3e6]),
        ("sales", "$5m|$800k|$1.2bn", [5e6, 8e5, 1.2e9]),
        ("likes", "900|850|1.2k|700", [900, 850, 1200, 700]),
        ("depth", "5m|12m|40m", [5, 12, 40]),
        ("form", "7K|7M|8K|7K|7M", ["7K", "7M", "8K", "7K", "7M"]),
        ("t-", "1-02:00:00|03:00:00", [93600, 10800]),
        ("t-", "230 ms|1.5 s|300|410 ms", [230, 1500, 300, 410]),
        ("gain+", "∞|1|2", [float("inf"), 1, 2]),
        ("share", "0.1|0.25|45%|0.5", [0.1, 0.25, 0.45, 0.5]),
        ("share", "0|12%|45%|0|0", [0, 12, 45, 0, 0]),
        ("day", "24-03-13|24-03-14|24-03-15", ["24-03-13", "24-03-14", "24-03-15"]),
        ("lap-", "1:02.5|59.8|58.1", [62.5, 59.8, 58.1]),
        ("python", "3.9|3.10|3.1|3.9|3.10", ["3.9", "3.10", "3.1", "3.9", "3.10"]),
        ("t-", "12.5 ns|830 ns|1.2 us|0", [12.5, 830, 1200, 0]),
        ("dose", "0.5M|1M|2M|0", ["0.5M", "1M", "2M", "0"]),
        ("change", "0.5|0.2|0.3%|0.8", [0.5, 0.2, 0.3, 0.8]),
        ("acc+", "12.5 ± 0.3|11 ± 0.2|9.1 (0.4)", [12.5, 11, 9.1]),
        ("mark+", "18/20|15/20|9/20", [18, 15, 9]),
        ("size", "<=3cm|>3cm|>3cm|<=3cm|>3cm", ["<=3cm", ">3cm", ">3cm", "<=3cm", ">3cm"]),
        ("tel", "+4912345678901|+4912345678902", ["+4912345678901", "+4912345678902"]),
        ("ok+", "yes|No|YES", [1, 0, 1]),
        ("mass", "500 g|1.5 kg|250 g", [500, 1500, 250]),
        ("level", "0.5|<0.1|0.7|>9", [0.5, 0.1, 0.7, 9]),
        ("class", "10 a|10 b|11 a|10 b", ["10 a", "10 b", "11 a", "10 b"]),
        ("starts", "09:30|14:00|09:30", ["09:30", "14:00", "09:30"]),
        ("doors", "2|4|5more|2|4|5more|2|4", ["2", "4", "5more", "2", "4", "5more", "2", "4"]),
        ("card", "12345678901234567|12345678901234568", ["12345678901234567", "12345678901234568"]),
        ("unit", "mW|MW|mW|MW", ["mW", "MW", "mW", "MW"]),
        ("version", "1.2.10|1.3.11|2.0.12", ["1.2.10", "1.3.11", "2.0.12"]),
    ],
)
def test_values_keep_their_meaning(name, cells, values):
    assert column(name, cells).frame[name].tolist() == values


@pytest.mark.parametrize(
    ("cells", "options", "printed"),
    [
        ("2024-01-05|today|2024-02-01|2024-03-01", {}, ["2024-01-05 00:00:00", "NaT"]),
        ("2024-03-30T00:30+01:00|2024-04-01T00:30+02:00", {}, ["2024-03-30 00:30:00", "2024-04-01 00:30:00"]),
        ("1st March 2024|Monday, 9 Sept 2024", {}, ["2024-03-01 00:00:00", "2024-09-09 00:00:00"]),
        ("03.04.2024|01.13.2024", {}, ["2024-03-04 00:00:00", "2024-01-13 00:00:00"]),
        ("03.04.2024|01.12.2024", {}, ["2024-04-03 00:00:00", "2024-12-01 00:00:00"]),
        ("1500-01-02|9999-12-31", {}, ["1500-01-02 00:00:00", "9999-12-31 00:00:00"]),
        ("13/01/29|14/01/75", {}, ["13/01/29", "14/01/75"]),
        ("13/01/99|14/01/05", {}, ["1999-01-13 00:00:00", "2005-01-14 00:00:00"]),
        ("13/01/61|14/01/05", {}, ["13/01/61", "14/01/05"]),
        ("13/01/61|14/01/05", {"century": 1900}, ["1961-01-13 00:00:00", "1905-01-14 00:00:00"]),
        ("20240131|45000", {"types": {"day": "date"}}, ["2024-01-31 00:00:00", "2023-03-15 00:00:00"]),
    ],
)
def test_no_date_moves(cells, options, printed):
    assert list(map(str, column("day", cells, **options).frame.day[:2])) == printed


def test_one_decimal_comma_does_not_turn_a_column_into_thousands():
    with pytest.raises(TableError, match=r"could be 1\.25 or 1250"):
        column("mass", "1.250|2.375|3,5|4.500")


@pytest.mark.parametrize(
    ("name", "cells", "note"),
    [
        ("mark", "70|(55)|65", "read “(55)” as -55"),
        ("grade", "2|2-|3", "read “2-” as -2"),
        ("time (s)", "70|80|2 min", "“2 min” as 120"),
        ("score (+)", "1|5|2", "is not a goal"),
    ],
)
def test_a_reading_that_may_surprise_is_noted(name, cells, note):
    assert note in " ".join(column(name, cells).notes)
    assert column("score", "70|-55|65").notes == []


def test_points_that_look_like_thousands_in_pasted_cells_are_asked_about():
    with pytest.raises(TableError, match=r"could be 1\.2 or 1200"):
        read("town\tpeople / A\t1.200 / B\t950")
    assert read("town\trate / A\t1.205 / B\t950").frame.rate[0] == 1.205


def test_a_lone_fraction_is_not_read_as_its_top():
    assert column("share", "1/2|", types={"share": "number"}).reading.misfits["share"].cells == ((2, "1/2"),)


@pytest.mark.parametrize("cells", [("", "", ""), ("", "", "4"), ("4", "", "")])
@pytest.mark.parametrize("form", ["csv", "xlsx", "json", "parquet"])
def test_a_goal_that_is_not_measured_yet_stays_a_goal(cells, form):
    frame = pd.DataFrame({"mix": ["a", "b", "a"], "heat": [20, 35, 90], "cost-": pd.to_numeric(list(cells))})
    write = {"csv": frame.to_csv, "xlsx": frame.to_excel, "parquet": frame.to_parquet}.get(form)
    write(out := io.BytesIO(), index=False) if write else frame.to_json(out := io.BytesIO(), orient="records")
    table = read(out.getvalue())
    assert (table.goals, table.questions) == (["cost-"], ())
    pd.testing.assert_frame_equal(table.frame, frame, check_dtype=False)


def test_an_empty_column_can_be_made_a_goal():
    for table in (read("x,y / 1, / 5,", roles={"y": "minimize"}), read("x,y / 1, / 5,").with_roles({"y": "minimize"})):
        assert (table.goals, table.kinds["y"], table.frame.y.count()) == (["y"], "number", 0)
