"""Beside a distribution function F, the density f is its derivative."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.notation.tree import (
    Apply,
    Derivative,
    Node,
    Symbol,
    every,
)
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.names import (
    name_of,
    rewrite,
)


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    step = attempt.step
    calls = [each for each in every(Apply, step.left, step.right) if len(each.arguments) == 1]
    wholes = {each.function.indices for each in calls if each.function.name == "F"}
    has_calculus = every(Derivative, step.left, step.right) or any(each.primes for each in calls)
    # `f(x) = F'(x)` is what says so in the first place.
    if not (wholes and has_calculus) or (step.left == scene.head and isinstance(step.left, Apply)):
        return

    def as_a_slope(node: Node) -> Node | None:
        match node:
            case Apply(Symbol("f", below) as name, (point,), primes) if below in wholes:
                whole = replace(name, name="F")
                if not any(scene.reader.lookup((name_of(each), 0)) for each in (name, whole)):
                    inside = (rewrite(point, as_a_slope),)
                    return Apply(whole, inside, primes + 1, span=node.span)
        return None

    other = step.with_sides(as_a_slope)
    if other is not step and not isinstance(step.right, Apply):
        yield Proposal(other, "f is the slope of F", is_borne_out=True, is_step=True, is_whole=True)


_STEP = r"$$g = \frac{d}{dy} F_X(\ln y) = \frac{1}{y} f_@(\ln y)$$"

CONVENTION = Alternative(
    id="density-is-a-slope",
    rule="In a derivative, an f with no formula is the slope of the F that has its subscript.",
    applies=Example(_STEP.replace("@", "X"), "confirmed"),
    does_not_apply=Example(_STEP.replace("@", "Y"), "undecided"),
    cost=16,
    propose=_propose,
    may_confirm=True,
    may_refute=True,
    is_supposition=False,
)
