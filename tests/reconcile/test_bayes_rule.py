import numpy as np
import pytest
import sympy as sp
from scipy import optimize, stats

from derive.topics import bayes_rule, prediction
from derive.topics.densities import laplace, normal
from numeric.evaluate import to_numpy
from numeric.models import risk
from numeric.models.gaussian import Normal

x = sp.Symbol("x", real=True)
theta = sp.Symbol("theta", positive=True)
COSTS = {"A": {"A": 0, "B": theta}, "B": {"A": 1, "B": 0}}


def screening(seed):
    """Odd seeds put the ill below the healthy."""
    rng = np.random.default_rng(seed)
    mean, gap, deviation, odds = (int(value) for value in rng.integers(2, 12, size=4))
    means = mean, mean + gap * (-1) ** seed
    densities = {k: normal(x, at, deviation**2) for k, at in zip("AB", means, strict=True)}
    rule = bayes_rule.two_class_rule(densities, {"A": odds, "B": 1}, x, COSTS)
    found = bayes_rule.detection_rate(densities["B"], rule.results["rule"], sp.Symbol("s"))
    return rule, found, *(Normal(at, deviation**2) for at in means), odds


@pytest.mark.parametrize("seed", range(4))
def test_the_threshold_minimises_the_total_risk(seed):
    rule, _, healthy, ill, odds = screening(seed)
    cost = np.random.default_rng(seed).uniform(1, 12)
    side = np.sign(ill.mean - healthy.mean)

    def total_risk(cut):
        false_alarms = stats.norm.sf(side * (cut - healthy.mean) / healthy.deviation)
        return odds * false_alarms + cost * stats.norm.cdf(side * (cut - ill.mean) / ill.deviation)

    derived = to_numpy(rule["threshold"], theta)(cost)
    cuts = np.linspace(-60, 80, 14001)
    assert derived == pytest.approx(cuts[total_risk(cuts).argmin()], abs=0.01)
    assert derived == pytest.approx(risk.threshold(healthy, ill, odds=odds, cost=cost))
    assert to_numpy(rule["rule"], x, theta)(derived + side, cost)


@pytest.mark.parametrize("seed", range(4))
def test_the_detection_rate_and_its_inverse(seed):
    _, found, healthy, ill, odds = screening(seed)
    costs = np.random.default_rng(seed).uniform(1, 50, size=5)
    rates = [risk.sensitivity(healthy, ill, odds=odds, cost=cost) for cost in costs]
    assert to_numpy(found["rate"], theta)(costs) == pytest.approx(rates)
    needed = risk.cost_for_sensitivity(healthy, ill, stats.norm.cdf(1), odds=odds)
    assert float(bayes_rule.cost_for_score(found["score"], theta, 1)) == pytest.approx(needed)


def test_the_detection_rate_of_another_law():
    found = bayes_rule.detection_rate(laplace(x, 0, 2), x > 3, sp.Symbol("s"))
    assert float(found["rate"]) == pytest.approx(stats.laplace(0, 2).sf(3))


@pytest.mark.parametrize("seed", range(3))
def test_any_cost_matrix_against_brute_force_posteriors(seed):
    rng = np.random.default_rng(seed)
    classes, actions = "ABC", "abcd"
    means, variances = rng.normal(size=3) * 2, rng.uniform(0.5, 3, size=3)
    priors, costs = rng.dirichlet([3] * 3), rng.uniform(0, 5, size=(4, 3))
    derived = bayes_rule.least_risk(
        {k: normal(x, means[at], variances[at]) for at, k in enumerate(classes)},
        dict(zip(classes, priors, strict=True)),
        x,
        {a: dict(zip(classes, row, strict=True)) for a, row in zip(actions, costs, strict=True)},
    )
    points = rng.normal(size=200) * 3
    joint = priors * stats.norm.pdf(points[:, None], means, np.sqrt(variances))
    posteriors = joint / joint.sum(axis=1, keepdims=True)
    best = risk.bayes_action(posteriors, costs.T)
    for at, action in enumerate(actions):
        assert to_numpy(derived[f"risk {action}"], x)(points) == pytest.approx(
            posteriors @ costs[at]
        )
        assert (to_numpy(derived[f"take {action}"], x)(points) == (best == at)).all()


def test_zero_one_loss_picks_the_likelier_class_when_variances_differ():
    densities, priors = {"A": normal(x, 4, 1), "B": normal(x, 2, 4)}, {"A": 1, "B": 2}
    points = np.linspace(-3, 10, 100)
    likelier = 2 * stats.norm.pdf(points, 2, 2) > stats.norm.pdf(points, 4, 1)
    rule = bayes_rule.two_class_rule(densities, priors, x)["rule"]
    region = bayes_rule.least_risk(densities, priors, x)["take B"]
    assert (to_numpy(rule, x)(points) == likelier).all()
    assert (to_numpy(region, x)(points) == likelier).all()


@pytest.mark.parametrize(
    ("loss", "numeric"),
    [
        (prediction.squared_loss, lambda y, c: risk.squared_loss(y - c)),
        (lambda y, c: (1 - c / y) ** 2, lambda y, c: (1 - c / y) ** 2),
    ],
)
def test_a_quadratic_loss_against_numerical_minimisation(loss, numeric):
    outcomes = np.random.default_rng(0).gamma(3, size=500) + 0.5
    minimiser = prediction.best_prediction(loss)["minimiser"]
    moments = {
        mean: to_numpy(mean.args[0], prediction.Y)(outcomes).mean()
        for mean in minimiser.atoms(prediction.Mean)
    }
    found = optimize.minimize_scalar(lambda c: numeric(outcomes, c).mean()).x
    assert float(minimiser.xreplace(moments)) == pytest.approx(found, rel=1e-5)


@pytest.mark.parametrize("under", [1, 3])
def test_a_kinked_loss_against_numerical_minimisation(under):
    law = stats.gamma(np.random.default_rng(under).uniform(1.5, 4))
    outcomes = law.ppf((np.arange(20_001) + 0.5) / 20_001)
    derived = prediction.best_prediction(lambda y, c: sp.Max(under * (y - c), c - y))

    def expected_loss(c):
        return np.maximum(under * (outcomes - c), c - outcomes).mean()

    level = float(derived["minimiser"].args[0])
    assert law.ppf(level) == pytest.approx(optimize.minimize_scalar(expected_loss).x, abs=2e-3)
    slope = to_numpy(derived["slope"], prediction.c, prediction.F)(2.0, law.cdf)
    assert slope == pytest.approx((expected_loss(2.01) - expected_loss(1.99)) / 0.02, abs=1e-3)


def test_absolute_loss_gives_the_median_of_a_sample():
    outcomes = np.random.default_rng(1).lognormal(size=501)
    level = float(prediction.best_prediction(prediction.absolute_loss)["minimiser"].args[0])
    found = risk.minimise_risk(risk.absolute_loss, outcomes)
    assert np.quantile(outcomes, level) == pytest.approx(found, abs=1e-4)
