"""Signs that are evident in a formula as written, and are lost once it is multiplied out."""

from __future__ import annotations

from contextlib import suppress

from derive.notation import tree
from derive.notation.tree import Node
from derive.proof.matrices import definiteness
from derive.proof.polynomial import ANY, NIL, NONNEGATIVE, NONZERO, ONE, POSITIVE, Poly
from derive.proof.signs import assume, is_known, sign
from derive.proof.sums import new_index
from derive.proof.translation import Translator
from derive.proof.words import is_matrix, multiply, shape, transpose
from derive.proof.workspace import OutOfReach, workspace

_BINDERS = tree.Reduce | tree.Integral | tree.At | tree.Derivative | tree.Statistic | tree.Cases


def note_evident_signs(node: Node, translate: Translator) -> None:
    """Assume what can be seen of each sum, mean and quadratic form outside any binder."""
    if not isinstance(node, _BINDERS):
        for child in tree.children(node):
            note_evident_signs(child, translate)
    with suppress(OutOfReach), translate.domain.ignored():
        for part, signs in _evident(node, translate):
            if signs & NONZERO != NONZERO and not is_matrix(value := translate(part)):
                assume(value, signs)


def _evident(node: Node, translate: Translator) -> list[tuple[Node, int]]:
    if isinstance(node, tree.Mul):
        count = len(node.factors)
        runs = [node.factors[a:b] for a in range(count) for b in range(a + 2, count + 1)]
        forms = [run for run in runs if getattr(run[0], "function", "") == "transpose"]
        return [(tree.Mul(run), _of_quadratic_form([*map(translate, run)])) for run in forms]
    if isinstance(node, tree.Statistic) and node.kind == "mean":
        return [(node, NONNEGATIVE if _is_square(node.body) else ANY)]
    if isinstance(node, tree.Reduce) and node.operator == "sum":
        return [(node, _of_sum(node, translate))]
    return []


def _is_square(node: Node) -> bool:
    return isinstance(node, tree.Pow) and node.exponent == tree.TWO


def _of_sum(node: tree.Reduce, translate: Translator) -> int:
    assert node.index and node.lower and node.upper
    lower, upper = translate(node.lower), translate(node.upper)
    with translate.domain.scope(None), translate.fixing({node.index: new_index(lower, upper).poly}):
        note_evident_signs(node.body, translate)
        body = translate(node.body)
        signs = ANY if is_matrix(body) else sign(body)
    inhabited = node.condition is None and is_known(upper - lower, NONNEGATIVE)
    return signs if inhabited else signs | NIL


def _of_quadratic_form(factors: list[Poly]) -> int:
    row, *middle, column = factors
    if not is_matrix(column) or shape(column)[1] != ONE or transpose(row) != column:
        return ANY
    inner = multiply(ONE, *middle)
    if middle and (not is_matrix(inner) or shape(inner) != (shape(column)[0],) * 2):
        return ANY
    signs = definiteness(inner) if middle else POSITIVE
    return signs if column in workspace().nonzero_matrices else signs | NIL
