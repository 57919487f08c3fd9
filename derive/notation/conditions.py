"""What stands after the bar of a law or an independence, beside ⊥, and after ∈."""

from __future__ import annotations

from dataclasses import replace

from derive.notation.grammar import Grammar
from derive.notation.lexicon import RELATIONS
from derive.notation.tree import (
    COMPARISONS,
    Call,
    Chain,
    Dots,
    Listing,
    Node,
    Pow,
    Symbol,
)

_REALS = frozenset(map(Symbol, ("R", r"\mathcal{R}")))
_COMPLEMENTS = frozenset(map(Symbol, "cC"))
_BARS = ("|", "mid")
_NEW_STATEMENT = RELATIONS | {"and", "or", "implies", "iff", "for"}


def law_follows(parser: Grammar) -> bool:
    return any(parser.tokens[at].sign in ("~", "iid") for at in parser.level(parser.at))


def conditional(parser: Grammar, start: int, subject: Node, *, is_last: bool = False) -> Node:
    """`Y | X, Z = z`. At the end of a statement, a comma may begin the next statement instead."""
    parser.advance()
    conditions = [_condition(parser)]
    separators = (",", ";") if not is_last else (",",) if _list_goes_on(parser, "=") else ()
    while parser.sign in separators:
        parser.advance()
        conditions.append(_condition(parser))
    return parser.since(start, Call("conditional", (subject, *conditions)))


def _condition(parser: Grammar) -> Node:
    start, sides, operators = parser.next.start, [parser.sets()], []
    while token := parser.accept(*COMPARISONS, "in"):
        operators.append(token.text)
        sides.append(parser.sets())
    return parser.since(start, Chain(tuple(sides), tuple(operators))) if operators else sides[0]


def _list_goes_on(parser: Grammar, allowed: str | None = None) -> bool:
    if parser.sign != ",":
        return False
    for at in parser.level(parser.at):
        token = parser.tokens[at]
        if token.sign == ";" or (token.sign in _BARS and not allowed):
            return True
        if token.kind == "words" or (token.sign in _NEW_STATEMENT and token.sign != allowed):
            return False
    return True


def independent_of(parser: Grammar) -> Node:
    """The right of `x ⊥ y, w | z`."""
    start, items = parser.next.start, [parser.sets()]
    is_list = _list_goes_on(parser)
    while is_list and parser.accept(","):
        items.append(parser.sets())
    node = items[0] if len(items) == 1 else parser.since(start, Listing(tuple(items)))
    return conditional(parser, start, node, is_last=True) if parser.sign in _BARS else node


def with_subjects(items: list[Node], last: Chain) -> list[Node]:
    """In `x, y ⊥ z` the pair is independent of z, which says more than that each is."""
    first = len(items)
    while first and isinstance(items[first - 1], (Symbol, Dots)):
        first -= 1
    if first == len(items) or not (begins := items[first].span) or not last.span:
        return [*items, last]
    subjects = Listing((*items[first:], last.sides[0]))
    whole = replace(last, sides=(subjects, *last.sides[1:]), span=(begins[0], last.span[1]))
    return [*items[:first], whole]


def with_reals(members: Node) -> Node:
    r"""After ∈, `R^d` and `\mathcal{R}^d` are ℝᵈ, but `R^c` is what lies outside a region."""
    if isinstance(members, Pow) and members.base in _REALS and members.exponent not in _COMPLEMENTS:
        return replace(members, base=Symbol(r"\mathbb{R}", span=members.base.span))
    return members
