"""Two-class LDA in symbolic dimension. For a boundary from given numbers, see `qda`."""

from __future__ import annotations

import sympy as sp

from derive.topics.derivation import Derivation, Role, Step, chain
from derive.topics.matrices import (
    IsPositiveDefinite,
    IsVector,
    Scalar,
    as_polynomial,
    column_and_row,
    left_factored,
    multiplied_out,
)
from derive.topics.written import Factors, Quotient, Terms

d = sp.Symbol("d", integer=True, positive=True)
x, v, w, mu_1, mu_2 = (sp.MatrixSymbol(name, d, 1) for name in ("x", "v", "w", "mu_1", "mu_2"))
Sigma, B = sp.MatrixSymbol("Sigma", d, d), sp.MatrixSymbol("B", d, d)
pi_1, pi_2 = sp.symbols("pi_1 pi_2", positive=True)

_CLASSES = ((pi_1, mu_1), (pi_2, mu_2))
_GIVENS = (
    IsVector(mu_1),
    IsVector(mu_2),
    IsPositiveDefinite(Sigma),
    sp.Gt(pi_1, 0, evaluate=False),
    sp.Gt(pi_2, 0, evaluate=False),
    sp.Eq(pi_1 + pi_2, 1),
)


def between_class_covariance() -> Derivation:
    """The covariance of the class means, as the result `B`: a matrix of rank one."""
    centre = sp.MatrixSymbol(r"\bar{\mu}", d, 1)
    gap = mu_1 - mu_2
    shares = [_share_of_gap(at) for at in range(2)]
    weights = [prior * share**2 for (prior, _), share in zip(_CLASSES, shares, strict=True)]
    weight = sp.factor(sp.Add(*weights)).subs(pi_1 + pi_2, 1)
    between = sp.MatMul(weight, gap, sp.Transpose(gap))
    average = Terms(*(prior * mean for prior, mean in _CLASSES))
    spread = Terms(*(_outer(prior, Terms(mean, -centre)) for prior, mean in _CLASSES))
    offsets = " and ".join(
        f"${Step(Terms(mean, -centre), '=', Factors(share, gap)).latex()}$"
        for (_, mean), share in zip(_CLASSES, shares, strict=True)
    )
    steps = [
        Step(centre, ":=", average, "the overall mean", Role.MODEL),
        Step(B, ":=", spread, role=Role.MODEL),
        *chain(None, (_outer(Terms(*weights), gap), offsets), (between, "the priors add up to 1")),
    ]
    return Derivation("The between-class covariance", steps, {"B": between}, _GIVENS)


def eigen_direction() -> Derivation:
    """The v that maximises vᵀBv under vᵀΣv = 1. Results: `direction` and `eigenvalue`."""
    multiplier, value = sp.symbols("lambda lambda_1", real=True)
    between, within = v.T * B * v, v.T * Sigma * v
    gradient = multiplied_out(sp.diff(between - multiplier * within, v), {B, Sigma})
    lagrangian = Terms(Scalar(between), Factors(-multiplier, Terms(Scalar(within), -1)))
    name = sp.Function("L")(v)

    # A matrix (column)(row) maps everything onto its column, and scales that by (row)(column).
    outer = between_class_covariance()["B"]
    direction, row = column_and_row(sp.MatMul(Sigma.I, *outer.args))
    eigenvalue = sp.MatMul(*row.args, *direction.args)
    weight, inner = eigenvalue.as_coeff_mmul()
    steps = [
        Step(name, ":=", lagrangian, "the Lagrangian", Role.MODEL),
        Step(sp.Derivative(name, v), "=", gradient, r"$B$ and $\Sigma$ are symmetric"),
        Step(w, ":=", direction, role=Role.MODEL),
        Step(
            Factors(Sigma.I, B, v),
            "=",
            Factors(weight, w, row.args[-1], v),
            "$w$ times a number, whatever $v$ is",
        ),
        Step(value, ":=", eigenvalue, "that number, when $v$ is $w$", Role.MODEL),
        Step(Factors(B, w), "=", Factors(value, Sigma, w), r"multiply by $\Sigma$"),
    ]
    results = {"direction": direction, "eigenvalue": Factors(weight, Scalar(inner))}
    return Derivation("The discriminant direction", steps, results, (*_GIVENS, IsVector(v)))


def projection(covariance: sp.MatrixExpr = Sigma) -> Derivation:
    """The log odds of class 1 depend on x only through wᵀx. `covariance` may be the identity.

    Results: the `log_odds`, their gradient `direction`, and the `centre`, where the line through
    the means meets the boundary for equal priors.
    """
    precision = _unless_identity(covariance.I)
    distances = [sp.MatMul(sp.Transpose(x - mean), *precision, x - mean) for _, mean in _CLASSES]
    difference = (distances[1] - distances[0]) / 2
    direction = left_factored(multiplied_out(sp.diff(difference.doit(), x), {Sigma}))
    along = sp.Dummy()
    on_line = difference.xreplace({x: along * mu_1 + (1 - along) * mu_2})
    (share,) = sp.solve(as_polynomial(on_line, {Sigma}), along)
    centre = Factors(share, mu_1 + (1 - share) / share * mu_2)

    # The gradient is constant and the centre is a zero, which together fix a linear function.
    *symmetric, gap = direction.args if isinstance(direction, sp.MatMul) else (direction,)
    linear = Factors(sp.Transpose(gap), *symmetric, Terms(x, Factors(-share, centre.args[1])))
    prior_odds = sp.log(Quotient(pi_1, pi_2))
    log_odds = Terms(prior_odds, Scalar(linear))
    first, second = (_density(at + 1, distances[at], covariance) for at in range(2))
    odds = Quotient(Factors(pi_1, first.left), Factors(pi_2, second.left))
    halves = Factors(-sp.S.Half, distances[0]), Factors(sp.S.Half, distances[1])
    steps = [
        first,
        second,
        Step(sp.Function("y")(x), ":=", sp.log(odds), "the log odds of class 1", Role.MODEL),
        *chain(
            None,
            (Terms(prior_odds, *halves), "constants cancel"),
            (log_odds, "so do the terms quadratic in $x$"),
        ),
    ]
    results = {"log_odds": log_odds, "direction": direction, "centre": centre}
    return Derivation("The log odds of LDA", steps, results, (*_GIVENS, IsVector(x)))


def _density(label: int, distance: sp.MatrixExpr, covariance: sp.MatrixExpr) -> Step:
    volume = map(sp.Determinant, _unless_identity(covariance))
    height = Quotient(1, sp.sqrt(Factors(Factors(2, sp.pi) ** d, *volume)))
    density = Factors(height, sp.exp(Factors(-sp.S.Half, Scalar(distance))))
    return Step(sp.Function(f"p_{label}")(x), ":=", density, role=Role.MODEL)


def _share_of_gap(at: int) -> sp.Expr:
    """The s in μₖ - μ̄ = s (μ₁ - μ₂). Linear combinations of vectors behave as those of numbers."""
    means, priors = (sp.Dummy(), sp.Dummy()), (pi_1, pi_2)
    offset = means[at] - (pi_1 * means[0] + pi_2 * means[1])
    return sp.cancel(offset.subs(priors[at], 1 - priors[1 - at]) / (means[0] - means[1]))


def _outer(weight: sp.Expr, column: sp.Expr) -> sp.Expr:
    return Factors(weight, column, sp.Transpose(column))


def _unless_identity(matrix: sp.MatrixExpr) -> list[sp.MatrixExpr]:
    return [] if matrix.is_Identity else [matrix]
