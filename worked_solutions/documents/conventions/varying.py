"""What a step that holds only up to a factor or a term is a function of."""

from __future__ import annotations

import re
from dataclasses import replace

from derive.notation import read
from derive.notation.tree import Add, Apply, Call, Neg, Node, Reduce, Symbol, walk
from worked_solutions.documents.names import (
    is_probability,
    is_statistic,
    member,
    only_in,
    parameters,
    quantities,
    symbols,
)
from worked_solutions.documents.readings import Reading

_PARAMETER = re.compile(r"\\[A-Za-z]+|[wWp]")
_CLASS_LETTERS: frozenset[Node] = frozenset(map(Symbol, "kjc"))
_MOST_VARIABLES = 4
_PI, _A_SHARE = Symbol(r"\pi"), read(r"0 < \pi < 1")
# With no head to say what varies, the first of these that both sides hold.
_USUAL_VARIABLES = tuple(map(Symbol, (r"\theta", "x", r"\mu", r"\lambda", "w", r"\beta", "p")))


def is_logarithm(head: Node | None, side: Node) -> bool:
    """Whether a line is about ln p or ℓ, or this side of it adds logarithms."""
    head = head.operand if isinstance(head, Neg) else head
    name = head.function if isinstance(head, (Apply, Call)) else head
    is_summed = isinstance(side, (Add, Reduce)) and getattr(side, "operator", "sum") == "sum"
    has_logs = any(isinstance(node, Call) and node.function == "ln" for node in walk(side))
    return name in ("ln", Symbol(r"\ell"), Symbol("l")) or (is_summed and has_logs)


def up_to(step: Reading, head: Node | None) -> list[Reading]:
    """`step` with each likely guess at what the factor or term may not depend on."""
    return _varying(step, _guesses(step, head)[0]) or [step]


def up_to_otherwise(step: Reading, head: Node | None) -> list[Reading]:
    """With one name varying alone. Many a wrong step holds so, and this earns no tick."""
    return _varying(step, [[name] for name in _guesses(step, head)[1]])


def _guesses(step: Reading, head: Node | None) -> tuple[list[list[Node]], list[Node]]:
    """The likely sets of variables, and every name that may be one."""
    left, right = quantities(step.left), quantities(step.right)
    present = [*right, *symbols(step.right)]
    groups = [[q for q in group if not only_in([q], present)] for group in variables_of(head)]
    classes = _classes(head)
    if members := [n for n in step.nodes() if isinstance(n, Symbol) and classes & {*n.indices}]:
        own = groups[0] if groups else []
        # The j of p(θ_j | y) picks a parameter, and the y_j stay as they are.
        is_one_of_many = bool(own) and all(map(_is_parameter, own)) and not _has_probabilities(step)
        return [[*symbols(*members), *own], *([own] if is_one_of_many else ())], []
    if any(groups):
        named = [name for group in groups for name in group]
        return groups, [*named, *(q for q in _conditions(head) if _is_in_every_term(q, step.right))]
    shared = [q for q in right if isinstance(q, Symbol) and not only_in([q], left)]
    usual: list[Node] = [name for name in _USUAL_VARIABLES if name in shared]
    return [[*shared], usual[:1]], [*shared]


def _has_probabilities(step: Reading) -> bool:
    return any(map(is_probability, step.nodes()))


def _varying(step: Reading, guesses: list[list[Node]]) -> list[Reading]:
    distinct = dict.fromkeys(tuple(map(member, guess)) for guess in guesses if guess)
    posed = [replace(step, variables=variables) for variables in distinct][:_MOST_VARIABLES]
    return [each.assuming([_A_SHARE]) if _PI in each.variables else each for each in posed]


def variables_of(head: Node | None) -> list[list[Node]]:
    """What a head may be a function of: θ in `p(θ | y)`, `ln p(θ | y)` or `L(θ)`."""
    groups = [_subjects(head), [*filter(_is_parameter, _conditions(head))]]
    return [group for group in groups if group]


def _function_in(head: Node | None) -> Apply | None:
    while isinstance(head, Neg) or (isinstance(head, Call) and not is_statistic(head)):
        head = head.operand if isinstance(head, Neg) else head.arguments[0]
    return head if isinstance(head, Apply) else None


def _subjects(head: Node | None) -> list[Node]:
    function = _function_in(head)
    arguments = function.arguments if function else ()
    # The π of L(π | y) is a share, and not the number.
    shares: list[Node] = [_PI] if _PI in arguments else []
    return [*shares, *quantities(*(each for each in arguments if not isinstance(each, Call)))]


def _conditions(head: Node | None) -> list[Node]:
    """A likelihood, p(y | θ), is as often taken as a function of θ; a posterior never of y."""
    function, subjects = _function_in(head), _subjects(head)
    if function is None or any(map(_is_parameter, subjects)):
        return []
    return only_in(quantities(*parameters(function)), subjects)


def _is_in_every_term(name: Node, side: Node) -> bool:
    """Whoever drops what is free of a name leaves no term without it."""
    terms = side.terms if isinstance(side, Add) else (side,)
    return not any(only_in([name], quantities(term)) for term in terms)


def _classes(head: Node | None) -> frozenset[Node]:
    """The k of `p(z = k | x)` or `ln P(C_k | x)`: what it indexes varies with it."""
    for node in walk(head) if head else ():
        if isinstance(node, Apply) and is_probability(node):
            events = (each for each in node.arguments if not isinstance(each, Call))
            return _CLASS_LETTERS.intersection(part for event in events for part in walk(event))
    return frozenset()


def _is_parameter(name: Node) -> bool:
    return isinstance(name, Symbol) and bool(_PARAMETER.fullmatch(name.name))
