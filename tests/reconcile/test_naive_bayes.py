import numpy as np
import pytest
import sympy as sp
from scipy import stats
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB

from derive.topics import naive_bayes as nb
from derive.topics.densities import poisson
from numeric.evaluate import to_numpy
from numeric.models import naive_bayes as model

N_CLASSES = 3


def scores(feature, rows, priors, parameters):
    """αₖ + Σⱼ βₖⱼ xⱼ + Σⱼ γₖⱼ xⱼ², from the coefficients alone; and the coefficients."""
    derived, size = nb.linear_form(feature), rows.shape[1]

    def coefficient(name, k, j):
        evaluated = to_numpy(derived[name], nb.k, nb.j, nb.p, nb.pi, *parameters)
        return evaluated(k + 1, j + 1, size, priors, *parameters.values())

    alpha = np.array([coefficient("alpha", k, 0) for k in range(N_CLASSES)])
    beta, gamma = (
        np.array([[coefficient(name, k, j) for j in range(size)] for k in range(N_CLASSES)])
        for name in ("beta", "gamma")
    )
    return alpha + rows @ beta.T + rows**2 @ gamma.T, alpha, beta


def labels(rng):
    return rng.integers(N_CLASSES, size=40)


@pytest.mark.parametrize("size", [1, 4, 9])
def test_bernoulli(size):
    rng = np.random.default_rng(size)
    rows = rng.integers(2, size=(40, size))
    fitted = BernoulliNB().fit(rows, labels(rng))
    priors, chances = np.exp(fitted.class_log_prior_), np.exp(fitted.feature_log_prob_)
    derived, alpha, beta = scores(nb.BERNOULLI, rows, priors, {nb.phi: chances})
    joint = priors * stats.bernoulli.pmf(rows[:, None], chances).prod(axis=2)
    assert np.exp(derived) == pytest.approx(joint)
    assert derived == pytest.approx(fitted.predict_joint_log_proba(rows))
    expected_alpha, expected_beta = model.BernoulliNaiveBayes(priors, chances).linear_form()
    assert alpha == pytest.approx(expected_alpha)
    assert beta == pytest.approx(expected_beta)


def test_multinomial():
    rng = np.random.default_rng(0)
    rows = rng.poisson(2, size=(40, 5))
    fitted = MultinomialNB().fit(rows, labels(rng))
    priors, chances = np.exp(fitted.class_log_prior_), np.exp(fitted.feature_log_prob_)
    derived, _, _ = scores(nb.MULTINOMIAL, rows, priors, {nb.phi: chances})
    assert derived == pytest.approx(fitted.predict_joint_log_proba(rows))
    expected = model.MultinomialNaiveBayes(priors, chances).log_joint(rows)
    assert np.diff(derived) == pytest.approx(np.diff(expected))


def test_gaussian():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(40, 4))
    fitted = GaussianNB().fit(rows, labels(rng))
    priors, means, variances = fitted.class_prior_, fitted.theta_, fitted.var_
    derived, _, _ = scores(nb.GAUSSIAN, rows, priors, {nb.mu: means, nb.sigma: np.sqrt(variances)})
    assert derived == pytest.approx(fitted.predict_joint_log_proba(rows))
    assert derived == pytest.approx(
        model.GaussianNaiveBayes(priors, means, variances).log_joint(rows)
    )


def test_a_model_of_ones_own_with_a_term_that_all_classes_share():
    rng = np.random.default_rng(0)
    rate = sp.IndexedBase("lambda", positive=True)
    feature = nb.Feature(poisson(nb.x[nb.j], rate[nb.k, nb.j]))
    rows, rates = rng.poisson(3, size=(5, 4)), rng.uniform(1, 5, size=(N_CLASSES, 4))
    priors = rng.dirichlet([2] * N_CLASSES)
    expected = np.log(priors) + stats.poisson.logpmf(rows[:, None], rates).sum(axis=2)
    derived, _, _ = scores(feature, rows, priors, {rate: rates})
    assert np.diff(derived) == pytest.approx(np.diff(expected))
    whole = to_numpy(nb.linear_form(feature)["score"], nb.k, nb.x, nb.pi, rate)
    assert whole(2, rows[0], priors, rates) == pytest.approx(expected[0, 1])
