"""A random variable that has a formula has it inside an event too."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.notation.tree import COMPARISONS, Apply, Chain, Node, Symbol
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.knowledge.definitions import Expansion, is_numeric
from worked_solutions.documents.names import is_probability, is_small_letter, name_of


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    def is_a_variable(node: Node) -> bool:
        is_capital = isinstance(node, Symbol) and not is_small_letter(node)
        said = scene.reader.lookup(name_of(node)) if isinstance(node, Symbol) else None
        return is_capital and said is not None and not is_numeric(said)

    expansion = Expansion(scene.reader.lookup, is_a_variable)

    def written_out(node: Node) -> Node | None:
        match node:
            case Apply(_, (Chain(_, operators) as event,)) if is_probability(node):
                is_plain = {*operators} <= COMPARISONS
                return replace(node, arguments=(expansion(event),)) if is_plain else None
        return None

    step = attempt.step.with_sides(written_out)
    if expansion.used:
        step = replace(step, definitions=(*step.definitions, *expansion.used))
        reading = scene.reader.with_facts(step)
        yield Proposal(reading, "its variables have their formulas", is_borne_out=True)


CONVENTION = Alternative(
    id="variable-in-an-event",
    rule="A capital that was given a formula has it in the events of probabilities.",
    applies=Example(r"Let $Y = 2 X$. $$p = P(Y \le y) = P(X \le y/2)$$", "confirmed"),
    does_not_apply=Example(r"Let $Y = 2 X$. $$p = P(Y \le y) = 1 - P(Y > y)$$", "confirmed"),
    cost=16,
    propose=_propose,
    may_confirm=True,
    is_supposition=False,
)
