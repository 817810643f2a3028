"""Numbers that come with something: a unit, a flag, a limit such as <0.01, or the parts of a duration."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from chunkviz.common import Array
from chunkviz.tables.errors import quoted
from chunkviz.tables.parse.numerals import EXCUSE, either_mark, matches, narrowed, read_numbers, units
from chunkviz.tables.parse.units import MULTIPLES, TIME_UNIT, UNIT, NamedUnit, factor, in_multiples, symbol

Read = tuple[Array, str]
"""The numbers, and what to say of them."""

_LIKE_A_UNIT = rf" *({UNIT})| +([a-zµ°].*|[A-Z]{{1,3}}|.*/.*)"
_CLOCK = r"\d+:\d\d(:\d\d)?(\.\d+)?"
_TIME_OF_DAY = r"^(([01]?\d|2[0-4])(:\d\d){2}|\d+:\d\d)(\.\d+)?$"
DURATION = rf"(-?\d+ days?,? \+?)?{_CLOCK}|\d+-\d\d(:\d\d){{2}}|(\d[\d.]* ?({TIME_UNIT}) ?)+|P(\d+D)?T([\d.]+[HMS])+"
_PARTS = (
    r"^(?P<bound>[<>≤≥~≈]=?)? *(?P<number>[-+−(]?[$€£]?[.,]?\d(?:[\d.,']| \d)*(?:[eE][-+]?\d+)?(?: ?[%€)])?)"
    r"(?P<suffix> *(?:cu|sq) [\pL]+| *[\pL°*†(\[]\S{0,11}| *[*†]+| *(?:±|\+/-|/) *[\d.,]+)?$"
)
_TO_TIMEDELTA = (r"^(\d+:\d\d(\.\d+)?)$", r"0:\1"), ("µ", "u"), ("weeks?", "W"), (r"^(\d+)-", r"\1 days ")
_FLAG = r" +[bcdefnprsuz]{1,3}| *[*†]+| *\([a-z]\)| *\[[\pL\d]\]"
_SPREAD = r" *(±|\+/-).*| +\([\d.,]+\)"
_BELIED = 4
"""A name is wrong about the unit if this many times as many cells cannot be converted to it as can."""
TRUTH = dict.fromkeys(["true", "yes", "y", "t", "wahr"], 1.0) | dict.fromkeys(["false", "no", "n", "f", "falsch"], 0.0)


def leading_numbers(cells: pa.Array | Sequence[str], mark: str) -> Array:
    """Each cell's number, whatever unit or spread follows it."""
    texts = pa.array(cells, pa.string())
    bare = pc.replace_substring_regex(texts, narrowed(r"(\d) ?([\pL]+|±.*) *$", texts), r"\1")
    return read_numbers(bare, mark)


def number_parts(cells: pa.Array) -> pa.Array:
    """Each cell without the limit before its number, or the unit or flag after it."""
    parts = pc.coalesce(pc.struct_field(pc.extract_regex(cells, narrowed(_PARTS, cells)), "number"), cells)
    return pc.if_else(np.isnan(either_mark(cells)), parts, cells)


