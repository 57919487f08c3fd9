"""Array types, and the checks that several models make of their arguments."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=np.float64)


def table(values: ArrayLike) -> Floats:
    """`values` as a matrix with one sample a row."""
    rows = floats(values)
    if rows.ndim != 2 or rows.size == 0:
        raise ValueError(f"expected one sample a row, but got an array of shape {rows.shape}")
    return rows


def binary_table(values: ArrayLike) -> Floats:
    rows = table(values)
    if np.count_nonzero(rows) != np.count_nonzero(rows == 1):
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
