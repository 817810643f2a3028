"""No step tells its answer before its time, and a student can always see their own."""

import json
import re

import numpy as np
import pytest

from chunkviz.features.evolve.records import replay
from chunkviz.features.evolve.records.arenas import ARENAS, Side
from chunkviz.features.learn.page import picture
from chunkviz.features.learn.page.main import STEPS
from chunkviz.features.learn.records import evolving
from tests.features.learn.test_page import BLOBS, own_step, said, step, values
from tests.helpers.pages import drawn, press, start

_WRITTEN = {"text", "hovertext", "name", "ticktext", "title", "says", "key", "meaning"}


def written(part, is_shown=False):
    """Every title, label, legend entry and tooltip in a chart's data."""
    if isinstance(part, dict):
        return [text for key, inner in part.items() if key != "template" for text in written(inner, key in _WRITTEN)]
    if isinstance(part, list):
        return [text for inner in part for text in written(inner, is_shown)]
    return [part] if is_shown and isinstance(part, str) else []


@pytest.fixture
def screens(monkeypatch):
    """Those that the page has drawn."""
    seen, show = [], picture.show
    monkeypatch.setattr(picture, "show", lambda screen, *rest: (seen.append(screen), show(screen, *rest)))
    monkeypatch.setattr(evolving, "SEEDS", 2)
    return seen


def test_no_step_gives_its_answer_away(screens):
    app, questions, runs = start(), 0, 0
    for place in ("{}.{}".format(*place) for place in STEPS):
        (shown,), screen = drawn(step(app, place)), screens[-1]
        if "stage" in shown and screen.readout:
            assert (screen.readout in said(app)) == (screen.opens_at > 0), place
            assert screen.readout in said(step(app, place, at="5000")), place
        if not (quiz := screen.quiz):
            continue
        questions += 1
        words = " ".join([screen.title, said(app), *written(shown)])
        results = set(re.findall(r"\d+\.\d+%?|\d+%", quiz.because)) - set(re.findall(r"\d+\.\d+", screen.text))
        given = shown["figure"]["data"][0]["text"] if place == "6.6" else ["0%", "100%"]  # the plain bars, or ticks
        assert not (results - set(given)) & set(re.findall(r"\d+\.\d+%?|\d+%", words)), place
        named = [bool(re.search(rf"\b{re.escape(choice)}\b", words)) for choice in quiz.choices]
        assert not named[quiz.right] or sum(named) > 1 or quiz.choices[quiz.right].isdigit(), place
        assert quiz.because not in words and not app.success and not app.info, place
        if "stage" in shown:
            runs += 1
            assert shown["locked"], place
            press(app, quiz.choices[0])
            assert drawn(app)[0]["view"]["at"] == 0 and not drawn(app)[0]["locked"], place
            assert f"You chose “{quiz.choices[0]}”" in said(app) and not re.search("Right|Wrong", said(app)), place
            assert quiz.because not in said(app) and quiz.because in said(press(app, "Skip to the end")), place
        else:
            assert all(t["hoverinfo"] == "skip" and "hovertext" not in t for t in shown["figure"]["data"]), place
            assert shown["figure"] != drawn(step(app, place, answer="0"))[0]["figure"], place
    assert questions > runs > 0


def test_an_axis_leaves_room_for_every_choice():
    figure = drawn(step(start(), "8.6"))[0]["figure"]
    highest = max(values(trace["y"])[0] for trace in figure["data"])
    assert 10 ** figure["layout"]["yaxis"]["range"][1] >= 1_000 * highest


def test_a_student_finds_their_answer_on_coming_back(screens):
    app = step(start(), "1.4")
    quiz = screens[-1].quiz
    right, wrong = quiz.choices[quiz.right], quiz.choices[quiz.right - 1]
    answered = drawn(press(app, wrong))
    press(press(app, "Next"), "Back")
    assert f"✗ Wrong.** You chose “{wrong}”. **The answer: {right}.**" in said(app)
    assert drawn(app) == answered and "answer" not in app.query_params
    assert "chose" not in said(press(app, "Ask again"))
    assert f"✓ Right.** You chose “{right}”" in said(press(app, right))
    assert f"Your first answer: “{wrong}”, wrong" in said(app)
    assert "chose" not in said(press(app, "Forget my answers"))


def test_a_links_answer_is_not_called_the_students():
    assert "This link chose “A”" in said(step(start(), "1.4", answer="0"))
    words = said(step(start(), "1.4", answer="9"))
    assert "The answer: " in words and "chose" not in words and "Wrong" not in words


def test_only_a_step_that_uses_the_table_names_it_in_its_link():
    for place, uses in {"1.1": False, "3.1": True, "6.4": False, "8.1": False}.items():
        assert ("project" in own_step("only categories", place).query_params) == uses, place
        stranger = step(start(), place, own="true", sample="upload")
        assert any("only its owner" in error.value for error in stranger.error) == uses, place


def test_the_tree_grows_from_the_cut_of_chapter_3():
    def west(place, row, marks):
        trace = marks(drawn(step(app, place, start=str(row)))[0]["figure"])
        x, colours = np.round(values(trace["x"]), 4), np.array(trace["marker"]["color"])
        return {colour: sorted(x[colours == colour]) for colour in set(colours)}

    app, rows = start(), (0, int(BLOBS[:, 0].argmin()), int(BLOBS[:, 1].argmax()), 999)
    cuts = [west("3.6", row, lambda figure: figure["data"][0]) for row in rows]
    assert cuts == [west("4.1", row, lambda figure: figure["frames"][1]["data"][0]) for row in rows]
    assert len({json.dumps(cut, sort_keys=True) for cut in cuts}) > 1


@pytest.mark.parametrize(("arena", "side"), [("guns", Side("gale")), ("equal", Side("chunk", 20))])
def test_a_long_run_keeps_its_first_generations(arena, side):
    frames = replay.replay(ARENAS[arena], side, 2_500, 0).frames
    whole = replay._run(ARENAS[arena], side, 2_500, 0, 9_999, replay.no_progress).history
    assert [frame.number for frame in frames[:10]] == list(range(10)) and len(frames) < len(whole)
    for frame in frames[:12]:
        assert np.array_equal(frame.places, replay._frame(ARENAS[arena], whole[frame.number], side.method).places)
