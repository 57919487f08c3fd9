"""Derivatives, by dual numbers, and integrals."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING, cast

from flint import fmpq

from derive.meaning import shape_of
from derive.notation.tree import At, Derivative, Entry, Integral, Node, Pow, Symbol
from numeric.witness import matrices
from numeric.witness.chance import Breaks, Undrawn
from numeric.witness.functions import power
from numeric.witness.landmarks import landmarks
from numeric.witness.matrices import Grid, Value, each, entries, matrix, shape
from numeric.witness.quadrature import Break, by_moments, integrate, is_infinite
from numeric.witness.roots import Line, degree, special_places
from numeric.witness.scalars import (
    ONE,
    Dual,
    Scalar,
    ball,
    integer,
    integer_power,
    reciprocal,
    slope_of,
)
from numeric.witness.signals import NoValue, OutOfReach, Unsure
from numeric.witness.world import Cell, Evaluate, World

if TYPE_CHECKING:
    from numeric.witness.evaluator import Evaluator

_MAX_DEPTH = 8


def differentiate(world: World, f: Callable[[Scalar], Value], x: Scalar) -> Value:
    if world.depth >= _MAX_DEPTH:
        raise OutOfReach("a derivative in it is of too high an order")
    world.depth += 1
    tag = world.depth
    try:
        world.meter.spend(10 * 3**tag)
        return each(lambda y: slope_of(y, tag), f(Dual(tag, x, ONE)))
    finally:
        world.depth -= 1


def _partial(world: World, body: Evaluate, cell: Cell, current: Value, place: int) -> Value:
    def varied(x: Scalar) -> Value:
        flat = list(entries(current))
        flat[place] = x
        return world.with_values({cell: matrix(*shape(current), flat)}, body)

    return differentiate(world, varied, entries(current)[place])


def compile_derivative(evaluator: Evaluator, node: Derivative) -> Evaluate:
    variable = node.variable
    if isinstance(variable, Pow):
        return _by_power(evaluator, node.body, variable)
    symbol = variable.of if isinstance(variable, Entry) else variable
    if not isinstance(symbol, Symbol):
        raise OutOfReach("it differentiates by an expression")
    cell, value = evaluator.cell(symbol), evaluator.compile(symbol)
    body = evaluator.metered(node.body, cost=3)
    if isinstance(variable, Entry):
        indices = [evaluator.compile(index) for index in variable.indices]

        def by_entry(world: World) -> Value:
            current, where = value(world), [integer(index(world)) for index in indices]
            return _partial(world, body, cell(world), current, matrices.position(current, where))

        return by_entry
    is_gradient = evaluator.context.about(symbol).shape is None or (
        shape_of(node.body, evaluator.context) is None
    )

    def derivative(world: World) -> Value:
        current, where = value(world), cell(world)
        parts = [_partial(world, body, where, current, k) for k in range(len(entries(current)))]
        if type(current) is not Grid:
            return parts[0]
        if is_gradient:
            return matrix(*shape(current), parts)
        return matrices.transpose(matrices.from_rows([entries(part) for part in parts]))

    return derivative


def _by_power(evaluator: Evaluator, body: Node, variable: Pow) -> Evaluate:
    """d/d(σ²) is d/dσ divided by 2σ."""
    by_base = compile_derivative(evaluator, Derivative(body, variable.base))
    base, exponent = evaluator.compile(variable.base), evaluator.compile(variable.exponent)

    def derivative(world: World) -> Value:
        n = exponent(world)
        return matrices.multiply(by_base(world), reciprocal(n * power(base(world), n - 1)))

    return derivative


def compile_at(evaluator: Evaluator, node: At) -> Evaluate:
    cell = evaluator.cell(node.variable)
    body, value = evaluator.compile(node.body), evaluator.compile(node.value)
    return lambda world: world.with_values({cell(world): value(world)}, body)


def breaks_of(evaluator: Evaluator, *trees: Node) -> Breaks:
    @cache
    def parts() -> list[tuple[Evaluate, bool]]:
        return [
            (evaluator.metered(part), edge) for part, edge in evaluator.plain(landmarks(*trees))
        ]

    def breaks(world: World, at: Callable[[Scalar, Evaluate], Value]) -> list[Break]:
        def line(part: Evaluate, x: Scalar) -> Scalar:
            with suppress(Undrawn):
                if type(value := at(x, part)) is not Grid:
                    return value
            raise Unsure

        lines = [(partial(line, part), is_edge) for part, is_edge in parts()]
        if world.is_in_quadrature and sum(degree(f) for f, is_edge in lines if is_edge) > 1:
            # Several edges, or a curved one, may enclose a region that every outer node misses.
            raise OutOfReach("it integrates twice over a region with more than one straight edge")
        found = [Break(x, lines[number][1]) for number, x in special_places(lines)]
        if world.depth and any(edge and _slips(f, x) for f, edge in lines for x, _ in found):
            raise OutOfReach("it differentiates an integral whose integrand has a moving edge")
        return found

    return breaks


def _slips(edge: Line, place: Scalar) -> bool:
    """Whether a root at `place` moves with the variable of a derivative, while `place` does not."""
    try:
        value = edge(place)
    except NoValue:
        return False
    return type(place) is not Dual and type(value) is Dual and bool(ball(value).contains(0))


def compile_integral(evaluator: Evaluator, node: Integral) -> Evaluate:
    cell, body = evaluator.cell(node.variable), evaluator.metered(node.body, cost=2)
    lower, upper = (evaluator.compile(cast("Node", end)) for end in (node.lower, node.upper))
    breaks = breaks_of(evaluator, node.body)

    def integral(world: World) -> Value:
        where, low, high = cell(world), lower(world), upper(world)

        def at(x: Scalar, part: Evaluate = body) -> Value:
            return world.with_values({where: x}, part)

        def moment(k: int) -> Scalar:
            return (integer_power(high, k + 1) - integer_power(low, k + 1)) * fmpq(1, k + 1)

        if (
            not (is_infinite(low) or is_infinite(high))
            and (exact := by_moments(at, moment)) is not None
        ):
            return exact
        world.by_quadrature = True
        return integrate(world, at, low, high, breaks(world, at))

    return integral
