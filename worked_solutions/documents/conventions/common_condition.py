"""Means that are all given the same things obey the rules of plain means."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.notation.tree import (
    Call,
    Chain,
    Dots,
    Node,
    Symbol,
    children,
    every,
)
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.names import (
    is_probability,
    is_statistic,
    rewrite,
    symbols,
)

_PARAMETERS = frozenset(
    rf"\{name}" for name in ("theta", "mu", "sigma", "lambda", "eta", "beta", "tau", "phi", "alpha")
)


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    step = attempt.step
    if attempt.verdict.same is not None or any(map(is_probability, step.nodes())):
        return
    conditions = {_conditions(node) for node in step.nodes() if is_statistic(node)}
    if len(conditions) != 1 or not (given := conditions.pop()):
        return
    plain, names = step.with_sides(_without_conditions), symbols(*given)
    supposition = "every mean has the same conditions"
    if all(name.name in _PARAMETERS for name in names) and not every(Chain, *given):
        # The laws that the text gives are already those at the parameters' values.
        if not _has_a_law(names, scene):
            yield Proposal(plain, supposition, is_borne_out=True, is_step=True)
    elif Dots() in given:
        # What the text says of the variables need not hold once a sample is given.
        yield Proposal(plain, supposition, is_borne_out=True, only_confirms=True)


def _has_a_law(names: Sequence[Symbol], scene: Scene) -> bool:
    facts = scene.knowledge.declarations(names)
    laws = (fact for fact in facts if getattr(fact.tree, "operators", ()) == ("~",))
    return any(fact.subjects[0] in names for fact in laws)


def _is_a_condition(part: Node) -> bool:
    return isinstance(part, Call) and part.function == "given"


def _conditions(mean: Node) -> tuple[Node, ...]:
    return tuple(
        each for part in filter(_is_a_condition, children(mean)) for each in children(part)
    )


def _without_conditions(node: Node) -> Node | None:
    if not (isinstance(node, Call) and is_statistic(node)):
        return None
    kept = (part for part in node.arguments if not _is_a_condition(part))
    return replace(node, arguments=tuple(rewrite(part, _without_conditions) for part in kept))


_STEP = r"$$m = E[2 Y + U \mid X_1, \ldots, X_n] = 2 E[Y \mid X_1, \ldots, X_n] + E[U @]$$"

CONVENTION = Alternative(
    id="common-condition",
    rule="Where every mean is given the same sample, or the same parameters and those have no "
    "prior, they are plain means. Given a sample, nothing that the text says of them is used.",
    applies=Example(_STEP.replace("@", r"\mid X_1, \ldots, X_n"), "confirmed"),
    does_not_apply=Example(_STEP.replace("@", ""), "undecided"),
    cost=28,
    propose=_propose,
    may_confirm=True,
    may_refute=True,
    is_supposition=False,
)
