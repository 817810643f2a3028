"""What one cell or row looks like, loosely, for telling data from what surrounds it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from statistics import median

from chunkviz.tables.parse.dates import DATE_LIKE
from chunkviz.tables.parse.measures import DURATION
from chunkviz.tables.parse.numerals import EXCUSE, GAP, LOOKS_NUMERIC

Row = Sequence[str]

TOP_ROWS = 100
"""A table is judged on so many."""
ROW_NOUNS = (
    "row|line|record|entry|item|case|obs|observation|sample|instance|trial|run|experiment|job|subject|iter|iteration"
    "|participant|respondent|patient|student|pupil|candidate|customer|client|person|roll|config"
)
REMARK = re.compile(
    r'(?i)"?(#+ |##|#[a-z]+:|//|\*+ ?\w+ (?-i:[a-z\d])|\*\*+ |(source|note|quelle|legend)s? ?:|©|copyright '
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


class Body:
    """What a table's columns usually hold, judged on the later of some rows."""

    def __init__(self, rows: Sequence[Row]) -> None:
        fullest = max(map(filled, rows))
        self.rows = [row for row in rows if 2 * filled(row) > fullest or any(map(is_value, row[1:]))]
        self.width = int(median(map(filled, rows[len(rows) // 2 :])))
        later = self.rows[len(self.rows) // 3 :][-30:] if len(self.rows) > 2 else self.rows[-1:]
        self.forms = {at: usual for at, cells in enumerate(zip(*later, strict=True)) if (usual := _usual_form(cells))}
        self.values = [column for column, usual in self.forms.items() if usual != "word"]
        self.words = [column for column, usual in self.forms.items() if usual == "word"]
        self.corner = min(self.forms, default=0)

    def fitting(self, row: Row) -> list[int]:
        """The columns of values in which this row has one."""
        return [column for column in self.values if form(row[column]) in ("number", self.forms[column])]

    def odd(self, row: Row) -> list[str]:
        """What this row has in place of values."""
        return [row[column] for column in self.values if form(row[column]) not in ("gap", "number", self.forms[column])]


def _usual_form(cells: Sequence[str]) -> str | None:
    seen = Counter(form(cell) for cell in cells if form(cell) != "word" or not is_excuse(cell))
    _, words = seen.pop("gap", 0), seen.pop("word", 0)
    return "word" if words > seen.total() else max(seen, key=seen.__getitem__, default=None)
