"""Numbers, the four operations, powers, transposes, lists and cases."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive.core import tree as c
from derive.meaning import entrywise, products
from derive.meaning.errors import MeaningError, Unsupported
from derive.meaning.lowering import Lowering
from derive.meaning.templates import spliced
from derive.notation import to_text
from derive.notation import tree as t

_USUAL_RATES = frozenset({"p", "q", "r", "\\gamma", "\\lambda", "\\rho", "\\alpha", "\\delta"})
_VARIATION = c.Symbol(c.Name("\\delta"))
_TRANSPOSING = (t.Symbol("T"), t.Symbol("t"))


def number(_: Lowering, node: t.Number) -> c.Node:
    return c.Number(node.value, node.last_place, span=node.span)


def constant(_: Lowering, node: t.Constant) -> c.Node:
    return c.Constant(node.name, span=node.span)


def add(lowering: Lowering, node: t.Add) -> c.Node:
    return products.added([lowering.value(term) for term in node.terms], node, lowering.space)


def multiply(lowering: Lowering, node: t.Mul) -> c.Node:
    if regrouped := _entrywise_with_a_product(lowering, node):
        return regrouped
    parts = [lowering.value(factor) for factor in node.factors]
    entrywise.note_juxtaposed(parts, node, lowering.space)
    return products.multiplied(parts, node, lowering.space)


def _entrywise_with_a_product(lowering: Lowering, node: t.Mul) -> c.Node | None:
    """In `a ⊙ W x` and `A ⊙ u vᵀ`, the second part runs on until it has the shape of the first."""
    first, *rest = node.factors
    if not (isinstance(first, t.Call) and first.function in ("hadamard", "circ")):
        return None
    space, (left, right) = lowering.space, map(lowering.value, first.arguments)
    while (
        rest and left.shape and c.is_vector(left.shape) != c.is_vector(right.shape) and right.shape
    ):
        right = products.multiplied([right, lowering.value(rest.pop(0))], t.Dots(), space)
    joined = lowering.value(replace(first, arguments=(spliced(left), spliced(right))))
    parts = [joined, *map(lowering.value, rest)]
    return products.multiplied(parts, node if len(parts) == len(node.factors) else first, space)


def negate(lowering: Lowering, node: t.Neg) -> c.Node:
    return c.Neg(lowering.value(node.operand), span=node.span)


def divide(lowering: Lowering, node: t.Div) -> c.Node:
    top, bottom = lowering.value(node.numerator), lowering.value(node.denominator)
    if entrywise.can_divide(top, bottom, lowering.space):
        return entrywise.quotient(top, bottom, node, lowering.space)
    if all(isinstance(part, c.Mul) and part.factors[0] == _VARIATION for part in (top, bottom)):
        raise Unsupported("write a derivative with d or ∂", node)
    return c.Div(top, lowering.as_scalar(bottom, "a denominator", node), span=node.span)


def power(lowering: Lowering, node: t.Pow) -> c.Node:
    base = lowering.value(node.base)
    if isinstance(node.exponent, t.Call) and node.exponent.function == "each":
        exponent = lowering.scalar(node.exponent.arguments[0], "an exponent")
        return entrywise.mapped(
            lambda entry: c.Pow(entry, exponent), base, lowering.space, exponent
        )
    if base.shape and node.exponent in _TRANSPOSING and _transposes(lowering, base, node):
        return products.transposed(base)
    if base.shape and node.exponent == t.Neg(t.Symbol("T")):
        return products.transposed(powered(lowering, base, c.number(-1), node))
    return powered(lowering, base, lowering.value(node.exponent), node)


def _transposes(lowering: Lowering, base: c.Node, node: t.Pow) -> bool:
    """P^t is a power of a square matrix if t counts in some exponent, as in P^{t-1}."""
    assert base.shape
    rows, columns = map(lowering.space.sizes.find, base.shape)
    if rows != columns and (c.is_vector(base.shape) or not lowering.space.guessed_shapes):
        return True
    powers = [each for each in lowering.written if isinstance(each, t.Pow)]
    if any(node.exponent in t.walk(each.exponent)[1:] for each in powers):
        return False
    bases = (each.base for each in powers if each.exponent == node.exponent)
    about = lowering.space.about
    on_a_vector = any(isinstance(b, t.Symbol) and c.is_vector(about(b).shape) for b in bases)
    if node.exponent == t.Symbol("T") or on_a_vector:
        return True
    if lowering.value(node.exponent) in lowering.space.bound or lowering.space.is_declared(
        t.Symbol("t")
    ):
        return False
    raise Unsupported("is this t a power or a transpose? Write ^\\top, or give t a range", node)


def powered(lowering: Lowering, base: c.Node, exponent: c.Node, whole: t.Node) -> c.Node:
    if base == c.Constant("e"):
        if not entrywise.is_plainly_entrywise(exponent, lowering.space):
            raise Unsupported("I do not handle the exponential of a matrix", whole)
        return c.Call("exp", (exponent,), span=whole.span)
    if base.shape and (each := entrywise.power(base, exponent, whole, lowering.space)):
        return each
    products.square(base, "a power", whole, lowering.space)
    exponent = lowering.as_scalar(exponent, "an exponent", whole)
    if isinstance(exponent, c.Number) and exponent.last_place and exponent.value * 4 % 1 == 0:
        exponent = replace(exponent, last_place=None)
    match base, exponent:
        case c.Call("sqrt", (c.Number() as inside,)), c.TWO:
            return inside
    return c.Pow(base, exponent, span=whole.span)


def transpose(lowering: Lowering, node: t.Call) -> c.Node | None:
    """Nobody transposes a number, so there a plain T is a power: (1 - p)^T."""
    if node.function != "transpose" or len(node.arguments) != 1:
        return None
    part = lowering.value(node.arguments[0])
    if not node.is_loose or any(each.shape for each in c.walk(part)):
        return products.written_transpose(part)
    is_named = isinstance(part, c.Symbol) and part.name.base not in _USUAL_RATES
    if lowering.space.has_matrices or is_named:
        written = to_text(node.arguments[0])
        message = f"is T a power or a transpose of the scalar {written}? Write ^\\top, or give T"
        raise Unsupported(f"{message} a range", node)
    return powered(lowering, part, lowering.value(t.Symbol("T")), node)


def matrix(lowering: Lowering, node: t.Matrix) -> c.Node:
    return _grid(lowering, node.rows, node, oriented=True)


def listing(lowering: Lowering, node: t.Listing) -> c.Node | None:
    items = node.items
    if node.brackets == "{}" and len(items) == 1:
        return lowering.value(items[0])
    if node.brackets not in ("", "()", "[]") or not items:
        return None
    inner = [item.items for item in items if isinstance(item, t.Listing)]
    if len(inner) < len(items):
        return _grid(lowering, [(item,) for item in items], node, oriented=False)
    if len({len(row) for row in inner}) > 1 or not inner[0]:
        raise MeaningError("the rows of this matrix differ in length", node)
    return _grid(lowering, inner, node, oriented=True)


def _grid(
    lowering: Lowering, rows: Sequence[Sequence[t.Node]], whole: t.Node, *, oriented: bool
) -> c.Node:
    values = [[lowering.value(entry) for entry in row] for row in rows]
    if not oriented and any(row[0].shape for row in values):
        shapes = [row[0].shape for row in values if row[0].shape]
        if all(map(c.is_column, shapes)) or (
            all(map(c.is_vector, shapes)) and not all(map(c.is_row, shapes))
        ):
            raise Unsupported("write a list of vectors as a matrix", whole)
        values, oriented = [[row[0] for row in values]], True
    return products.stacked(values, whole, lowering.space, oriented=oriented)


def cases(lowering: Lowering, node: t.Cases) -> c.Node:
    values = [lowering.value(value) for value in node.values]
    values = products.alike(values, "these cases are", node, lowering.space)
    rules = tuple(lowering.statement(rule) if rule else None for rule in node.conditions)
    return c.Cases(tuple(values), rules, span=node.span)
