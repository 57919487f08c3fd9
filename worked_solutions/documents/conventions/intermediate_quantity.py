"""A derivative by a defined name is taken first, and its value put in afterwards."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.notation.tree import Chain, Derivative, Symbol
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.knowledge.definitions import Expansion, is_numeric
from worked_solutions.documents.names import member, symbols, varied


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    """The engine follows each entry through the definitions, which writing them out cannot."""
    step, lookup = attempt.step, scene.reader.lookup
    variables = symbols(*(varied(n) for n in step.nodes() if isinstance(n, Derivative)))
    said = (found for name in variables if (found := lookup(name)))
    # "At θ = θ̂" names a point, and makes θ no intermediate quantity.
    if all(is_numeric(each) or isinstance(each.body, Symbol) for each in said):
        return
    expansion = Expansion(lookup)
    for tree in (step.left, step.right, *map(member, variables)):
        expansion(tree)
    used = [each for each in expansion.used if not is_numeric(each)]
    givens = [Chain((each.head, each.body), (":=",)) for each in used]
    facts = scene.knowledge.declarations(symbols(step.left, step.right, *givens))
    reading = replace(step, facts=tuple(facts), definitions=tuple(used)).assuming(givens)
    yield Proposal(reading, "the chain rule is followed", is_borne_out=True)


CONVENTION = Alternative(
    id="intermediate-quantity",
    rule="A derivative by a member of a defined family is taken as backpropagation takes it.",
    applies=Example(
        r"Let $h_j = a_j^2$ and $E = \sum_{k=1}^m h_k^2$. $$\frac{\partial E}{\partial h_j}"
        r" \frac{\partial h_j}{\partial a_j} = 4 a_j^3$$",
        "confirmed",
    ),
    does_not_apply=Example(r"Let $h = a^2$. $$\frac{\partial h}{\partial a} = 2a$$", "confirmed"),
    cost=8,
    propose=_propose,
    may_confirm=True,
    may_refute=True,
    is_supposition=False,
)
