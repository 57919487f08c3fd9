"""A formula for P(X > x) or E[Y | X = x] holds at other values of x."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.meaning.scopes import substitute
from derive.notation.tree import (
    COMPARISONS,
    Apply,
    Call,
    Chain,
    Node,
    Symbol,
    children,
    every,
    walk,
)
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.conventions.reach import A_SENTENCE
from worked_solutions.documents.names import (
    is_probability,
    is_small_letter,
    is_statistic,
    quantities,
)
from worked_solutions.documents.readings import Reading
from worked_solutions.steps.assumptions import Definition


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    if not any(map(_values, attempt.step.nodes())):
        return
    said = (each for each in scene.knowledge.current() if isinstance(each, Definition))
    formulas = [each for each in said if each.section == scene.line.section and _is_general(each)]
    if attempt.step.is_solving:
        # Any two rows that a regression function makes identities have the same solutions.
        formulas = [each for each in formulas if is_probability(each.head)]
    used: list[Definition] = []

    def by_formula(node: Node) -> Node | None:
        asked = _values(node)
        for each in reversed(formulas if asked else []):
            if _frame(node) == _frame(each.head):
                values = dict(zip(every(Symbol, *_values(each.head)), asked, strict=True))
                if _is_a_piece(each, scene) or _is_out_of_range(values, scene):
                    return None
                used.append(each)
                return substitute(each.body, values)
        return None

    step = attempt.step.with_sides(by_formula)
    if used:
        step = replace(step, definitions=(*step.definitions, *dict.fromkeys(used)))
        yield Proposal(step, "it has its formula there", is_borne_out=True, is_step=True)


def _is_a_piece(said: Definition, scene: Scene) -> bool:
    """Another formula, in the sentence before, is for other values."""
    start = said.span[0] if said.span else 0
    near = (
        e for e in scene.knowledge.hidden_by(said.head) if e.span and start - e.span[1] < A_SENTENCE
    )
    return any(not scene.judge.is_proved(Reading(said.body, "=", each.body)) for each in near)


def _is_out_of_range(values: dict[Symbol, Node], scene: Scene) -> bool:
    """A number is put for a name that the section has bounded otherwise."""
    facts = scene.knowledge.declarations([*values])
    bounds = (substitute(f.tree, values) for f in facts if f.section == scene.line.section)
    return any(
        scene.judge.at_a_look(Reading(bound.sides[at], sign, bound.sides[at + 1])) is False
        for bound in bounds
        if isinstance(bound, Chain) and not quantities(bound)
        for at, sign in enumerate(bound.operators)
        if sign in COMPARISONS
    )


def _events(node: Node) -> list[Chain]:
    """Each compares a variable with a value. A mean given X is one given X = X."""
    match node:
        case Apply(_, (Chain((Symbol(), _), (_,)) as event,)) if is_probability(node):
            return [event]
        case Call(_, (_, Call("given", conditions))) if is_statistic(node):
            events = [
                Chain((each, each), ("=",)) if isinstance(each, Symbol) else each
                for each in conditions
            ]
            plain = [e for e in events if isinstance(e, Chain) and e.operators == ("=",)]
            return plain if len(plain) == len(events) else []
    return []


def _values(node: Node) -> list[Node]:
    return [event.sides[-1] for event in _events(node)]


def _frame(node: Node) -> tuple[object, ...]:
    """All of it but the values."""
    compared = [(event.sides[0], event.operators) for event in _events(node)]
    averaged = children(node)[0] if is_statistic(node) else None
    return getattr(node, "function", None), averaged, compared


def _is_general(said: Definition) -> bool:
    events, values = _events(said.head), _values(said.head)
    are_free = all(
        (is_small_letter(value) or value == event.sides[0]) and not children(value)
        for event, value in zip(events, values, strict=True)
    )
    are_used = len({*values}) == len(values) and {*values} <= {*walk(said.body)}
    return bool(events) and are_free and are_used and not said.is_wrong


_TAIL = r"$$P(X > n) = q^n$$ "

CONVENTION = Alternative(
    id="event-formula",
    rule=r"A formula for `P(X > n)` or `E[Y \mid X = x]` holds with anything in the place of "
    "n or x. Since it may have a range, it only confirms, and not beyond a stated bound.",
    applies=Example(_TAIL + r"$$r = P(X > m + n) / P(X > m) = q^n$$", "confirmed"),
    does_not_apply=Example(_TAIL + r"$$r = P(X > n) / q = q^{n - 1}$$", "confirmed"),
    cost=17,
    propose=_propose,
    may_confirm=True,
    is_supposition=False,
)
