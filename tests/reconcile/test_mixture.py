import numpy as np
import pytest
from scipy import optimize, special, stats

from derive.topics import mixture as em
from numeric.evaluate import to_numpy
from numeric.models import mixture as model

N_ROWS, N_COMPONENTS, N_FEATURES = 7, 3, 2


def drawn(seed):
    rng = np.random.default_rng(seed)
    rows = rng.integers(2, size=(N_ROWS, N_FEATURES))
    means = rng.uniform(0.05, 0.95, size=(N_COMPONENTS, N_FEATURES))
    return rng, rows, model.Mixture(rng.dirichlet([2] * N_COMPONENTS), means)


def table(result, indices, values):
    """The result at every value of its free indices, which map to their ranges."""
    evaluated = to_numpy(result, *indices, *values)
    cells = np.ndindex(*indices.values())
    flat = [evaluated(*(at + 1 for at in cell), *values.values()) for cell in cells]
    return np.reshape(flat, tuple(indices.values()))


@pytest.mark.parametrize("seed", range(3))
def test_e_step_against_brute_force_posteriors(seed):
    _, rows, mixture = drawn(seed)
    joint = mixture.weights * stats.bernoulli.pmf(rows[:, None], mixture.means).prod(axis=2)
    cells = {em.i: N_ROWS, em.k: N_COMPONENTS}
    values = {em.x: rows, em.pi: mixture.weights, em.phi: mixture.means}
    derived = em.e_step()
    assert table(derived["score"], cells, values) == pytest.approx(np.log(joint))
    responsibilities = table(derived["responsibility"], cells, values)
    assert responsibilities == pytest.approx(joint / joint.sum(axis=1, keepdims=True))
    assert responsibilities == pytest.approx(model.e_step(rows, mixture)[0])


def test_log_sum_exp_against_scipy_where_every_term_underflows():
    scores = np.random.default_rng(0).normal(-5000, 3, size=(N_ROWS, N_COMPONENTS))
    assert not np.exp(scores).any()
    derived, values = em.log_sum_exp(), {em.S: scores, em.m: scores.max(axis=1)}
    marginals = table(derived["log_marginal"], {em.i: N_ROWS}, values)
    assert marginals == pytest.approx(special.logsumexp(scores, axis=1), abs=1e-9)
    shares = table(derived["responsibility"], {em.i: N_ROWS, em.k: N_COMPONENTS}, values)
    assert shares == pytest.approx(special.softmax(scores, axis=1))


@pytest.mark.parametrize("seed", range(2))
def test_m_step_against_numerical_maximisation(seed):
    rng, rows, start = drawn(seed)
    shares, (alpha, beta) = model.e_step(rows, start)[0], rng.uniform(0.3, 3, size=2)
    derived = em.m_step()
    values = {em.q: shares, em.x: rows, em.alpha: alpha, em.beta: beta, em.K: N_COMPONENTS}
    means = table(derived["phi"], {em.k: N_COMPONENTS, em.j: N_FEATURES}, values)
    weights = table(derived["pi"], {em.k: N_COMPONENTS}, values)
    expected = model.m_step(rows, shares, alpha=alpha, beta=beta)
    assert means == pytest.approx(expected.means)
    assert weights == pytest.approx(expected.weights)

    def unpacked(free):
        return special.softmax(free[:N_COMPONENTS]), special.expit(free[N_COMPONENTS:]).reshape(
            means.shape
        )

    def objective(weights, means):
        scores = np.log(weights) + stats.bernoulli.logpmf(rows[:, None], means).sum(axis=2)
        penalty = alpha * np.log(means * (1 - means)).sum() + beta * np.log(weights).sum()
        return (shares * scores).sum() + penalty

    found = optimize.minimize(
        lambda free: -objective(*unpacked(free)), np.zeros(weights.size + means.size)
    )
    assert unpacked(found.x)[0] == pytest.approx(weights, abs=1e-4)
    assert unpacked(found.x)[1] == pytest.approx(means, abs=1e-4)
    at_best = {**values, em.pi: weights, em.phi: means}
    assert table(derived["objective"], {}, at_best) == pytest.approx(-found.fun)
    nudge = np.zeros_like(means)
    nudge[1, 0] = 1e-4
    heights = [objective(weights, means + step * nudge) for step in (-1, 0, 1)]
    curvatures = table(derived["phi_curvature"], {em.k: N_COMPONENTS, em.j: N_FEATURES}, at_best)
    assert curvatures[1, 0] == pytest.approx(np.diff(heights, 2)[0] / 1e-8, rel=1e-4)
    assert (table(derived["pi_curvature"], {em.k: N_COMPONENTS}, at_best) < 0).all()
