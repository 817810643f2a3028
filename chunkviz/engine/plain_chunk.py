"""CHUNK in plain NumPy, to be read. The tests hold it equal to `Chunk(start="first", scale=False)`."""

import numpy as np

from chunkviz.common import Array


def chunk(X: Array, rows: Array, min_size: int, depth: int) -> list[Array]:
    """The leaves below these rows of X, from west to east, at most `depth` splits down."""
    if len(rows) < min_size or depth == 0:
        return [rows]
    x = positions(X[rows])
    is_west = x < x.mean()
    if not is_west.any():  # the rows are all alike
        return [rows]
    return chunk(X, rows[is_west], min_size, depth - 1) + chunk(X, rows[~is_west], min_size, depth - 1)


def positions(points: Array) -> Array:
    """FastMap: how far each point lies along the line between two far-apart points, the poles."""
    west = points[distances(points, points[0]).argmax()]
    a = distances(points, west)
    east, c = points[a.argmax()], a.max()
    b = distances(points, east)
    return np.asarray((a**2 + c**2 - b**2) / (2 * c)) if c else a  # the cosine rule


def distances(points: Array, target: Array) -> Array:
    return np.asarray(np.sqrt(((points - target) ** 2).sum(axis=1)))
