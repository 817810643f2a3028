"""The neighbour map: two coordinates for each row, laid out from its nearest rows."""

from chunkviz.engine.map.estimator import NeighborMap
from chunkviz.engine.map.kept import neighbours_kept

__all__ = ["NeighborMap", "neighbours_kept"]
