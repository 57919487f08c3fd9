"""[F]_a^b does not say what varies, but the integral that it came from does."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from derive.meaning.constructs.calculus import difference_between
from derive.notation.tree import Call, Integral, Node, every, walk
from worked_solutions.documents.attempts import Scene
from worked_solutions.documents.conventions.kinds import Default, Example
from worked_solutions.documents.names import is_statistic
from worked_solutions.documents.readings import Reading


def _apply(reading: Reading, scene: Scene) -> Reading:
    integrals = every(Integral, *scene.line.trees)
    evaluated = reading.with_sides(partial(_evaluated, integrals)) if integrals else reading
    if evaluated is reading or any(map(is_statistic, reading.nodes())):
        return evaluated
    # A random variable of that name is not what runs between the limits.
    variables = {each.variable for each in integrals}
    facts = tuple(fact for fact in reading.facts if variables.isdisjoint(fact.subjects))
    return replace(evaluated, facts=facts)


def _evaluated(integrals: list[Integral], node: Node) -> Node | None:
    match node:
        case Call("between", (body, lower, upper)):
            alike = (each for each in integrals if (each.lower, each.upper) == (lower, upper))
            variables = {each.variable for each in alike if each.variable in walk(body)}
            if len(variables) == 1:
                (variable,) = variables
                return difference_between(body, variable, lower, upper)
    return None


CONVENTION = Default(
    id="limits-of-the-integral",
    rule="In `[F]_a^b`, what varies is the variable of the line's integral from a to b.",
    applies=Example(r"$$M = \int_0^2 2 t w \, dw = [t w^2]_0^2 = 4 t$$", "confirmed"),
    does_not_apply=Example(r"$$M = [w t^2]_0^2 = 4 w$$", "confirmed"),
    apply=_apply,
)
