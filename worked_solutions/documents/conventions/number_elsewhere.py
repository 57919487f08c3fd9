"""A letter that was a probability in one section may be a vector in the next."""

from __future__ import annotations

from derive.notation.tree import (
    Chain,
    Listing,
    Node,
)
from worked_solutions.documents.attempts import Failure
from worked_solutions.documents.conventions.kinds import (
    Example,
    Excuse,
    Misreading,
)
from worked_solutions.documents.conventions.reach import is_far_from
from worked_solutions.documents.names import (
    symbols,
)


def _excuse(failure: Failure) -> Excuse | None:
    reading = failure.reading
    transposed = symbols(*(n for n in reading.nodes() if getattr(n, "function", "") == "transpose"))
    old = (fact for fact in reading.facts if is_far_from(fact, failure) and _is_a_range(fact.tree))
    if any(name in transposed for fact in old for name in fact.subjects):
        return Excuse("A name that was a number elsewhere may be a vector here.")
    return None


def _is_a_range(fact: Node) -> bool:
    """As `0 < p < 1` and `x ∈ {0, 1}` are, but not `x ∈ R^d`."""
    if not isinstance(fact, Chain):
        return False
    return fact.operators[0] in ("<", "<=", ">", ">=") or isinstance(fact.sides[-1], Listing)


_STEP = (
    r"$$N(x \mid p, \sigma) = (2 \pi)^{-D/2} |\sigma|^{-1/2} "
    r"e^{-(x - p)^\top \sigma^{-1} (x - p) / 2}$$"
)

CONVENTION = Misreading(
    id="number-elsewhere",
    rule="A step is not refuted if it transposes a name that another section made a number.",
    applies=Example("Let $x \\in \\{0, 1\\}$ and $0 < p < 1$.\n# Next\n" + _STEP, "undecided"),
    does_not_apply=Example(r"For $p, q \in R^d$, $$s = (p + q)^\top p = p^\top p$$", "refuted"),
    excuse=_excuse,
)
