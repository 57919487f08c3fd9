"""With no brackets, a derivative may take in only the factor after it, or every later term."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.notation.tree import (
    Add,
    Apply,
    Call,
    Chain,
    Derivative,
    Mul,
    Node,
    Number,
    Symbol,
    children,
    every,
    map_children,
    walk,
)
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    step = attempt.step
    # Only the right side is shortened, since the left may be what is to be differentiated.
    term = next((each for each in scene.line.terms if each.tree is step.right), None)
    if term and (right := _shortened(step.right, term.side.text)) != step.right:
        said = "each derivative is of the function after it"
        yield Proposal(replace(step, right=right), said, is_borne_out=True, is_step=True)
    match step.left, step.right:
        case Derivative(_, variable), Add((Derivative(first, again) as slope, *rest)) if (
            variable == again and not every(Derivative, *rest)
        ):
            right = replace(slope, body=Add((first, *rest)))
            said = "the derivative takes in every term after it"
            yield Proposal(replace(step, right=right), said, is_borne_out=True, is_step=True)
        case Add((Derivative(first) as slope, *rest)), _ if _follows_its_like(slope, scene):
            left = replace(slope, body=Add((first, *rest)))
            said = "the derivative takes in every term after it"
            yield Proposal(replace(step, left=left), said, is_borne_out=True, is_step=True)
    if step.is_solving and (widened := step.with_sides(_set_to_zero)) != step:
        yield Proposal(widened, "the derivative takes in every term after it", is_step=True)


def _set_to_zero(node: Node) -> Node | None:
    r"""`\nabla a + b = 0`, with the gradient of the whole sum."""
    match node:
        case Chain((Add((first, *rest)), Number(0) | Symbol(r"\mathbf{0}") as zero), ("=",)):
            if any(map(_is_a_slope, (part for term in rest for part in walk(term)))):
                return None
            if _is_a_slope(first):
                body = first.body if isinstance(first, Derivative) else children(first)[0]
                whole = map_children(first, lambda c: Add((body, *rest)) if c is body else c)
                return replace(node, sides=(whole, zero))
    return None


def _is_a_slope(node: Node) -> bool:
    return isinstance(node, Derivative) or (isinstance(node, Call) and node.function == "gradient")


def _follows_its_like(slope: Derivative, scene: Scene) -> bool:
    """The line begins with a derivative of the whole, and this is the only one in its side."""
    side = next((t.tree for t in scene.line.terms if t.tree and slope in children(t.tree)), None)
    is_alone = side is not None and len(every(Derivative, side)) == 1
    return is_alone and isinstance(scene.head, Derivative) and scene.head.variable == slope.variable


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
    rule=r"In `\nabla f(x) g(x)`, the derivative may be of f alone. In a line that begins with "
    "one, or in a sum that is set to 0, a lone derivative may take in the terms after it.",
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
