import io

import numpy as np
import pandas as pd

from chunkviz import Project
from tests.browser.test_projects import on_screen, reload

RNG = np.random.default_rng(1)
TRIALS = pd.DataFrame(
    {
        "age": RNG.integers(20, 70, 200),
        "rate": (10 ** RNG.uniform(-6, -1, 200)).round(9),
        "size": RNG.choice(["small", "medium", "large"], 200),
    }
)


def type_in(visitor, label, text):
    visitor.page.get_by_label(label).first.fill(text)
    visitor.page.keyboard.press("Enter")
    return visitor.settle()


def test_prepared_columns_are_kept_and_decide_the_leaves(visitor):
    visitor.open("data?tab=prepare").upload("trials.csv", TRIALS.to_csv(index=False).encode())
    assert "small < medium < large" in visitor.press("Prepare columns", "tab").text
    assert "seems to have an order" not in visitor.press("Use a log scale").press("Use that order").text
    type_in(type_in(visitor, "Weight of column 1", "2"), "Name of column 1", "years")
    type_in(visitor.choose("Keep only the rows", "years"), "at least", "30")
    assert f"{(TRIALS.age >= 30).sum()} of 200 rows are used" in reload(visitor).text

    expected = Project(TRIALS).prepare("rate", scale="log").prepare("size", order=["small", "medium", "large"])
    expected.prepare("age", weight=2).set_filter({"age": (30, None)})
    assert on_screen(visitor).leaves.tolist() == expected.leaves.tolist()
    saved = pd.read_csv(io.BytesIO(visitor.go_to("Explore").download("Rows with their leaf, as CSV")))
    assert saved.years.tolist() == TRIALS.age.tolist()
    assert (saved.leaf == "left out").tolist() == (TRIALS.age < 30).tolist()
