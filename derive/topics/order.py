"""The order in which a lecturer writes terms and factors."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from derive.topics.written import Factors, Quotient, Terms

# Responses, then inputs. Every other letter is taken for a parameter.
_VARIABLES = "yYxXzZ"


def split_sign(term: sp.Basic) -> tuple[bool, sp.Basic]:
    """Whether the term is written with a minus in front, and the term without it."""
    if isinstance(term, (Factors, Quotient)) and not isinstance(term.args[0], sp.Add):
        negative, first = split_sign(term.args[0])
        return negative, term.func(first, *term.args[1:])
    if isinstance(term, sp.MatMul):
        scalar, matrices = term.as_coeff_matrices()
        if split_sign(scalar)[0]:
            return True, sp.MatMul(*([] if scalar == -1 else [-scalar]), *matrices)
    elif isinstance(term, sp.Mul) and term.args[0].is_Number and term.args[0] < 0:
        rest = term.args[1:] if term.args[0] == -1 else (-term.args[0], *term.args[1:])
        return True, sp.Mul(*rest, evaluate=False)
    elif isinstance(term, sp.Number) and term < 0:
        return True, -term
    return False, term


def ordered_terms(total: sp.Expr) -> list[sp.Expr]:
    """Falling powers of the variable, numbers last, and a positive term first if there is one.

    A polynomial of three or more terms keeps its falling powers even after a minus.
    """
    terms = sorted(total.args, key=_term_key)
    degrees = {_degree(term) for term in terms}
    if len(degrees) < 3:
        first = next((term for term in terms if not split_sign(term)[0]), terms[0])
        terms.remove(first)
        terms.insert(0, first)
    return terms


def facing_forward(total: sp.Expr) -> sp.Expr:
    """`total` or its negative, whichever has the variable positive: x - μ, under a square."""
    first = min(total.args, key=_term_key)
    return -total if _degree(first) > 0 and split_sign(first)[0] else total


def ordered_factors(factors: list[sp.Expr]) -> list[sp.Expr]:
    """Numbers, parameters, variables, brackets, functions, and last what runs to the right."""
    return sorted(factors, key=lambda factor: (_factor_rank(factor), _names(factor), _text(factor)))


def filled_in(expression: sp.Basic, values: Mapping[sp.Basic, Any]) -> sp.Basic:
    """The values put in with no arithmetic done: (x - 4)² at x = 3 is (3 - 4)²."""
    if expression in values:
        return Terms(values[expression])
    if not expression.has(*values):
        return expression
    if isinstance(expression, sp.Add):
        return Terms(*(filled_in(term, values) for term in ordered_terms(expression)))
    parts = expression.args
    if isinstance(expression, sp.Pow) and expression.base.is_Add and expression.exp.is_even:
        parts = (facing_forward(expression.base), expression.exp)
    return expression.func(*(filled_in(part, values) for part in parts))


def _is_variable(part: sp.Basic) -> bool:
    if not isinstance(part, (sp.Symbol, sp.Indexed, sp.MatrixSymbol)):
        return False
    letter = str(part).partition("[")[0].partition("_")[0]
    return len(letter) == 1 and letter in _VARIABLES


def _degree(term: sp.Basic) -> int:
    if _is_variable(term):
        return 1
    if isinstance(term, (sp.Pow, sp.MatPow)) and term.exp.is_Integer:
        return _degree(term.base) * max(int(term.exp), 0)
    if isinstance(term, (sp.Mul, Factors)):
        return sum(map(_degree, term.args))
    if isinstance(term, (sp.Add, Terms)):
        return max(map(_degree, term.args), default=0)
    if isinstance(term, (sp.Sum, sp.Transpose)):
        return _degree(term.args[0])
    return 0


def _names(part: sp.Basic) -> list[str]:
    return sorted(_text(symbol).lstrip("\\") for symbol in part.free_symbols)


@lru_cache(maxsize=4096, typed=True)
def _text(part: sp.Basic) -> str:
    return str(part)


@lru_cache(maxsize=4096, typed=True)
def _term_key(term: sp.Expr) -> tuple[Any, ...]:
    body = split_sign(term)[1]
    has_response = any(name[0] in "yY" for name in _names(term)) and _degree(term) > 0
    # A number goes before a surd or a logarithm (3 + √5) but after a symbol (n + 1).
    return (
        not has_response,
        -_degree(term),
        not term.free_symbols,
        _degree(term) > 0 and term.has(sp.Sum),
        body.has(sp.log, sp.exp) or (body.is_number and not body.is_Number),
        _names(term),
        -sp.count_ops(body.as_coeff_Mul()[1]) if isinstance(body, (sp.Mul, sp.Pow)) else 0,
        _text(body),
    )


def _factor_rank(factor: sp.Expr) -> int:
    base = factor.base if isinstance(factor, sp.Pow) else factor
    if isinstance(base, (sp.Sum, sp.Product, sp.Integral, sp.Derivative)):
        return 9
    if isinstance(base, sp.log):
        return 8
    if isinstance(base, AppliedUndef):
        return 7
    if isinstance(base, sp.Function):
        return 6
    if factor.is_number and not isinstance(base, sp.Add):
        return 0 if base.is_Number else 1
    if isinstance(base, (sp.Add, Terms)):
        return 5
    if _is_variable(base):
        return 4
    return 2 if str(base)[0].isupper() else 3
