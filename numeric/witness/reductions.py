"""Sums, products and extrema over a range of integers."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, cast

from flint import fmpq

from derive.notation.tree import INFINITY, Node, Reduce, Symbol
from numeric.witness.calculus import breaks_of
from numeric.witness.functions import larger, smaller
from numeric.witness.matrices import Grid, Value, accumulate, add, multiply
from numeric.witness.quadrature import series
from numeric.witness.scalars import ONE, ZERO, Scalar, integer, sign
from numeric.witness.signals import OutOfReach, Undefined
from numeric.witness.world import Cell, Evaluate, World

if TYPE_CHECKING:
    from numeric.witness.evaluator import Evaluator

Terms = dict[int, Value]


def _extremum(better: Callable[[Scalar, Scalar], Scalar]) -> Callable[[Terms], Scalar]:
    def best(terms: Terms) -> Scalar:
        if not terms or any(type(term) is Grid for term in terms.values()):
            raise Undefined
        return reduce(better, terms.values())

    return best


def _place_of(best: Callable[[Terms], Scalar]) -> Callable[[Terms], Scalar]:
    def place(terms: Terms) -> Scalar:
        top = best(terms)
        winners = [index for index, term in terms.items() if term is top or sign(term - top) == 0]
        if len(winners) > 1:
            raise OutOfReach("an argmax or argmin in it is not unique")
        return fmpq(winners[0])

    return place


def _first_if_better(side: int) -> Callable[[Scalar, Scalar], Scalar]:
    return lambda x, y: x if sign(x - y) == side else y


_COMBINE: dict[str, Callable[[Terms], Value]] = {
    "sum": lambda terms: accumulate(add, terms.values(), ZERO),
    "product": lambda terms: accumulate(multiply, terms.values(), ONE),
    "max": _extremum(larger),
    "min": _extremum(smaller),
    "argmax": _place_of(_extremum(_first_if_better(1))),
    "argmin": _place_of(_extremum(_first_if_better(-1))),
}


def compile_reduction(evaluator: Evaluator, node: Reduce) -> Evaluate:
    cell: Cell = (cast("Symbol", node.index).name, ())
    lower, upper = (evaluator.compile(cast("Node", end)) for end in (node.lower, node.upper))
    with evaluator.binding(cell) as loop:
        body = evaluator.metered(node.body)
        wanted = evaluator.condition(node.condition) if node.condition else None

    def terms(world: World, first: int, last: int) -> Terms:
        world.meter.spend(max(last - first, 0))
        found = {}
        with loop.running(world):
            for index in range(first, last + 1):
                world.values[cell] = fmpq(index)
                if wanted is None or wanted(world):
                    found[index] = body(world)
        return found

    if node.upper != INFINITY:
        combine = _COMBINE[node.operator]
        return lambda world: combine(terms(world, integer(lower(world)), integer(upper(world))))
    if node.operator != "sum":
        raise OutOfReach("it has an infinite product or extremum")
    breaks = breaks_of(evaluator, node.body, *filter(None, [node.condition]))

    def infinite_sum(world: World) -> Value:
        world.by_quadrature = True
        changes = breaks(world, lambda x, part: world.with_values({cell: x}, part))
        first = integer(lower(world))
        return series(world, lambda k: terms(world, k, k).get(k, ZERO), first, changes)

    return infinite_sum
