"""A name that has had several forms may be used in any of them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.notation.tree import Derivative
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.knowledge.definitions import is_numeric, key_of
from worked_solutions.documents.names import quantities


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    step = attempt.step
    for definition in attempt.reading.definitions:
        subject = step.left.body if isinstance(step.left, Derivative) else step.left
        is_head = key_of(definition.head) == key_of(subject)
        for body, span in definition.others:
            other = replace(definition, body=body, span=span, others=())
            # A name that was worked out at some numbers still has its formula.
            is_evaluated = is_numeric(definition) and not is_numeric(other)
            # And one that was given a number keeps it, though an equation then began with it.
            is_evaluated |= is_numeric(other) and not quantities(step.right)
            if not (is_head or is_evaluated or scene.seeks_excuses):
                continue
            for reading in replace(scene.reader, instead=(definition, other)).ladder(step):
                is_closed = (is_head or is_evaluated) and not any(reading.unexplained())
                yield Proposal(reading, "an earlier form of a definition is used", (), is_closed)


CONVENTION = Alternative(
    id="earlier-form",
    rule="A line that begins with a name may carry on from any of its last few values.",
    applies=Example(r"$$m = (a + 1)^2 = q$$ $$m = 3 b$$ Hence $$m = a^2 + 2a + 1$$", "confirmed"),
    does_not_apply=Example(r"$$m = (a + 1)^2$$ Hence $$m = a^2 + 2a + 1$$", "confirmed"),
    cost=10,
    propose=_propose,
    may_confirm=True,
    is_supposition=False,
)
