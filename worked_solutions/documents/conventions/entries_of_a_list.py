"""After `p = (a, b, c)`, `p_k` is its k-th entry."""

from __future__ import annotations

from collections.abc import Iterator

from derive.notation.tree import (
    ONE,
    Call,
    Chain,
    Dots,
    Listing,
    Node,
    Reduce,
    Symbol,
    every,
    number,
)
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.readings import Reading


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    reading = attempt.reading
    wholes = dict.fromkeys(Symbol(name.name) for name in reading.names if len(name.indices) == 1)
    lists = {
        whole: listed
        for whole in wholes
        if (found := scene.reader.lookup(whole)) and (listed := _listed(found.body))
    }
    if lists:
        givens = [Chain(pair, (":=",)) for pair in lists.items()]
        counted = _counted(reading, lists).assuming(givens)
        yield Proposal(counted, "it means the list's entries", is_borne_out=True)


def _listed(body: Node) -> Listing | None:
    match body:
        case (Listing() as listed) | Call("transpose", (Listing() as listed,)) if listed.brackets:
            return listed
    return None


def _counted(reading: Reading, lists: dict[Symbol, Listing]) -> Reading:
    """With the n of a sum over the entries as their number."""
    counts: dict[Node, Node] = {
        total.upper: number(len(listed.items))
        for total in every(Reduce, reading.left, reading.right)
        if total.lower == ONE and isinstance(total.upper, Symbol)
        for name in every(Symbol, total.body)
        if name.indices == (total.index,) and (listed := lists.get(Symbol(name.name)))
        if Dots() not in listed.items
    }
    return reading.with_sides(counts.get)


CONVENTION = Alternative(
    id="entries-of-a-list",
    rule="After `p = (a, b, c)`, `p_k` is its k-th entry, and a sum of them to n has three terms.",
    applies=Example(r"Let $p = (1, 2, 4)$. $$s = \sum_{k=1}^3 k p_k = 17$$", "confirmed"),
    does_not_apply=Example(r"Let $p = (1, 2, 4)$. $$s = 2 (p_1 + 1) = 2 p_1 + 2$$", "confirmed"),
    cost=22,
    propose=_propose,
    may_confirm=True,
    is_supposition=False,
)
