import pandas as pd


def test_explain_prints_and_saves_segments(run):
    code, out, _ = run("explain", "sample:penguins", "species", "Gentoo", "-o", "found.csv")
    assert not code and "against 36% of all" in out and "not what causes it" in out
    assert pd.read_csv("found.csv").value[0] > 0.9
    assert "Say which value" in run("explain", "sample:penguins", "species")[0]


def test_odd_prints_and_saves_rows(run):
    code, out, _ = run("odd", "sample:cars", "-n", "3", "-o", "odd.csv")
    saved = pd.read_csv("odd.csv")
    assert not code and len(saved) == 3 and f"(row {saved.row[0]}): {saved.reason[0]}" in out and "origin" in saved
