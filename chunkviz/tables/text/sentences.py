"""Whether a column's cells are sentences, and not names, codes or addresses."""

import re
import unicodedata

import pandas as pd

from chunkviz.tables.text.tokens import DENSE, UNSPACED

_JUDGED_CELLS, _JUDGED_LETTERS, _LEAST_SHARE = 300, 400, 0.4
_WORDS, _WORDS_WITH_A_STOP, _WORDS_WITH_A_NUMBER = 5, 3, 10
_LEAST_PLAIN = 0.5
_LETTERS_A_WORD = {DENSE: 2.2, UNSPACED: 5}
_STOP = re.compile(r"([?!。？！؟।…]|[^\W\dA-Z]{2}\.)[\"'”’)»」]*$")
"""Not the full stop of an initial, or of "St."."""
_SHORT_FORM = re.compile(r"\b[A-Z][a-z]{1,3}\.$")
_EDGES = "\"'“”‘’«»()¿¡.,;:!?…，。！？、；：،؟।"


def are_sentences(distinct: pd.Series) -> bool:
    """Each different cell counts once, so that a stock answer such as "none" hides nothing."""
    cells = distinct.iloc[:: 1 + len(distinct) // _JUDGED_CELLS].str.slice(0, _JUDGED_LETTERS).tolist()
    if len(cells) < 2:
        return False
    found = [words for cell in cells if (words := _words_in_sentence(cell))]
    # Short lines that nearly all have a number, and no stop, are addresses or the names of products.
    numbered = sum(bool(re.search(r"\d", cell)) and not _STOP.search(cell) for cell in cells)
    if numbered >= 0.8 * len(cells) and sum(found) < _WORDS_WITH_A_NUMBER * len(cells):
        return False
    return len(found) >= _LEAST_SHARE * len(cells)


def _words_in_sentence(cell: str) -> float:
    """0 if it is none. A sentence has several words, most of them made of letters and not capitalised as names are."""
    has_stop, plain = bool(_STOP.search(cell)) and not _SHORT_FORM.search(cell), 0.0
    for script, letters in _LETTERS_A_WORD.items():
        cell, count = re.subn(f"[{script}]", " ", cell)
        plain += count / letters
    words = [word for part in cell.split() if (word := part.strip(_EDGES))]
    total = plain + len(words)
    for at, word in enumerate(words):
        is_letters = all(unicodedata.category(letter)[0] in "LM" or letter in "'’-\u200c" for letter in word)
        plain += is_letters and (at == 0 or not word[0].isupper() or word == "I" or (has_stop and cell.isupper()))
    return total if total >= (_WORDS_WITH_A_STOP if has_stop else _WORDS) and plain > _LEAST_PLAIN * total else 0
