"""Normal class models: densities, the log ratio, its roots, and maximum likelihood."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from numeric.models.arrays import Floats, floats, require_positive, table

__all__ = [
    "Normal",
    "boundary_coefficients",
    "boundary_roots",
    "eigen_axes",
    "fit_multivariate",
    "fit_normal",
    "log_ratio",
    "multivariate_log_density",
]


@dataclass(frozen=True)
class Normal:
    mean: float
    variance: float

    def __post_init__(self) -> None:
        require_positive(variance=self.variance)
        object.__setattr__(self, "mean", float(self.mean))
        object.__setattr__(self, "variance", float(self.variance))

    @property
    def deviation(self) -> float:
        return math.sqrt(self.variance)

    def log_density(self, x: ArrayLike) -> Floats:
        z = (floats(x) - self.mean) / self.deviation
        return floats(-0.5 * (z * z + math.log(math.tau * self.variance)))

    def density(self, x: ArrayLike) -> Floats:
        return floats(np.exp(self.log_density(x)))

    def probability(self, low: float, high: float) -> float:
        """P(low < X < high), accurate in either tail."""
        start, end = ((x - self.mean) / math.sqrt(2 * self.variance) for x in (low, high))
        if end < 0:
            start, end = -end, -start
        return (math.erfc(start) - math.erfc(end)) / 2


def log_ratio(
    x: ArrayLike, a: Normal, b: Normal, *, prior_ratio: float = 1, cost_ratio: float = 1
) -> Floats:
    """The discriminant, positive where A is the better decision.

    `prior_ratio` is P(B)/P(A), and `cost_ratio` the cost of missing a B over that of missing an A.
    """
    return a.log_density(x) - b.log_density(x) - _handicap(prior_ratio, cost_ratio)


def boundary_coefficients(
    a: Normal, b: Normal, *, prior_ratio: float = 1, cost_ratio: float = 1
) -> tuple[float, float, float]:
    """(w2, w1, w0) such that `log_ratio` is w2 x² + w1 x + w0."""
    curvature = (a.variance - b.variance) / (a.variance * b.variance)
    slope = a.mean / a.variance - b.mean / b.variance
    height = log_ratio(0, a, b, prior_ratio=prior_ratio, cost_ratio=cost_ratio)
    return curvature / 2, slope, float(height)


def boundary_roots(
    a: Normal, b: Normal, *, prior_ratio: float = 1, cost_ratio: float = 1
) -> tuple[float, ...]:
    """The zeros of `log_ratio`, ascending: two, one, or none if the decision never changes."""
    # Measured from A's mean, large means do not cancel in the discriminant.
    w2, w1, w0 = boundary_coefficients(
        Normal(0, a.variance),
        Normal(b.mean - a.mean, b.variance),
        prior_ratio=prior_ratio,
        cost_ratio=cost_ratio,
    )
    return tuple(sorted(a.mean + root for root in _real_roots(w2, w1, w0)))


def fit_normal(samples: ArrayLike) -> Normal:
    """The maximum-likelihood normal, whose variance divides by N."""
    mean, covariance = fit_multivariate(floats(samples)[:, np.newaxis])
    return Normal(mean.item(), covariance.item())


def fit_multivariate(samples: ArrayLike) -> tuple[Floats, Floats]:
    """The maximum-likelihood mean (d,) and covariance (d, d) of samples (N, d)."""
    rows = table(samples)
    mean = rows.mean(axis=0)
    centred = rows - mean
    return mean, centred.T @ centred / len(rows)


def eigen_axes(covariance: ArrayLike) -> tuple[Floats, Floats]:
    """Eigenvalues, largest first, and unit axes as rows, each with its largest entry positive."""
    values, columns = np.linalg.eigh(floats(covariance))
    axes = columns.T[::-1]
    largest = axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)]
    return floats(values[::-1]), axes * np.sign(largest)[:, np.newaxis]


def multivariate_log_density(x: ArrayLike, mean: ArrayLike, covariance: ArrayLike) -> Floats:
    """ln N(x; mean, covariance) for points of shape (..., d)."""
    factor = cholesky(covariance)
    whitened = (floats(x) - floats(mean)) @ np.linalg.inv(factor).T
    log_normaliser = np.log(np.diag(factor)).sum() + len(factor) * math.log(math.tau) / 2
    return floats(-0.5 * (whitened**2).sum(axis=-1) - log_normaliser)


def cholesky(covariance: ArrayLike) -> Floats:
    matrix = floats(covariance)
    if not np.allclose(matrix, matrix.T):
        raise ValueError("a covariance must be symmetric")
    try:
        return floats(np.linalg.cholesky(matrix))
    except np.linalg.LinAlgError as error:
        raise ValueError("a covariance must be positive definite") from error


def _handicap(prior_ratio: float, cost_ratio: float) -> float:
    require_positive(prior_ratio=prior_ratio, cost_ratio=cost_ratio)
    return math.log(prior_ratio) + math.log(cost_ratio)


def _real_roots(w2: float, w1: float, w0: float) -> tuple[float, ...]:
    if w2 == 0:
        return (-w0 / w1,) if w1 else ()
    discriminant = w1 * w1 - 4 * w2 * w0
    if discriminant <= 0:
        return (-w1 / (2 * w2),) if discriminant == 0 else ()
    # Adding like signs keeps the near root accurate when the variances almost agree.
    pivot = -(w1 + math.copysign(math.sqrt(discriminant), w1)) / 2
    return pivot / w2, w0 / pivot
