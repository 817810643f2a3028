"""Next runs without a browser: entering results, the sheet, candidates, the game and the command."""

import moocore
import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from chunkviz import Project, Search, TableError, load_sample, shortlist
from chunkviz.cli import app
from chunkviz.features.runs import words
from chunkviz.features.runs.records.contest import RUNS, contest, reveal
from chunkviz.features.runs.records.ledger import Entry, ledger, record, start
from chunkviz.features.runs.records.next_runs import course, covered, run_status
from chunkviz.features.runs.records.sheet import sheet, take_sheet
from chunkviz.features.tree.records import budget
from chunkviz.project.opening import carried_over, open_source
from chunkviz.project.original import Source
from chunkviz.project.study import Study
from chunkviz.project.weights import set_weights, weights_of
from chunkviz.tables import bread
from chunkviz.tables.candidates import candidates
from chunkviz.tables.export import to_csv, to_excel
from chunkviz.tables.trials import DONE, FAILED, ORDER, ROW, STATUS, UNDER_WAY, UNTRIED

CSV = "heat,wood,strength+,cost-\n" + "".join(
    f"{100 + at // 3 * 5},{['oak', 'ash', 'elm'][at % 3]},,\n" for at in range(60)
)


def lab(text=CSV):
    return open_source(Source("lab.csv", text.encode()))


def result(strength, cost):
    return Entry({"strength+": strength, "cost-": cost})


def under_way():
    """Rows 7 and 3 are done, 9 failed, and 20 and 21 are under way."""
    start(project := lab(), [7, 3, 9, 20, 21])
    record(project, {3: result(10, 1.5), 7: result(12.25, 3), 9: Entry(state=FAILED)})
    return project


def state_of(project):
    book = ledger(project)
    return book.states.tolist(), book.numbers.tolist(), np.nan_to_num(project.table.goal_matrix(), nan=-1).tolist()


def fill(frame, row, strength=np.nan, cost=np.nan, status=None):
    frame.loc[frame[ROW] == row, ["strength+", "cost-"]] = strength, cost
    if status:
        frame.loc[frame[ROW] == row, STATUS] = status
    return frame


def test_results_stand_in_the_table_and_tried_rows_are_not_suggested():
    project = under_way()
    now = run_status(project, 90)
    assert sorted(now.rows) == sorted(set(range(60)) - {3, 7, 9, 20, 21})
    assert words.tally(now) == "2 done · 2 under way · 1 failed · 55 untried"
    assert now.book.numbers[[7, 3, 9, 20, 21]].tolist() == [1, 2, 3, 4, 5]
    assert {option.row for option in shortlist(project.table)} == set(now.found.front) == {3, 7}
    assert project.original.table.frame["cost-"].isna().all()


def test_a_run_is_corrected_failed_revived_and_put_back():
    project = under_way()
    steps = [
        (Entry({"cost-": 2}), DONE, [-10, 2]),
        (Entry(state=FAILED), FAILED, [np.nan] * 2),
        (Entry(state=DONE), DONE, [-10, 2]),
        (Entry({"cost-": None}), UNDER_WAY, [-10, np.nan]),
        (Entry(state=UNTRIED), UNTRIED, [np.nan] * 2),
    ]
    for entry, state, goals in steps:
        record(project, {3: entry})
        assert ledger(project).states[3] == state
        np.testing.assert_array_equal(project.table.goal_matrix()[3], goals)


@pytest.mark.parametrize("bad", [{5: result(np.inf, 1)}, {60: result(1, 1)}, {5: Entry({"heat": 1})}])
def test_a_refused_entry_changes_nothing(bad):
    before = state_of(project := under_way())
    with pytest.raises(TableError):
        record(project, {20: result(1, 1)} | bad)
    assert state_of(project) == before


def test_results_weights_and_aim_survive_the_file_a_rename_and_a_filter(tmp_path):
    project = under_way().choose(aim="front")
    record(project, {3: Entry({"cost-": 2.5})})
    set_weights(project, {"cost-": 90})
    project.rename("cost-", "price").save(tmp_path / "lab.chunkviz")
    back = Project.open(tmp_path / "lab.chunkviz")
    assert (back.choices, weights_of(back), state_of(back)) == (project.choices, (50, 90), state_of(project))
    assert run_status(back, 4).rows == run_status(project, 4).rows
    start(back.set_filter({"wood": ["oak"]}), [10])
    assert ledger(back.set_filter({})).rows(UNDER_WAY).tolist() == [20, 21, 30]


