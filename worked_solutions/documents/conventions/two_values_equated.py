"""`Y(1, 1) = Y(1, 0)` says something of Y, if Y has no formula."""

from __future__ import annotations

from derive.notation.tree import (
    Apply,
)
from worked_solutions.documents.attempts import Failure
from worked_solutions.documents.conventions.kinds import (
    A_CONDITION,
    Example,
    Excuse,
    Intent,
)
from worked_solutions.documents.names import (
    is_constant,
    is_unknown_function,
)


def _excuse(failure: Failure) -> Excuse | None:
    left, right = failure.reading.left, failure.reading.right
    if not (isinstance(left, Apply) and isinstance(right, Apply) and is_unknown_function(left)):
        return None
    points = (*left.arguments, *right.arguments)
    return (
        A_CONDITION if left.function == right.function and all(map(is_constant, points)) else None
    )


CONVENTION = Intent(
    id="two-values-equated",
    rule="To equate two values of a function that has no formula is to state a condition.",
    applies=Example(r"$$y = g(1, 1) = g(1, 0)$$", "undecided"),
    does_not_apply=Example(r"Let $g(a, b) := a + b$. $$s = 2 g(1, 1) = 2 g(1, 0)$$", "refuted"),
    excuse=_excuse,
)
