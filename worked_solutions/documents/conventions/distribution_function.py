"""`F_X(x)` is the probability that X is at most x."""

from __future__ import annotations

from collections.abc import Iterator

from derive.notation.tree import Apply, Chain, Node, Symbol, children, every
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.names import is_probability, is_small_letter, is_statistic


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    step = attempt.step
    capitals = _variables_in(step.left, step.right)
    # Inside a mean, F may be a forecast that is itself random.
    if not capitals or step.is_solving or any(map(is_statistic, step.nodes())):
        return
    laws = [each for each in every(Apply, step.left, step.right) if is_probability(each)]
    # A bare F may be that of any variable which has been spoken of.
    is_the_only_one = len(capitals | _variables_in(*scene.knowledge.recent, *scene.line.trees)) == 1

    def as_a_probability(node: Node) -> Node | None:
        match node:
            case Apply(Symbol("F", (Symbol() as variable,)), (point,), 0) if variable in capitals:
                return Apply(laws[0].function, (Chain((variable, point), ("<=",)),))
            case Apply(Symbol("F", ()), (point,), 0) if is_the_only_one:
                return Apply(laws[0].function, (Chain((*capitals, point), ("<=",)),))
        return None

    other = step.with_sides(as_a_probability)
    # `F(x) = P(X ≤ x)` is what says so in the first place.
    if other is not step and not (other.left == other.right and step.left == scene.head):
        is_said = "distribution function" in scene.knowledge.named or all(
            each.function.indices
            for each in every(Apply, step.left, step.right)
            if each.function.name == "F"
        )
        yield Proposal(other, "F is a distribution function", is_borne_out=is_said, is_step=True)


def _variables_in(*sides: Node) -> set[Symbol]:
    """The capitals in the events of its probabilities."""
    laws = filter(is_probability, every(Apply, *sides))
    events = [each for law in laws for each in children(law) if isinstance(each, Chain)]
    return {name for name in every(Symbol, *events) if not is_small_letter(name)}


CONVENTION = Alternative(
    id="distribution-function",
    rule=r"Beside the probability of an event of X, `F_X(x)` is `P(X \le x)`. So is `F(x)`, in a "
    "section that speaks of distribution functions and of one variable.",
    applies=Example(r"$$p = P(T > t) = 1 - F_T(t)$$", "confirmed"),
    does_not_apply=Example(r"$$F_X(x) = P(X \le x)$$", "assumed"),
    cost=16,
    propose=_propose,
    may_confirm=True,
    is_supposition=False,
)