def test_results_follow_their_rows_when_the_file_is_read_again():
    project = under_way()
    moved = carried_over(project, project.original.source.with_options(lines={"3": "skip"}).read())
    assert ledger(moved).rows(DONE).tolist() == [6, 2]
    with pytest.raises(TableError, match="lacks rows"):
        carried_over(project, project.original.source.with_options(lines={"5": "skip"}).read())


def test_a_goal_known_beforehand_leaves_its_rows_untried():
    now = run_status(lab(CSV.replace(",,\n", ",,7\n")), 4)
    assert (len(now.rows), now.count(UNTRIED)) == (4, 60)


@pytest.mark.parametrize("write", [to_csv, to_excel])
def test_a_sheet_sorted_and_brought_back_twice_counts_once(write):
    project = under_way()
    frame = fill(fill(fill(sheet(project), 20, 5, 6), 21, status="Failed"), 40, 1, 2).sample(frac=1, random_state=0)
    taken = take_sheet(project, write(frame))
    assert (taken.new, taken.failed, taken.known, taken.problems) == (2, 1, 3, [])
    assert ledger(project).rows(DONE).tolist() == [7, 3, 20, 40]
    once = project.choices
    assert "nothing new" in str(take_sheet(project, write(frame)))
    assert project.choices == once


def test_an_old_sheet_undoes_nothing_that_was_entered_since():
    project = under_way()
    old = to_csv(sheet(project))
    news = {3: result(11, 1.5), 7: Entry(state=FAILED), 9: result(4, 4), 20: result(8, 8), 21: Entry(state=UNTRIED)}
    record(project, news)
    before, taken = state_of(project), take_sheet(project, old)
    assert state_of(project) == before
    assert taken.problems == [
        "Row 7 is done in the sheet, but was marked as failed here, and stays so.",
        "Row 3: the sheet's 10 for “strength+” was corrected here before, and the correction stands.",
        "Row 9: its status was changed here since, and stays. To change it, use the page or a new sheet.",
    ]


def test_the_files_own_values_in_an_old_sheet_do_not_revive_a_failed_run():
    start(project := lab(CSV.replace(",,\n", ",,7\n").replace("100,oak,,7", "100,oak,5,7")), [4])
    old = to_csv(sheet(project))
    record(project, {0: Entry(state=FAILED), 4: Entry(state=FAILED)})
    assert "Nothing was taken" in str(take_sheet(project, old))
    assert ledger(project).rows(FAILED).tolist() == [0, 4]


def test_what_a_sheet_leaves_in_doubt_is_named():
    frame = fill(sheet(project := lab()), 9, status="done").astype(object)
    frame.loc[[1, 2, 3], "cost-"], frame.loc[1, "wood"] = ["2.50", "<5", "7 kg"], "oak"
    assert take_sheet(project, to_csv(frame.rename(columns={"cost-": "cost"}))).problems == [
        "The sheet's chunkviz row 1 has the decisions of row 0, so it counts for that row.",
        "Row 9 is marked as done, but has no result for “strength+”.",
        "Row 9 is marked as done, but has no result for “cost-”.",
        "In “cost”, read “<5” as 5, “7 kg” as 7.",
    ]
    assert ledger(project).rows(UNDER_WAY).tolist() == [0, 2, 3, 9]


def test_a_result_that_is_an_error_or_a_percentage_is_named():
    frame = sheet(project := lab()).astype(object)
    frame.loc[[1, 2, 3], "cost-"] = ["5%", "n/a", "#DIV/0!"]
    assert take_sheet(project, to_csv(frame)).problems == [
        "The sheet's chunkviz row 2: “n/a” in “cost-” is not a usable number.",
        "The sheet's chunkviz row 3: “#DIV/0!” in “cost-” is not a usable number.",
        "In “cost-”, read “5%” as 5.",
    ]


def test_the_tables_own_signs_come_back_without_a_word():
    project = lab(CSV.replace(",,\n", ",,7\n").replace(",,7", ",,<7", 1))
    assert take_sheet(project, to_csv(sheet(project))).problems == []


def test_a_correction_in_the_sheet_is_taken_and_named():
    project = under_way()
    taken = take_sheet(project, to_csv(fill(sheet(project), 3, 10.5)))
    assert (taken.corrected, taken.problems) == (1, ["Row 3: “strength+” was 10, and is now the sheet's 10.5."])
    assert project.table.goal_matrix()[3].tolist() == [-10.5, 1.5]


