"""The boundary between two normal classes with given means and covariances.

It is that of LDA when the covariances are equal, and of QDA when they are not.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from derive.topics.densities import exact, positive
from derive.topics.derivation import Derivation, ModelError, Role, Step, chain
from derive.topics.written import Factors, Quotient, Terms, plain


@dataclass(frozen=True)
class NormalClass:
    """Entries may be symbols. Priors need not add up to 1."""

    mean: Sequence[Any]
    covariance: Sequence[Sequence[Any]]
    prior: Any = 1


def coordinates(dimension: int) -> tuple[sp.Symbol, ...]:
    return tuple(sp.Symbol(f"x_{axis}", real=True) for axis in range(1, dimension + 1))


def decision_boundary(classes: Mapping[str, NormalClass]) -> Derivation:
    """In the symbols of `coordinates`, for two classes keyed by their labels.

    Results: the `log_odds` of the first class, the `boundary`, the `rule` for saying the first
    class, and `pieces`, the factors whose zeros make up the boundary.
    """
    if len(classes) != 2:
        raise ModelError("A boundary lies between two classes.")
    point = coordinates(len(next(iter(classes.values())).mean))
    steps: list[Step] = []
    givens, names, distances, heights = [], [], [], []
    for label, normal in classes.items():
        covariance = _covariance(normal, len(point))
        offset = sp.ImmutableMatrix(point) - sp.ImmutableMatrix([*map(exact, normal.mean)])
        names.append(sp.Symbol(f"D_{{{label}}}"))
        distances.append(_squared_distance(offset, covariance))
        heights.append(positive(normal.prior, "A prior") / sp.sqrt(covariance.det()))
        product = Factors(offset.T, sp.MatPow(covariance, -1), offset)
        steps += [Step(names[-1], ":=", product, role=Role.MODEL), Step(None, "=", distances[-1])]
        givens += [minor > 0 for minor in _minors(covariance) if not minor.is_positive]

    height = sp.simplify(heights[0] / heights[1])
    constant = [] if height == 1 else [sp.log(height)]
    expanded = Terms(*_monomials(plain(distances[1] - distances[0]) / 2, point), *constant)
    log_odds = plain(expanded) if constant else sp.factor(plain(expanded))
    results = _regions(log_odds, point)
    y = sp.Symbol("y")
    odds = Factors(height, Quotient(*(sp.exp(Quotient(-name, 2)) for name in names)))
    steps += [
        Step(y, ":=", sp.log(odds if constant else odds.args[1]), "the log odds", Role.MODEL),
        *chain(
            None,
            (Terms(Factors(sp.S.Half, Terms(names[1], -names[0])), *constant), ""),
            (expanded, "multiply out"),
            (log_odds, "factorise"),
        ),
        Step(y, "=", sp.S.Zero, "on the boundary", Role.CONDITION, unknowns=point),
        Step(None, "iff", results["boundary"]),
    ]
    return Derivation("The decision boundary", steps, results, tuple(dict.fromkeys(givens)))


def _regions(log_odds: sp.Expr, point: tuple[sp.Symbol, ...]) -> dict[str, Any]:
    if not log_odds.has(*point):
        raise ModelError("The two classes have the same density, so there is no boundary.")
    scale, shape = log_odds.as_independent(*point, as_Add=False)
    by_sign = shape > 0 if scale.is_positive else shape < 0 if scale.is_negative else log_odds > 0
    return {
        "log_odds": log_odds,
        "boundary": sp.Eq(shape, 0, evaluate=False),
        "rule": by_sign,
        "pieces": tuple(factor.as_base_exp()[0] for factor in sp.Mul.make_args(shape)),
    }


def _monomials(polynomial: sp.Expr, point: tuple[sp.Symbol, ...]) -> list[sp.Expr]:
    """By falling degree."""
    terms = sorted(sp.Poly(polynomial, *point).terms(), key=lambda term: -sum(term[0]))
    return [sp.factor(weight) * sp.prod(map(sp.Pow, point, powers)) for powers, weight in terms]


def _minors(matrix: sp.Matrix) -> list[sp.Expr]:
    return [matrix[:size, :size].det() for size in range(1, matrix.rows + 1)]


def _covariance(normal: NormalClass, dimension: int) -> sp.ImmutableMatrix:
    matrix = sp.ImmutableMatrix([[*map(exact, row)] for row in normal.covariance])
    if len(normal.mean) != dimension or matrix.shape != (dimension, dimension):
        raise ModelError(f"Each mean needs {dimension} entries, and each covariance as many rows.")
    if not matrix.is_symmetric() or any(minor.is_nonpositive for minor in _minors(matrix)):
        raise ModelError("A covariance must be symmetric and positive definite.")
    return matrix


def _squared_distance(offset: sp.Matrix, covariance: sp.Matrix) -> sp.Expr:
    """The Mahalanobis form in the offsets, which stay bracketed."""
    shared = covariance.det() if covariance.free_symbols else sp.S.One
    precision = (covariance.inv() * shared).applyfunc(sp.cancel)
    terms = [
        Factors(precision[a, a], offset[a] ** 2)
        if a == b
        else Factors(2 * precision[a, b], offset[a], offset[b])
        for a in range(offset.rows)
        for b in range(a, offset.rows)
        if precision[a, b] != 0
    ]
    return Terms(*terms) if shared == 1 else Quotient(Terms(*terms), shared)
