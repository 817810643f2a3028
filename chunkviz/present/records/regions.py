"""Named regions of a map, few and large at first and then finer, as in an atlas."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from chunkviz.common import Array
from chunkviz.present.records.images import images_of
from chunkviz.present.records.islands import islands
from chunkviz.present.records.maps import Plane
from chunkviz.present.records.traits import LONGEST, Naming, Trait, traits_of
from chunkviz.project.cache import cached
from chunkviz.project.study import Study, sample_of
from chunkviz.tables.showing import telling_categories, word_in
from chunkviz.tables.table import Table

_SAMPLE, _MOST_COLUMNS, _LEAST_ROWS = 20_000, 40, 6
_MAJORITY, _PURE = 0.75, 0.85
"""Of a region's rows, the share that its name must be true of; and with which a class is its name outright."""
_WORD_MINORITY = 0.4
"""A word may be in as few of them as this. The name then gives its share."""
_LEAST_CONTRAST, _WORTH_A_SECOND = 0.3, 0.12
_SURE = 4.0
"""In standard errors: some trait, of hundreds, is always common in a small region by chance."""
_NOT_ON_THE_MAP = 0.85
"""The appeal of a column that played no part in placing the rows."""
_JOIN = " · "


@dataclass(frozen=True)
class Region:
    x: float
    y: float
    """The place of one of its rows, where they are crowded and near their middle."""
    width: float
    height: float
    """In the plane's units, without the outermost rows."""
    level: int
    """0 for the largest regions. One that is not divided at the next level is not given again."""
    size: int
    """How many rows it has; an estimate, if the table has more than 20,000."""
    name: str


@cached
def regions(study: Study, space: str, plane: Plane) -> list[Region]:
    """Level by level, the largest first. A region that nothing sets apart is left out."""
    placed = np.flatnonzero(np.isfinite(plane[0].values) & np.isfinite(plane[1].values))
    rows = sample_of(placed, _SAMPLE)
    if len(rows) < 2 * _LEAST_ROWS:
        return []
    places = np.column_stack([axis.values[rows] for axis in plane]).astype(float)
    points = _as_seen(places, plane)
    parts = islands(points)
    if not parts.levels:
        return []
    rows, places, points = rows[parts.order], places[parts.order], points[parts.order]
    namer = _Namer(_traits(study, space, rows, parts.levels[-1]), len(rows))
    found = []
    for level, starts in enumerate(parts.levels):
        for start, stop in sorted(pairwise(starts.tolist()), key=lambda ends: ends[0] - ends[1]):
            if name := namer.name(start, stop):
                x, y = places[start + _anchor(points[start:stop])].tolist()
                trim = (stop - start) // 50
                own = np.sort(places[start:stop], axis=0)
                width, height = (own[-1 - trim] - own[trim]).tolist()
                found.append(Region(x, y, width, height, level, round((stop - start) * len(placed) / len(rows)), name))
    return found


def _as_seen(places: Array, plane: Plane) -> Array:
    """Within the unit square. Abstract axes share one scale, as on the page; any others each fill their side."""
    places = places / 2  # a full range can overflow
    trim = len(places) // 1000
    low, high = np.sort(places, axis=0)[[trim, -1 - trim]]
    spans = high - low
    if all(axis.is_abstract for axis in plane):
        spans[:] = spans.max()
    return np.asarray(((places - low) / np.where(spans > 0, spans, 1)).clip(0, 1))


