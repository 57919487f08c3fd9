"""Exact maximum likelihood estimates of a Gaussian from samples, and the axes of its contours."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import sympy as sp

from derive.topics.densities import exact
from derive.topics.derivation import Derivation, ModelError, Role, Step
from derive.topics.written import Factors, Terms

__all__ = ["gaussian_estimates", "principal_axes"]


def gaussian_estimates(samples: Sequence[Sequence[Any]], *, label: str = "") -> Derivation:
    """The mean and the covariance (divided by N). `label` is the subscript of each name.

    Results: `mean`, a column, and `covariance`.
    """
    if len({len(sample) for sample in samples}) != 1:
        raise ModelError("There must be at least one sample, and all of the same length.")
    data = sp.ImmutableMatrix([[exact(value) for value in sample] for sample in samples])
    count, size = data.shape
    share, ones = sp.Rational(1, count), sp.ImmutableMatrix.ones(count, 1)
    mean = share * data.T * ones
    deviations = data - ones * mean.T
    scatter = deviations.T * deviations

    mu = _named(r"\hat{\mu}", label, size, 1)
    sigma, centred = _named(r"\hat{\Sigma}", label, size, size), _named("D", label, count, size)
    totals = sp.ImmutableMatrix([Terms(*data[:, column]) for column in range(size)])
    steps = [
        Step(mu, ":=", Factors(share, totals), role=Role.MODEL),
        Step(None, "=", mean),
        Step(centred, ":=", Terms(data, Factors(-1, ones, mu.T)), role=Role.MODEL),
        Step(None, "=", deviations),
        Step(sigma, ":=", Factors(share, centred.T, centred), role=Role.MODEL),
        Step(None, "=", Factors(share, scatter)),
        Step(None, "=", share * scatter),
    ]
    results = {"mean": mean, "covariance": share * scatter}
    return Derivation("Maximum likelihood estimates", steps, results)


def principal_axes(covariance: Any, *, label: str = "") -> Derivation:
    """The eigenvalues of a covariance matrix of numbers, largest first, and their directions.

    Results: `values`; `vectors`, at right angles and scaled for working by hand; and `units`,
    the same with length 1.
    """
    matrix = sp.ImmutableMatrix(covariance).applyfunc(exact)
    if matrix.free_symbols or not (matrix.is_symmetric() and matrix.is_positive_semidefinite):
        raise ModelError("A covariance is a symmetric matrix of numbers with no negative variance.")
    unknown = sp.Symbol("lambda")
    polynomial = matrix.charpoly(unknown)
    values = sorted(polynomial.real_roots(), reverse=True)
    if any(value.has(sp.CRootOf) for value in values):
        raise ModelError("These eigenvalues need more than square roots; find them numerically.")
    values = [sp.expand(value) for value in values]
    vectors = [vector for value in dict.fromkeys(values) for vector in _directions(matrix, value)]

    sigma = _named(r"\hat{\Sigma}", label, *matrix.shape)
    shifted = sigma - unknown * sp.Identity(matrix.rows)
    steps = [
        Step(sigma, ":=", matrix, role=Role.MODEL),
        Step(sp.Determinant(shifted), "=", (-1) ** matrix.rows * polynomial.as_expr()),
    ]
    for number, (value, vector) in enumerate(zip(values, vectors, strict=True), 1):
        name, axis = sp.Symbol(f"lambda_{number}"), _named("v", str(number), matrix.rows, 1)
        steps += [
            Step(name, ":=", value, role=Role.MODEL),
            Step(axis, ":=", vector, role=Role.MODEL),
            Step(Factors(sigma, axis), "=", Factors(name, axis)),
        ]
    units = tuple(vector / sp.sqrt(sp.expand(vector.dot(vector))) for vector in vectors)
    results = {"values": tuple(values), "vectors": tuple(vectors), "units": units}
    return Derivation("Principal axes", steps, results)


def _named(letter: str, label: str, rows: int, columns: int) -> sp.MatrixSymbol:
    return sp.MatrixSymbol(f"{letter}_{{{label}}}" if label else letter, rows, columns)


def _directions(matrix: sp.ImmutableMatrix, value: sp.Expr) -> list[sp.ImmutableMatrix]:
    """An orthogonal basis of the eigenspace, free of fractions, each with its first entry > 0."""
    shifted = matrix - value * sp.eye(matrix.rows)
    directions = []
    for vector in sp.GramSchmidt(shifted.nullspace(iszerofunc=lambda e: _plainest(e) == 0)):
        first = next(entry for entry in vector if _plainest(entry) != 0)
        scaled = (vector / first).applyfunc(_plainest)
        denominators = (entry.as_numer_denom()[1] for entry in scaled)
        directions.append(sp.ImmutableMatrix(scaled * sp.lcm([*denominators])))
    return directions


def _plainest(number: sp.Expr) -> sp.Expr:
    return sp.expand(sp.radsimp(sp.expand(number)))
