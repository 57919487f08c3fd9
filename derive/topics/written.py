"""Expressions that keep the form they were written in, for the middle lines of a derivation.

SymPy sorts and merges terms as it builds them, which loses the very line that a reader needs:
the one before things cancel. `plain` turns these forms back into ordinary SymPy.
"""

from __future__ import annotations

from decimal import ROUND_HALF_UP, Context
from functools import reduce
from operator import add, mul
from typing import Any, Self

import sympy as sp


class Written(sp.Expr):  # type: ignore[misc]
    is_commutative = True
    is_number = False  # or SymPy would work it out

    def __new__(cls, *parts: Any) -> Self:
        written: Self = super().__new__(cls, *(sp.sympify(part, strict=True) for part in parts))
        return written

    def value(self) -> sp.Expr:
        raise NotImplementedError

    def doit(self, **hints: Any) -> sp.Expr:
        return plain(self).doit(**hints)


class Terms(Written):
    """A sum, in this order. A term that is itself a sum is shown in brackets.

    One term alone is shielded from its surroundings: `sp.log(Terms(1))` shows as ln 1.
    """

    def value(self) -> sp.Expr:
        return reduce(add, self.args) if self.args else sp.S.Zero


class Factors(Written):
    """A product, in this order: `Factors(Rational(1, 2), a + b)` is not multiplied out."""

    def value(self) -> sp.Expr:
        return reduce(mul, self.args)


class Quotient(Written):
    """A fraction in which nothing cancels."""

    def value(self) -> sp.Expr:
        return self.args[0] / self.args[1]


class Given(sp.Expr):  # type: ignore[misc]
    """The argument in P(A | x): what is asked about, then all that is known."""

    is_commutative = True


def rounded(value: sp.Expr, digits: int = 4) -> sp.Expr:
    """A decimal, or a matrix of them. `evalf(4)` rounds in binary first: 0.850651 to 0.8506."""
    if isinstance(value, sp.MatrixBase):
        return value.applyfunc(lambda entry: rounded(entry, digits))
    # One place after the point at least, since a whole number would be read as exact.
    digits = max(digits, len(str(abs(int(value.evalf(digits + 30))))) + 1)
    decimal = Context(digits, ROUND_HALF_UP).create_decimal(str(value.evalf(digits + 30)))
    return sp.Float(str(decimal), digits) if decimal else sp.S.Zero


def plain(expression: sp.Basic) -> sp.Basic:
    """The same value as ordinary SymPy."""
    return sp.sympify(expression, strict=True).replace(
        lambda part: isinstance(part, Written), lambda part: part.value()
    )
