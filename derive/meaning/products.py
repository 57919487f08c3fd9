"""Sums, products, powers and explicit matrices of typed parts, with their shapes checked."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from derive.meaning.context import Shape
from derive.meaning.errors import Unsupported
from derive.meaning.shapes import block_shape, call_shape, product_shape
from derive.meaning.sizes import is_column, is_row
from derive.meaning.workspace import Typed, Workspace
from derive.notation import tree as t


def transposed(part: Typed) -> Typed:
    if part.shape is None:
        return part
    return Typed(
        t.Call("transpose", (part.node,), span=part.node.span), call_shape("transpose", part.shape)
    )


def written_transpose(part: Typed) -> Typed:
    """A flat list lies in a row on the page, so `(1, 2)^T` is a column."""
    if isinstance(part.node, t.Matrix) and not part.node.oriented:
        return Typed(replace(part.node, oriented=True), part.shape)
    return transposed(part)


def _is_flat(node: t.Node) -> bool:
    """A flat list, or a multiple of one."""
    match node:
        case t.Matrix(oriented=oriented):
            return not oriented
        case t.Neg(part) | t.Div(part):
            return _is_flat(part)
        case t.Mul(factors):
            return _is_flat(factors[-1]) and not any(isinstance(f, t.Matrix) for f in factors[:-1])
    return False


def _adapted(part: Typed, to: Shape) -> Typed:
    """0 takes any shape, and a flat list either orientation."""
    if to and part.shape is None and part.node == t.ZERO:
        return Typed(t.Filled("zeros", *to, span=part.node.span), to)
    return (
        transposed(part) if is_row(to) and is_column(part.shape) and _is_flat(part.node) else part
    )


def alike(parts: list[Typed], verb: str, whole: t.Node, space: Workspace) -> list[Typed]:
    """The parts, all of one shape."""
    shaped = [part for part in parts if part.shape]
    if not shaped:
        return parts
    model = next((part for part in shaped if not _is_flat(part.node)), shaped[0]).shape
    parts = [_adapted(part, model) for part in parts]
    for part in parts:
        if not space.sizes.fit(model, part.shape):
            first, second = (model, part.shape) if parts[0].shape == model else (part.shape, model)
            _misfit(
                f"{verb} {space.sizes.describe(first)} and {space.sizes.describe(second)}",
                first,
                second,
                whole,
                space,
            )
    return parts


def _misfit(message: str, first: Shape, second: Shape, whole: t.Node, space: Workspace) -> None:
    """A list of two entries may be meant for a vector whose length d is in fact 2."""
    sizes = [space.sizes.find(size) for shape in (first, second) for size in shape or ()]
    explicit = [isinstance(size, t.Number) for size in sizes if size != t.ONE]
    if any(explicit) and not all(explicit):
        raise Unsupported(f"{message}, which fit for one size only", whole)
    space.clash(message, whole, first, second)


def added(parts: list[Typed], whole: t.Node, space: Workspace) -> Typed:
    column = next((part.shape for part in parts if is_column(part.shape)), None)
    if column:
        # 1 - σ(z) for a vector z means the same of each entry.
        ones = Typed(t.Filled("ones", *column), column)
        parts = [ones if part.node == t.ONE else part for part in parts]
    parts = alike(parts, "this adds", whole, space)
    return Typed(t.Add(tuple(part.node for part in parts), span=whole.span), parts[0].shape)


def multiplied(parts: list[Typed], whole: t.Node, space: Workspace) -> Typed:
    dotted = getattr(whole, "dotted", ())
    if (
        dotted
        and sum(is_column(p.shape) for p in parts) > 1
        and not any(is_row(p.shape) for p in parts)
    ):
        return _dot_product(parts, dotted, whole, space)
    done: list[t.Node] = []
    shape: Shape = None
    while parts:
        part, parts = parts[0], parts[1:]
        later = next((other.shape for other in parts if other.shape), None)
        leads = shape is None and later is not None and not is_row(later)
        if (leads or is_column(shape)) and is_column(part.shape) and _is_flat(part.node):
            part = transposed(part)
        if shape and is_row(part.shape) and not is_column(shape):
            part, parts = _scalar_run(part, parts, whole, space)
        if shape and part.shape and not space.sizes.unify(shape[1], part.shape[0]):
            described = space.sizes.describe(shape), space.sizes.describe(part.shape)
            _misfit("this multiplies {} by {}".format(*described), shape, part.shape, whole, space)
        done.append(part.node)
        shape = product_shape(shape, part.shape)
    return Typed(done[0] if len(done) == 1 else t.Mul(tuple(done), span=whole.span), shape)


def _scalar_run(
    row: Typed, rest: list[Typed], whole: t.Node, space: Workspace
) -> tuple[Typed, list[Typed]]:
    end = next((at + 1 for at, part in enumerate(rest) if is_column(part.shape)), 0)
    if not end:
        return row, rest
    return multiplied([row, *rest[:end]], t.Dots(span=whole.span), space), rest[end:]


def _dot_product(
    parts: list[Typed], dotted: tuple[int, ...], whole: t.Node, space: Workspace
) -> Typed:
    plain = t.Dots(span=whole.span)
    cuts = [0, *dotted, len(parts)]
    result, *others = (multiplied(parts[a:b], plain, space) for a, b in pairwise(cuts))
    for other in others:
        both = is_column(result.shape) and is_column(other.shape)
        result = multiplied([transposed(result) if both else result, other], plain, space)
    return result


def square(part: Typed, doing: str, whole: t.Node, space: Workspace) -> Typed:
    if part.shape and not space.sizes.unify(*part.shape):
        message = f"this takes {doing} of {space.sizes.describe(part.shape)}"
        space.clash(message, whole, (part.shape[0], part.shape[0]), part.shape)
    return part


def scalar(part: Typed, role: str, whole: t.Node, space: Workspace) -> t.Node:
    if part.shape:
        space.clash(
            f"{role} must be a scalar, but is {space.sizes.describe(part.shape)}",
            whole,
            None,
            part.shape,
        )
    return part.node


def powered(base: Typed, exponent: Typed, whole: t.Node, space: Workspace) -> Typed:
    if base.shape and exponent.node in (t.Symbol("T"), t.Symbol("t")):
        return transposed(base)
    if base.shape and exponent.node == t.Neg(t.Symbol("T")):
        return transposed(powered(base, Typed(t.number(-1)), whole, space))
    if base.node == t.Constant("e"):
        if exponent.shape and not is_column(exponent.shape):
            raise Unsupported("I do not handle the exponential of a matrix", whole)
        return Typed(t.Call("exp", (exponent.node,), span=whole.span), exponent.shape)
    if is_column(base.shape) and not isinstance(exponent.node, t.Neg):
        raise Unsupported("a power of a vector is unclear; write a norm or x^T x", whole)
    square(base, "a power", whole, space)
    power = scalar(exponent, "an exponent", whole, space)
    if isinstance(power, t.Number):
        power = (
            replace(power, last_place=None)
            if power.last_place and power.value * 4 % 1 == 0
            else power
        )
    match base.node, power:
        case t.Call("sqrt", (t.Number() as inside,)), t.Number(value) if value == 2:
            return Typed(inside)
    return Typed(t.Pow(base.node, power, span=whole.span), base.shape)


def stacked(rows: list[list[Typed]], whole: t.Node, space: Workspace, *, oriented: bool) -> Typed:
    if len(rows) == len(rows[0]) == 1:
        return rows[0][0]
    heights = [next((p.shape[0] for p in row if p.shape), t.ONE) for row in rows]
    widths = [
        next((p.shape[1] for p in column if p.shape), t.ONE) for column in zip(*rows, strict=True)
    ]
    for row, height in zip(rows, heights, strict=True):
        for at, width in enumerate(widths):
            block: Shape = None if height == width == t.ONE else (height, width)
            row[at] = _adapted(row[at], block)
            if not space.sizes.fit(block, row[at].shape):
                space.clash(
                    "the blocks of this matrix do not fit together", whole, block, row[at].shape
                )
    node = t.Matrix(
        tuple(tuple(part.node for part in row) for row in rows), oriented, span=whole.span
    )
    return Typed(node, block_shape([row[0].shape for row in rows], [p.shape for p in rows[0]]))
