"""Numbers as people write them: decimal and thousands marks, currency and percent signs, gaps."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from chunkviz.common import Array
from chunkviz.tables.errors import TableError, quoted
from chunkviz.tables.reading import Note, Question

OTHER_MARK = {".": ",", ",": "."}

GAP = (
    r"(?i)^(|:|\?+|-+|–|—|\.{1,3}|…|n/?a|n\.a\.?|n\.?d\.?|k\.a\.|nan|<na>|null|\\n|none|nil|missing|unknown"
    r"|#(div/0!|n/a|nv|name\?|null!|num!|ref!|value!|wert!|spill!|calc!|#+))$"
)
EXCUSE = (
    r"(?i:^(abs(ent)?\.?|excused|exempt|ill|sick|away|withdr[ae]wn?|dropped( out)?|left|late|incomplete|dn[fs]|tb[acd]"
    r"|pending|running|failed|error|crash(ed)?|oom|killed|diverged|time ?out|skipped|refused|no (data|show|answer)"
    r"|not \w+|did not \w+|krank|fehlt|entschuldigt)$)"
)
"""Words that say why a value is missing."""
_SPACES = " \u00a0\u202f\u2009"
SIGN = r"(?:US|[ACR])?[$€£¥₹₩₽₺%]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł|Kč"
LOOKS_NUMERIC = re.compile(rf"[-+−–(\s]*({SIGN})?[-+−–(\s]*[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?\s*({SIGN})?[)-]?")
_SAMPLE_CELLS, _SAMPLE_COLUMNS = 20_000, 100


def _pattern(mark: str) -> str:
    point, group = re.escape(mark), f"[{OTHER_MARK[mark]}'’{_SPACES}]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}})"
    return rf"^[-+]?(({whole}({point}\d*)?|{point}\d+)([eE][-+]?\d+)?|(?i:inf|infinity))$"


def narrowed(pattern: str, cells: pa.Array) -> str:
    r"""A pattern that matches these cells alike. Any \pL in it must stand within brackets.

    Arrow compiles a pattern at every call, and the class of all letters takes it longer than most columns do.
    """
    if r"\pL" in pattern and pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        return pattern.replace(r"\pL", "A-Za-z")
    return pattern


def matches(cells: pa.Array, pattern: str) -> Array:
    return np.asarray(pc.match_substring_regex(cells, narrowed(pattern, cells)))


def signs(cells: pa.Array) -> pd.Series:
    """Each cell's currency or percent sign, or ''."""
    return pc.struct_field(pc.extract_regex(cells, f"(?P<sign>{SIGN})"), "sign").fill_null("").to_pandas()


def units(cells: pa.Array) -> list[str]:
    """The currency and percent signs in a column."""
    return sorted(set(signs(cells).unique()) - {""})


def _bare(cells: pa.Array) -> pa.Array:
    """Without unit or padding, and with any kind of minus as a leading '-'."""
    cells = pc.utf8_trim_whitespace(cells)
    if matches(cells, r"^[-+]?[\d.,]*$").all():
        return cells
    space = f"[{_SPACES}]*"
    cells = pc.utf8_normalize(pc.replace_substring_regex(cells, r"\p{No}", "?"), "NFKC")  # １２ is 12, but 2² is not 22
    for pattern, replacement in (
        ("^[−–]", "-"),
        ("∞", "inf"),
        (r"^\((.*)\)$", r"-\1"),
        (rf"^([-+]?)(?:{SIGN}){space}", r"\1"),
        (rf"{space}(?:{SIGN})$", ""),
        (r"^\((.*)\)$", r"-\1"),
        (r"^([\d.,]+)-$", r"-\1"),
    ):
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells


def read_numbers(cells: pa.Array, mark: str) -> Array:
    """Each cell's number under a decimal mark, or NaN."""
    bare = _bare(cells)
    digits = pc.if_else(pc.match_substring_regex(bare, _pattern(mark)), bare, None)
    digits = pc.replace_substring_regex(digits, f"[{OTHER_MARK[mark]}'’{_SPACES}]", "")
    return np.array(pc.replace_substring(digits, ",", ".").cast(pa.float64()))


def either_mark(cells: pa.Array) -> Array:
    point = read_numbers(cells, ".")
    return np.where(np.isnan(point), read_numbers(cells, ","), point)