def test_all_that_a_sheet_holds_and_is_not_taken_is_named():
    project = under_way()
    frame = fill(fill(sheet(project), 20, 5, 6), 21, 1, 1).astype({"cost-": object}).assign(notes="rain")
    frame.loc[20, "heat"], frame.loc[30, "cost-"], frame.loc[31, "cost-"] = 131, "soon", "failed"
    frame = pd.concat([frame, frame.loc[[21]].assign(**{"strength+": 2}), frame.loc[[3]]])
    said = " ".join(take_sheet(project, to_csv(frame)).problems)
    assert all(part in said for part in ("row 20: not taken", "“soon”", "1 and 2", "“notes”"))
    assert ledger(project).states[[20, 21, 30, 31]].tolist() == [UNDER_WAY, UNDER_WAY, UNTRIED, FAILED]


def test_a_sheet_without_row_numbers_is_matched_by_decisions_and_a_strange_one_refused():
    project = lab()
    take_sheet(project, b"wood;heat;cost-;strength+\nELM;105;1,5;7\noak;100;2,25;8\n")
    assert project.table.goal_matrix()[[5, 0]].tolist() == [[-7, 1.5], [-8, 2.25]]
    for strange in (b"a,b\n1,2\n", b"heat,cost-\n100,2\n"):
        with pytest.raises(TableError, match="sheet"):
            take_sheet(project, strange)


def test_a_sheet_opens_as_a_table_with_the_same_goals_and_runs():
    project = under_way().rename("cost-", "price")
    again = open_source(Source("runs.csv", to_csv(sheet(project, [40]))))
    assert (again.table.decisions, state_of(again)) == (["heat", "wood"], state_of(project))
    record(again, {9: Entry({"strength+": 99, "price-": 0})})
    assert shortlist(again.table, 1)[0].row == 9
    assert sheet(again)[[ORDER, STATUS]].loc[9].tolist() == [3, DONE]
    assert sheet(project, [40], only_open=True)[ROW].tolist() == [20, 21, 40]


