"""`M_X(t)` is the moment generating function of X."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from derive.notation.tree import (
    Apply,
    Chain,
    Mul,
    Node,
    Pow,
    Symbol,
    Words,
    call,
    every,
)
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.names import (
    has_a_random_letter,
    is_statistic,
    rewrite,
    symbols,
)


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    if not any(map(is_statistic, attempt.step.nodes())):
        return
    step = attempt.step.with_sides(_applied)
    other = step.with_sides(_as_a_mean)
    # `M_X(t) = E[e^{tX}]` is what says so in the first place.
    is_its_definition = step.left == scene.head and _as_a_mean(step.left) is not None
    if other is not step and not is_its_definition:
        points = (
            node.arguments[0] for node in every(Apply, step.left, step.right) if _as_a_mean(node)
        )
        fixed = [Chain((name, Words("constant")), ("is",)) for name in symbols(*points)]
        yield Proposal(
            other.assuming(fixed), "M is a generating function", is_borne_out=True, is_step=True
        )


def _applied(node: Node) -> Node | None:
    """With no M_X(t) beside it, M_X(a t) has been read as a product."""
    factors = node.factors if isinstance(node, Mul) else ()
    for at, (name, point) in enumerate(pairwise(factors)):
        if not (isinstance(name, Symbol) and name.before_bracket) or isinstance(point, Pow):
            continue
        if _as_a_mean(value := Apply(name, (point,))):
            return rewrite(Mul((*factors[:at], value, *factors[at + 2 :])), _applied)
    return None


def _as_a_mean(node: Node) -> Node | None:
    match node:
        case Apply(Symbol("M" | "m", (variable,)), (point,), 0) if has_a_random_letter(variable):
            return call("E", call("exp", Mul((point, variable))))
    return None


CONVENTION = Alternative(
    id="mean-of-an-exponential",
    rule="Beside a mean, `M_X(t)` is `E[e^{tX}]`.",
    applies=Example(r"$$g = E[e^{t (a X + b)}] = e^{b t} M_X(a t)$$", "confirmed"),
    does_not_apply=Example(r"$$g = E[e^{t (a X + b)}] = e^{b t} M_k(a t)$$", "undecided"),
    cost=22,
    propose=_propose,
    may_confirm=True,
    may_refute=True,
    is_supposition=False,
)
