"""The shape of a core tree, which `interpret` has already checked."""

from __future__ import annotations

from derive.meaning.context import Context, Shape
from derive.meaning.sizes import is_column, is_row, length, shape, total
from derive.notation import tree as t


def product_shape(left: Shape, right: Shape) -> Shape:
    if left is None or right is None:
        return left or right
    return shape(left[0], right[1])


def derivative_shape(body: Shape, variable: Shape) -> Shape:
    if body is None or variable is None:
        return body or variable
    return shape(length(body), length(variable))


def block_shape(first_column: list[Shape], first_row: list[Shape]) -> Shape:
    heights = [block[0] if block else t.ONE for block in first_column]
    widths = [block[1] if block else t.ONE for block in first_row]
    return shape(total(heights), total(widths))


def call_shape(function: str, argument: Shape) -> Shape:
    if argument is None:
        return None
    if function == "transpose":
        return argument[1], argument[0]
    if function == "diag":
        vector = is_column(argument) or is_row(argument)
        return (length(argument), length(argument)) if vector else (argument[0], t.ONE)
    return argument if function in t.SCALAR_FUNCTIONS or function == "hadamard" else None


def shape_of(node: t.Node, context: Context) -> Shape:
    match node:
        case t.Symbol():
            return context.about(node).shape
        case t.Apply(function):
            return context.about(function).shape
        case t.Add((part, *_)) | t.Neg(part) | t.Div(part) | t.Pow(part) | t.Cases((part, *_)):
            return shape_of(part, context)
        case t.Mul(factors):
            result: Shape = None
            for factor in factors:
                result = product_shape(result, shape_of(factor, context))
            return result
        case t.Call(function, arguments):
            return call_shape(function, shape_of(arguments[0], context))
        case t.Derivative(body, variable):
            return derivative_shape(shape_of(body, context), shape_of(variable, context))
        case t.Reduce() | t.At() | t.Integral() | t.Statistic():
            return shape_of(node.body, context)
        case t.Filled(_, rows, columns):
            return shape(rows, columns)
        case t.Matrix(rows):
            down = [shape_of(row[0], context) for row in rows]
            return block_shape(down, [shape_of(block, context) for block in rows[0]])
    return None
