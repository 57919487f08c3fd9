"""With no brackets, a derivative may take in only the factor after it, or every later term."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from derive.notation.tree import (
    Add,
    Apply,
    Call,
    Derivative,
    Mul,
    Node,
    Reduce,
    Symbol,
    every,
    map_children,
    walk,
)
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.readings import Reading


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    step = attempt.step
    # Only the right side is shortened, since the left may be what is to be differentiated.
    term = next((each for each in scene.line.terms if each.tree is step.right), None)
    if term and (right := _shortened(step.right, term.side.text)) != step.right:
        said = "each derivative is of the function after it"
        yield Proposal(replace(step, right=right), said, is_borne_out=True, is_step=True)
    yield from _with_later_terms(step, scene)


def _with_later_terms(step: Reading, scene: Scene) -> Iterator[Proposal]:
    said = "the derivative takes in every term after it"
    if (widened := step.with_sides(_widened)) is step:
        return
    if step.is_solving:
        yield Proposal(widened, said, is_step=True)
        return
    left, right = widened.left, widened.right
    if right != step.right and _slopes_in(step.left) == _slopes_in(step.right):
        yield Proposal(replace(step, right=right), said, is_borne_out=True, is_step=True)
    if left != step.left and _was_reached_widened(step, scene):
        yield Proposal(replace(step, left=left), said, is_borne_out=True, is_step=True)


def _was_reached_widened(step: Reading, scene: Scene) -> bool:
    """A side that the one before equals as it is written is not read another way for the next."""
    before = next((a for a, b in pairwise(scene.line.trees) if b == step.left), None)
    if before is None or _slopes_in(before) != _slopes_in(step.left):
        return False
    reached = scene.reader.with_facts(replace(step, left=before, right=step.left))
    return not scene.judge.verdict(reached).same


def _slopes_in(side: Node) -> list[Node | None]:
    """What each derivative is by."""
    return [getattr(part, "variable", None) for part in walk(side) if _is_a_slope(part)]


def _widened(node: Node) -> Node | None:
    r"""`\nabla a + b` as the gradient of the whole sum."""
    if not (isinstance(node, Add) and _is_a_slope(slope := node.terms[0])):
        return None
    rest = node.terms[1:]
    return None if any(map(_slopes_in, rest)) else _taking_in(slope, rest)


def _taking_in(node: Node, terms: tuple[Node, ...]) -> Node:
    """They go under a second derivative too, and under a sum whose index they have."""
    if isinstance(node, Derivative) or (isinstance(node, Reduce) and _has_index(terms, node.index)):
        return replace(node, body=_taking_in(node.body, terms))
    if isinstance(node, Call) and _is_a_slope(node):
        return replace(node, arguments=(_taking_in(node.arguments[0], terms),))
    return Add((node, *terms))


def _has_index(terms: tuple[Node, ...], index: Node | None) -> bool:
    """A sum with no index written is over i."""
    return any((index or Symbol("i")) in name.indices for name in every(Symbol, *terms))


def _is_a_slope(node: Node) -> bool:
    return isinstance(node, Derivative) or (isinstance(node, Call) and node.function == "gradient")


def _shortened(node: Node, text: str) -> Node:
    node = map_children(node, lambda child: _shortened(child, text))
    match node:
        case Derivative(Mul((Apply() as first, *rest)) as body) if body.span and node.span:
            # A bracket or a fraction's bar would close after the product.
            if node.span[1] == body.span[1] and text[body.span[0]] not in "([{":
                return Mul((replace(node, body=first), *rest))
    return node


CONVENTION = Alternative(
    id="reach-of-a-derivative",
    rule=r"In `\nabla f(x) g(x)`, the derivative may be of f alone. After a side with the same "
    "derivative, or in an equation being solved, a lone derivative may take in the terms after it.",
    applies=Example(
        r"$$s = \frac{d}{dx} (f(x) g(x)) = \frac{d}{dx} f(x) g(x) + f(x) \frac{d}{dx} g(x)$$",
        "confirmed",
    ),
    does_not_apply=Example(
        r"$$s = \frac{d}{dx} (f(x) g(x)) = \frac{d}{dx} (f(x) g(x)) + f(x) \frac{d}{dx} g(x)$$",
        "doubt",
    ),
    cost=27,
    propose=_propose,
    may_confirm=True,
    is_supposition=False,
)
