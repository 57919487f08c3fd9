"""`∂J/∂u = ∂J/∂b = 0` is a system to solve."""

from __future__ import annotations

from derive.notation.tree import (
    ZERO,
    Derivative,
)
from worked_solutions.documents.attempts import Failure
from worked_solutions.documents.conventions.kinds import (
    A_CONDITION,
    Example,
    Excuse,
    Intent,
)


def _excuse(failure: Failure) -> Excuse | None:
    *slopes, last = (term.tree for term in failure.line.terms)
    bodies = {each.body if isinstance(each, Derivative) else None for each in slopes}
    is_a_system = last == ZERO and len(slopes) > 1 and len(bodies) == 1 and None not in bodies
    return A_CONDITION if is_a_system else None


_PASSAGE = r"Let $J = u^2 + 3 u b$. $$\frac{\partial J}{\partial u} = @$$"

CONVENTION = Intent(
    id="slopes-set-to-zero",
    rule="Several slopes of one function in a chain that ends in 0 are conditions.",
    applies=Example(_PASSAGE.replace("@", r"\frac{\partial J}{\partial b} = 0"), "assumed", 1),
    does_not_apply=Example(_PASSAGE.replace("@", "2 u - 3 b"), "refuted"),
    excuse=_excuse,
)
