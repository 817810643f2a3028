"""No row at the top of a table is given up without a question."""

from pathlib import Path

import pytest

from chunkviz import read_table

WORDS = b"red,big,round\nblue,small,square\nred,small,round\nblue,big,square\n" * 5


def test_a_surveys_row_of_questions_is_asked_about():
    survey = Path(__file__).parent / "inputs/analysis/survey-two-row-header.csv"
    (question,) = [each for each in read_table(survey).questions if each.option == "header"]
    joined = read_table(survey, **question.answered({}, "Join it to the header"))
    assert len(joined) == 60 and list(joined.kinds)[:2] == ["RespondentID", "Do you work from home? Response"]
    skipped = read_table(survey, **question.answered({}, "Skip it"))
    assert all(each.option != "header" for each in (*joined.questions, *skipped.questions))


def test_a_first_row_of_rare_words_is_asked_about():
    (question,) = read_table(data := b"mauve,tiny,oval\n" + WORDS).questions
    assert len(read_table(data, **question.answered({}, "There is none"))) == 21


@pytest.mark.parametrize("top", [b"Colour,Size,Shape\n", b"product,size,shape\n", b"Stock list,,\nColour,Size,Shape\n"])
def test_a_plain_header_is_not(top):
    assert not read_table(top + WORDS).questions
