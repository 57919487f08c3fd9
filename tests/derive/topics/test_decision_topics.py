"""Degenerate and impossible models. The results are held against numerics in tests/reconcile."""

import pytest
import sympy as sp
from scipy import stats

from derive.topics import ModelError, bayes_rule, latex, naive_bayes, prediction, qda
from derive.topics.densities import laplace, normal

x = sp.Symbol("x", real=True)
DENSITIES = {"A": normal(x, 10, 25), "B": normal(x, 20, 25)}
IDENTITY = [[1, 0], [0, 1]]


def test_a_threshold_is_written_as_the_midpoint_plus_a_shift():
    rule = bayes_rule.two_class_rule(DENSITIES, {"A": 100, "B": 1}, x).results["rule"]
    assert latex(rule) == r"x > 15 + \frac{5}{2} \ln 100"


def test_equal_priors_leave_the_midpoint_alone():
    rule = bayes_rule.two_class_rule(DENSITIES, {"A": 1, "B": 1}, x).results["rule"]
    assert latex(rule) == "x > 15"


def test_a_detection_rate_far_in_the_tail_keeps_its_digits():
    rate = bayes_rule.detection_rate(normal(x, 0, 1), x > 30, sp.Symbol("s"))["rate"]
    assert float(rate) == pytest.approx(stats.norm.sf(30), abs=0, rel=1e-9)


def test_only_differences_of_costs_matter():
    priors = {"A": 3, "B": 1}
    shifted = {"wait": {"A": 2, "B": 6}, "treat": {"A": 3, "B": 5}}
    rule = bayes_rule.two_class_rule(DENSITIES, priors, x, shifted)["rule"]
    assert rule == bayes_rule.two_class_rule(DENSITIES, priors, x)["rule"]


@pytest.mark.parametrize(
    ("priors", "costs", "message"),
    [
        ({"A": 0, "B": 1}, None, "prior must be positive"),
        ({"A": 1}, None, "for each of A, B"),
        ({"A": 1, "B": 1}, {"A": {"A": 0, "B": 0}, "B": {"A": 1, "B": 1}}, "the cheaper"),
        ({"A": 1, "B": 1}, {"A": {"A": 0, "B": 1}}, "two actions"),
    ],
)
def test_impossible_decision_problems(priors, costs, message):
    with pytest.raises(ModelError, match=message):
        bayes_rule.two_class_rule(DENSITIES, priors, x, costs)


@pytest.mark.parametrize(
    "loss",
    [
        lambda y, c: (y - c) ** 4,
        lambda y, c: -((y - c) ** 2),
        lambda y, c: sp.Abs(y - c) ** 3,
        lambda y, c: sp.Max(y - c, 0),
        lambda y, c: sp.Abs(y - c - 1),
    ],
)
def test_a_loss_of_neither_kind_is_refused(loss):
    with pytest.raises(ModelError):
        prediction.best_prediction(loss)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (qda.NormalClass((1, 1), [[1, 1], [1, 1]]), "positive definite"),
        (qda.NormalClass((1, 1), [[2, 1], [0, 2]]), "symmetric"),
        (qda.NormalClass((1, 1, 1), IDENTITY), "needs 2 entries"),
        (qda.NormalClass((0, 0), IDENTITY, prior=2), "no boundary"),
    ],
)
def test_impossible_normal_classes(other, message):
    with pytest.raises(ModelError, match=message):
        qda.decision_boundary({"1": qda.NormalClass((0, 0), IDENTITY), "2": other})


def test_a_symbolic_covariance_carries_its_condition():
    rho = sp.Symbol("rho", real=True)
    shared = [[1, rho], [rho, 1]]
    classes = {"1": qda.NormalClass((1, 0), shared), "2": qda.NormalClass((0, 0), shared)}
    assert qda.decision_boundary(classes).givens == (1 - rho**2 > 0,)


def test_a_feature_with_no_polynomial_score_is_refused():
    mass = laplace(naive_bayes.x[naive_bayes.j], naive_bayes.mu[naive_bayes.k, naive_bayes.j], 1)
    with pytest.raises(ModelError, match="neither linear nor quadratic"):
        naive_bayes.linear_form(naive_bayes.Feature(mass))
