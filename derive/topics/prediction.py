"""The Bayes rule for a real response: the prediction c of least expected loss, given X.

Nothing is assumed of the law of Y given X but the moments that the loss needs and, where the loss
has a kink, a density f with distribution function F.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy as sp

from derive.topics.derivation import Derivation, ModelError, Role, Step, chain
from derive.topics.written import Factors, Terms

Loss = Callable[[sp.Expr, sp.Expr], sp.Expr]
"""The loss of predicting the second argument when the truth is the first."""

Y, y, c = sp.symbols("Y y c", real=True)
f, F = sp.Function("f"), sp.Function("F")
_RISK, _SLOPE, _CURVATURE = (sp.Function(name)(c) for name in ("R", "R'", "R''"))


class Mean(sp.Expr):  # type: ignore[misc]
    """E[· | X]."""

    is_commutative = True

    def _latex(self, printer: Any) -> str:
        return rf"\mathbb{{E}}[{printer.show(self.args[0])} \mid X]"


class Quantile(sp.Expr):  # type: ignore[misc]
    """The point at which F, the distribution function of Y given X, reaches this level."""

    is_commutative = True

    def _latex(self, printer: Any) -> str:
        if self.args[0] == sp.S.Half:
            return r"\operatorname{median}(Y \mid X)"
        return f"F^{{-1}}({printer.show(self.args[0])})"


def squared_loss(truth: sp.Expr, prediction: sp.Expr) -> sp.Expr:
    return (truth - prediction) ** 2


def absolute_loss(truth: sp.Expr, prediction: sp.Expr) -> sp.Expr:
    return sp.Abs(truth - prediction)


def best_prediction(loss: Loss) -> Derivation:
    """For a loss that is quadratic in the prediction, or linear on each side of the truth.

    Results: the `risk` R(c), its `slope` and `curvature`, and the `minimiser`: a formula in
    `Mean`s for the first kind of loss, and a `Quantile` for the second.
    """
    return _by_moments(loss(Y, c)) if loss(Y, c).is_polynomial(c) else _by_density(loss(y, c))


def _by_moments(loss: sp.Expr) -> Derivation:
    if sp.degree(loss, c) != 2 or sp.LC(loss, c).is_nonpositive:
        raise ModelError("A smooth loss must be quadratic in the prediction, and open upwards.")
    risk = _mean(loss)
    slope = sp.diff(risk, c)
    curvature = sp.diff(slope, c)
    (minimiser,) = sp.solve(slope, c)
    by_power = sorted(sp.Add.make_args(risk), key=lambda term: sp.degree(term, c))
    means_last = (Factors(*term.as_independent(Mean, as_Add=False)) for term in by_power)
    steps = [
        Step(_RISK, ":=", Mean(loss), role=Role.MODEL),
        *chain(None, (Terms(*means_last), "multiply out; the mean is linear")),
        Step(_SLOPE, "=", slope),
        Step(_CURVATURE, "=", curvature, "positive, so the risk is convex"),
        Step(slope, "=", sp.S.Zero, "the slope at the minimum", Role.CONDITION, unknowns=(c,)),
        Step(None, "iff", sp.Eq(c, minimiser, evaluate=False)),
    ]
    results = {"risk": risk, "slope": slope, "curvature": curvature, "minimiser": minimiser}
    return Derivation("The prediction of least expected loss", steps, results)


def _mean(quantity: sp.Expr) -> sp.Expr:
    """Linearity: whatever is free of Y comes out of the mean."""
    split = (term.as_independent(Y, as_Add=False) for term in sp.Add.make_args(quantity.expand()))
    return sp.Add(*(fixed if random == 1 else fixed * Mean(random) for fixed, random in split))


def _by_density(loss: sp.Expr) -> Derivation:
    below, above = _one_side(loss, -1), _one_side(loss, 1)
    rise, fall = sp.diff(below, c), -sp.diff(above, c)
    is_kink = below.subs(y, c) == above.subs(y, c) == 0
    if not is_kink or sp.Tuple(rise, fall).has(y, c) or rise.is_nonpositive or fall.is_nonpositive:
        raise ModelError("A kinked loss must be 0 at the truth, and grow linearly on each side.")
    lower, upper = (y, -sp.oo, c), (y, c, sp.oo)
    halves = [sp.Integral(below * f(y), lower), sp.Integral(above * f(y), upper)]
    leibniz = [sp.factor_terms(sp.diff(half, c)) for half in halves]
    masses = {sp.Integral(f(y), lower): F(c), sp.Integral(f(y), upper): 1 - F(c)}
    slope = sp.collect(sp.expand(sp.Add(*leibniz).subs(masses)), F(c), sp.factor)
    curvature = sp.diff(slope.subs(F(c), sp.Integral(f(y), lower)), c).doit()
    (level,) = sp.solve(slope, F(c))
    everywhere = (y, -sp.oo, sp.oo)
    steps = [
        Step(
            _RISK, ":=", sp.Integral(Factors(_truth_first(loss), f(y)), everywhere), role=Role.MODEL
        ),
        *chain(None, (Terms(*halves), "split at the kink")),
        Step(F(c), ":=", sp.Integral(f(y), lower), "the distribution function", Role.MODEL),
        *chain(
            _SLOPE,
            (Terms(*leibniz), "Leibniz's rule; both integrands vanish at $c$"),
            (slope, "the total probability is 1"),
        ),
        Step(_CURVATURE, "=", curvature, "never negative, so the risk is convex"),
        Step(slope, "=", sp.S.Zero, "the slope at the minimum", Role.CONDITION, unknowns=(c,)),
        Step(None, "iff", sp.Eq(F(c), level, evaluate=False)),
    ]
    results = {
        "risk": sp.Add(*halves),
        "slope": slope,
        "curvature": curvature,
        "minimiser": Quantile(level),
    }
    total = sp.Eq(sp.Integral(f(y), everywhere), 1, evaluate=False)
    return Derivation("The prediction of least expected loss", steps, results, [total])


def _truth_first(loss: sp.Expr) -> sp.Expr:
    """|y - c|, which SymPy turns into |c - y|."""
    return loss.xreplace({sp.Abs(y - c): sp.Abs(Terms(y, -c), evaluate=False)})


def _one_side(loss: sp.Expr, side: int) -> sp.Expr:
    """The loss where the truth is below (-1) or above (1) the prediction."""
    gap = sp.Dummy(positive=True)
    return sp.simplify(loss.subs(y, c + side * gap)).subs(gap, side * (y - c))
