"""The stamp on each line of a sheet: what the line was made from, so that what was changed on it can be told."""

import hashlib
import math
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from chunkviz.common import Array
from chunkviz.project.choices import EnteredRun, Seen
from chunkviz.tables.trials import FAILED, UNDER_WAY, UNTRIED

_LETTERS = {UNTRIED: "n", UNDER_WAY: "t", FAILED: "f"}
_STAMP = re.compile(r"(s[0-9a-f]{8})_(\d{1,18})([ntf])((?:_[0-9a-f]{4}=[^_]+)*)")


@dataclass(frozen=True)
class Stamp:
    sheet: str
    """The same on all sheets that were made from the same runs."""
    row: int
    """The line's `chunkviz row`."""
    made_from: Seen


def stamps(runs: Mapping[int, EnteredRun], ids: Array, states: Array, results: Mapping[str, Array]) -> pd.Series:
    """One for each row, such as s1a2b3c4d_7t_09af=48.0. `results` go by the goals' names as read."""
    sheet = hashlib.sha256(repr(sorted(runs.items())).encode()).hexdigest()[:8]
    texts = f"s{sheet}_" + pd.Series(ids).astype("str") + pd.Series(states).map(_LETTERS).fillna(_LETTERS[UNDER_WAY])
    for name, values in results.items():
        texts += (f"_{_key(name)}=" + pd.Series(values).astype("str")).where(np.isfinite(values), "")
    return texts


def read_stamp(cell: object, goals: list[str]) -> Stamp | None:
    """None if there is none, or it was written over."""
    if not (found := _STAMP.fullmatch(str(cell))):
        return None
    try:
        values = {part[:4]: float(part[5:]) for part in found[4].split("_")[1:]}
    except ValueError:
        return None
    state = next(state for state, letter in _LETTERS.items() if letter == found[3])
    results = {name: values[_key(name)] for name in goals if math.isfinite(values.get(_key(name), math.nan))}
    return Stamp(found[1], int(found[2]), Seen(state, results))


def _key(name: str) -> str:
    return f"{zlib.crc32(name.encode()) & 0xFFFF:04x}"
