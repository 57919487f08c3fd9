"""Equations that the passage has stated may tie the names of a step to each other."""

from __future__ import annotations

from worked_solutions.documents.attempts import Failure
from worked_solutions.documents.conventions.kinds import (
    Example,
    Reservation,
)


def _reason(failure: Failure) -> str | None:
    scene = failure.scene
    if failure.attempt.is_partial:
        return None
    constrained = scene.reader.constrained(failure.reading, failure.line)
    is_open = constrained and scene.judge.verdict(constrained).same is None
    return "it may follow from the equations stated before it" if is_open else None


_STEP = r"$$s = (a + b)^2 = a^2 + b^3 + a^5$$"

CONVENTION = Reservation(
    id="earlier-equations",
    rule="A step that cannot be settled under the equations stated before it may follow from them.",
    applies=Example(r"Suppose that $a^2 + b^2 = -e^{a b}$. " + _STEP, "doubt"),
    does_not_apply=Example(_STEP, "refuted"),
    reason=_reason,
)
