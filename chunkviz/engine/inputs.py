"""scikit-learn's checks of X, with a plain reason where they would let NumPy's own error through."""

from typing import Any

import numpy as np
from sklearn import utils
from sklearn.utils import validation


def validate_data(estimator: Any, X: Any, *y: Any, **options: Any) -> Any:
    _require_numbers(X)
    return validation.validate_data(estimator, X, *y, **options)


def check_array(X: Any, **options: Any) -> Any:
    _require_numbers(X)
    return utils.check_array(X, **options)


def _require_numbers(X: Any) -> None:
    """Name the first column of a DataFrame that cannot be read as numbers."""
    if not hasattr(X, "iloc") or X.ndim != 2:
        return
    for at, (name, dtype) in enumerate(X.dtypes.items()):
        if dtype.kind in "Mm" or (dtype.kind == "O" and not _are_numbers(X.iloc[:, at])):
            held = {"M": "dates", "m": "durations"}.get(dtype.kind, "values that are not numbers")
            raise ValueError(f"X must hold numbers, but its column {name!r} holds {held}. Convert it, or leave it out.")


def _are_numbers(cells: Any) -> bool:
    try:
        np.asarray(cells, float)
    except (TypeError, ValueError):
        return False
    return True
