"""`E(X − μ)(Y − ν)` is the mean of a product."""

from __future__ import annotations

from dataclasses import replace

from derive.notation.tree import Add, Call, Mul, Node
from worked_solutions.documents.attempts import Scene
from worked_solutions.documents.conventions.kinds import Default, Example
from worked_solutions.documents.names import (
    has_a_random_letter,
    rewrite,
    without_statistics,
)
from worked_solutions.documents.readings import Reading


def _apply(reading: Reading, scene: Scene) -> Reading:
    return reading.with_sides(_widened)


def _widened(node: Node) -> Node | None:
    match node:
        case Mul((*before, Call("E", (Add() as first,)) as mean, last)) if _is_a_deviation(last):
            whole = replace(mean, arguments=(Mul((first, last)),))
            return Mul((*(rewrite(each, _widened) for each in before), whole)) if before else whole
        case Mul((Call("E", (Call("transpose", (Add(),)) as first, *under)) as mean, *rest)) if (
            rest[-1] == first.arguments[0]
        ):
            return replace(mean, arguments=(Mul((first, *rest)), *under))
    return None


def _is_a_deviation(factor: Node) -> bool:
    match factor:
        case Call("transpose" | "prime", (inner,)):
            return _is_a_deviation(inner)
        case Add((first, _)):
            return has_a_random_letter(without_statistics(first))
    return False


CONVENTION = Default(
    id="reach-of-a-mean",
    rule="The mean of a bracket takes in a second bracket that opens with a capital from U to Z, "
    "or that ends its quadratic form.",
    applies=Example(r"$$c = E(X - a)(Y - b) = E[XY] - a E[Y] - b E[X] + a b$$", "confirmed"),
    does_not_apply=Example(r"$$c = E(X - a)(b - 1) = (E[X] - a)(b - 1)$$", "confirmed"),
    apply=_apply,
)