class Measures:
    """Those of a column's spellings that are not plain numbers.

    `uses` counts each one's rows, and `bare` the rows with a plain number. With `must`, the column is meant as
    numbers, so 1:30 and TRUE are too.
    """

    def __init__(self, cells: pa.Array, uses: Array, bare: int, mark: str, must: bool) -> None:
        self.cells, self.uses, self.bare, self.must = cells, uses, bare, must
        parts = pc.extract_regex(cells, narrowed(_PARTS, cells))
        number, suffix = (pc.struct_field(parts, part).fill_null("") for part in ("number", "suffix"))
        found, self.suffixes = read_numbers(number, mark), suffix.to_pandas()
        self.found = np.where(np.isnan(found), either_mark(number), found)
        is_unit = _are(self.suffixes, r" *[\pL°/].*" if must else _LIKE_A_UNIT)
        self.units = _singular(self.suffixes.where(is_unit & ~_are(self.suffixes, "(?i) *[ap]m")).str.strip())
        self.counts = pd.Series(uses).groupby(self.units).sum()
        self.usual, self.most = str(self.counts.idxmax() if len(self.counts) else ""), int(max(self.counts, default=0))
        self.has_unit = self.units.notna().to_numpy() & ~np.isnan(self.found)
        self.unit = ""
        """What `read` gave its numbers in."""

    @property
    def sign(self) -> str:
        """The currency of cells such as $8m."""
        return next(iter(units(self.cells.filter(self.suffixes.isin([*MULTIPLES, "m"]).to_numpy()))), "")

    def read(self) -> Read:
        return self._durations() or self._answers() or self._multiples() or self._in_one_unit() or self._flagged()

    def likeliest_unit(self) -> str:
        """For a column that has none yet."""
        is_flag = _are(self.suffixes, _FLAG) & ~_are(self.suffixes.str.strip(), UNIT)
        named = self.units[self.has_unit & ~is_flag & ~self.suffixes.isin(MULTIPLES)]
        if len(named):
            return str(named.mode()[0])
        return "s" if self._times()[1].any() else ""

    def hinted_unit(self, named: NamedUnit, bare: int) -> str:
        """The name's hint, if cells convert to it, or if it is all that is known of the `bare` rows, which are most."""
        if not named.hint or not self.has_unit.any():
            return ""
        has_other = named.is_bracketed and bare > self.uses[self.has_unit].sum() and self.likeliest_unit()
        converts = self.in_unit(named.hint, is_money=False)[1] & self.has_unit
        is_alike = symbol(self.usual).strip("°") == named.hint  # as °C under `temp (C)`
        return named.hint if converts.any() or (has_other and not is_alike) else ""

    def read_as_named(self, named: NamedUnit, own: Array) -> Read:
        """`read`, in the unit of the column's name, unless nearly every cell belies it. `own` are the bare numbers."""
        values, said = self.read()
        has_words = self.has_unit | self.suffixes.isin([*MULTIPLES, "m"]).to_numpy()
        if not (self.unit or has_words.any()):
            return values, said
        if not (unit := named.unit or self.hinted_unit(named, self.bare)) and not named.sign:
            return values, said
        converted, is_sure = self.in_unit(unit, named.sign not in ("", "%") or unit in MULTIPLES, own)
        is_read = ~np.isnan(converted)
        if self.uses[has_words & ~is_read].sum() > _BELIED * (self.bare + self.uses[is_read].sum()):
            return values, said
        self.unit = unit
        if not is_read.any():
            return converted, ""
        shown = np.where(is_sure & (converted != self.found), converted, np.nan)
        example = self._example(converted if np.isnan(shown).all() else shown, "as")
        return converted, f"read the numbers in {quoted(unit or named.sign)}, as its name says: {example}"

    def in_unit(self, unit: str, is_money: bool, own: Array | None = None) -> tuple[Array, Array]:
        """The numbers in a unit that is settled, or NaN; and which were in that unit, or in one of its family.

        `own` are the column's other numbers.
        Both results are (cells,).
        """
        suffixes, multiples = self.suffixes.str.strip(), MULTIPLES | ({"m": 1e6} if is_money else {})
        if unit in multiples or not unit:
            values = self.found * suffixes.map(multiples).to_numpy(float) / multiples.get(unit, 1)
            amounts = in_multiples(self.found, multiples.get(unit, 1), np.empty(0) if own is None else own)
            values = np.where((suffixes == "") & matches(self.cells, "[$€£]"), amounts, values)
        else:
            factors = {other: factor(other, unit) for other in suffixes.unique()}
            factors |= {} if unit.lower().startswith("k") else {"k": MULTIPLES["k"]}  # 5k may be 5 km
            values = self.found * suffixes.map(factors).to_numpy(float)
        if unit != "m" and re.fullmatch(TIME_UNIT, unit):  # m is likelier to be metres
            plain, is_time = self._times()
            if unit.startswith("h"):  # among hours, 1:30 is not a minute and a half
                plain = plain.str.replace(r"^(\d+:\d\d)$", r"\1:00", regex=True)
            seconds = self._in_seconds(plain.where(is_time))
            one = 1e-9 if unit == "ns" else _seconds(pd.Series([f"1 {unit}"]))[0]
            values = np.where(np.isnan(values), seconds / one, values)
        is_sure = ~np.isnan(values) & ~matches(self.cells, "^[<>≤≥~≈]")
        is_flag = _are(self.suffixes, f"{_FLAG}|{_SPREAD}|") & ~_are(suffixes, UNIT)
        values = np.where(np.isnan(values) & is_flag, self.found, values)
        return np.array([float(f"{value:.15g}") for value in values]), is_sure  # 4.1 kg is not 4099.999… g

    def _times(self) -> tuple[pd.Series, Array]:
        """The cells with their numbers written plainly, and which of them are durations."""
        plain = self.cells.to_pandas().mask(self.has_unit, pd.Series(self.found).astype("str") + self.suffixes)
        return plain, matches(pa.array(plain.fillna(""), pa.string()), f"^({DURATION})$")

    def _in_seconds(self, times: pd.Series) -> Array:
        return np.where(self.units == "ns", self.found / 1e9, _seconds(times))  # pandas rounds ns

    def _durations(self) -> Read | None:
        plain, is_time = self._times()
        is_sure = self.must or (is_time & ~matches(self.cells, _TIME_OF_DAY)).any()
        others = max(self.most, self.bare * (not self.must), 10 * self.uses[self.has_unit & ~is_time].sum())
        if not is_sure or self.uses[is_time].sum() <= others:
            return None
        seconds, self.unit = self._in_seconds(plain.where(is_time)), "s"
        if self.bare and self.usual and (one := _seconds(pd.Series([f"1 {self.usual}"]))[0]) > 0:
            self.unit = "min" if self.usual == "m" else self.usual
            return (seconds / one).round(9), f"read the numbers in {quoted(self.usual)}"  # as the bare ones are
        return seconds, f"read durations in seconds: {self._example(seconds, 'is')}"

    def _answers(self) -> Read | None:
        """Among other words, as in grades from A to F, an F is not false."""
        truth = self.cells.to_pandas().str.lower().map(TRUTH).to_numpy(float)
        known, others = self.uses[truth >= 0].sum(), self.uses[np.isnan(truth) & ~matches(self.cells, EXCUSE)].sum()
        if self.must and not self.bare and known > others and (not others or {0, 1} <= set(truth)):
            return truth, "read yes or true as 1, and no or false as 0"
        return None

    def _multiples(self) -> Read | None:
        """300K may be a temperature, and 2M a concentration, so it takes some other sign."""
        is_money = matches(self.cells, "[$€£]").all()
        factors = self.suffixes.map(MULTIPLES | ({"m": 1e6} if is_money else {}))
        is_meant = self.must or is_money or (self.suffixes == "k").any()
        if is_meant and (self.bare or factors.nunique() > 1) and 2 * factors.count() > (self.suffixes != "").sum():
            return self.found * factors.to_numpy(float), "read k as thousands, M as millions and bn as billions"
        return None

    def _in_one_unit(self) -> Read | None:
        """18/20 beside 15/20 is a mark out of 20, but a lone 1/2 is not."""
        unit, most, bare = self.usual, self.most, self.bare
        factors = pd.Series({other: factor(other, unit) for other in self.counts.index}, dtype=float)
        is_usual = most > max(bare, unit.startswith("/")) or (len(unit) > 1 and re.fullmatch(UNIT, unit))
        if not is_usual or self.counts[factors.isna()].sum() > most / 10 or (bare and unit in MULTIPLES):
            return None
        values, self.unit = self.found * self.units.map(factors).where(self.suffixes != "", 1).to_numpy(float), unit
        return values, f"read the numbers in {quoted(unit)}" if most >= bare else f"read {self._example(values, 'as')}"

    def _flagged(self) -> Read:
        is_flag = _are(self.suffixes, f"{_FLAG}|{_SPREAD}|")
        values = np.where(is_flag & ((self.bare > 0) | (self.must & ~self.has_unit)), self.found, np.nan)
        return values, "" if np.isnan(values).all() else f"read cells such as {self._example(values, 'as')}"

    def _example(self, values: Array, word: str) -> str:
        at = int(np.isnan(values).argmin())
        return f"{quoted(self.cells[at])} {word} {values[at]:g}"


def _are(texts: pd.Series, pattern: str) -> Array:
    """Which match it whole. pandas' own `fullmatch` would parse the pattern in Python at every call."""
    return matches(pa.array(texts, pa.string()), f"^(?:{pattern})$")


def _singular(names: pd.Series) -> pd.Series:
    return names.str.replace(r"^([a-z]{2,})s$", r"\1", regex=True)


def _seconds(times: pd.Series) -> Array:
    for pattern, replacement in _TO_TIMEDELTA:
        times = times.str.replace(pattern, replacement, regex=True)
    return np.asarray(pd.to_timedelta(times, errors="coerce").dt.total_seconds())
