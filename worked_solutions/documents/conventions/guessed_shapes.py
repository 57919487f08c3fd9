"""Shapes that clash may have been guessed, or declared for other work."""

from __future__ import annotations

from derive.notation.tree import Node, Symbol, children
from worked_solutions.documents.attempts import Failure
from worked_solutions.documents.conventions.kinds import (
    Example,
    Excuse,
    Misreading,
)
from worked_solutions.documents.conventions.reach import is_at_hand, is_far_from
from worked_solutions.documents.conventions.subjects import is_fixed_by_a_law
from worked_solutions.documents.names import (
    is_index_letter,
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
    elsewhere |= any(_is_by_another_index(fact.tree, failure) for fact in reading.facts)
    laws = (each for each in names if is_fixed_by_a_law(each, reading.givens))
    unknown = only_in(names, [*symbols(*reading.givens), *laws])
    return elsewhere or bool(unknown and not failure.has_slip())


def _is_by_another_index(fact: Node, failure: Failure) -> bool:
    """Where x_i is a row of the data, x_j is often a column."""
    said, nodes = children(fact)[0], failure.reading.nodes()
    if not (isinstance(said, Symbol) and any(map(is_index_letter, said.indices))):
        return False
    return said not in nodes and said.name in {n.name for n in nodes if isinstance(n, Symbol)}


_PASSAGE = (
    r"Let $A \in \mathbb{R}^{m \times n}$ and $x \in \mathbb{R}^n$. @ $$y = 2 (A x) = x A + A x$$"
)

CONVENTION = Misreading(
    id="guessed-shapes",
    rule="A clash of shapes refutes nothing if a shape is from another section or for another "
    "index (`x_i` for `x_j`), or if one was never stated and no small edit mends the step.",
    applies=Example(_PASSAGE.replace("@", "\n# Next\n"), "undecided"),
    does_not_apply=Example(_PASSAGE.replace("@", ""), "refuted"),
    excuse=_excuse,
)
