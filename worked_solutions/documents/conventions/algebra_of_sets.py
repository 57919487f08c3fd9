"""Two sets are the same if their indicators are."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.notation import to_text
from derive.notation.events import with_complements
from derive.notation.tree import (
    ONE,
    ZERO,
    Call,
    Chain,
    Listing,
    Mul,
    Node,
    Symbol,
    minus,
)
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal

_JOINS = frozenset({"union", "intersection", "setminus"})
_EVERYTHING, _NOTHING = Symbol(r"\Omega"), Listing((), "{}")
_BINARY = Listing((ZERO, ONE), "{}")


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    step = attempt.step
    has_joins = any(getattr(node, "function", "") in _JOINS for node in step.nodes())
    if not (has_joins and step.is_plain_equation):
        return
    names: dict[Node, Symbol] = {}
    left, right = (_indicator(with_complements(side), names) for side in (step.left, step.right))
    if left and right:
        givens = [Chain((name, _BINARY), ("in",)) for name in names.values()]
        reading = replace(step, left=left, right=right).assuming(givens)
        yield Proposal(reading, "its names are sets", is_borne_out=True)


def _indicator(members: Node, names: dict[Node, Symbol]) -> Node | None:
    if members in (_EVERYTHING, _NOTHING):
        return ONE if members == _EVERYTHING else ZERO
    if isinstance(members, Symbol):
        return names.setdefault(members, Symbol(f"(1 in {to_text(members)})"))
    if not isinstance(members, Call):
        return None
    match members.function, [_indicator(part, names) for part in members.arguments]:
        case "complement", [Node() as only]:
            return minus(ONE, only)
        case "intersection", [Node() as first, Node() as second]:
            return Mul((first, second))
        case "union", [Node() as first, Node() as second]:
            return minus(ONE, Mul((minus(ONE, first), minus(ONE, second))))
        case "setminus", [Node() as first, Node() as second]:
            return Mul((first, minus(ONE, second)))
    return None


CONVENTION = Alternative(
    id="algebra-of-sets",
    rule=r"Sets that are joined by ∪, ∩, ∖ and `^c` are compared point by point, within Ω. Since "
    "the words may say that one holds another, it only confirms.",
    applies=Example(r"$$D = (A \cup B)^c = A^c \cap B^c$$", "confirmed"),
    does_not_apply=Example(r"$$D = (A \cup B)^c = A^c \cup B^c$$", "undecided"),
    cost=10,
    propose=_propose,
    may_confirm=True,
    is_supposition=False,
)