def _anchor(points: Array) -> int:
    """Of the points in the more crowded half, that nearest to the middle."""
    step = 1 + len(points) // 100
    some = points[::step] @ [1, 1j]
    apart = np.abs(some[:, None] - some)
    room = np.sort(apart, axis=1)[:, min(len(some) - 1, 5)]
    return step * int(np.where(room <= np.sort(room)[len(room) // 2], apart.sum(axis=1), np.inf).argmin())


def _traits(study: Study, space: str, rows: Array, starts: Array) -> list[tuple[Trait, float]]:
    """What can be said of these rows, each with its appeal."""
    images = images_of(study)
    pixels = set(images.columns if images else ())
    table, mapped = study.table.only(rows), set(study.columns(space))
    names = [name for name, role in table.roles.items() if role != "ignore" and name not in pixels]
    classes = {name for name in names if (table.roles[name] == "label" or pixels) and table.has_classes(name)}
    names = [name for name in names if table.roles[name] != "label" or name in classes or table.kinds[name] != "number"]
    if any(
        map(table.has_sentences, mapped)
    ):  # a map of texts is asked what they say, and not what they were filed under
        names, classes = [name for name in names if name not in classes], set()
    names = [name for name in names if name in mapped or not table.has_sentences(name)]
    if len(names) > _MOST_COLUMNS:
        names.sort(
            key=lambda name: (name not in classes and not table.has_sentences(name), -_unevenness(table, name, starts))
        )
    traits = traits_of(Naming(table, classes, telling_categories(table), study.table, rows), names[:_MOST_COLUMNS])
    mapped |= classes
    return [(trait, trait.appeal * (1 if trait.column in mapped else _NOT_ON_THE_MAP)) for trait in traits]


def _unevenness(table: Table, name: str, starts: Array) -> float:
    """How much of a column's variance lies between the parts, going by which rows are high or the commonest."""
    if table.is_quantity(name):
        known = (values := table.numbers(name))[np.isfinite(values)]
        flags = values > known.mean() if len(known) else np.isnan(values)
    else:
        flags = table.categories(name)[0] == 0
    sizes, share = np.diff(starts), flags.mean()
    between = sizes @ (np.add.reduceat(flags, starts[:-1], dtype=int) / sizes - share) ** 2 / len(flags)
    return float(between / (share * (1 - share))) if 0 < share < 1 else 0.0


@dataclass(frozen=True, eq=False)
class _Part:
    start: int
    stop: int
    counts: Array
    """How many of its rows have each trait."""
    said: list[int]
    """The traits in its name, and in those of the parts that it lies in."""

    def __len__(self) -> int:
        return self.stop - self.start


class _Namer:
    """Names stretches of the rows, each against the smallest one that was given before and lies around it."""

    def __init__(self, traits: list[tuple[Trait, float]], rows: int) -> None:
        self.traits = [trait for trait, _ in traits]
        self.appeal = np.array([appeal for _, appeal in traits])
        self.is_class = np.array([trait.is_class for trait in self.traits], bool)
        self.least = np.array([_WORD_MINORITY if trait.word else _MAJORITY for trait in self.traits])
        # A name has one trait of a column, but it may have two words.
        self.columns = np.unique([f"{trait.column} {trait.word}" for trait in self.traits], return_inverse=True)[1]
        self.lengths = np.array([len(trait.short) for trait in self.traits])
        holds = np.zeros((len(traits), -(-rows // 64) * 64), bool)
        for line, trait in zip(holds, self.traits, strict=True):
            line[:rows] = trait.holds
        self.bits = np.packbits(holds, axis=1, bitorder="little").view("<u8")
        self.parts = [_Part(0, rows, self._counts(0, rows), [])]

    def _counts(self, start: int, stop: int, also: int | None = None) -> Array:
        """How many of these rows have each trait, and the trait `also`."""
        words = slice(start // 64, -(-stop // 64))
        inside = np.zeros(64 * (words.stop - words.start), bool)
        inside[start % 64 : start % 64 + stop - start] = True
        mask = np.packbits(inside, bitorder="little").view("<u8")
        if also is not None:
            mask &= self.bits[also, words]
        return np.asarray(np.bitwise_count(self.bits[:, words] & mask).sum(axis=1, dtype=int))

    def name(self, start: int, stop: int) -> str:
        """Empty if nothing sets these rows apart, or if they were given before."""
        outer = [part for part in reversed(self.parts) if part.start <= start and stop <= part.stop]
        if not self.traits or stop - start < _LEAST_ROWS or len(outer[0]) == stop - start:
            return ""
        part = _Part(start, stop, self._counts(start, stop), list(outer[0].said))
        # A few rows at its edge are not a region's surroundings.
        around = next((other for other in outer if len(other) >= 1.25 * len(part)), outer[-1])
        chosen = self._chosen(part, around)
        part.said.extend(chosen)
        self.parts.append(part)
        if chosen and (share := part.counts[chosen[0]] / len(part)) < _MAJORITY:
            return word_in(self.traits[chosen[0]].word, share)
        whole = _JOIN.join(self.traits[at].text for at in chosen)
        return whole if len(whole) <= LONGEST else _JOIN.join(self.traits[at].short for at in chosen)

    def _chosen(self, part: _Part, around: _Part) -> list[int]:
        # A class in a larger region's name is settled: no finer name says it again in other words.
        settled = np.isin(self.columns, [self.columns[at] for at in part.said if self.is_class[at]])
        is_new = ~settled
        is_new[part.said] = False
        whole = self.parts[0]
        is_pure = self.is_class & is_new & (part.counts >= _PURE * len(part))
        if is_pure.any() and (merits := is_pure * _contrasts(part.counts, whole.counts, len(part), len(whole))).any():
            return self._with_second(int(merits.argmax()), part, around, is_new)
        contrasts = _contrasts(part.counts, around.counts, len(part), len(around), self.least)
        merits = is_new * (contrasts >= _LEAST_CONTRAST) * contrasts * self.appeal
        return self._with_second(int(merits.argmax()), part, around, is_new) if merits.any() else []

    def _with_second(self, first: int, part: _Part, around: _Part, is_new: Array) -> list[int]:
        """A second trait must tell the region from others that have the first."""
        if part.counts[first] < _MAJORITY * len(part):
            return [first]
        contrasts = _contrasts(part.counts, around.counts, len(part), len(around))
        inner, outer = (self._counts(one.start, one.stop, first) for one in (part, around))
        gains = (_contrasts(inner, outer, len(part), len(around)) - contrasts[first]) * self.appeal
        has_room = self.lengths <= LONGEST - len(_JOIN) - self.lengths[first]
        gains *= is_new & has_room & (self.columns != self.columns[first]) & (contrasts > 0)
        is_taken = any(other.said == [*part.said, first] for other in self.parts)
        return [first, int(gains.argmax())] if gains.max() >= _WORTH_A_SECOND / (4 if is_taken else 1) else [first]


def _contrasts(own: Array, around: Array, size: int, around_size: int, least: Array | float = _MAJORITY) -> Array:
    """How much commoner each trait is in a region than in the rest of what is around it.

    0 unless it is true of the `least` share, and chance is no cause.
    """
    inside, outside, overall = own / size, (around - own) / (around_size - size), around / around_size
    error = np.sqrt(overall * (1 - overall) * (1 / size + 1 / (around_size - size)))
    return np.where((inside >= least) & (inside - outside > _SURE * error), inside - outside, 0)
