"""A flat map of the table, with a query and its neighbours on it."""

from dataclasses import dataclass

from chunkviz.common import Array
from chunkviz.features.forest.records.neighbours import Neighbours
from chunkviz.present.records import decision_map
from chunkviz.present.records.maps import Drawn, drawn
from chunkviz.project.study import Study

_MARGIN = 0.1  # as a share of the map


@dataclass(frozen=True, eq=False)
class NeighbourMap:
    drawn: Drawn
    place: Array
    """The query's."""
    is_beyond: bool
    """Whether the query lies so far out that `place` is only the nearest point of the map's edge."""
    is_shaken: bool


def neighbour_map(study: Study, near: Neighbours, query: Array, row: int | None) -> NeighbourMap:
    """`row` is the query's own row, if it is one of the table's."""
    layout, rows = decision_map.layout(study), study.drawn(None, near.found, near.exact, [] if row is None else [row])
    place = query @ layout.directions if row is None else layout.places[row]
    low, high = layout.places[rows].min(axis=0), layout.places[rows].max(axis=0)
    margin = _MARGIN * (high - low).max()
    within = place.clip(low - margin, high + margin)
    return NeighbourMap(drawn(study, layout.plane, rows), within, bool((within != place).any()), layout.is_shaken)
