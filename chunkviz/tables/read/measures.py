"""Numbers that come with something: a unit, a flag, a limit such as <0.01, or the parts of a duration."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from chunkviz.common import Array
from chunkviz.tables.errors import quoted
from chunkviz.tables.read.numerals import EXCUSE, either_mark, matches, read_numbers

_TIME_UNIT = r"[nuµm]s|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?"
_METRIC = dict(zip([*"nµumckKMGT", ""], [1e-9, 1e-6, 1e-6, 1e-3, 0.01, 1e3, 1e3, 1e6, 1e9, 1e12, 1], strict=True))
_SIZES = {
    prefix + base: (base.lower(), factor)
    for prefix, factor in _METRIC.items()
    for base in ("g", "m", "l", "L", "B", "Hz", "W", "Wh", "V", "J", "Pa")
} | {f"{prefix}iB": ("b", 1024.0**power) for power, prefix in enumerate("KMGT", 1)}
"""Each unit's family, and its size in that family."""
_MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6, "bn": 1e9}
UNIT = rf"{_TIME_UNIT}|years?|{'|'.join(_SIZES)}|[kmgt]b|°[CF]?|[cm]?m[23²³]|px|x|mph|mpg|lbs?|oz|ft|hp|rpm|dB"
_CLOCK = r"\d+:\d\d(:\d\d)?(\.\d+)?"
_TIME_OF_DAY = r"^(([01]?\d|2[0-4])(:\d\d){2}|\d+:\d\d)(\.\d+)?$"
DURATION = rf"(-?\d+ days?,? \+?)?{_CLOCK}|\d+-\d\d(:\d\d){{2}}|(\d[\d.]* ?({_TIME_UNIT}) ?)+|P(\d+D)?T([\d.]+[HMS])+"
_PARTS = (
    r"^(?P<bound>[<>≤≥~≈]=?)? *(?P<number>[-+−(]?[$€£]?[.,]?\d(?:[\d.,']| \d)*(?:[eE][-+]?\d+)?(?: ?[%€)])?)"
    r"(?P<suffix> *[\pL°*†(\[]\S{0,11}| *[*†]+| *(?:±|\+/-|/) *[\d.,]+)?$"
)
_TO_TIMEDELTA = (r"^(\d+:\d\d(\.\d+)?)$", r"0:\1"), ("µ", "u"), ("weeks?", "W"), (r"^(\d+)-", r"\1 days ")
_FLAG = r" +[bcdefnprsuz]{1,3}| *[*†]+| *\([a-z]\)| *\[\w\]"
_SPREAD = r" *(±|\+/-).*| +\([\d.,]+\)"
_TRUTH = dict.fromkeys(["true", "yes", "y", "t", "wahr"], 1.0) | dict.fromkeys(["false", "no", "n", "f", "falsch"], 0.0)


def leading_numbers(cells: pa.Array | Sequence[str], mark: str) -> Array:
    """Each cell's number, whatever unit or spread follows it."""
    bare = pc.replace_substring_regex(pa.array(cells, pa.string()), r"(\d) ?(\pL+|±.*) *$", r"\1")
    return read_numbers(bare, mark)


