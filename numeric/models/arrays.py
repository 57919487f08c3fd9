"""Array types, and the checks that several models make of their arguments."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Reals = NDArray[np.floating[Any]]  # single or double precision
Integers = NDArray[np.intp]


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=np.float64)


def table(values: ArrayLike) -> Floats:
    """`values` as a matrix with one sample a row."""
    rows = floats(values)
    _require_matrix(rows)
    return rows


def binary_table(values: ArrayLike) -> Reals:
    """A `table` of 0s and 1s, left in single precision if it came in that."""
    given = np.asarray(values)
    rows = given if given.dtype == np.float32 else floats(given)
    _require_matrix(rows)
    if not np.all((rows == 0) | (rows == 1)):
        raise ValueError("every feature must be 0 or 1")
    return rows


def log_priors(priors: ArrayLike | None, n_classes: int) -> Floats:
    """Logs of `priors` scaled to sum to 1; None means equal priors."""
    weights = np.ones(n_classes) if priors is None else floats(priors)
    if weights.shape != (n_classes,) or not np.all(weights > 0):
        raise ValueError(f"expected {n_classes} positive priors, but got {weights}")
    return floats(np.log(weights / weights.sum()))


def require_positive(**values: float) -> None:
    for name, value in values.items():
        if not 0 < value < np.inf:
            raise ValueError(f"{name} must be positive and finite, but is {value}")


def _require_matrix(rows: Reals) -> None:
    if rows.ndim != 2 or rows.size == 0:
        raise ValueError(f"expected one sample a row, but got an array of shape {rows.shape}")
