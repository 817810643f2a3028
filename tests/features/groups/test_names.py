import numpy as np
import pandas as pd

from chunkviz import Project
from chunkviz.project.groups.names import suggested_names


def names_of(frame, groups):
    table = Project(frame).table
    return suggested_names(table, table.decision_matrix(), table.features(table.decisions), groups, [])


def test_a_suggested_name_holds_whole_clauses():
    groups, asked = (
        np.arange(60) % 2,
        ["Do you ever recline your seat when you fly?", "Is it rude to bring a baby along?"],
    )
    names = names_of(pd.DataFrame({name: np.where(groups, "Once in a while", "Never") for name in asked}), groups)
    assert names == [f"Never ({asked[0]})", f"Once in a while ({asked[0]})"]


def test_groups_that_would_share_a_name_are_told_apart_by_a_value():
    groups = np.arange(120) % 6
    names = names_of(pd.DataFrame({"price": 100.5 + 10 * groups}), groups)
    assert len(set(names)) == 6 and not any("(" in name for name in names) and names[5] == "price around 150.5"


def test_groups_drawn_at_random_get_no_trait():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=900), "kind": rng.choice(["ash", "elm", "oak"], 900)})
    names = names_of(frame, rng.integers(3, size=900))
    assert not any(word in name for name in names for word in ("high", "low", "mostly", "=", "≠"))


def test_a_label_names_a_group_only_where_no_column_does():
    rng, groups = np.random.default_rng(0), np.arange(120) % 3

    def named(columns):
        frame = pd.DataFrame(rng.normal(size=(120, columns)) + 5 * (groups[:, None] == np.arange(columns) % 3))
        kinds = np.where(groups == 2, rng.choice(list("cdef"), 120), np.where(groups, "b", "a"))
        kinds[1] = "a"
        return names_of(frame.add_prefix("x").assign(**{"kind!": kinds}), groups)

    first, second, mixed = named(64)
    assert (first, second) == ("kind! = a", "mostly kind! = b") and "kind" not in mixed
    assert not any("kind" in name for name in named(3))
