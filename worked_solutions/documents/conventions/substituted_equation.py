"""One side of a recent equation may be put for the other."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

from derive.notation.tree import (
    ZERO,
    Add,
    At,
    Derivative,
    Mul,
    Neg,
    Node,
    Reduce,
    Symbol,
    children,
    walk,
)
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.knowledge.definitions import is_numeric
from worked_solutions.documents.names import quantities, rewrite, varied
from worked_solutions.documents.readings import Reading
from worked_solutions.steps.assumptions import Definition

_MOST_TRIED = 3
_ZEROS = (ZERO, Symbol(r"\mathbf{0}"))


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    # The condition for a root, put into the derivative, would make any value a root.
    if attempt.step.is_solving or (isinstance(attempt.step.left, At) and attempt.step.definitions):
        return
    # Sides in the same names fail on their own account, and more plainly without a substitution.
    is_closed = attempt.fails and not any(attempt.reading.unexplained())

    def is_a_number_elsewhere(equation: Definition) -> bool:
        """A number belongs to its own example."""
        return equation.section not in (None, 0, scene.line.section) and is_numeric(equation)

    for step in dict.fromkeys([attempt.step, attempt.reading]):
        alone = [
            each for said in reversed(scene.knowledge.equations) if (each := _using(step, said))
        ]
        together = step
        for said in reversed(scene.knowledge.equations) if len(alone) > 1 else ():
            together = _using(together, said) or together
        for each in dict.fromkeys([together, *alone[:_MOST_TRIED]] if len(alone) > 1 else alone):
            used = (d for d in each.definitions if d not in step.definitions)
            # A whole side that is given another value may be defined anew.
            is_restated = any(
                step.left in (d.head, d.body) for d in each.definitions[len(step.definitions) :]
            )
            if is_restated and any(map(is_a_number_elsewhere, each.definitions)):
                continue
            only_confirms = is_closed or is_restated or not all(_is_at_hand(d, scene) for d in used)
            yield Proposal(
                each,
                "an earlier equation is used",
                is_borne_out=True,
                is_step=True,
                only_confirms=only_confirms,
            )


def _is_at_hand(equation: Definition, scene: Scene) -> bool:
    """One from the last section may have lapsed, and this line's own leads to its old value."""
    is_earlier = equation.span is not None and equation.span[0] < scene.line.start
    return is_earlier and equation.section == scene.line.section


def _using(step: Reading, equation: Definition) -> Reading | None:
    """With what only one side has replaced."""
    present = _parts(step.left, step.right)
    for old, new in _replacements(equation):
        # Whatever `_put` replaces has this part.
        if (children(old)[0] if isinstance(old, (Add, Mul)) else old) not in present:
            continue
        put = partial(_put, old, new)
        left, right = rewrite(step.left, put), rewrite(step.right, put)
        if (left is step.left) != (right is step.right):
            return replace(step, left=left, right=right, definitions=(*step.definitions, equation))
    return None


def _replacements(equation: Definition) -> Iterator[tuple[Node, Node]]:
    for old, new in ((equation.head, equation.body), (equation.body, equation.head)):
        if quantities(old) and not isinstance(old, Symbol):
            yield old, new
    match equation.head:
        case Add((Symbol(_, ()) as name, Neg(Reduce() as value))) if equation.body in _ZEROS:
            # As a gradient that is set to zero gives w.
            if name not in walk(value):
                yield name, value


@lru_cache(maxsize=16)
def _parts(*sides: Node) -> frozenset[Node]:
    return frozenset(node for side in sides for node in walk(side))


def _put(old: Node, new: Node, node: Node) -> Node | None:
    if node == old:
        return new
    # A constraint holds along a curve, and a derivative leaves it.
    if isinstance(node, Derivative) and varied(node) in walk(old) and _is_a_constraint(old, new):
        return node
    match old, node:
        case Mul(run), Mul(factors):
            for at in range(len(factors) - len(run) + 1):
                if factors[at : at + len(run)] == run:
                    return Mul((*factors[:at], new, *factors[at + len(run) :]))
        case Add(some), Add(terms) if Counter(some) < Counter(terms):
            return Add((new, *(Counter(terms) - Counter(some)).elements()))
    return None


def _is_a_constraint(old: Node, new: Node) -> bool:
    """It sets plain algebra to a number, where `∫ p(x | θ) dx = 1` holds for every θ."""
    return not quantities(new) and all(isinstance(name, Symbol) for name in quantities(old))


CONVENTION = Alternative(
    id="substituted-equation",
    rule="One side of a recent equation, such as `Su = \\lambda u`, is put for the other.",
    applies=Example(
        r"$$S u = \lambda u$$ So $$V = u^T S u = \lambda u^T u$$",
        "confirmed",
    ),
    does_not_apply=Example(r"$$S u = \lambda u$$ So $$V = u^T S u = (S^T u)^T u$$", "confirmed"),
    cost=18,
    propose=_propose,
    may_confirm=True,
    may_refute=True,
    is_supposition=False,
)
