"""Hovering over a row shows its sentences, as text."""

import pytest

from tests.helpers.customer_messages import messages


@pytest.mark.parametrize("has_names", [False, True])
def test_the_tooltip_shows_a_rows_text(visitor, has_names):
    frame = messages("English", 60)[["message"]] + " It says <b>this</b> on the screen, and then nothing more."
    if has_names:
        frame["name"] = [f"Ticket{at}x" for at in range(60)]
    visitor.open("data").upload("texts.csv", frame.to_csv(index=False).encode())
    row = visitor.go_to("Explore").loner("map")
    visitor.page.mouse.move(*visitor.place("map", row), steps=3)
    lines = visitor.page.locator("[data-chart=map] .cv-tip").inner_text().splitlines()
    assert lines[:2] == [f"Ticket{row}x (row {row})" if has_names else f"row {row}", frame.message[row]]
