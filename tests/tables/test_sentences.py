"""Columns of sentences: how they are told from other words, encoded, and stored."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestNeighbors

from chunkviz import Project, TableError, read_table
from chunkviz.present.records.shares import shares
from chunkviz.project import file
from chunkviz.project.choices import Choices
from chunkviz.project.original import Original, Source
from chunkviz.tables.text import column
from tests.helpers.customer_messages import LANGUAGES, messages


def beside_numbers(cells):
    return read_table(pd.DataFrame({"x": np.linspace(0, 1, len(cells)), "cell": list(cells)}))


@pytest.mark.parametrize(
    "pattern",
    [
        "Maria del Carmen {word} Lopez",
        "{word} Smith Holdings and Sons Inc.",
        "{number} rue de la {word}, Paris",
        "flat {number}, old mill lane, north {word}",
        "{number}km W of {word}, CA",
        "北京市朝阳区建国门外大街{number}号",
        "https://example.org/how-to-get-a-card/{word}?page={number}",
        "AB-{number} XK {number} ZZ 9",
        "The Return of the {word} King",
    ],
)
def test_names_codes_and_addresses_are_not_sentences(pattern):
    words = [f"B{first}{second}ton" for first in "aeiouy" for second in "bcdfghklmnprstv"]
    table = beside_numbers([pattern.format(word=word, number=at + 10) for at, word in enumerate(words)])
    assert (table.kinds["cell"], table.roles["cell"]) == ("text", "label")


def test_a_surveys_long_answers_are_categories():
    answers = ["Yes, it is very rude to do so.", "No, it is not rude at all.", "It depends on who is asking."]
    assert beside_numbers(answers * 20).kinds["cell"] == "category"


def test_remarks_on_a_few_rows_are_a_label():
    table = beside_numbers([*messages("English", 10).message, *[None] * 90])
    assert (table.kinds["cell"], table.roles["cell"]) == ("sentences", "label")


@pytest.mark.parametrize(
    ("language", "word", "stop_word"),
    list(
        zip(
            LANGUAGES,
            ["battery", "Passwort", "батарея", "电池", "รหัสผ่าน"],
            ["the", "und", "что", "我的", "ครับ"],
            strict=True,
        )
    ),
)
def test_in_any_language_texts_lie_by_topic_and_have_telling_words(language, word, stop_word):
    table = read_table(messages(language, 300))
    assert table.decisions == ["message"]
    topics, matrix = table.categories("topic!")[0], table.decision_matrix()
    assert (topics[NearestNeighbors(n_neighbors=10).fit(matrix).kneighbors()[1]] == topics[:, None]).mean() > 0.9
    assert 0 <= matrix.min() < matrix.max() <= 1
    texts = table.texts("message")
    assert word in texts.words
    assert stop_word not in texts.words
    assert (texts.has(word) == table.frame["message"].str.contains(word, case=False)).all()


def test_a_word_is_had_only_whole():
    table = beside_numbers(["My CARD is lost again.", "Please discard my cards now.", "Is this a card, or not?", None])
    assert table.texts("cell").has("card").tolist() == [True, False, True, False]


def test_sentences_weigh_as_one_column_and_take_a_weight():
    project = Project(beside_numbers(messages("English", 200).message))
    assert shares(project.study, "decisions")["cell"] == pytest.approx(0.5, abs=0.03)
    project.prepare("cell", weight=2)
    assert shares(project.study, "decisions")["cell"] == pytest.approx(0.8, abs=0.03)
    with pytest.raises(TableError, match="holds sentences"):
        project.prepare("cell", order=["a", "b"])


def test_new_rows_are_encoded_as_the_tables_own():
    table = beside_numbers([*messages("German", 80).message, None, "sehr lang " * 20_000])
    matrix, notes = table.encoder(table.decisions).encode(table.frame.iloc[::-1])
    np.testing.assert_allclose(matrix[::-1], table.decision_matrix(), atol=1e-6)
    assert len(notes) == 1
    matrix, (note,) = table.encoder(["cell"]).encode(pd.DataFrame({"cell": ["ξψζ", None, 7.5]}))
    assert (matrix == 0.5).all()
    assert "3 new rows" in note


def test_a_long_column_is_fitted_on_a_sample_and_says_so(monkeypatch):
    monkeypatch.setattr(column, "FITTED_TEXTS", 60)
    assert "sample of 60 texts" in " ".join(read_table(messages("English", 150, seed=9)).notes)
    assert not read_table(messages("English", 50, seed=9)).notes


@pytest.mark.parametrize("cells", [["!!", "--", "…"], ["all the same"] * 3, [None] * 3, ["one text", None, None]])
def test_a_column_with_no_text_to_use_says_so(cells):
    frame = pd.DataFrame({"x": [1.5, 2, 7], "cell": pd.Series(cells, dtype="str")})
    table = read_table(frame, types={"cell": "sentences"}, roles={"cell": "decision"})
    assert "has no text to use" in " ".join(table.notes)
    assert not table.matrix(["cell"]).var(axis=0).any()


@pytest.mark.parametrize("kind", ["text", "sentences"])
def test_a_stored_table_keeps_its_kinds_and_results(kind):
    table = beside_numbers(messages("English", 100).message)
    table = replace(table, kinds=table.kinds | {"cell": kind})
    opened = file.read(io.BytesIO(file.packed(Original.of(table), Choices())))[0].table
    assert opened.kinds["cell"] == kind
    assert (opened.decision_matrix() == table.decision_matrix()).all()


def test_a_plain_list_of_sentences_is_one_column_with_no_question():
    texts = messages("English", 100).message.tolist()
    table = read_table("\n".join(["complaint", *texts]).encode())
    assert table.frame["complaint"].tolist() == texts
    assert not table.questions


def test_sentences_stored_as_text_stay_so_when_the_file_is_read_again():
    data = messages("English", 100).assign(x=np.linspace(0, 1, 100)).to_csv(index=False).encode()
    earlier = Original.of(read_table(data, types={"message": "text"}), Source("t.csv", data))
    opened = file.read(io.BytesIO(file.packed(earlier, Choices())))[0]
    assert opened.source.read().table.decisions == ["x"]
