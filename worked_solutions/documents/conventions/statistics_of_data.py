"""Set against sums of the x_i, var(x) is of the data and of no law."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from derive.notation.tree import (
    ONE,
    Call,
    Div,
    Mul,
    Node,
    Reduce,
    Symbol,
    call,
    children,
    every,
    minus,
)
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.names import (
    ANY_INDEX,
    is_small_letter,
    is_statistic,
)

_INDEX = Symbol("i")


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    step = attempt.step
    statistics = [node for node in step.nodes() if is_statistic(node)]
    ends = {each.upper for each in every(Reduce, step.left, step.right) if each.lower == ONE}
    summed = {name.name for name in step.names if name.indices == (ANY_INDEX,)}
    averaged = [part for each in statistics for part in children(each)]
    if not statistics or len(ends) != 1 or (count := ends.pop()) is None:
        return
    if all(is_small_letter(each) and getattr(each, "name", "") in summed for each in averaged):
        for divisor in (count, minus(count, ONE)):
            written = step.with_sides(partial(_from_the_data, count, divisor))
            yield Proposal(written, "those are of the data", is_borne_out=True, is_step=True)


def _from_the_data(count: Node, divisor: Node, node: Node) -> Node | None:
    def total(term: Node) -> Node:
        return Reduce("sum", _INDEX, ONE, count, term)

    def covariance(*names: Symbol) -> Node:
        members = (Symbol(name.name, (_INDEX,)) for name in names)
        centred = (minus(each, Div(total(each), count)) for each in members)
        return Div(total(Mul(tuple(centred))), divisor)

    match node:
        case Call("Var", (Symbol(_, ()) as x,)):
            return covariance(x, x)
        case Call("SD", (Symbol(_, ()) as x,)):
            return call("sqrt", covariance(x, x))
        case Call("Cov", (Symbol(_, ()) as x, Symbol(_, ()) as y)):
            return covariance(x, y)
        case Call("Corr", (Symbol(_, ()) as x, Symbol(_, ()) as y)):
            return Div(covariance(x, y), call("sqrt", Mul((covariance(x, x), covariance(y, y)))))
    return None


_STEP = r"$$b = \frac{\sum_{i=1}^n (x_i - \bar x) y_i}{\sum_{i=1}^n (x_i - \bar x)^2} = @$$"

CONVENTION = Alternative(
    id="statistics-of-data",
    rule=r"Beside sums of the `x_i` and `y_i`, `\mathrm{cov}(x, y)` and `\mathrm{var}(x)` are "
    "those of the data, divided by n throughout or by n − 1.",
    applies=Example(_STEP.replace("@", r"\mathrm{cov}(x, y) / \mathrm{var}(x)"), "confirmed"),
    does_not_apply=Example(_STEP.replace("@", "s_{xy} / s_x^2"), "confirmed"),
    cost=18,
    propose=_propose,
    may_confirm=True,
    is_supposition=False,
)
