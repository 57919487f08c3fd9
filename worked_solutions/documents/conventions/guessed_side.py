"""Where only a gap or a new row parts two formulas, the end of a side is a guess."""

from __future__ import annotations

from worked_solutions.documents.attempts import Failure
from worked_solutions.documents.conventions.kinds import (
    Example,
    Excuse,
    Misreading,
)


def _excuse(failure: Failure) -> Excuse | None:
    if failure.left.side.guessed or failure.right.side.guessed:
        return Excuse("It is unclear where one side ends; join its parts with an operator.")
    return None


_PASSAGE = r"$$\begin{aligned} S &= (a + b)^2 \\ &= a^2 + b^2 \\ & @ 3 a b \end{aligned}$$"

CONVENTION = Misreading(
    id="guessed-side",
    rule="A side that runs on to a new row with no operator is not refuted.",
    applies=Example(_PASSAGE.replace("@", ""), "undecided"),
    does_not_apply=Example(_PASSAGE.replace("@", "+"), "refuted"),
    excuse=_excuse,
)
