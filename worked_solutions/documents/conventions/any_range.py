"""A sum over a set that the engine cannot list gives each value some weight."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.meaning.scopes import free_symbols, substitute
from derive.notation import to_text
from derive.notation.tree import (
    Apply,
    Chain,
    Logic,
    Mul,
    Node,
    Reduce,
    Symbol,
    children,
    every,
    walk,
)
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.names import (
    is_small_letter,
    rewrite,
)

_BLANK = Symbol("·")


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    """What holds for any weights holds for the set's 0s and 1s."""
    if attempt.verdict.same is not None or attempt.step.is_solving:
        return
    if (step := attempt.step.with_sides(_weighted)) is not attempt.step:
        yield Proposal(step, "its sets are any", is_borne_out=True, is_step=True)


def _weighted(node: Node) -> Node | None:
    match node:
        case Reduce("sum", Symbol(), None, None, body, Chain() | Logic() as rule) if _is_unlisted(
            rule
        ):
            # The set may change with any name in its rule, such as the index of an outer sum.
            free = free_symbols(rule).values()
            blanks: dict[Symbol, Node] = dict.fromkeys(filter(is_small_letter, free), _BLANK)
            names = tuple(name for name in every(Symbol, rule) if name in free)
            weight = Apply(Symbol(f"({to_text(substitute(rule, blanks))})"), names)
            return replace(node, body=Mul((weight, rewrite(body, _weighted))), condition=None)
    return None


def _is_unlisted(rule: Node) -> bool:
    """A rule on pairs or on a formula, or one with a function in it, as `a ∈ A(s)` has."""
    is_of_a_name = isinstance(children(rule)[0], (Symbol, Chain))
    return not is_of_a_name or any(isinstance(part, Apply) for part in walk(rule))


_SUM = r"\sum_{a \in A(s)}"

CONVENTION = Alternative(
    id="any-range",
    rule=r"A sum over `a \in A(s)`, `(i, j) \in E` or `x : v(x) = t` is over any set.",
    applies=Example(rf"$$q = {_SUM} (f(a) + c g(a)) = {_SUM} f(a) + c {_SUM} g(a)$$", "confirmed"),
    does_not_apply=Example(r"$$q = \sum_{i \in S} c x_i = c \sum_{i \in S} x_i$$", "confirmed"),
    cost=17,
    propose=_propose,
    may_confirm=True,
    may_refute=True,
    is_supposition=False,
)
