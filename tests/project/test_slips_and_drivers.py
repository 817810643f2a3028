import numpy as np
import pandas as pd
import pytest

from chunkviz import Project, read_table
from chunkviz.engine.strays import strayness
from chunkviz.present import answers
from chunkviz.project.counters import counts_rows
from chunkviz.project.odd_rows import odd_rows
from chunkviz.project.segments import explain

PRICES = {"Desk": 300, "Chair": 120, "Lamp": 35, "Shelf": 80}
WEIGHTS = {"Desk": 30, "Chair": 8, "Lamp": 2, "Shelf": 15}


def sales(n=800):
    rng = np.random.default_rng(0)
    product = pd.Series(rng.choice(list(PRICES), n))
    product[:10] = "Chair"
    return pd.DataFrame(
        {
            "Order": np.arange(n) + 10_001,
            "Date": pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(0, 365, n), "D"),
            "Product": product,
            "Qty": rng.integers(1, 12, n),
            "Price": (product.map(PRICES) * rng.normal(1, 0.05, n)).round(2),
            "Weight": (product.map(WEIGHTS) * rng.normal(1, 0.05, n)).round(1),
        }
    )


@pytest.mark.parametrize("is_list_price", [False, True])
def test_a_category_that_sets_a_number_is_the_answer(is_list_price):
    frame = sales().drop(columns="Weight")
    if is_list_price:
        frame["Price"] = frame.Product.map(PRICES)
    found = explain(Project(frame.assign(Cents=frame.Price * 100)).study, "Price")
    assert found.restating == ("Cents",) and found.segments[0].rule == "Product = Desk"


@pytest.mark.parametrize("names", [["cheap", "dear"], ["cheap", "fair", "dear"]])
def test_bands_cut_from_a_number_restate_it(names):
    frame = sales().assign(Price=np.random.default_rng(1).lognormal(4, 0.5, 800))
    frame["Band"] = pd.qcut(frame.Price, len(names), names).astype(str)
    assert explain(Project(frame).study, "Price").restating == ("Band",)


def test_slips_stand_out_against_rows_that_are_otherwise_alike():
    frame = sales()
    frame.loc[0, "Price"], frame.loc[1, "Qty"], frame.loc[2, "Weight"] = 12_227, -3, 0
    frame.loc[3, "Date"], frame.loc[4, "Weight"] = pd.Timestamp("2052-03-01"), 15
    found = Project(frame).odd_rows(50)
    assert sorted(found.index[:5]) == sorted(found.index[found.stands_out]) == [0, 1, 2, 3, 4]
    assert found.reason[0] == "Price is 12227; similar rows have about 120"
    assert found.reason[1].startswith("Qty is -3;")
    assert float(found.reason[2].removeprefix("Weight is 0; similar rows have about ")) == pytest.approx(8, abs=0.4)
    assert found.reason[3].startswith("Date is 2052-03-01; similar rows have about 2025")
    assert not found.reason.str.startswith("Order").any()


def test_without_slips_the_verdict_says_only_what_was_tested():
    found = odd_rows(Project(sales()).study)
    assert not found.standing_out and "ordinary" not in answers.odd_headline(found)
    assert "Order" in answers.odd_basis(found)[-1]


def test_long_tails_counts_and_flags_have_no_strays():
    rng = np.random.default_rng(0)
    for size in (40, 300, 5000):
        columns = rng.lognormal(0, 2, size), rng.poisson(6, size), rng.normal(3, 1, size), rng.random(size) < 0.005
        assert not any(strayness(column.astype(float), 1e-4).any() for column in columns)


def test_a_counter_is_in_no_segment_but_a_year_or_a_ranking_is_no_counter():
    frame = sales(200).assign(Price=lambda f: f.Price + 500 * (f.index > 120))
    found = explain(Project(frame).study, "Price")
    assert found.counters == ("Order",) and not any("Order" in one.rule for one in found.segments)
    table = read_table(frame.assign(Year=1820 + frame.index, Place=frame.Price.rank(method="first")))
    assert [name for name in table.kinds if counts_rows(table, name)] == ["Order"]
    assert counts_rows(read_table(frame.sort_values("Price", ignore_index=True)), "Order")
    assert counts_rows(Project(frame).set_filter({"Qty": (8, None)}).study.table, "Order")


def test_a_row_far_beyond_the_usual_stands_out_even_at_the_end_of_a_long_tail():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 3)) * np.where(np.arange(1000) < 700, 1, 45)[:, None]
    found = odd_rows(Project(pd.DataFrame(X).add_prefix("c")).study, 200)
    assert found.rows[0].oddness > 50 and found.rows[0].stands_out
    assert all(row.stands_out == (row.oddness > found.bar) for row in found.rows)


def test_conditions_are_joined_by_and_and_a_value_with_a_comma_is_quoted():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"rude": rng.choice(["Yes, very", "No"], 600), "seat": rng.choice(["aisle", "window"], 600)})
    frame["minutes"] = rng.normal(size=600) + 5 * ((frame.rude != "No") & (frame.seat == "aisle"))
    assert Project(frame).segments("minutes")[0].rule == "rude = “Yes, very” and seat = aisle"
