"""Whether two columns are a longitude and a latitude, and how to draw them to scale."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from chunkviz.common import Array
from chunkviz.project.study import sample_of
from chunkviz.tables.cycles import opening, unrolled
from chunkviz.tables.table import Table

# "Länge" and "Breite", or "długość" and "szerokość", are also a box's sides, so they count only with "geo".
_LONGITUDE = re.compile(
    r"\b(lon|long|lng|lons|lngs|boylam)\b|longitud|langengrad|lengtegraad|l(ae|e|æ)ngde?grad|laengengrad|pituusaste"
    r"|долгота|довгота|经度|經度|経度|경도|(?=.*(geo|zemepis)).*(lange|laenge|dlugosc|długosc|delka)"
)
_LATITUDE = re.compile(
    r"\b(lat|lats|enlem)\b|latitud|breitengrad|breedtegraad|breddegrad|leveysaste"
    r"|широта|纬度|緯度|위도|(?=.*(geo|zemepis)).*(breite|szerokosc|sirka)"
)
_LEAST_IN_RANGE = 0.9
"""The others are codes for a place that is not known, such as -999."""
_FARTHEST_NORTH = 80.0
"""Nearer a pole, a degree of longitude shrinks to nothing."""
_SAMPLE, _MOST_TRIED = 20_000, 40


@dataclass(frozen=True, eq=False)
class Compass:
    longitude: str
    latitude: str
    stretch: float
    """The length of a degree of latitude over one of longitude, at the rows' middle latitude."""
    longitudes: Array
    """Every row's, cut where rows are fewest: beside 179, -179 becomes 181. NaN for what is no longitude. (rows,)."""
    latitudes: Array
    """Every row's; NaN for what is no latitude. (rows,)."""


def compass(table: Table, first: str, second: str) -> Compass | None:
    """None unless the names say so, in either order, and the values agree."""
    if first == second or any(table.kinds[name] != "number" for name in (first, second)):
        return None
    pairs = [pair for pair in ((first, second), (second, first)) if _are_named(*pair)]
    if len(pairs) != 1:
        return None
    longitude, latitude = pairs[0]
    east, north = _within(table.numbers(longitude), -180, 360), _within(table.numbers(latitude), -90, 90)
    if east is None or north is None:
        return None
    middle = min(abs(float(np.median(_known(north)))), _FARTHEST_NORTH)
    return Compass(longitude, latitude, float(1 / np.cos(np.radians(middle))), _together(east), north)


def places_of(table: Table) -> tuple[str, str] | None:
    """The table's longitude and latitude, if it has them."""
    names = [name for name, kind in table.kinds.items() if kind != "empty"][:_MOST_TRIED]
    found = (compass(table, *pair) for pair in combinations(names, 2))
    return next(((one.longitude, one.latitude) for one in found if one), None)


def _are_named(longitude: str, latitude: str) -> bool:
    east, north = _words(longitude), _words(latitude)
    if _LONGITUDE.search(east) and _LATITUDE.search(north):
        return True
    # Run together, as in INTPTLON and INTPTLAT, the two must be alike in all else.
    return "lat" in north and any(north.replace("lat", word) == east for word in ("lon", "long", "lng"))


def _words(name: str) -> str:
    """In small letters without accents, and with a space between words: "startLat_1" is "start lat"."""
    parted = unicodedata.normalize("NFKD", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))
    plain = unicodedata.normalize("NFC", "".join(letter for letter in parted if not unicodedata.combining(letter)))
    return " ".join(re.findall(r"[^\W\d_]+", plain.casefold()))


def _within(values: Array, low: float, high: float) -> Array | None:
    fits = (values >= low) & (values <= high)
    if not fits.any() or fits.sum() < _LEAST_IN_RANGE * np.isfinite(values).sum():
        return None
    return np.where(fits, values, np.nan)


def _known(values: Array) -> Array:
    return sample_of(values[np.isfinite(values)], _SAMPLE)


def _together(longitudes: Array) -> Array:
    if np.nanmax(longitudes) - np.nanmin(longitudes) <= 180:
        return longitudes
    known = _known(longitudes)
    start = opening(known, 360.0)
    turns = np.median(unrolled(known, start, 360.0) - known).round() // 360  # most rows keep their own longitude
    return np.asarray(unrolled(longitudes, start - 360 * turns, 360.0))