def searched(goal, seed, runs=24):
    points = np.random.default_rng(seed).random((200, 3))
    project = Project(pd.DataFrame(points, columns=list("xyz")).assign(**{"loss-": np.nan}))
    for _ in range(runs // 8):
        record(project, {row: Entry({"loss-": goal(points[row])}) for row in run_status(project, 8).rows})
    return project


def test_it_says_when_results_do_not_predict_one_another():
    rng = np.random.default_rng(0)
    noisy = [run_status(searched(lambda _: rng.random(), seed), 1) for seed in range(20)]
    smooth = [run_status(searched(lambda point: point[0] + point[1] ** 2, seed), 1) for seed in range(4)]
    assert sum("no better than chance" in words.foresight_sentence(now) for now in noisy) >= 17
    assert not any("chance" in words.foresight_sentence(now) for now in smooth)
    assert "too little" in words.foresight_sentence(run_status(under_way(), 1))


def test_reasons_and_progress_are_true():
    project = searched(lambda point: point[0] + point[1] ** 2, 0, runs=16)
    now, losses = run_status(project, 8), project.table.numbers("loss-")
    near = [one.near for one in now.suggestions if one.near is not None]
    assert near and (losses[near] <= np.sort(losses)[4]).all()
    assert all(one.near is None for one in run_status(lab(), 8).suggestions)
    assert course(project.table, now).best.tolist() == pd.Series(losses[now.book.rows(DONE)]).cummin().tolist()


def test_a_result_far_from_all_others_is_named():
    record(project := lab(), {row: result(10 + row, 900 + 7 * row) for row in range(8)})
    assert words.stray_sentence(project.table, run_status(project, 0)) == ""
    record(project, {4: result(14, 93149)})
    assert words.stray_sentence(project.table, run_status(project, 0)).startswith("In row 4, cost- = 93149 lies far")


def test_a_change_of_status_says_what_it_erased_or_could_not_do():
    before = (project := under_way()).table
    states = {3: UNTRIED, 21: UNTRIED, 20: DONE, 7: DONE}
    record(project, entries := {row: Entry(state=state) for row, state in states.items()})
    assert words.status_sentences(before, project.table, entries) == [
        "Put back row 3, which had strength+ = 10; cost- = 1.5.",
        "A run is done once it has every goal, and row 20 lacks strength+, cost-.",
    ]


def test_the_estimate_for_many_goals_follows_the_hypervolume():
    costs, counts = np.random.default_rng(0).random((40, 5)), np.array([5, 15, 40])
    exact, estimate = np.array([moocore.hypervolume(costs[:n], ref=[1.1] * 5) for n in counts]), covered(costs, counts)
    assert estimate / estimate[-1] == pytest.approx(exact / exact[-1], abs=0.1)


def test_candidates_are_every_combination_or_an_even_spread():
    goals = [("yield", "maximize")]
    grid = candidates([("a", "0.1 to 0.3 by 0.1"), ("b", "oak, ash"), ("c", "1,5; 2")], goals)
    assert set(grid.frame[["a", "b", "c"]].itertuples(index=False, name=None)) == {
        (a, b, c) for a in (0.1, 0.2, 0.3) for b in ("oak", "ash") for c in (1.5, 2)
    }
    spread = candidates([("t", "-50 to 50"), ("rate", "0.0001 to 1 log"), ("n", "1 to 4 by 1")], goals, 400).frame
    assert len(spread.drop_duplicates()) == 400 and spread["yield"].isna().all()
    for values, ends in ((spread.t, (-50, 50)), (np.log10(spread.rate), (-4, 0)), (spread.n, (0.5, 4.5))):
        assert np.histogram(values, 4, ends)[0] == pytest.approx(100, abs=5)


@pytest.mark.parametrize("values", ["", "7", "5 to 1", "1 to 5 by 0", "1 to 5 by 9", "0 to 1 log", "1 to 2, 4", "a, a"])
def test_values_that_make_no_sense_are_refused_by_name(values):
    with pytest.raises(TableError, match="“heat”"):
        candidates([("heat", values)], [("yield", "maximize")])


def test_the_game_hides_its_answers_and_scores_by_them():
    project, answers = Project(load_sample("bread")), bread.baked()
    assert np.isnan(Project.open(project.to_bytes()).table.goal_matrix()).all()
    G = answers.goal_matrix()
    ranked = np.argsort((((G - G.min(axis=0)) / np.ptp(G, axis=0)) ** 2).sum(axis=1), kind="stable")
    reveal(project, answers, ranked[-RUNS + 1 :].tolist())
    assert "behind the search" in words.contest_title(contest(project, answers, run_status(project, 0)))
    reveal(project, answers, [ranked[0]])
    scores = contest(project, answers, run_status(project, 0))
    assert scores.player[-1] == 1 and scores.search[-1] < scores.chance[-1]
    assert "the search wins" not in words.contest_title(scores)
    assert np.isfinite(project.table.goal_matrix()).all(axis=1).sum() == RUNS


def test_a_week_on_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lab.csv").write_text(CSV.replace("strength+", "strength"))

    def next_rows(*arguments):
        done = CliRunner().invoke(app, ["next", *arguments], catch_exceptions=False)
        return [int(line.split()[1].rstrip(":")) for line in done.stdout.splitlines()]

    first = next_rows("lab.csv", "--maximize", "strength", "-n", "4", "-o", "monday.csv")
    frame = pd.read_csv("monday.csv")
    assert sorted(first) == frame[ROW][frame[STATUS] == UNDER_WAY].tolist() and len(first) == 4
    fill(fill(frame, first[0], 5, 6), first[1], 7, 8).to_csv("monday.csv", index=False)
    second = next_rows("monday.csv", "-n", "3", "-o", "lab.chunkviz")
    assert len({*first, *second}) == 7
    fill(frame, second[0], 1, 1).to_csv("friday.csv", index=False)
    assert next_rows("lab.chunkviz", "--results", "friday.csv", "-n", "0", "-o", "lab.chunkviz") == []
    assert ledger(Project.open("lab.chunkviz")).rows(DONE).tolist() == [*first[:2], second[0]]


def test_every_budget_reads_the_same_searches(monkeypatch):
    study, asked, ask = Study(load_sample("cars")), [], Search.ask
    monkeypatch.setattr(Search, "ask", lambda self: asked.append(1) or ask(self))
    runs = [budget.run(study, allowed, 0, "guided") for allowed in (20, 5, 32, 50, 33, 64)]
    assert len(asked) == 64
    assert all(run.rows.tolist() == runs[-1].rows[: len(run.rows)].tolist() for run in runs)
    G = study.goals().values
    distances = np.linalg.norm(
        (G - np.nanmin(G[budget.pool(study)], axis=0)) / np.ptp(G[budget.pool(study)], axis=0), axis=1
    )
    assert runs[0].best[-1] == runs[0].rows[distances[runs[0].rows].argmin()]
    assert runs[0].place == 1 + (distances < distances[runs[0].best[-1]]).sum()
