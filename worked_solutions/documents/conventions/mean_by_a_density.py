"""A formula for a variable's density fixes its means."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from derive.meaning.scopes import substitute
from derive.notation.tree import (
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Call,
    Chain,
    Integral,
    Mul,
    Neg,
    Node,
    Symbol,
    every,
    walk,
)
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.conventions.moments import averaged_capitals, power_of, with_moments
from worked_solutions.documents.conventions.subjects import stated_laws
from worked_solutions.documents.knowledge.declarations import SAME_BREATH
from worked_solutions.documents.names import is_statistic, name_of, parameters, symbols
from worked_solutions.documents.readings import Reading
from worked_solutions.steps.assumptions import Definition

_DENSITIES = frozenset("fp")


class _Density(NamedTuple):
    said: Definition
    variable: Symbol
    lower: Node
    upper: Node

    def mean_of(self, value: Node) -> Node:
        return Integral(Mul((value, self.said.body)), self.variable, self.lower, self.upper)


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    """Only if it integrates to one, which shows that it is a density and that this is its range."""
    with_laws = symbols(*stated_laws(attempt.reading.givens))
    names = dict.fromkeys([*averaged_capitals(attempt.step), *averaged_capitals(attempt.reading)])
    for name in (each for each in names if each not in with_laws):
        density = _density_of(name, scene)
        if density is None:
            continue
        positive = _positive_parameters(density)
        whole = Reading(density.mean_of(ONE), "=", ONE).assuming(positive)
        if scene.judge.verdict(scene.reader.with_facts(whole)).same:
            for reading in _readings(attempt.step, name, density, scene):
                used = replace(reading, definitions=(*reading.definitions, density.said))
                yield Proposal(used.assuming(positive), "that is its density", is_borne_out=True)


def _readings(step: Reading, name: Symbol, density: _Density, scene: Scene) -> Iterator[Reading]:
    integrated = step.with_sides(partial(_as_an_integral, name, density))
    if not any(map(is_statistic, integrated.nodes())):
        yield from scene.reader.ladder(integrated)
    elif reading := with_moments(
        step, name, lambda order: density.mean_of(power_of(density.variable, order)), scene
    ):
        yield reading


def _as_an_integral(name: Symbol, density: _Density, node: Node) -> Node | None:
    match node:
        case Call("E", (body,)) if not any(map(is_statistic, walk(body))):
            capitals = {each for each in every(Symbol, body) if each.name.isupper()}
            draws = {each for each in capitals if name_of(each) == name}
            is_of_one = len(draws) == 1 and capitals - draws <= {
                f.function for f in every(Apply, body)
            }
            if is_of_one and density.variable not in walk(body):
                return density.mean_of(substitute(body, dict.fromkeys(draws, density.variable)))
    return None


def _density_of(name: Symbol, scene: Scene) -> _Density | None:
    """The section's latest f_X(x) or f(x; θ), with the range that stands beside it."""
    found = [
        (each, variable)
        for each in scene.knowledge.current()
        if isinstance(each, Definition) and each.section == scene.line.section and each.span
        if not each.is_wrong and (variable := _variable_for(name, each.head))
    ]
    if not found:
        return None
    said, variable = max(found, key=lambda each: each[0].span or (0, 0))
    return _Density(said, variable, *_range_beside(said, variable, scene))


def _variable_for(name: Symbol, head: Node) -> Symbol | None:
    if not (isinstance(head, Apply) and head.function.name in _DENSITIES) or head.primes:
        return None
    variable, labels = parameters(head)[0], [e.name for e in symbols(*head.function.indices)]
    owners = [label for label in labels if label.isupper()]
    if not isinstance(variable, Symbol) or variable.indices:
        return None
    return variable if (owners or [variable.name.upper()]) == [name.name] else None


def _range_beside(said: Definition, variable: Symbol, scene: Scene) -> tuple[Node, Node]:
    lower: Node = Neg(INFINITY)
    upper: Node = INFINITY
    for fact in scene.knowledge.about([variable], "given").values():
        is_beside = fact.span and said.span and abs(fact.span[0] - said.span[1]) <= SAME_BREATH
        if is_beside and isinstance(bound := fact.tree, Chain) and variable in bound.sides:
            rising = bound.sides if bound.operators[0] in ("<", "<=") else bound.sides[::-1]
            at = rising.index(variable)
            lower, upper = (*rising[:at][-1:], lower)[0], (*rising[at + 1 :], upper)[0]
    return lower, upper


def _positive_parameters(density: _Density) -> list[Node]:
    names = symbols(density.said.body, density.upper)
    own = (each for each in names if each != density.variable and each.name not in _SIGNED)
    return [Chain((each, ZERO), (">",)) for each in own if not each.indices]


_SIGNED = frozenset({"e", r"\pi", r"\mu", "m"})
_MEAN = r" $$m = E[\ln r - r X] = \ln r - 1$$"

CONVENTION = Alternative(
    id="mean-by-a-density",
    rule="After a formula for `f(x)` or `f_X(x)` that integrates to 1 over the range beside it, X "
    "has that density. Its parameters, but for a mean, are positive.",
    applies=Example(r"Let $f(x) = r e^{-r x}$ for $x > 0$." + _MEAN, "confirmed"),
    does_not_apply=Example(r"Let $f(x) = e^{-r x}$ for $x > 0$." + _MEAN, "undecided"),
    cost=23,
    propose=_propose,
    may_confirm=True,
    is_supposition=False,
)
