r"""Steps that hold only up to something: `\propto`, `+ const`, an `argmax`, an antiderivative."""

from __future__ import annotations

import re
from dataclasses import replace

from derive.notation.tree import (
    Add,
    Apply,
    Call,
    Derivative,
    Integral,
    Neg,
    Node,
    Reduce,
    Symbol,
    Words,
    walk,
)
from worked_solutions.documents.checking.lines import parameters
from worked_solutions.documents.checking.names import is_probability, member, only_in, quantities
from worked_solutions.documents.checking.readings import Reading

_CONSTANT = re.compile(r"(?:\\mathrm\{)?(?:const|cst|cte)\w*\.?\}?", re.I)
_MOST_VARIABLES = 4


def loosened(step: Reading, head: Node | None) -> list[Reading]:
    """The readings of which one must hold, the likeliest first; just `step` if it is exact."""
    left, right = step.left, step.right
    if step.operator == "propto":
        return up_to(replace(step, operator="=", up_to="scale"), head)
    if step.operator != "=":
        return [step]
    bare = replace(step, left=_without_constant(left, right), right=_without_constant(right, left))
    if bare != step:
        return [step, *up_to(replace(bare, up_to="constant"), head)]
    return [step]


def up_to(step: Reading, head: Node | None) -> list[Reading]:
    """`step` with each guess at what the factor or term may not depend on."""
    left, right = quantities(step.left), quantities(step.right)
    shared = [q for q in right if isinstance(q, Symbol) and not only_in([q], left)]
    named = [q for q in variables_of(head) if not only_in([q], right)]
    guesses = [named, *([q] for q in named)] if named else [shared, *([q] for q in shared)]
    distinct = dict.fromkeys(tuple(map(member, guess)) for guess in guesses if guess)
    readings = [replace(step, variables=variables) for variables in distinct]
    return readings[: _MOST_VARIABLES + 1] or [step]


def sufficient(step: Reading) -> list[Reading]:
    """Other claims, any one of which would show the step. Their failure shows nothing."""
    match step.left:
        case Integral(body, variable, None, None) if step.operator == "=":
            if not any(isinstance(node, Integral) for node in walk(step.right)):
                return [replace(step, left=body, right=Derivative(step.right, variable))]
    return _same_optimum(step) if step.operator == "=" else []


def _same_optimum(step: Reading) -> list[Reading]:
    """Readings of which any one shows that two `argmax` or `argmin` agree."""
    left, right = step.left, step.right
    if not (isinstance(left, Reduce) and isinstance(right, Reduce) and left.index):
        return []
    extremes = {left.operator, right.operator} <= {"argmax", "argmin"}
    if not extremes or replace(left, operator=right.operator, body=right.body) != right:
        return []
    body = right.body if left.operator == right.operator else Neg(right.body)
    plain = replace(step, left=left.body, right=body, variables=(left.index,))
    logged = replace(plain, left=Call("ln", (left.body,)), up_to="constant")
    return [replace(plain, up_to="constant"), replace(plain, up_to="positive_scale"), logged]


def variables_of(head: Node | None) -> list[Node]:
    """θ in `p(θ | y)`, `ln p(θ | y)` or `L(θ)`."""
    while isinstance(head, (Call, Neg)):
        head = head.operand if isinstance(head, Neg) else head.arguments[0]
    if not isinstance(head, Apply):
        return []
    before_bar = [argument for argument in head.arguments if not isinstance(argument, Call)]
    # A likelihood, p(y | θ), is as often taken as a function of θ.
    return quantities(*before_bar, *(parameters(head) if is_probability(head) else ()))


def _without_constant(side: Node, other: Node) -> Node:
    if not isinstance(side, Add):
        return side
    *terms, last = side.terms
    name = last.operand if isinstance(last, Neg) else last
    name = name.arguments[0] if isinstance(name, Call) and name.function == "prime" else name
    word = name.name if isinstance(name, Symbol) else name.text if isinstance(name, Words) else ""
    elsewhere = [*terms, *(other.terms[:-1] if isinstance(other, Add) else [other])]
    lettered = word in ("C", "c") and bool(only_in(quantities(name), quantities(*elsewhere)))
    if not (_CONSTANT.fullmatch(word) or lettered):
        return side
    return terms[0] if len(terms) == 1 else replace(side, terms=tuple(terms))
