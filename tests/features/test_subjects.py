"""What people write about, also in a file of several languages."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from chunkviz import Project
from chunkviz.tables.showing import first_clauses
from chunkviz.tables.text import languages
from chunkviz.tables.text.column import Texts
from tests.helpers.customer_messages import messages
from tests.helpers.pages import opened, press, text, visit


def mixed(*names):
    frames = [messages(name, 200).assign(language=name) for name in names]
    return pd.concat(frames, ignore_index=True)


def test_the_question_groups_the_texts_alone_in_one_step():
    frame, rng = mixed("English", "German")[["message"]], np.random.default_rng(0)
    frame = frame.assign(channel=rng.choice(["mail", "web", "phone"], 400), paid=rng.choice(["yes", "no"], 400))
    app = opened(frame.to_csv(index=False), "data")
    press(app, next(button.label for button in app.button if "writing about" in button.label))
    said = text(visit(app, "groups", sample="upload"))
    assert "grouped by 1 column" in said and "texts in “message” alone" in said
    said = text(press(app, next(button.label for button in app.button if button.label.startswith("Undo"))))
    assert "grouped by 3 columns" in said and "“message” alone" not in said
    assert "grouped by 1 column" in text(press(app, "Group by the texts alone"))


def test_subjects_part_the_texts_and_no_function_word_tells():
    frame = mixed("English", "German")
    project = Project(frame[["message"]])
    assert adjusted_rand_score(frame["topic!"] + frame["language"], project.groups) > 0.8
    words = {word.lower() for word in project.table.texts("message").words}
    assert {"battery", "akku"} <= words and not words & {"the", "my", "too", "am", "die", "und", "mein", "für", "wurde"}
    matrix, is_german = project.table.decision_matrix(), frame["language"] == "German"
    assert np.square(matrix[is_german].mean(axis=0) - matrix.mean(axis=0)).sum() < 0.05 * matrix.var(axis=0).sum()


def test_languages_are_told_from_the_data_without_the_lists(monkeypatch):
    monkeypatch.setattr(languages, "_LISTS", [frozenset()])
    words = set(Texts.of(mixed("German", "Russian", "English", "Chinese")["message"]).words)
    assert {"battery", "Akku", "батарея", "电池"} <= words and not words & {"the", "und", "ich", "что", "我的"}


@pytest.mark.parametrize(
    "patterns",
    [
        ("My parcel is late by {} whole days", "The app crashes at login since update {}"),
        ("Paketti saapui taas {} päivää liian myöhään", "Sovellus kaatuu heti kun avaan version {}"),
    ],
)
def test_subjects_that_share_no_words_are_not_taken_for_languages(patterns):
    texts = Texts.of(pd.Series([pattern.format(number) for pattern in patterns for number in range(40)]))
    places = np.array([texts.component(at) for at in range(texts.width)]).T
    assert np.square(places[:40].mean(axis=0) - places.mean(axis=0)).sum() > 0.8 * places.var(axis=0).sum()


def test_a_list_holds_only_in_its_own_language():
    said = ["The plants die in the frost", "I was charged for it twice", "My parcel is not here", "The app is so slow"]
    assert "die" in Texts.of(pd.Series([f"{one} {number}" for one in said for number in range(20)])).words


@pytest.mark.parametrize("most", [26, 32, 44])
@pytest.mark.parametrize("more", ["", ", high pay"])
def test_a_shortened_name_keeps_its_answer(most, more):
    short = first_clauses(f"nearer Strongly disagree on 4 of 5 questions{more}", most)
    assert short.startswith("nearer Strongly disagree") and len(short) <= most
