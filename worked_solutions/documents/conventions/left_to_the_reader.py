"""Dots, ranges and roundings that the author did not spell out."""

from __future__ import annotations

from derive.notation.tree import Dots, Integral, Listing, Node, Number, Reduce, Symbol, Words, walk
from worked_solutions.documents.attempts import Failure
from worked_solutions.documents.conventions.kinds import Example, Reservation
from worked_solutions.documents.conventions.subjects import plain_names
from worked_solutions.documents.conventions.varying import variables_of
from worked_solutions.documents.names import law_name


def _reason(failure: Failure) -> str | None:
    reading = failure.reading
    if any(isinstance(n, Symbol) and n.before_bracket and n.name in "fgh" for n in reading.nodes()):
        return "a letter before a bracket may be a function"
    labels = {index for node in reading.nodes() for index in getattr(node, "indices", ())}
    for node in reading.nodes():
        if (
            isinstance(node, Dots)
            or (isinstance(node, Words) and node not in labels)
            or _is_open_ended(node)
        ):
            return "part of it is left to the reader"
        if isinstance(node, Number) and node.last_place and plain_names(reading):
            return "its decimals may have been rounded along the way"
    if failure.step.up_to and not variables_of(failure.scene.head):
        return "it is unclear what is held fixed"
    return None


def _is_open_ended(node: Node) -> bool:
    if isinstance(node, Listing):
        return len(node.items) != 1  # One item in braces is only bracketed.
    if isinstance(node, Integral):
        # A named density supplies the range.
        return node.upper is None and not any(map(law_name, walk(node.body)))
    return isinstance(node, Reduce) and node.upper is None and node.index is None


CONVENTION = Reservation(
    id="left-to-the-reader",
    rule="Dots, a missing range, or decimals among symbols may stand for more than was read.",
    applies=Example(r"$$y = 0.33 (x + 1)^2 = 0.34 x^2 + 0.7 x + 0.3$$", "doubt"),
    does_not_apply=Example(r"$$y = \frac13 (x + 1)^2 = \frac13 x^2 + x$$", "refuted"),
    reason=_reason,
)
