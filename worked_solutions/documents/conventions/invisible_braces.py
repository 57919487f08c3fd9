"""TeX prints no braces, so those that only colour a stretch of a sum are no brackets."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from derive.notation.tree import Add, Neg, Node
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.names import rewrite


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    step = attempt.step
    printed = {
        term.tree: rewrite(term.tree, partial(_as_printed, term.side.text))
        for term in scene.line.terms
        if term.tree and term.tree in (step.left, step.right)
    }
    left, right = (printed.get(side, side) for side in (step.left, step.right))
    if (left, right) != (step.left, step.right):
        other = replace(step, left=left, right=right)
        yield Proposal(other, "its braces are no brackets", is_borne_out=True, is_step=True)


def _as_printed(text: str, node: Node) -> Node | None:
    match node:
        case Neg(Add((first, *rest)) as inner) if node.span and first.span:
            opening = text[node.span[0] : first.span[0]]
            if "{" in opening and not any(mark in opening for mark in ("(", "[", r"\{", "brace")):
                return replace(inner, terms=(Neg(first), *rest))
    return None


CONVENTION = Alternative(
    id="invisible-braces",
    rule="Plain braces round a sum, after a minus sign, print nothing and may be no brackets.",
    applies=Example(r"$$d = y - x = y - {\color{red} m + m} - x$$", "confirmed"),
    does_not_apply=Example(r"$$d = y - x - 2 m = y - (m + m) - x$$", "confirmed"),
    cost=26,
    propose=_propose,
    may_confirm=True,
    is_supposition=False,
)
