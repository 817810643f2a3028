"""Units: how they convert, and the one that a column's name gives, as in `time (ms)` or `price ($k)`."""

import re
from dataclasses import dataclass

import numpy as np

from chunkviz.common import Array
from chunkviz.tables.parse.numerals import SIGN

TIME_UNIT = r"[nuµm]s|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?"
MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6, "bn": 1e9}
_METRIC = dict(zip([*"nµumckKMGT", ""], [1e-9, 1e-6, 1e-6, 1e-3, 0.01, 1e3, 1e3, 1e6, 1e9, 1e12, 1], strict=True))
_OTHERS = {
    "g": {"lb": 453.59237, "oz": 28.349523125, "tonne": 1e6},
    "m": {"in": 0.0254, "ft": 0.3048, "yd": 0.9144, "mi": 1609.344},
    "l": {"cc": 1e-3, "cm3": 1e-3, "cm³": 1e-3, "m3": 1e3, "m³": 1e3, "cu in": 0.016387064, "cu ft": 28.316846592},
    "m²": {"m2": 1, "m²": 1, "cm2": 1e-4, "cm²": 1e-4, "mm2": 1e-6, "mm²": 1e-6, "sq ft": 0.09290304},
    "m/s": {"m/s": 1, "km/h": 1 / 3.6, "mph": 0.44704},
    "w": {"hp": 745.69987158227},
    "pa": {"bar": 1e5, "psi": 6894.757293168},
}
_SIZES = (
    {
        prefix + base: (base.lower(), factor)
        for prefix, factor in _METRIC.items()
        for base in ("g", "m", "l", "L", "B", "Hz", "W", "Wh", "V", "J", "Pa")
    }
    | {f"{prefix}iB": ("b", 1024.0**power) for power, prefix in enumerate("KMGT", 1)}
    | {unit: (family, size) for family, sizes in _OTHERS.items() for unit, size in sizes.items()}
)
"""Each unit's family, and its size in that family."""
_WORDS = {"gram": "g", "metre": "m", "meter": "m", "litre": "L", "liter": "L", "second": "s", "sec": "s", "watt": "W"}
_SYMBOLS = {
    long + word: short + symbol
    for long, short in {"": "", "micro": "µ", "milli": "m", "centi": "c", "kilo": "k"}.items()
    for word, symbol in _WORDS.items()
} | {"msec": "ms", "inch": "in", "inches": "in", "feet": "ft", "mile": "mi", "pound": "lb", "ounce": "oz", "kg": "kg"}
UNIT = rf"{TIME_UNIT}|years?|{'|'.join(_SIZES)}|[kmgt]b|°[CF]?|[cm]?m[23²³]|px|x|mpg|lbs|rpm|dB"

_SAME_SIGNS = {"US$": "$", "USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "CAD": "C$", "AUD": "A$"}
_SHORT_SIGNS = {"C$": "$", "A$": "$", "R$": "$", "PLN": "zł"} | dict.fromkeys(["SEK", "NOK", "DKK"], "kr")
_MULTIPLE_WORDS = {"k": "k|K|'?000s?|[Tt]housands?", "M": "m|M|mn|MM|[Mm]illions?", "bn": "bn?|B|[Bb]illions?"}
_END = r" ?[-+]?$"
_IN_BRACKETS = re.compile(rf"[(\[] *(?:in (?=\S))?([^()\[\]]{{1,20}}?) *[)\]]{_END}")
_LAST_WORD = re.compile(rf"(?:([_ ,])([^\W_]+|°[CF]|[$€£][kKmM]?)|(%)){_END}")


@dataclass(frozen=True)
class NamedUnit:
    """What a column's name says that its numbers count."""

    unit: str = ""
    sign: str = ""
    """A currency or percent sign."""
    hint: str = ""
    """What may be a unit or may not, as in `mass_g` or `volume (firkins)`."""
    is_bracketed: bool = False


def named_unit(name: str) -> NamedUnit:
    if found := _IN_BRACKETS.search(name):
        hint = found[1] if re.fullmatch(r"[^\W\d_][^\d]*", found[1]) else ""
        return _known(found[1]) or NamedUnit(hint=hint, is_bracketed=True)
    if not (found := _LAST_WORD.search(name)):
        return NamedUnit()
    known = _known(word := found[2] or found[3]) or NamedUnit()
    is_sure = known.sign or (found[1] == "_" and len(word) > 1 and word != "in")
    return known if is_sure else NamedUnit(hint=known.unit)


def _known(text: str) -> NamedUnit | None:
    if re.fullmatch(UNIT, unit := symbol(text)):
        return NamedUnit(text if re.fullmatch(UNIT, text) else unit)
    if re.fullmatch(TIME_UNIT, text.lower()) and len(text) > 1:
        return NamedUnit(text.lower())
    found = re.search(SIGN, text.upper() if len(text) == 3 and text.isalpha() else text)
    sign, rest = (found[0], (text[: found.start()] + text[found.end() :]).strip(" ,")) if found else ("", text)
    if sign and (not rest or rest.startswith(("/", "per "))):
        return NamedUnit(sign=sign)
    if sign or rest not in ("K", "M", "B", "b", "MM"):  # alone, these may be kelvins, moles or bytes
        for multiple, words in _MULTIPLE_WORDS.items():
            if re.fullmatch(words, rest):
                return NamedUnit(multiple, sign)
    return NamedUnit(text) if re.fullmatch(rf"({UNIT})/\w+", text) else None


def symbol(unit: str) -> str:
    """kg for Kilograms, and lb for lbs."""
    word = re.sub(r"^([a-z]{2,})s$", r"\1", unit.lower())
    return _SYMBOLS.get(unit.lower()) or _SYMBOLS.get(word) or (word if unit.islower() else unit)


def factor(unit: str, wanted: str) -> float:
    """How many of `wanted` make one `unit`; NaN if they measure different things."""
    (family, size), (wanted_family, wanted_size) = (
        _SIZES.get(symbol(each), (f"{symbol(each)}?", 1)) for each in (unit, wanted)
    )
    return size / wanted_size if family == wanted_family else np.nan


def is_same_sign(one: str, other: str) -> bool:
    """$ may stand for any dollar, and kr for any crown."""
    one, other = (_SAME_SIGNS.get(sign, sign).rstrip(".") for sign in (one, other))
    return one == other or _SHORT_SIGNS.get(one) == other or _SHORT_SIGNS.get(other) == one


def in_multiples(amounts: Array, multiple: float, own: Array) -> Array:
    """For a column that counts thousands, $300 and $300,000 both mean 300: each is read as the nearer to `own`."""
    sizes = np.abs(own[np.isfinite(own) & (own != 0)])
    usual = np.median(sizes) if len(sizes) else multiple**0.5
    return np.where(np.abs(amounts) >= usual * multiple**0.5, amounts / multiple, amounts)
