"""An I that had to be given a value is a count or an indicator, and no matrix."""

from __future__ import annotations

from derive.notation.tree import (
    Symbol,
    every,
)
from worked_solutions.documents.attempts import Failure
from worked_solutions.documents.conventions.kinds import (
    A_CONDITION,
    Example,
    Excuse,
    Intent,
)
from worked_solutions.documents.names import (
    quantities,
)


def _excuse(failure: Failure) -> Excuse | None:
    reading, example = failure.reading, failure.attempt.verdict.counterexample
    if quantities(reading.left, reading.right) or not (example and example.point):
        return None
    defined = {each.head for each in reading.definitions}
    written = every(Symbol, reading.left, reading.right)
    return A_CONDITION if any(n.name == "I" and n not in defined for n in written) else None


CONVENTION = Intent(
    id="unit-as-a-count",
    rule="An equation in numbers and an undefined I is a condition on I.",
    applies=Example(r"$$2 I + 1 = 7$$", "assumed"),
    does_not_apply=Example(r"$$2 \cdot 4 + 1 = 7$$", "refuted"),
    excuse=_excuse,
)
