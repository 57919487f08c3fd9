"""Linear and quadratic discriminant analysis. Means are rows, one a class."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_solve, eigh

from numeric.models.arrays import Floats, floats, log_priors, table
from numeric.models.gaussian import cholesky, multivariate_log_density

__all__ = [
    "between_class_covariance",
    "discriminant_directions",
    "lda_scores",
    "qda_scores",
]


def between_class_covariance(means: ArrayLike, priors: ArrayLike | None = None) -> Floats:
    """B, the covariance of the class mean when the class is drawn from the priors."""
    centres = table(means)
    weights = np.exp(log_priors(priors, len(centres)))
    centred = centres - weights @ centres
    return floats((centred.T * weights) @ centred)


def discriminant_directions(
    means: ArrayLike, covariance: ArrayLike, priors: ArrayLike | None = None
) -> tuple[Floats, Floats]:
    """Solve B v = λ Σ v: all d eigenvalues, largest first, and their unit directions as rows.

    Each direction points from the last class towards the first.
    """
    centres = table(means)
    values, columns = eigh(between_class_covariance(centres, priors), floats(covariance))
    directions = (columns / np.linalg.norm(columns, axis=0)).T[::-1]
    signs = np.where(directions @ (centres[0] - centres[-1]) < 0, -1, 1)
    return values[::-1], directions * signs[:, np.newaxis]


def lda_scores(
    x: ArrayLike, means: ArrayLike, covariance: ArrayLike, priors: ArrayLike | None = None
) -> Floats:
    """Linear scores (..., K) of points (..., d): ln p(x, k), less a term common to the classes."""
    centres = table(means)
    slopes = cho_solve((cholesky(covariance), True), centres.T)
    offsets = log_priors(priors, len(centres)) - (centres.T * slopes).sum(axis=0) / 2
    return floats(floats(x) @ slopes + offsets)


def qda_scores(
    x: ArrayLike, means: ArrayLike, covariances: ArrayLike, priors: ArrayLike | None = None
) -> Floats:
    """ln p(x, k), of shape (..., K), where each class has its own covariance."""
    densities = [
        multivariate_log_density(x, mean, covariance)
        for mean, covariance in zip(table(means), floats(covariances), strict=True)
    ]
    return np.stack(densities, axis=-1) + log_priors(priors, len(densities))
