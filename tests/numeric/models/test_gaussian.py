import numpy as np
import pytest
from scipy import stats
from sklearn.covariance import EmpiricalCovariance

from numeric.models import gaussian
from numeric.models.gaussian import Normal, boundary_roots, log_ratio


@pytest.mark.parametrize("seed", range(20))
def test_ratio_coefficients_and_roots_agree_with_scipy(seed):
    generator = np.random.default_rng(seed)
    a, b = (Normal(generator.normal(0, 2), generator.uniform(0.2, 5)) for _ in range(2))
    prior, cost = generator.lognormal(size=2)
    ratios = {"prior_ratio": prior, "cost_ratio": cost}
    x = np.linspace(-5, 5, 9)
    expected = stats.norm.logpdf(x, a.mean, a.deviation) - stats.norm.logpdf(x, b.mean, b.deviation)
    expected -= np.log(prior * cost)
    assert log_ratio(x, a, b, **ratios) == pytest.approx(expected)
    fitted = np.polyfit(x, expected, 2)
    assert gaussian.boundary_coefficients(a, b, **ratios) == pytest.approx(fitted)
    real = sorted(root.real for root in np.roots(fitted) if root.imag == 0)
    assert boundary_roots(a, b, **ratios) == pytest.approx(real)


@pytest.mark.parametrize(
    ("a", "b", "prior_ratio", "roots"),
    [
        ((4, 1), (2, 4), 2, (10 / 3, 6)),
        ((1e9 + 4, 1), (1e9 + 2, 4), 2, (1e9 + 10 / 3, 1e9 + 6)),
        ((0, 3), (4, 3), 1, (2,)),
        ((0, 1), (0, 4), 3, ()),
        ((1, 2), (1, 2), 1, ()),
    ],
)
def test_boundaries_of_every_kind(a, b, prior_ratio, roots):
    found = boundary_roots(Normal(*a), Normal(*b), prior_ratio=prior_ratio)
    assert found == pytest.approx(roots, abs=1e-6)


def test_nearly_equal_variances_keep_the_near_root():
    assert boundary_roots(Normal(0, 1), Normal(4, 1 + 1e-14))[1] == pytest.approx(2, abs=1e-9)


def test_far_tails_keep_their_probability():
    tail = pytest.approx(stats.norm.sf(20), rel=1e-9, abs=0)
    assert Normal(1, 4).probability(41, np.inf) == tail
    assert Normal(1, 4).probability(-np.inf, -39) == tail


def test_estimates_axes_and_density_agree_with_the_libraries():
    generator = np.random.default_rng(0)
    rows = generator.normal(size=(30, 3)) @ generator.normal(size=(3, 3))
    mean, covariance = gaussian.fit_multivariate(rows)
    oracle = EmpiricalCovariance().fit(rows)
    assert mean == pytest.approx(oracle.location_)
    assert covariance == pytest.approx(oracle.covariance_)
    values, axes = gaussian.eigen_axes(covariance)
    assert list(values) == sorted(values, reverse=True)
    assert (axes.T * values) @ axes == pytest.approx(covariance)
    assert gaussian.multivariate_log_density(rows, mean, covariance) == pytest.approx(
        stats.multivariate_normal(mean, covariance).logpdf(rows)
    )
    law = gaussian.fit_normal(rows[:, 0])
    assert (law.mean, law.deviation) == pytest.approx(stats.norm.fit(rows[:, 0]))


def test_impossible_spreads_are_refused():
    with pytest.raises(ValueError, match="variance must be positive"):
        Normal(0, 0)
    with pytest.raises(ValueError, match="positive definite"):
        gaussian.multivariate_log_density([0, 0], [0, 0], [[1, 1], [1, 1]])
