"""What one cell or row looks like, loosely, for telling data from what surrounds it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from chunkviz.tables.read.dates import DATE_LIKE
from chunkviz.tables.read.measures import DURATION
from chunkviz.tables.read.numerals import EXCUSE, GAP, LOOKS_NUMERIC

Row = Sequence[str]

REMARK = re.compile(
    r'(?i)"?(#+ |##|#[a-z]+:|//|\*+ ?\w+ \w|(source|note|quelle|legend)s? ?:|©|copyright '
    r"|(generated|exported|printed|downloaded|created|updated)( (on|at|by|from) | ?:| \d)|\(\d+ rows?( affected)?\))"
)
_MEASURE = re.compile(rf"[<>≤≥~]=? ?[\d.,]+|-?[\d.,]+( ?[a-zµ°*/]{{1,7}}| [A-Z]\w?\w?)|{DURATION}")


@lru_cache(maxsize=4096)
def form(cell: str) -> str:
    """gap, number, date, measure or word."""
    if re.match(GAP, cell):
        return "gap"
    if len(cell) > 64:
        return "word"
    if DATE_LIKE.match(cell):
        return "date"
    return "number" if LOOKS_NUMERIC.fullmatch(cell) else "measure" if _MEASURE.fullmatch(cell) else "word"


def is_value(cell: str) -> bool:
    return form(cell) not in ("gap", "word")


def is_excuse(cell: str) -> bool:
    return re.match(EXCUSE, cell) is not None


def filled(row: Row) -> int:
    return sum(map(bool, row))


def column_forms(rows: Sequence[Row]) -> dict[int, str]:
    """The usual form of each column that holds anything, judged on the later rows."""
    fullest = max(map(filled, rows))
    body = [row for row in rows if 2 * filled(row) > fullest or any(map(is_value, row[1:]))]
    body = body[len(body) // 3 :][-30:] if len(body) > 2 else body[-1:]
    forms = {}
    for at, cells in enumerate(zip(*body, strict=True)):
        seen = Counter(form(cell) for cell in cells if form(cell) != "gap" and not is_excuse(cell))
        words = seen.pop("word", 0)
        if seen or words:
            forms[at] = seen.most_common(1)[0][0] if seen.total() >= words else "word"
    return forms
