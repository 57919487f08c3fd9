"""Numbers from a table or from the words are put for names that no formula gave a value."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.notation import to_text
from derive.notation.tree import Add, Call, Div, Mul, Neg, Node, Pow, Reduce, children
from worked_solutions.documents.attempts import Failure, Standing
from worked_solutions.documents.conventions.kinds import Example, Excuse, Exemption
from worked_solutions.documents.knowledge.definitions import Expansion, is_name
from worked_solutions.documents.names import is_statistic, quantities, rewrite

_MOST_SHOWN = 4


def _excuse(failure: Failure) -> Excuse | None:
    step, scene = failure.step, failure.scene
    if failure.standing is not Standing.CONTINUATION or failure.line.is_working:
        return None
    if not step.is_plain_equation or is_name(step.left):
        return None
    values: dict[Node, Node] = {}
    for part, value in _counterparts(step.left, step.right):
        if quantities(Expansion(scene.reader.lookup)(part)):
            values.setdefault(part, value)
    if not values or step.left in values or quantities(*values.values()):
        return None
    filled = scene.reader.with_numbers(replace(step, left=rewrite(step.left, values.get)))
    if not scene.judge.verdict(filled).same:
        return None
    said = ", ".join(f"{to_text(k)} = {to_text(v)}" for k, v in [*values.items()][:_MOST_SHOWN])
    return Excuse(f"It puts in values that are not checked: {said}.", is_given=True)


def _counterparts(named: Node, numbered: Node) -> Iterator[tuple[Node, Node]]:
    """Each name, or product of names, with what stands in its place."""
    if named == numbered:
        return
    kinds = (Add, Neg, Mul, Div, Pow, Call, Reduce)
    is_arithmetic = isinstance(named, kinds) and not is_statistic(named)
    is_alike = type(named) is type(numbered) and len(children(named)) == len(children(numbered))
    if is_arithmetic and is_alike:
        for pair in zip(children(named), children(numbered), strict=True):
            yield from _counterparts(*pair)
    elif all(is_name(each) or is_statistic(each) for each in _factors(named)):
        yield named, numbered


def _factors(node: Node) -> tuple[Node, ...]:
    match node:
        case Mul(factors):
            return factors
        case Pow(base) | Call("sqrt", (base,)):
            return (base,)
    return (node,)


CONVENTION = Exemption(
    id="values-put-in",
    rule="A side that is the one before with numbers in place of names gives those names their "
    "values, if no formula has. It is taken as given.",
    applies=Example(r"$$b = \frac{u - v}{s} = \frac{54.2 - 51.5}{0.6}$$", "assumed"),
    does_not_apply=Example(r"$$b = \frac{u - v}{u} = \frac{54.2 - 51.5}{0.6}$$", "undecided"),
    excuse=_excuse,
)
