"""The derived discriminant and boundary against NumPy, SciPy and scikit-learn."""

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from scipy import optimize, stats
from sklearn.naive_bayes import GaussianNB

from derive.topics import densities
from derive.topics.boundary import boundary, coefficients
from derive.topics.discriminant import classify, discriminant
from numeric.evaluate import to_numpy
from numeric.models.gaussian import Normal, boundary_coefficients, boundary_roots, log_ratio

x, mu_a, mu_b = sp.symbols("x mu_A mu_B", real=True)
var_a, var_b, odds, cost = sp.symbols("v_A v_B r c", positive=True)
PARAMETERS = (mu_a, var_a, mu_b, var_b, odds, cost)
SEEDS = range(12)


def derived(mean_a, variance_a, mean_b, variance_b, prior_ratio, cost_ratio):
    a, b = densities.normal(x, mean_a, variance_a), densities.normal(x, mean_b, variance_b)
    return discriminant(a, b, x, priors=(1, prior_ratio), costs=(1, cost_ratio))["y"]


@pytest.fixture(scope="module")
def y():
    return derived(*PARAMETERS)


def drawn(seed):
    """Parameters in the order of PARAMETERS, and the same for `numeric.models`."""
    rng = np.random.default_rng(seed)
    means, (v_a, v_b, r, c) = rng.normal(0, 2, 2).round(1), (rng.lognormal(0, 1, 4) + 0.1).round(1)
    v_b = v_a if seed % 4 == 0 else v_b
    classes = Normal(means[0], v_a), Normal(means[1], v_b)
    return (means[0], v_a, means[1], v_b, r, c), classes, {"prior_ratio": r, "cost_ratio": c}


@pytest.mark.parametrize("seed", SEEDS)
def test_the_discriminant_and_its_coefficients_match_the_model(y, seed):
    values, classes, weights = drawn(seed)
    grid = np.linspace(-8, 8, 33)
    assert_allclose(
        to_numpy(y, x, *PARAMETERS)(grid, *values), log_ratio(grid, *classes, **weights)
    )
    collected = coefficients(y, x)
    found = [to_numpy(collected[name], *PARAMETERS)(*values) for name in ("w2", "w1", "w0")]
    assert_allclose(found, boundary_coefficients(*classes, **weights), atol=1e-12)


@pytest.mark.parametrize("seed", SEEDS)
def test_exact_roots_and_classes_match_the_model(seed):
    values, classes, weights = drawn(seed)
    exact = derived(*values)
    roots = [float(root) for root in boundary(exact, x)["roots"]]
    assert_allclose(roots, boundary_roots(*classes, **weights))
    points = np.arange(-4, 5)
    expected = np.where(log_ratio(points, *classes, **weights) > 0, "A", "B")
    assert classify(exact, x, points.tolist())["labels"] == tuple(expected)


def test_the_root_formula_holds_just_where_its_conditions_do(y):
    solved, counts = boundary(y, x), set()
    for values, classes, weights in map(drawn, range(60)):
        expected = boundary_roots(*classes, **weights)
        counts.add(len(expected))
        applies = to_numpy(sp.And(*solved["conditions"]), *PARAMETERS)(*values)
        assert applies == (len(expected) == 2)
        if applies:
            roots = [to_numpy(root, *PARAMETERS)(*values) for root in solved["roots"]]
            assert_allclose(sorted(roots), expected)
    assert counts == {0, 1, 2}


def test_the_boundary_is_the_threshold_of_least_expected_cost():
    def expected_cost(threshold):
        return stats.norm.sf(threshold, 1, 2) + 3 * 0.5 * stats.norm.cdf(threshold, 5, 2)

    (root,) = boundary(derived(1, 4, 5, 4, 3, 0.5), x)["roots"]
    best = optimize.minimize_scalar(expected_cost, bounds=(-5, 10)).x
    assert float(root) == pytest.approx(best, abs=1e-4)


def test_the_discriminant_is_scikit_learns_log_odds(y):
    rng = np.random.default_rng(0)
    labels = rng.random(200) < 0.3
    data = np.where(labels, rng.normal(2, 2, 200), rng.normal(4, 1, 200))[:, None]
    fit = GaussianNB(var_smoothing=0).fit(data, labels)
    (m_a, m_b), (v_a, v_b), (p_a, p_b) = fit.theta_[:, 0], fit.var_[:, 0], fit.class_prior_
    found = to_numpy(y, x, *PARAMETERS)(data[:, 0], m_a, v_a, m_b, v_b, p_b / p_a, 1)
    assert_allclose(found, -np.diff(fit.predict_log_proba(data))[:, 0])


@pytest.mark.parametrize(
    ("first", "second", "log_first", "log_second"),
    [
        ("poisson 3", "poisson 5", stats.poisson(3).logpmf, stats.poisson(5).logpmf),
        ("exponential 2", "normal 1 9", stats.expon(0, 0.5).logpdf, stats.norm(1, 3).logpdf),
        ("laplace 1 2", "exponential 4", stats.laplace(1, 2).logpdf, stats.expon(0, 0.25).logpdf),
    ],
)
def test_other_densities_match_scipy(first, second, log_first, log_second):
    def density(text):
        name, *parameters = text.split()
        return getattr(densities, name)(x, *map(int, parameters))

    y = discriminant(density(first), density(second), x, priors=(2, 1))["y"]
    grid = np.arange(1, 9)
    assert_allclose(to_numpy(y, x)(grid), log_first(grid) - log_second(grid) + np.log(2))
