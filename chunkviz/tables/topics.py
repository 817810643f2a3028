"""A survey's long questions and answers, without the words that add nothing beside each other."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from chunkviz.tables.orders import plain_words

_PHRASE, _LEAST_SHARING, _TELLING_LETTERS = 3, 3, 4
_NEGATION = re.compile(r"\b(not|no|never|without)\b|n't")


def short_answer(answer: str) -> str:
    """ "Yes, very rude" says no more than "very rude", and "No, not rude" no more than "not rude"."""
    return re.sub(r"(?i)^(yes, (?=(somewhat|very|slightly|extremely) )|no, (?=not ))", "", answer)


def topic(question: str, answer: str, questions: Iterable[str]) -> str:
    """Without the phrases that other questions have too, if the answer makes up for them.

    Beside "very rude", "Is it rude to bring a baby on a plane?" is "bring a baby". Beside "Yes", it stays whole.
    """
    kept, dropped = _parts(tuple(questions)).get(question, (question, ""))
    is_made_up = any(len(word) >= _TELLING_LETTERS and word in dropped for word in plain_words(answer).split())
    return kept if is_made_up else question


@lru_cache(8)
def _parts(questions: tuple[str, ...]) -> dict[str, tuple[str, str]]:
    """For each that can be cut and still be told from the others: what is kept, and the plain words that are not."""
    plain = {question: [plain_words(word) for word in question.split()] for question in questions}
    phrases = {
        q: [tuple(words[at : at + _PHRASE]) for at in range(len(words) - _PHRASE + 1)] for q, words in plain.items()
    }
    counts, parts = Counter(phrase for own in phrases.values() for phrase in set(own)), {}
    for question, own in phrases.items():
        starts = [at for at, phrase in enumerate(own) if counts[phrase] >= _LEAST_SHARING]
        shared, words = {at + step for at in starts for step in range(_PHRASE)}, question.split()
        runs = [list(run) for is_shared, run in groupby(range(len(words)), shared.__contains__) if not is_shared]
        if runs and len(runs[0]) <= 2 and len(runs) > 1 and words[runs[0][-1]].endswith(","):  # "In general,"
            del runs[0]
        if shared and runs:
            start, stop = runs[0][0], runs[-1][-1] + 1
            dropped = " ".join(plain[question][:start] + plain[question][stop:])
            if not _NEGATION.search(dropped):
                parts[question] = " ".join(words[start:stop]).rstrip("?.:,"), dropped
    uses = Counter(kept for kept, _ in parts.values())
    return {question: part for question, part in parts.items() if uses[part[0]] == 1}
