"""The built-in functions: their normal forms, and where they are defined."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from derive.notation.tree import ONE as ONE_NODE
from derive.notation.tree import ZERO as ZERO_NODE
from derive.notation.tree import Neg, Node
from derive.proof import special, trigonometry
from derive.proof.matrices import basis, determinant, tabulate
from derive.proof.polynomial import ONE, Poly
from derive.proof.powers import absolute, exp, log, sqrt
from derive.proof.products import extremum
from derive.proof.steps import floor, maximum, minimum, signum
from derive.proof.sums import new_index, sum_over
from derive.proof.words import entry, multiply, shape, trace, transpose
from derive.proof.workspace import OutOfReach

SCALAR: dict[str, Callable[[Poly], Poly]] = trigonometry.FUNCTIONS | {
    "exp": exp,
    "ln": log,
    "sqrt": sqrt,
    "abs": absolute,
    "sign": signum,
    "floor": floor,
    "ceil": lambda x: -floor(-x),
    "factorial": lambda x: special.gamma(x + 1),
    "gamma": special.gamma,
    "digamma": lambda x: special.polygamma(0, x),
    "erf": special.erf,
    "Phi": special.phi,
    "Phi_inverse": special.quantile,
}

_MINUS_ONE = Neg(ONE_NODE)
DOMAINS: dict[str, tuple[tuple[str, Node], ...]] = {
    "ln": ((">", ZERO_NODE),),
    "sqrt": ((">=", ZERO_NODE),),
    "arcsin": ((">=", _MINUS_ONE), ("<=", ONE_NODE)),
    "arccos": ((">=", _MINUS_ONE), ("<=", ONE_NODE)),
    "arcosh": ((">=", ONE_NODE),),
    "artanh": ((">", _MINUS_ONE), ("<", ONE_NODE)),
    "Phi_inverse": ((">", ZERO_NODE), ("<", ONE_NODE)),
}
"""Exactly where each is defined."""

SAFE_ABOVE: dict[str, Node] = {"factorial": _MINUS_ONE, "gamma": ZERO_NODE, "digamma": ZERO_NODE}
"""Defined above this point, and at some points below."""


def _over_vector(form: Poly, combine: Callable[..., Poly]) -> Poly:
    if shape(form)[0] == ONE:
        form = transpose(form)
    rows, columns = shape(form)
    if columns != ONE:
        raise OutOfReach
    i = new_index(ONE, rows)
    return combine(i, absolute(entry(form, i.poly, ONE)))


def _diag(form: Poly) -> Poly:
    if shape(form)[0] == ONE:
        form = transpose(form)
    size, columns = shape(form)
    i = new_index(ONE, size)
    if columns == ONE:
        return sum_over(i, entry(form, i.poly, ONE) * basis(i.poly, i.poly, size, size))
    return sum_over(i, entry(form, i.poly, i.poly) * basis(i.poly, ONE, size, ONE))


def _hadamard(a: Poly, b: Poly) -> Poly:
    return tabulate(*shape(a), lambda i, j: entry(a, i, j) * entry(b, i, j))


def squared_norm(form: Poly) -> Poly:
    return trace(multiply(transpose(form), form))


def odd_root(value: Poly, degree: int) -> Poly:
    return signum(value) * absolute(value, Fraction(1, degree))


def _of_many(combine: Callable[[Poly, Poly], Poly]) -> Callable[..., Poly]:
    def folded(*values: Poly) -> Poly:
        return reduce(combine, values)

    return folded


OTHER: dict[str, Callable[..., Poly]] = {
    "max": _of_many(maximum),
    "min": _of_many(minimum),
    "binomial": special.binomial,
    "transpose": transpose,
    "trace": trace,
    "det": determinant,
    "norm_1": lambda form: _over_vector(form, sum_over),
    "norm_infinity": lambda form: _over_vector(form, lambda i, x: extremum("max", i, x)),
    "diag": _diag,
    "hadamard": _hadamard,
}
