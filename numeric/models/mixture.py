"""A mixture of independent Bernoulli features, fitted by smoothed EM in log space.

Inside, scores and responsibilities have a row for each component, so that the reductions over
components run along whole rows. Each step is then one matrix product and little else.

The products are done in the data's precision. With float32 data they take half the time, and totals
keep about seven digits, so near convergence the objective may seem to fall by that much.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from numeric.models.arrays import Floats, Reals, binary_table, floats, require_positive

__all__ = ["Fit", "Mixture", "e_step", "fit", "log_prior", "m_step", "random_start"]

# Responsibilities below e^-60 change no sum, and as subnormal numbers they would slow the product.
_LOG_NEGLIGIBLE = -60.0


@dataclass(frozen=True)
class Mixture:
    weights: Floats  # π, (K,)
    means: Floats  # φ, (K, p), strictly between 0 and 1


@dataclass(frozen=True)
class Fit:
    """The histories hold totals after each iteration, so their last entries are at `mixture`."""

    mixture: Mixture
    responsibilities: Reals  # (n, K)
    log_likelihood: Floats
    objective: Floats  # log likelihood + `log_prior`: this is what EM never lowers


def e_step(data: ArrayLike, mixture: Mixture) -> tuple[Reals, Floats]:
    """The responsibilities (n, K), and ln p(x_i) for each row (n,)."""
    responsibilities, log_marginals = _expect(binary_table(data), _checked(mixture))
    return responsibilities.T, log_marginals


def m_step(
    data: ArrayLike, responsibilities: ArrayLike, *, alpha: float = 1, beta: float = 1
) -> Mixture:
    """The mixture that responsibilities (n, K) imply, smoothed by the two pseudo-counts."""
    return _maximise(binary_table(data), floats(responsibilities).T, alpha, beta)


def log_prior(mixture: Mixture, *, alpha: float = 1, beta: float = 1) -> float:
    """The penalty that smoothing stands for: α Σ [ln φ + ln(1 - φ)] + β Σ ln π."""
    pixels = np.log(mixture.means * (1 - mixture.means)).sum()
    return float(alpha * pixels + beta * np.log(mixture.weights).sum())


def random_start(data: Reals, n_components: int, seed: int) -> Mixture:
    """Equal weights, and means that are randomly chosen rows, blurred so that no two coincide."""
    if not 1 <= n_components <= len(data):
        raise ValueError(f"expected 1 to {len(data)} components, but got {n_components}")
    generator = np.random.default_rng(seed)
    rows = data[generator.choice(len(data), n_components, replace=False)]
    means = 0.25 * rows + generator.uniform(0.25, 0.5, rows.shape)
    return Mixture(np.full(n_components, 1 / n_components), means)


def fit(
    data: ArrayLike,
    start: int | Mixture,
    *,
    iterations: int = 50,
    seed: int = 0,
    alpha: float = 1,
    beta: float = 1,
) -> Fit:
    """Run EM on rows of 0s and 1s, from a given mixture or from `start` random components."""
    require_positive(iterations=iterations, alpha=alpha, beta=beta)
    rows = binary_table(data)
    mixture = _checked(start) if isinstance(start, Mixture) else random_start(rows, start, seed)
    log_likelihood, penalty = np.empty(iterations), np.empty(iterations)
    responsibilities, _ = _expect(rows, mixture)
    for iteration in range(iterations):
        mixture = _maximise(rows, responsibilities, alpha, beta)
        responsibilities, log_marginals = _expect(rows, mixture)
        log_likelihood[iteration] = log_marginals.sum()
        penalty[iteration] = log_prior(mixture, alpha=alpha, beta=beta)
    return Fit(mixture, responsibilities.T, log_likelihood, log_likelihood + penalty)


def _checked(mixture: Mixture) -> Mixture:
    weights, means = floats(mixture.weights), floats(mixture.means)
    if not (np.all(weights > 0) and np.all((means > 0) & (means < 1))):
        raise ValueError("weights must be positive, and means strictly between 0 and 1")
    return Mixture(weights, means)


def _expect(rows: Reals, mixture: Mixture) -> tuple[Reals, Floats]:
    log_off = np.log(1 - mixture.means)
    slopes = np.log(mixture.means) - log_off
    intercepts = np.log(mixture.weights) + log_off.sum(axis=1)
    scores = slopes.astype(rows.dtype, copy=False) @ rows.T
    scores += intercepts.astype(rows.dtype, copy=False)[:, np.newaxis]
    peaks = scores.max(axis=0)
    scores -= peaks
    np.maximum(scores, _LOG_NEGLIGIBLE, out=scores)
    responsibilities = np.exp(scores, out=scores)
    totals = responsibilities.sum(axis=0)
    responsibilities *= 1 / totals
    return responsibilities, floats(peaks + np.log(totals))


def _maximise(rows: Reals, responsibilities: Reals, alpha: float, beta: float) -> Mixture:
    sizes = floats(responsibilities.sum(axis=1))
    # Rounding must not let a feature be on more often than its component occurs.
    on = np.minimum(responsibilities @ rows, sizes[:, np.newaxis])
    means = (alpha + on) / (2 * alpha + sizes)[:, np.newaxis]
    return Mixture((beta + sizes) / (len(sizes) * beta + len(rows)), means)
