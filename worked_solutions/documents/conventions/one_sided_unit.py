"""An I on one side alone may be a name whose value the words give."""

from __future__ import annotations

from derive.notation.tree import (
    Symbol,
    every,
)
from worked_solutions.documents.attempts import Failure
from worked_solutions.documents.conventions.kinds import (
    Example,
    Excuse,
    Exemption,
)


def _excuse(failure: Failure) -> Excuse | None:
    example, reading = failure.attempt.verdict.counterexample, failure.reading
    is_free = example and any(name.partition("_")[0] == "I" for name, _ in example.point)
    sides = reading.left, reading.right
    having = [side for side in sides if any(n.name == "I" for n in every(Symbol, side))]
    if is_free and len(having) == 1:
        return Excuse("It is unclear whether its I is an identity matrix or a name of the text's.")
    return None


CONVENTION = Exemption(
    id="one-sided-unit",
    rule="A step is not refuted by a value for an I that only one side has.",
    applies=Example(r"$$s = a (b + c) = a b + a c I$$", "undecided"),
    does_not_apply=Example(r"$$s = a (b + c) = a b - a c$$", "refuted"),
    excuse=_excuse,
)
