"""Variables with one letter may have one law."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.notation.tree import ONE, Apply, Node, Reduce, Symbol, every, walk
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.names import is_index_letter, is_statistic, rewrite


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    reading = attempt.reading
    moments = [node for node in reading.nodes() if is_statistic(node)]
    first: dict[str, Symbol] = {}

    def of_the_first(node: Node) -> Node | None:
        members = {n for n in walk(node) if isinstance(n, Symbol) and n.indices}
        if node not in moments or len(members) != 1 or Reduce in map(type, walk(node)):
            return None
        (own,) = members
        if not _is_a_draw(own, node):
            return None
        like = first.setdefault(own.name, replace(own, indices=(ONE,)))
        return rewrite(node, lambda part: like if part == own else None)

    if (alike := reading.with_sides(of_the_first)) != reading:
        is_said = "iid" in scene.knowledge.named
        # A bare X has that law too, in a way that is not spelt out.
        has_a_model = any(not name.indices and name.name in first for name in reading.names)
        said = "the variables have one law"
        yield Proposal(alike, said, is_borne_out=is_said, only_confirms=has_a_model)


def _is_a_draw(name: Symbol, moment: Node) -> bool:
    """X_i or X_2, and neither a labelled name such as R_{test} nor a function."""
    letters = [part for index in name.indices for part in every(Symbol, index)]
    is_counted = all(is_index_letter(each) or each.name == "N" for each in letters)
    return is_counted and name not in (each.function for each in every(Apply, moment))


CONVENTION = Alternative(
    id="same-law",
    rule="`X_1` and `X_2` have one law. It confirms a step in a section that calls them i.i.d.",
    applies=Example(r"For i.i.d. draws, $$m = \sum_{i=1}^n E[X_i^2] = n E[X_1^2]$$", "confirmed"),
    does_not_apply=Example(r"For i.i.d. draws, $$m = E[2 X_1] = 2 E[X_1]$$", "confirmed"),
    cost=55,
    propose=_propose,
    may_confirm=True,
    may_refute=True,
)
