"""A law may be given by its scale or its standard deviation, or may count from 0."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.meaning.laws import flattened
from derive.notation.tree import ONE, TWO, Apply, Div, Neg, Node, Pow, walk
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.geometric import (
    counting_failures,
    is_said_to_count_failures,
)
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.names import law_name


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    reading = attempt.reading
    if "parameter-in-words" in reading.conventions:
        return
    other = reading.respelt(_other)
    if (other.left, other.right, other.givens) != (reading.left, reading.right, reading.givens):
        yield Proposal(other, "the law is given by its scale or standard deviation")
    if (precise := reading.respelt(_by_precision)) != reading:
        yield Proposal(precise, "the normal law is given by its precision")
    if (swapped := reading.respelt(_by_shape_first)) != reading:
        yield Proposal(swapped, "the Pareto law is given by its shape, and then its least value")
    if (counted := counting_failures(reading)) is not reading:
        is_said = is_said_to_count_failures(reading, scene)
        yield Proposal(counted, "the geometric law counts failures, from 0", is_borne_out=is_said)


def _by_precision(node: Node) -> Node | None:
    if not isinstance(node, Apply) or law_name(node) != "normal":
        return None
    *others, last = flattened(node.arguments)
    is_a_variance = any(isinstance(part, (Pow, Div)) for part in walk(last))
    return None if is_a_variance else replace(node, arguments=(*others, Pow(last, Neg(ONE))))


def _by_shape_first(node: Node) -> Node | None:
    if not isinstance(node, Apply) or law_name(node) != "pareto":
        return None
    arguments = flattened(node.arguments)
    return replace(node, arguments=(*arguments[:-2], *reversed(arguments[-2:])))


def _other(node: Node) -> Node | None:
    name = law_name(node)
    if not isinstance(node, Apply) or name not in ("normal", "gamma", "exponential"):
        return None
    *others, last = flattened(node.arguments)
    if name == "normal" and isinstance(last, Pow):
        return None
    return replace(
        node, arguments=(*others, Pow(last, TWO) if name == "normal" else Div(ONE, last))
    )


CONVENTION = Alternative(
    id="other-parameter",
    rule="A gamma or exponential law is given by its scale, or a normal one by its deviation "
    "or its precision. A Pareto law has its shape first. "
    "A geometric law counts the failures; that confirms a step if its sentence says so.",
    applies=Example(r"Let $X \sim \mathrm{Exp}(b)$. $$m = E[X] = b$$", "undecided"),
    does_not_apply=Example(r"Let $X \sim \mathrm{Exp}(b)$. $$m = E[X] = 2/b$$", "refuted"),
    cost=180,
    propose=_propose,
    may_confirm=True,
    is_supposition=False,
)
