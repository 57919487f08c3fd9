import numpy as np
import pytest
from scipy import special, stats

from numeric.models import risk
from numeric.models.gaussian import Normal

HEALTHY, ILL = Normal(10, 25), Normal(20, 25)


def test_the_action_has_least_expected_cost():
    generator = np.random.default_rng(0)
    scores, costs = generator.normal(size=(50, 3)) - 2000, generator.uniform(size=(3, 4))
    chances = risk.posteriors(scores)
    assert chances == pytest.approx(special.softmax(scores, axis=1))
    expected = [min(range(4), key=lambda action: sum(row * costs[:, action])) for row in chances]
    assert list(risk.bayes_action(chances, costs)) == expected
    assert list(risk.bayes_action(chances)) == list(scores.argmax(axis=1))


def test_the_medical_test():
    cut = 15 + 2.5 * np.log(100)
    assert risk.threshold(HEALTHY, ILL, odds=100) == pytest.approx(cut)
    assert risk.sensitivity(HEALTHY, ILL, odds=100) == pytest.approx(stats.norm.sf(cut, 20, 5))
    assert risk.specificity(HEALTHY, ILL, odds=100) == pytest.approx(stats.norm.cdf(cut, 10, 5))
    assert risk.cost_for_sensitivity(HEALTHY, ILL, special.ndtr(1), odds=100) == pytest.approx(100)


@pytest.mark.parametrize("ill", [Normal(0, 25), Normal(12, 100), Normal(14, 4), Normal(10, 20)])
def test_sensitivity_integrates_over_whatever_region_is_called_ill(ill):
    x = stats.norm.ppf((np.arange(20_000) + 0.5) / 20_000, ill.mean, ill.deviation)
    called = 2 * stats.norm.pdf(x, ill.mean, ill.deviation) > 3 * stats.norm.pdf(x, 10, 5)
    assert risk.sensitivity(HEALTHY, ill, odds=3, cost=2) == pytest.approx(called.mean(), abs=1e-3)


def test_rules_that_do_not_exist_are_refused():
    with pytest.raises(ValueError, match="equal variances"):
        risk.threshold(HEALTHY, Normal(20, 4))
    with pytest.raises(ValueError, match="no cost"):
        risk.cost_for_sensitivity(HEALTHY, HEALTHY, 0.8)


def test_the_minimisers_are_the_mean_and_the_median():
    generator = np.random.default_rng(0)
    outcomes, weights = 1e6 + generator.gamma(2, size=101), generator.uniform(size=101)
    mean = np.average(outcomes, weights=weights)
    median = np.quantile(outcomes, 0.5, weights=weights, method="inverted_cdf")
    assert risk.minimise_risk(risk.squared_loss, outcomes, weights) == pytest.approx(mean, abs=1e-6)
    assert risk.minimise_risk(risk.absolute_loss, outcomes, weights) == pytest.approx(
        median, abs=1e-6
    )
