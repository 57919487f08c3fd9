"""What is written under a sum or an extremum, as indices, bounds and conditions."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from derive.notation.errors import NotationError
from derive.notation.token import Token
from derive.notation.tree import (
    COMPARISONS,
    INFINITY,
    ONE,
    TWO,
    ZERO,
    Add,
    Call,
    Chain,
    Dots,
    Listing,
    Logic,
    Mul,
    Node,
    Number,
    Pow,
    Reduce,
    Symbol,
    walk,
)

Reduction = Literal["sum", "product", "max", "min", "argmax", "argmin"]
_WHOLE_NUMBERS = frozenset("ijklmnt")
_ADDING_UP = ("sum", "product")
_GROUPS = frozenset({*"CSRD", "\\mathcal{C}", "\\mathcal{D}"})
_REVERSED = {">": "<", ">=": "<="}


def heads_of(
    operator: Reduction, lower: Node | None, upper: Node | None, token: Token
) -> list[Reduce]:
    """One `Reduce` for each index under the sign, outermost first, with the body left open."""
    rules: list[Node] = []
    match lower, upper:
        case Chain((index, _), ("=",)), Chain((again, end), ("=",)) if index == again:
            upper = end
        case Call("such_that", (Chain(_, ("=" | "in",)) as first, end)), None if not isinstance(
            end, (Chain, Logic)
        ):
            lower, upper = replace(first, operators=("=",)), end  # i = 1:n, or i ∈ 1:n
    lower = _over_examples(lower) if operator in _ADDING_UP else lower
    if isinstance(lower, Call) and lower.function == "such_that":
        lower, *rules = lower.arguments
    items = list(lower.items) if isinstance(lower, Listing) else [lower] if lower else []
    blank = Reduce(operator, None, None, upper, Dots())
    if last := _last_listed(items, token):
        if upper:
            raise _unclear(upper, token)
        blank, items = replace(blank, upper=last), items[:1]
    heads = _of_one_set(items, blank) if operator in _ADDING_UP else []
    for item in () if heads else items:
        _add(item, blank, heads, token)
    for rule in rules:
        if not isinstance(rule, (Chain, Logic)):
            raise _unclear(rule, token)
        heads[-1] = _restricted(heads[-1], rule)
    if upper and any(head.upper != upper for head in heads):
        raise _unclear(upper, token)
    return heads or [blank]


def _over_examples(lower: Node | None) -> Node | None:
    """The pairs of `(x_i, y_i) ∈ D` are counted by i."""
    match lower:
        case Chain((Listing(members, "()"), data), ("in",)):
            pass
        case Listing((first, Chain((last, data), ("in",))), ""):
            members = (first, last)
        case _:
            return lower
    indices = {getattr(each, "indices", ()) for each in members}
    match [*indices]:
        case [(Symbol(_, ()) as index,)]:
            return Chain((index, data), ("in",), span=lower.span)
    return lower


def _of_one_set(items: list[Node], blank: Reduce) -> list[Reduce]:
    """In `i, j ∈ S` both are in S, but in `i, j ∈ N_i` only j is."""
    match items:
        case [*first, Chain((Symbol(_, ()) as last, members), ("in",)) as rule] if first:
            names = [each for each in first if isinstance(each, Symbol) and not each.indices]
        case _:
            return []
    if len(names) < len(first) or last in names:
        return []
    bound = [last] if any(each in walk(members) for each in names) else [*names, last]
    conditions = {each: replace(rule, sides=(each, members)) for each in bound}
    return [replace(blank, index=each, condition=conditions.get(each)) for each in (*names, last)]


def _unclear(node: Node, token: Token) -> NotationError:
    return NotationError("write the range as in \\sum_{n=1}^{N}", node.span or token.span)


def _last_listed(items: list[Node], token: Token) -> Node | None:
    """The end of `i = 1, 2, ..., n` or of `k = 0, 1`. Each step must be 1."""
    if len(items) < 2 or not isinstance(first := items[0], Chain):
        return None
    dotted = isinstance(items[-2], Dots)
    if not dotted and not isinstance(items[1], Number):
        return None
    before = first.sides[-1]
    for item in items[1:-2] if dotted else items[1:]:
        if item != (Number(before.value + 1) if isinstance(before, Number) else Add((before, ONE))):
            raise _unclear(item, token)
        before = item
    if first.operators != ("=",):
        raise _unclear(first, token)
    return items[-1]


def _add(item: Node, blank: Reduce, heads: list[Reduce], token: Token) -> None:
    declared = [head.index for head in heads]
    match item:
        case Symbol() | Mul():
            names = item.factors if isinstance(item, Mul) else (item,)
            heads += [replace(blank, index=index_name(name, token)) for name in names]
        case Chain((Symbol() as index, first), ("=",)) if index not in declared and (
            not index.indices or (blank.upper and not heads)
        ):
            heads[:] = [
                head if head.lower or head.condition else replace(head, lower=first)
                for head in heads
            ]
            heads.append(replace(blank, index=index, lower=first))
        case Chain((Pow(Symbol() as root, power), floor), (">",)) if (
            (power, floor) == (TWO, ZERO)
            and root not in declared
            and blank.operator not in _ADDING_UP
        ):
            heads.append(replace(blank, index=root, condition=item))
        case Chain((Symbol() as index, *_)) if (
            heads and index not in declared and not index.indices and _is_real(blank, heads, index)
        ):
            heads.append(replace(blank, index=index, condition=item))
        case Chain(
            (Symbol("x", (Symbol(_, ()) as index,)), Symbol(group, (_,)) as members), ("in",)
        ) if group in _GROUPS and not heads and blank.operator in _ADDING_UP:
            # The points x_i of a cluster C_k are counted by i.
            heads.append(
                replace(blank, index=index, condition=replace(item, sides=(index, members)))
            )
        case Chain((Listing(names, "()"), Pow(Symbol("\\mathbb{R}"))), ("in",)):
            heads += [replace(blank, index=index_name(name, token)) for name in names]
        case Chain((Listing(names, "()"), Mul(sets)), ("in",)) if len(names) == len(sets):
            for name, own in zip(names, sets, strict=True):
                rule = replace(item, sides=(name, own))
                heads.append(replace(blank, index=index_name(name, token), condition=rule))
        case Chain((Listing(names, "()" | "{}"), _), ("in" | "notin",)) if names:
            heads += [replace(blank, index=index_name(name, token)) for name in names]
            heads[-1] = _restricted(heads[-1], item)
        case Chain((Symbol(_, (Symbol(letter, ()) as index,)), _), signs) | Chain(
            (_, Symbol(_, (Symbol(letter, ()) as index,)), _), signs
        ) if (
            {*signs} <= COMPARISONS
            and letter in _WHOLE_NUMBERS
            and blank.operator in _ADDING_UP
            and not (heads or blank.upper)
        ):
            # The cases with y_i = 1 are counted by i.
            heads.append(replace(blank, index=index, condition=item))
        case Chain() if new := _ranged(blank, item, heads):
            heads += new
        case Chain() | Logic() if heads:
            heads[-1] = _restricted(heads[-1], item)
        case Pow(Symbol() as root, power) if power == TWO and blank.operator not in _ADDING_UP:
            positive = Chain((item, ZERO), (">",), span=item.span)
            heads.append(replace(blank, index=root, condition=positive))
        case Number() if not heads:
            heads.append(replace(blank, lower=item))
        case _:
            raise _unclear(item, token)


def _restricted(head: Reduce, rule: Node) -> Reduce:
    return replace(head, condition=Logic("and", (head.condition, rule)) if head.condition else rule)


def index_name(node: Node, token: Token) -> Symbol:
    if not isinstance(node, Symbol):
        raise NotationError("the index must be a single name", node.span or token.span)
    return node


def _is_whole(blank: Reduce, index: Symbol) -> bool:
    """Bounds make a range of integers, which `max_{0 ≤ x ≤ 1}` is not."""
    return blank.operator in ("sum", "product") or index.name in _WHOLE_NUMBERS


def _is_real(blank: Reduce, heads: list[Reduce], index: Symbol) -> bool:
    """Whether the σ of `max_{μ, σ > 0}` is a further variable."""
    return not any(_is_whole(blank, name) for name in (index, *(h.index for h in heads)) if name)


def _ranged(blank: Reduce, chain: Chain, heads: list[Reduce]) -> list[Reduce]:
    """`j ≠ i`, `i ∈ S` and `1 ≤ i < j ≤ n` each name their indices and a condition."""
    if len(chain.sides) > 2 and set(chain.operators) <= set(_REVERSED):
        operators = tuple(_REVERSED[operator] for operator in reversed(chain.operators))
        chain = replace(chain, sides=chain.sides[::-1], operators=operators)
    sides = chain.sides
    if len(sides) > 2 and set(chain.operators) <= {"<", "<="}:
        declared = [head.index for head in heads]
        inner = [side for side in sides[1:-1] if isinstance(side, Symbol) and side not in declared]
        if not all(_is_whole(blank, index) for index in inner):
            found = [replace(blank, index=index) for index in inner]
            return [*found[:-1], replace(found[-1], condition=chain)]
        found = [replace(blank, index=i, lower=sides[0], upper=sides[-1]) for i in inner]
        if not found or chain.operators == ("<=", "<="):
            return found
        return [*found[:-1], replace(found[-1], condition=chain)]
    if heads:
        return []
    if not isinstance(index := sides[0], Symbol):
        # `max_{‖w‖ = 1}` has only one name that can vary.
        names = {node for node in walk(chain) if isinstance(node, Symbol)}
        if len(names) > 1 and chain.operators in (("<=",), ("<",), ("=",)):
            names = {node for node in walk(sides[0]) if isinstance(node, Symbol)}
        is_plain = len(names) == 1 and blank.operator not in ("sum", "product")
        return [replace(blank, index=names.pop(), condition=chain)] if is_plain else []
    is_ray = chain.operators == (">=",) and blank.upper is None and isinstance(sides[1], Number)
    if is_ray and _is_whole(blank, index):
        return [replace(blank, index=index, lower=sides[1], upper=INFINITY)]
    return [replace(blank, index=index, condition=chain)]
