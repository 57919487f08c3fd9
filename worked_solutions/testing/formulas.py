"""Python's values as text for the judge: numbers, arrays, and SymPy with its assumptions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from derive.notation import NotationError, read
from derive.notation import tree as t
from derive.topics import latex
from derive.topics.written import plain
from worked_solutions.errors import QuestionError

# The first that SymPy knows to hold is the strongest.
_SIGNS = {
    "zero": "= 0",
    "positive": "> 0",
    "negative": "< 0",
    "nonnegative": r"\geq 0",
    "nonpositive": r"\leq 0",
    "nonzero": r"\neq 0",
}
_NOT_EXPRESSIBLE = ("even", "odd", "prime", "composite", "irrational", "noninteger", "imaginary")
_CONSTANTS = {"e": sp.E, r"\pi": sp.pi}
# Unless declared, these are read as constants, the identity and a transpose.
_RESERVED = (*_CONSTANTS, "I", "T")
_ANY_INDICES = sp.symbols("iota kappa upsilon omicron", integer=True)


@dataclass(frozen=True)
class Written:
    formulas: tuple[str, ...]
    # The caller's, and then what the SymPy symbols assume.
    givens: tuple[str, ...]


def written(formulas: Sequence[Any], given: Any) -> Written:
    values = [_converted(each) for each in (*formulas, *listed(given))]
    expressions = [value for value in values if not isinstance(value, str)]
    _refuse_what_would_be_misread(expressions)
    assumed = dict.fromkeys(text for each in expressions for text in _assumptions(each))
    texts = [value if isinstance(value, str) else latex(value) for value in values]
    return Written(tuple(texts[: len(formulas)]), (*texts[len(formulas) :], *assumed))


def listed(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, (list, tuple)) else (value,)


def _converted(value: Any) -> Any:
    if isinstance(value, str):
        return value
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    try:
        if isinstance(value, (list, tuple)):
            value = sp.ImmutableMatrix(_strictly(value))
        expression = plain(_strictly(value))
    except (ValueError, TypeError, NotImplementedError):
        raise QuestionError(
            f"I need text, SymPy, a number, a vector or a matrix, and got {value!r}"
        ) from None
    exact = {each: sp.nsimplify(each, rational=True) for each in expression.atoms(sp.Float)}
    return _with_whole_names(expression.xreplace(exact))


def _strictly(value: Any) -> Any:
    """Strict conversion refuses text, which SymPy would otherwise run as code."""
    if isinstance(value, (list, tuple, np.ndarray)):
        return [_strictly(each) for each in value]
    return sp.sympify(int(value) if isinstance(value, bool) else value, strict=True)


def _with_whole_names(expression: Any) -> Any:
    """Printed as it is, the name `rate` would be read as r·a·t·e."""
    names: dict[Any, Any] = {}
    for symbol in expression.atoms(sp.Symbol):
        if (name := _whole(symbol.name)) != symbol.name:
            names[symbol] = sp.Symbol(name, **symbol.assumptions0)
    for matrix in expression.atoms(sp.MatrixSymbol):
        names[matrix] = sp.MatrixSymbol(_whole(matrix.name), *matrix.shape).xreplace(names)
    for base in expression.atoms(sp.IndexedBase):
        names[base] = sp.IndexedBase(_whole(base.name), **base.assumptions0)
    return expression.xreplace(names).replace(
        lambda part: isinstance(part, AppliedUndef) and _whole(part.name) != part.name,
        lambda call: sp.Function(_whole(call.name))(*call.args),
    )


def _whole(name: str) -> str:
    try:
        is_whole = isinstance(read(latex(sp.Symbol(name))), t.Symbol)
    except NotationError:
        is_whole = False
    if is_whole or not name.isidentifier():
        return name
    stem, _, label = name.partition("_")
    return rf"\mathrm{{{stem}}}" + (rf"_{{\mathrm{{{label.replace('_', '')}}}}}" if label else "")


def _refuse_what_would_be_misread(expressions: Sequence[Any]) -> None:
    whole = sp.Tuple(*expressions)
    if whole.has(sp.I, sp.nan, sp.zoo):
        raise QuestionError("only real values can be compared, and this is complex or undefined")
    if whole.has(MatrixElement):
        raise QuestionError("SymPy counts a MatrixSymbol's entries from 0; use an IndexedBase")
    seen = {name: constant for name, constant in _CONSTANTS.items() if whole.has(constant)}
    labels = {base.label for base in whole.atoms(sp.IndexedBase)}
    for symbol in sorted(whole.free_symbols - labels, key=sp.default_sort_key):
        if seen.setdefault(latex(symbol), symbol) != symbol:
            raise QuestionError(f"two different SymPy objects are both written {latex(symbol)}")


def _assumptions(expression: Any) -> Iterator[str]:
    labels = {base.label for base in expression.atoms(sp.IndexedBase)}
    members = {each.base[_ANY_INDICES[: each.rank]] for each in expression.atoms(sp.Indexed)}
    scalars = {each for each in expression.free_symbols - labels if isinstance(each, sp.Symbol)}
    for symbol in sorted(scalars | members, key=sp.default_sort_key):
        name = latex(symbol)
        for kind in _NOT_EXPRESSIBLE:
            if getattr(symbol, f"is_{kind}") and not symbol.is_zero:
                raise QuestionError(f"I cannot use the assumption that {name} is {kind}")
        if symbol.is_integer or name in _RESERVED:
            yield rf"{name} \in \mathbb{{{'Z' if symbol.is_integer else 'R'}}}"
        if sign := next((s for kind, s in _SIGNS.items() if getattr(symbol, f"is_{kind}")), None):
            yield f"{name} {sign}"
    for matrix in sorted(expression.atoms(sp.MatrixSymbol), key=sp.default_sort_key):
        sizes = matrix.shape[:1] if matrix.cols == 1 else matrix.shape
        size = r" \times ".join(map(latex, sizes))
        yield rf"{latex(matrix)} \in \mathbb{{R}}^{{{size}}}"
