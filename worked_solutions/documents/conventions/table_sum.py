"""A bare sum over the cells of a table runs over both of their indices."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.meaning.scopes import free_symbols
from derive.notation import to_text
from derive.notation.tree import (
    ZERO,
    Node,
    Reduce,
    Symbol,
    every,
    uses,
)
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.names import (
    is_index_letter,
    rewrite,
)


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    if attempt.verdict.same is not None or not any(_indices(n)[1:] for n in attempt.step.nodes()):
        return
    outside = [rewrite(side, lambda n: ZERO if _indices(n) else None) for side in scene.line.trees]
    taken = {index for node in attempt.step.nodes() for index in _indices(node)}
    if not any(uses(side, index) for side in outside for index in taken):
        step = attempt.step.with_sides(_over_each)
        yield Proposal(step, "each sum is over all its indices", is_borne_out=True, is_step=True)


def _indices(node: Node) -> list[Symbol]:
    """The free indices in a sum that has nothing written under it."""
    match node:
        case Reduce("sum", None, None, None, body, None):
            free = free_symbols(body).values()
            below = {index for name in every(Symbol, body) for index in name.indices}
            found = (name for name in free if is_index_letter(name) and name in below)
            return sorted(found, key=to_text)
    return []


def _over_each(node: Node) -> Node | None:
    if not (isinstance(node, Reduce) and (indices := _indices(node))):
        return None
    # ∑∑ has a sign for each of the same indices.
    inner = node.body.body if isinstance(node.body, Reduce) and _indices(node.body) else node.body
    body = rewrite(inner, _over_each)
    for index in reversed(indices):
        body = replace(node, index=index, body=body)
    return body


CONVENTION = Alternative(
    id="table-sum",
    rule=r"A bare `\sum` of terms in i and j runs over both, if its line has neither free.",
    applies=Example(
        r"$$s = \sum (x_i + y_j) f_{ij} = \sum x_i f_{ij} + \sum y_j f_{ij}$$", "confirmed"
    ),
    does_not_apply=Example(r"$$s_j = \sum 2 x_i f_{ij} = 2 \sum x_i f_{ij}$$", "undecided"),
    cost=17,
    propose=_propose,
    may_confirm=True,
    may_refute=True,
    is_supposition=False,
)
