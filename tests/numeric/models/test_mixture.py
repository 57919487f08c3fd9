import numpy as np
import pytest
from scipy import special, stats

from numeric.models import mixture
from numeric.models.mixture import Mixture


def draw(n_rows, n_features):
    generator = np.random.default_rng(0)
    means = generator.beta(0.5, 0.5, (3, n_features))
    return (generator.random((n_rows, n_features)) < means[np.arange(n_rows) % 3]) * 1.0, means


def joint(data, weights, means):
    return weights * stats.bernoulli.pmf(data[:, np.newaxis], means).prod(axis=2)


def test_fit_agrees_with_em_written_without_logs():
    data, _ = draw(40, 6)
    start = mixture.random_start(data, 4, seed=1)
    fit = mixture.fit(data, start, iterations=5, alpha=0.5, beta=2)
    weights, means = start.weights, start.means
    for iteration in range(5):
        q = joint(data, weights, means)
        q /= q.sum(axis=1, keepdims=True)
        means = np.array([(0.5 + share @ data) / (1 + share.sum()) for share in q.T])
        weights = (2 + q.sum(axis=0)) / (4 * 2 + 40)
        total = np.log(joint(data, weights, means).sum(axis=1)).sum()
        penalty = 0.5 * (np.log(means) + np.log(1 - means)).sum() + 2 * np.log(weights).sum()
        assert fit.log_likelihood[iteration] == pytest.approx(total)
        assert fit.objective[iteration] == pytest.approx(total + penalty)
    assert fit.mixture.means == pytest.approx(means)
    assert fit.mixture.weights == pytest.approx(weights)
    assert mixture.m_step(data, q, alpha=0.5, beta=2).means == pytest.approx(means)


@pytest.mark.parametrize("seed", range(10))
def test_the_objective_never_falls(seed):
    assert np.diff(mixture.fit(draw(150, 16)[0], 8, seed=seed).objective).min() > -1e-9


def test_single_precision_follows_double():
    data = np.column_stack([draw(500, 30)[0], np.ones(500)])
    double, single = (
        mixture.fit(rows, 3, iterations=20, alpha=1e-6) for rows in (data, data.astype(np.float32))
    )
    assert single.responsibilities.dtype == np.float32
    assert single.log_likelihood == pytest.approx(double.log_likelihood, rel=1e-5)
    assert single.mixture.means == pytest.approx(double.mixture.means, abs=1e-4)


def test_long_rows_do_not_underflow():
    data, means = draw(6, 5000)
    model = Mixture(np.array([0.2, 0.3, 0.5]), means.clip(0.01, 0.99))
    scores = np.log(model.weights) + stats.bernoulli.logpmf(data[:, None], model.means).sum(axis=2)
    responsibilities, log_marginals = mixture.e_step(data, model)
    assert log_marginals.max() < -1000
    assert log_marginals == pytest.approx(special.logsumexp(scores, axis=1))
    assert responsibilities == pytest.approx(special.softmax(scores, axis=1))


def test_the_generating_means_are_recovered():
    data, means = draw(3000, 30)
    found = mixture.fit(data, 3).mixture.means
    assert np.abs(found[:, np.newaxis] - means).max(axis=2).min(axis=0).max() < 0.06


@pytest.mark.parametrize(
    ("data", "components", "message"),
    [([[0, 2]], 1, "0 or 1"), ([[0, np.nan]], 1, "0 or 1"), ([[0, 1]], 2, "1 to 1 components")],
)
def test_bad_arguments_are_refused(data, components, message):
    with pytest.raises(ValueError, match=message):
        mixture.fit(data, components)
