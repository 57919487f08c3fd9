"""Naïve Bayes with Bernoulli, multinomial or normal features.

Parameters have a row for each class; `fit` orders the classes as `numpy.unique` does.
`log_joint` takes points (..., p) and gives ln p(x, k), of shape (..., K).
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, xlog1py, xlogy

from numeric.models.arrays import Floats, binary_table, floats, log_priors, table

__all__ = ["BernoulliNaiveBayes", "GaussianNaiveBayes", "MultinomialNaiveBayes"]


@dataclass(frozen=True)
class BernoulliNaiveBayes:
    priors: Floats
    probabilities: Floats  # P(x_j = 1 | class k)

    @classmethod
    def fit(cls, x: ArrayLike, labels: ArrayLike, smoothing: float = 1) -> Self:
        priors, groups = _by_class(floats(binary_table(x)), labels)
        shares = [(rows.sum(axis=0) + smoothing) / (len(rows) + 2 * smoothing) for rows in groups]
        return cls(priors, floats(shares))

    def log_joint(self, x: ArrayLike) -> Floats:
        on, chances = _against_classes(x), floats(self.probabilities)
        return _joint(self.priors, xlogy(on, chances) + xlog1py(1 - on, -chances))

    def linear_form(self) -> tuple[Floats, Floats]:
        """Intercepts (K,) and slopes (K, p), read off `log_joint` at 0 and the unit vectors."""
        n_features = floats(self.probabilities).shape[1]
        intercepts = self.log_joint(np.zeros(n_features))
        return intercepts, (self.log_joint(np.eye(n_features)) - intercepts).T


@dataclass(frozen=True)
class MultinomialNaiveBayes:
    priors: Floats
    probabilities: Floats  # P(word j | class k); each row sums to 1

    @classmethod
    def fit(cls, counts: ArrayLike, labels: ArrayLike, smoothing: float = 1) -> Self:
        if np.any(floats(counts) < 0):
            raise ValueError("counts cannot be negative")
        priors, groups = _by_class(table(counts), labels)
        totals = floats([rows.sum(axis=0) + smoothing for rows in groups])
        return cls(priors, totals / totals.sum(axis=1, keepdims=True))

    def log_joint(self, counts: ArrayLike) -> Floats:
        """Includes the multinomial coefficient, which is the same for every class."""
        words = _against_classes(counts)
        terms = xlogy(words, self.probabilities) - gammaln(words + 1)
        return floats(_joint(self.priors, terms) + gammaln(words.sum(axis=-1) + 1))


@dataclass(frozen=True)
class GaussianNaiveBayes:
    priors: Floats
    means: Floats
    variances: Floats

    def __post_init__(self) -> None:
        if not np.all(floats(self.variances) > 0):
            raise ValueError("every feature needs a positive variance within every class")

    @classmethod
    def fit(cls, x: ArrayLike, labels: ArrayLike) -> Self:
        priors, groups = _by_class(table(x), labels)
        means = floats([rows.mean(axis=0) for rows in groups])
        return cls(priors, means, floats([rows.var(axis=0) for rows in groups]))

    def log_joint(self, x: ArrayLike) -> Floats:
        variances = floats(self.variances)
        distances = (_against_classes(x) - self.means) ** 2 / variances
        return _joint(self.priors, -(distances + np.log(math.tau * variances)) / 2)


def _by_class(rows: Floats, labels: ArrayLike) -> tuple[Floats, list[Floats]]:
    names = np.asarray(labels)
    if names.shape != (len(rows),):
        raise ValueError(f"expected {len(rows)} labels, but got an array of shape {names.shape}")
    classes, sizes = np.unique(names, return_counts=True)
    return floats(sizes / len(rows)), [rows[names == name] for name in classes]


def _against_classes(x: ArrayLike) -> Floats:
    return floats(x)[..., np.newaxis, :]


def _joint(priors: Floats, feature_terms: Floats) -> Floats:
    return floats(log_priors(priors, feature_terms.shape[-2]) + feature_terms.sum(axis=-1))