def read_column(cells: pa.Array, mark: str, is_given: bool) -> tuple[Array, str]:
    """The numbers, and what to say of them. The file's mark decides, except for cells that cannot be read with it."""
    values = read_numbers(cells, mark)
    if is_given or not np.isnan(values).any():
        return values, ""
    other = read_numbers(cells, OTHER_MARK[mark])
    if not (only_other := np.isnan(values) & ~np.isnan(other)).any():
        return values, ""
    doubtful = np.flatnonzero(read_both_ways(values, other))
    if len(doubtful) and (mark in cells[doubtful[0]].as_py() or (~np.isnan(values) & np.isnan(other)).any()):
        raise doubt_about(cells[doubtful[0]].as_py())
    example, name = quoted(cells[int(only_other.argmax())]), "comma" if mark == "." else "point"
    return np.where(np.isnan(other), values, other), f"read {example} with a decimal {name}, unlike the rest"


def plain_numbers(cells: pa.Array, mark: str | None) -> Array | None:
    """The quick way, for a column that holds nothing but machine-written numbers and empty cells."""
    if not pa.types.is_string(cells.type) or mark != ".":
        return np.asarray(cells) if pa.types.is_floating(cells.type) else None
    if not matches(cells[:100], r"^[-+\d.eE]*$").all():  # a cast is slow to fail
        return None
    with suppress(pa.ArrowInvalid):
        return np.asarray(cells.cast(pa.float64()))
    with suppress(pa.ArrowInvalid):
        return np.asarray(pc.if_else(pc.equal(cells, ""), None, cells).cast(pa.float64()))
    return None


def decimal_mark(columns: Sequence[pa.Array], separator: str | None, notes: list[Note | str]) -> str:
    """The file's decimal mark. One cell that reads only one way, such as 1,5, settles those like 1,500."""
    texts = [column for column in columns if pa.types.is_string(column.type) and len(column)]
    step = max(1, sum(map(len, texts)) // _SAMPLE_CELLS)
    doubtful, looks_grouped = None, False
    some = [column[::step] for column in texts[:: 1 + len(texts) // _SAMPLE_COLUMNS]]
    for cells in (some, texts)[: 1 + (step > 1 or len(some) < len(texts))]:
        votes = dict.fromkeys(OTHER_MARK, 0)
        for column in filter(has_marks, cells):
            point, comma = (read_numbers(column, mark) for mark in ".,")
            if 2 * (~np.isnan(point) | ~np.isnan(comma)).sum() < (~matches(pc.utf8_trim_whitespace(column), GAP)).sum():
                continue  # a number in a column of words says nothing
            votes["."] += (~np.isnan(point) & np.isnan(comma)).sum()
            votes[","] += (np.isnan(point) & ~np.isnan(comma)).sum()
            if len(both := np.flatnonzero(read_both_ways(point, comma))):
                doubtful = doubtful or column[both[0]].as_py().strip()
                # With a decimal point, a program would write 1.2 beside 950, or else 950.000 beside 1.200.
                looks_grouped |= bool(matches(column, r"\.\d\d0$").any() and matches(column, r"^\d{3}$").any())
        if any(votes.values()):
            return max(votes, key=votes.__getitem__)
    if doubtful and (separator == ";" or (separator != "," and ("," in doubtful or looks_grouped))):
        raise doubt_about(doubtful)
    if doubtful:
        notes.append(f"Took the point as the decimal mark, in numbers such as {quoted(doubtful)}.")
    return "."


def read_both_ways(one: Array, other: Array) -> Array:
    """Which cells are a different number under each decimal mark."""
    return ~np.isnan(one) & ~np.isnan(other) & (one != other)


def doubt_about(cell: str) -> TableError:
    point, comma = (read_numbers(pa.array([cell]), mark)[0] for mark in ".,")
    text = f"{quoted(cell)} could be {point:g} or {comma:g}, and the file does not show which."
    sign, name = (".", "point") if "." in cell else (",", "comma")
    answers = {f"The {name} marks decimals": sign, f"The {name} marks thousands": OTHER_MARK[sign]}
    return TableError(f"{text} Set the decimal mark.", Question(text, "decimal", answers))


def has_marks(cells: pa.Array) -> bool:
    raw = np.frombuffer(cells.buffers()[2] or b"", np.uint8)
    return bool((raw == ord(".")).any() or (raw == ord(",")).any())
