"""The Groups page on untidy tables, and in a tab that another has overtaken."""

from pathlib import Path

from tests.browser.test_groups import CUSTOMERS, name_box, rename

INPUTS = Path(__file__).parents[1] / "inputs/analysis"


def test_blank_rows_are_taken_in_and_a_cyclic_column_is_asked_about(visitor):
    lines = (INPUTS / "wraps-round.csv").read_text().splitlines()
    table = "\n".join([f"{lines[0]},site", *(f"{line},site {at}" for at, line in enumerate([*lines[1:], ",", ","]))])
    analyst = visitor.open("data").upload("places.csv", table.encode()).go_to("Groups")
    assert "2 groups, with clear gaps" in analyst.text and "2 mostly blank rows are set aside" in analyst.text
    assert "302 rows" in analyst.press("Take them in").text
    analyst.page.get_by_role("button", name="No", exact=True).click()
    assert "3 groups" in analyst.settle().text and "wrap round" not in analyst.text
    analyst.go_to("Data").press("Prepare columns", role="tab").choose("Scale of column 2", "cyclic")
    assert analyst.page.get_by_role("spinbutton", name="One turn of column 2").input_value() == "360"
    assert "2 groups" in analyst.go_to("Groups").text


def test_a_card_acts_on_the_rows_that_it_showed(visitor):
    analyst = visitor.open("data").upload("customers.csv", CUSTOMERS.to_csv(index=False).encode()).go_to("Groups")
    older, address = analyst.page, analyst.page.url
    analyst.page = older.context.new_page()
    analyst.page.add_init_script("BroadcastChannel.prototype.postMessage = () => {}")  # as if in another browser
    analyst.page.goto(address)
    newer = analyst.settle().press("Change").choose("Merge it with", "1 ·").page
    newer.get_by_text("300 rows ·").wait_for()
    analyst.page = older
    rename(analyst, 2, "Seniors").page.get_by_text("300 rows ·").wait_for()
    assert name_box(analyst, 1).input_value() == "Seniors"
