"""Derived estimates against numerical maximisation of SciPy's likelihoods, and other fitters."""

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from scipy import differentiate, optimize, stats
from sklearn.covariance import EmpiricalCovariance
from sklearn.linear_model import LinearRegression

from derive.topics.densities import bernoulli, exponential, normal, poisson
from derive.topics.estimates import gaussian_estimates, principal_axes
from derive.topics.likelihood import maximum_likelihood
from numeric.evaluate import to_numpy
from numeric.models.gaussian import eigen_axes, fit_multivariate, fit_normal

n, N = sp.symbols("n N", integer=True, positive=True)
x, y, z = (sp.IndexedBase(name, real=True) for name in "xyz")
a, b, c = sp.symbols("a b c", real=True)
t = sp.Symbol("t", positive=True)
OVER = (n, 1, N)

# The density, its parameters, the same law in SciPy, and values at which to draw data.
MODELS = {
    "normal": (normal(x[n], a, t), [a, t], lambda a, t: stats.norm(a, t**0.5), [1, 2]),
    "variance first": (normal(x[n], a, t), [t, a], lambda t, a: stats.norm(a, t**0.5), [2, 1]),
    "deviation": (normal(x[n], a, t**2), [a, t], stats.norm, [1, 2]),
    "poisson": (poisson(x[n], t), [t], stats.poisson, [3]),
    "exponential": (exponential(x[n], t), [t], lambda t: stats.expon(0, 1 / t), [2]),
    "bernoulli": (bernoulli(x[n], t), [t], stats.bernoulli, [0.4]),
}


def estimated(fit, arrays, *data):
    return [to_numpy(each, *arrays)(*data) for each in fit["estimates"].values()]


@pytest.mark.parametrize("name", MODELS)
def test_estimates_maximise_scipys_likelihood_with_the_derived_curvature(name):
    density, parameters, law, truth = MODELS[name]
    data = law(*truth).rvs(40, random_state=1)

    def log_likelihood(values):
        fitted = law(*np.asarray(values)[..., None])
        return (fitted.logpmf if hasattr(fitted.dist, "pmf") else fitted.logpdf)(data).sum(axis=-1)

    fit = maximum_likelihood(density, parameters, OVER)
    best = optimize.minimize(lambda values: -log_likelihood(values), truth, method="Nelder-Mead").x
    estimates = estimated(fit, [x], data)
    assert_allclose(estimates, best, atol=1e-3)
    assert_allclose(to_numpy(fit["L"], x, *parameters)(data, *truth), log_likelihood(truth))
    curvature = differentiate.hessian(log_likelihood, estimates, initial_step=0.05, maxiter=2).ddf
    assert_allclose(
        np.reshape(to_numpy(fit["hessian"], x)(data), curvature.shape), curvature, atol=1e-4
    )
    assert all(to_numpy(condition, x)(data) for condition in fit["conditions"])


def test_the_normal_fit_matches_the_model_and_needs_two_different_values():
    fit = maximum_likelihood(normal(x[n], a, t), [a, t], OVER)
    for size in (2, 3, 50):
        data = np.random.default_rng(size).normal(size=size)
        expected = fit_normal(data)
        assert_allclose(estimated(fit, [x], data), [expected.mean, expected.variance])
    assert not to_numpy(sp.And(*fit["conditions"]), x)([3, 3, 3])


def test_linear_regression_matches_scikit_learn():
    xs, zs, ys = np.random.default_rng(0).normal(size=(3, 30))
    fit = maximum_likelihood(normal(y[n], a + b * x[n] + c * z[n], t), [a, b, c, t], OVER)
    inputs = np.column_stack([xs, zs])
    peer = LinearRegression().fit(inputs, ys)
    expected = [peer.intercept_, *peer.coef_, np.mean((ys - peer.predict(inputs)) ** 2)]
    assert_allclose(estimated(fit, [x, z, y], xs, zs, ys), expected)


@pytest.mark.parametrize("seed", range(6))
def test_exact_moments_and_axes_match_the_model_and_scikit_learn(seed):
    samples = np.random.default_rng(seed).integers(-5, 6, size=(4 + seed, 2))
    fit = gaussian_estimates(samples.tolist())
    mean, covariance = fit_multivariate(samples)
    assert_allclose(to_numpy(fit["mean"])(), mean)
    assert_allclose(to_numpy(fit["covariance"])(), covariance, atol=1e-12)
    assert_allclose(covariance, EmpiricalCovariance().fit(samples).covariance_, atol=1e-12)
    eigen, (values, axes) = principal_axes(fit["covariance"]), eigen_axes(covariance)
    assert_allclose([float(value) for value in eigen["values"]], values)
    units = np.array([to_numpy(unit)() for unit in eigen["units"]])
    assert_allclose(np.abs(units @ axes.T), np.eye(2), atol=1e-9)
