import pytest
import sympy as sp

from derive.topics import ModelError, latex
from derive.topics.densities import bernoulli, exponential, normal, poisson
from derive.topics.estimates import gaussian_estimates, principal_axes
from derive.topics.likelihood import log_likelihood, maximum_likelihood

n, N = sp.symbols("n N", integer=True, positive=True)
x, y = sp.IndexedBase("x", real=True), sp.IndexedBase("y", real=True)
mu, theta = sp.Symbol("mu", real=True), sp.Symbol("theta", positive=True)
OVER = (n, 1, N)
MEAN = sp.Sum(x[n], OVER) / N


@pytest.mark.parametrize(
    ("density", "estimate"),
    [(poisson, MEAN), (bernoulli, MEAN), (exponential, 1 / MEAN)],
)
def test_one_parameter(density, estimate):
    assert maximum_likelihood(density(x[n], theta), [theta], OVER)["estimates"] == {theta: estimate}


def test_the_variance_is_a_mean_square_with_no_captured_index():
    fit = maximum_likelihood(normal(x[n], mu, theta), [mu, theta], OVER)
    inner = r"\frac{1}{N} \sum_{m=1}^{N} x_{m}"
    expected = rf"\frac{{1}}{{N}} \sum_{{n=1}}^{{N}} \left(x_{{n}} - {inner}\right)^{{2}}"
    assert latex(fit["estimates"][theta]) == expected


def test_a_maximum_on_the_edge_is_ruled_out_by_the_conditions():
    fit = maximum_likelihood(bernoulli(x[n], theta), [theta], OVER)
    assert {condition.lhs for condition in fit["conditions"]} == {MEAN, 1 - MEAN}


def test_a_minimum_is_not_passed_off_as_a_maximum():
    with pytest.raises(ModelError, match="strict maximum"):
        maximum_likelihood(sp.exp((x[n] - mu) ** 2), [mu], OVER)


def test_with_no_closed_form_there_is_still_a_gradient():
    density = bernoulli(y[n], 1 / (1 + sp.exp(-mu * x[n])))
    assert log_likelihood(density, [mu], OVER)["gradient"][mu].has(sp.Sum)
    with pytest.raises(ModelError, match="closed form"):
        maximum_likelihood(density, [mu], OVER)


def test_parameters_that_cannot_be_told_apart_are_refused():
    with pytest.raises(ModelError):
        maximum_likelihood(normal(x[n], mu + theta, 1), [mu, theta], OVER)


def test_exact_estimates_and_axes():
    fit = gaussian_estimates([(5, 1), (5, 2), (7, 2), (7, 3)])
    assert fit["covariance"] == sp.Matrix([[2, 1], [1, 1]]) / 2
    eigen = principal_axes(fit["covariance"])
    assert eigen["values"] == ((3 + sp.sqrt(5)) / 4, (3 - sp.sqrt(5)) / 4)
    assert eigen["vectors"][0] == sp.Matrix([2, sp.sqrt(5) - 1])


def test_a_repeated_eigenvalue_gets_perpendicular_axes():
    first, second, _ = principal_axes([[2, -1, -1], [-1, 2, -1], [-1, -1, 2]])["vectors"]
    assert first.dot(second) == 0


def test_ragged_samples_and_impossible_covariances_are_refused():
    with pytest.raises(ModelError, match="same length"):
        gaussian_estimates([(1, 2), (3,)])
    with pytest.raises(ModelError, match="negative variance"):
        principal_axes([[1, 2], [2, 1]])