def read_measures(cells: pa.Array, uses: Array, bare: int, mark: str, must: bool) -> tuple[Array, str]:
    """The numbers in those of a column's spellings that are not plain numbers, and what to say of them.

    `uses` counts each spelling's rows, and `bare` the rows with a plain number. With `must`, the column is
    meant as numbers, so 1:30 and TRUE are too.
    """
    parts = pc.extract_regex(cells, _PARTS)
    number, suffix = (pc.struct_field(parts, part).fill_null("") for part in ("number", "suffix"))
    found, suffixes = read_numbers(number, mark), suffix.to_pandas()
    found = np.where(np.isnan(found), either_mark(number), found)
    is_unit = suffixes.str.fullmatch(r" *[\pL°/].*" if must else rf" *({UNIT})| +([a-zµ°].*|[A-Z]{{1,3}}|.*/.*)")
    units = suffixes.where(is_unit & ~suffixes.str.fullmatch("(?i) *[ap]m")).str.strip()
    units = units.str.replace(r"^([a-z]{2,})s$", r"\1", regex=True)
    counts = pd.Series(uses).groupby(units).sum()
    unit, most = (counts.idxmax(), counts.max()) if len(counts) else ("", 0)
    has_unit = units.notna().to_numpy() & ~np.isnan(found)
    written = cells.to_pandas()
    plain = written.mask(has_unit, pd.Series(found).astype("str") + suffixes)  # 1,5 s as 1.5 s
    is_time = matches(pa.array(plain, pa.string()), f"^({DURATION})$")
    is_sure = must or (is_time & ~matches(cells, _TIME_OF_DAY)).any()
    if is_sure and uses[is_time].sum() > max(most, bare * (not must), 10 * uses[has_unit & ~is_time].sum()):
        seconds, at = _seconds(plain.where(is_time)), int(is_time.argmax())
        seconds = np.where(units == "ns", found / 1e9, seconds)  # pandas drops their fractions
        if bare and (one := _seconds(pd.Series([f"1 {unit}" if unit else None], dtype="str"))[0]) > 0:
            return (seconds / one).round(9), f"read the numbers in {quoted(unit)}"  # as those without a unit are
        return seconds, f"read durations in seconds: {quoted(cells[at])} is {seconds[at]:g}"
    truth = written.str.lower().map(_TRUTH)
    others = truth.isna().to_numpy() & ~matches(cells, EXCUSE)
    are_answers = (
        truth.nunique() == 2 and uses[others].sum() < uses[truth.notna()].sum() if others.any() else truth.count()
    )
    if must and not bare and are_answers:  # an F among other grades is not false
        return truth.to_numpy(float), "read yes or true as 1, and no or false as 0"
    is_money = matches(cells, "[$€£]").all()
    multiples = suffixes.map(_MULTIPLES | ({"m": 1e6} if is_money else {}))
    is_meant = must or is_money or (suffixes == "k").any()  # 300K may be a temperature, and 2M a concentration
    if is_meant and (bare or multiples.nunique() > 1) and 2 * multiples.count() > (suffixes != "").sum():
        return found * multiples.to_numpy(float), "read k as thousands, M as millions and bn as billions"
    factors = pd.Series({other: _factor(other, unit) for other in counts.index}, dtype=float)
    # 18/20 beside 15/20 is a mark out of 20, but a lone 1/2 is not.
    is_usual = most > max(bare, unit.startswith("/")) or (len(unit) > 1 and re.fullmatch(UNIT, unit))
    if most and is_usual and counts[factors.isna()].sum() <= most / 10 and not (bare and unit in _MULTIPLES):
        scale = units.map(factors).where(suffixes != "", 1).to_numpy(float)
        at = int((units == unit).argmax())  # where most cells have no unit, theirs is not known
        return (
            found * scale,
            f"read the numbers in {quoted(unit)}" if most >= bare else f"read {quoted(cells[at])} as {found[at]:g}",
        )
    is_flag = suffixes.str.fullmatch(f"{_FLAG}|{_SPREAD}|").to_numpy()
    values = np.where(is_flag & ((bare > 0) | (must & ~has_unit)), found, np.nan)
    at = int(np.isnan(values).argmin())
    return values, "" if np.isnan(values[at]) else f"read cells such as {quoted(cells[at])} as {values[at]:g}"


def _seconds(times: pd.Series) -> Array:
    for pattern, replacement in _TO_TIMEDELTA:
        times = times.str.replace(pattern, replacement, regex=True)
    return np.asarray(pd.to_timedelta(times, errors="coerce").dt.total_seconds())


def _factor(unit: str, usual: str) -> float:
    (family, size), (usual_family, usual_size) = (_SIZES.get(each, (f"{each}?", 1)) for each in (unit, usual))
    return size / usual_size if family == usual_family else np.nan
