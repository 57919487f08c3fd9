"""Set against sums of the x_i, var(x) is of the data and of no law."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from derive.notation import to_text
from derive.notation.tree import (
    ONE,
    ZERO,
    Call,
    Chain,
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
from worked_solutions.documents.readings import Reading

_INDEX, _SIZE, _ANY_DIVISOR = Symbol("i"), Symbol("n"), Symbol("(divisor)")


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    """Only the words say whether the divisor is n or n − 1, so a tick must hold with any."""
    step = attempt.step
    averaged = [part for node in step.nodes() if is_statistic(node) for part in children(node)]
    if not averaged:
        return
    sums = every(Reduce, step.left, step.right)
    ends = {each.upper or _SIZE for each in sums if each.lower in (ONE, None)}
    summed = {name.name for name in step.names if name.indices == (ANY_INDEX,)}
    are_data = all(
        is_small_letter(each) and getattr(each, "name", "") in summed for each in averaged
    )
    if not (are_data and len(ends) == 1):
        return
    count = ends.pop()

    def dividing_by(divisor: Node) -> Reading:
        return step.with_sides(partial(_from_the_data, count, divisor))

    free = dividing_by(_ANY_DIVISOR).assuming([Chain((_ANY_DIVISOR, ZERO), (">",))])
    yield Proposal(free, "those are of the data", is_borne_out=True, is_step=True)
    for divisor in (count, minus(count, ONE)):
        supposition = f"those are of the data, with the divisor {to_text(divisor)}"
        yield Proposal(dividing_by(divisor), supposition, is_step=True)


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
    "those of the data. A step that needs the divisor to be n, or n − 1, is undecided.",
    applies=Example(_STEP.replace("@", r"\mathrm{cov}(x, y) / \mathrm{var}(x)"), "confirmed"),
    does_not_apply=Example(_STEP.replace("@", "s_{xy} / s_x^2"), "confirmed"),
    cost=18,
    propose=_propose,
    may_confirm=True,
    is_supposition=False,
)
