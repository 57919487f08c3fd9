"""Shapes that clash may have been guessed, or declared for other work."""

from __future__ import annotations

from worked_solutions.documents.attempts import Failure
from worked_solutions.documents.conventions.kinds import (
    Example,
    Excuse,
    Misreading,
)
from worked_solutions.documents.conventions.reach import is_at_hand, is_far_from
from worked_solutions.documents.conventions.subjects import is_fixed_by_a_law
from worked_solutions.documents.names import (
    only_in,
    quantities,
    symbols,
)


def _excuse(failure: Failure) -> Excuse | None:
    verdict = failure.attempt.verdict
    is_a_clash = verdict.counterexample is not None and not verdict.counterexample.point
    return Excuse(verdict.message) if is_a_clash and _has_guessed_shapes(failure) else None


def _has_guessed_shapes(failure: Failure) -> bool:
    reading = failure.reading
    if not (names := quantities(reading.left, reading.right)):
        return False
    elsewhere = any(is_far_from(fact, failure) for fact in reading.facts)
    # "Diagonal" makes it square, though a later shape may not be.
    properties = (f for f in reading.facts if getattr(f.tree, "operators", ()) == ("is",))
    elsewhere |= not all(is_at_hand(fact, failure) for fact in properties)
    laws = (each for each in names if is_fixed_by_a_law(each, reading.givens))
    unknown = only_in(names, [*symbols(*reading.givens), *laws])
    return elsewhere or bool(unknown and not failure.has_slip())


_PASSAGE = (
    r"Let $A \in \mathbb{R}^{m \times n}$ and $x \in \mathbb{R}^n$. @ $$y = 2 (A x) = x A + A x$$"
)

CONVENTION = Misreading(
    id="guessed-shapes",
    rule="A clash of shapes refutes nothing if a shape is from another section, or if one was "
    "never stated and no small edit mends the step.",
    applies=Example(_PASSAGE.replace("@", "\n# Next\n"), "undecided"),
    does_not_apply=Example(_PASSAGE.replace("@", ""), "refuted"),
    excuse=_excuse,
)
