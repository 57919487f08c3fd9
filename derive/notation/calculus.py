"""Operators that bind a variable: which one comes next, integrals, and the typed forms."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

from derive.notation import derivatives, heads, limits, reductions
from derive.notation.differentials import (
    CUMULATIVE,
    Ends,
    differential,
    has_rivals,
    implied_variable,
    integrated,
    is_differential,
)
from derive.notation.errors import NotationError
from derive.notation.grammar import Grammar
from derive.notation.lexicon import CLOSERS
from derive.notation.token import Token
from derive.notation.tree import (
    ONE,
    Chain,
    Dots,
    Integral,
    Listing,
    Mul,
    Node,
    Reduce,
    Symbol,
)


def starts_operator(parser: Grammar) -> bool:
    if reductions.ahead(parser) or _starts_integral(parser):
        return True
    return derivatives.ahead(parser) or limits.ahead(parser)


def operation(parser: Grammar) -> Node | None:
    token = parser.next
    if token.kind == "name" and token.text != "d" and token.text not in reductions.GREEK_OPERATORS:
        return None
    start = token.start
    if operator := reductions.ahead(parser):
        node = reductions.reduction(parser, cast("heads.Reduction", operator))
    elif _starts_integral(parser):
        node = _integral(parser)
    elif derivatives.ahead(parser):
        node = parser.since(start, derivatives.derivative(parser))
        node = derivatives.evaluation_bar(parser, derivatives.at_a_point(parser, node))
    elif limits.ahead(parser):
        node = limits.limit(parser)
    else:
        return None
    return parser.since(start, node)


def _starts_integral(parser: Grammar) -> bool:
    token = parser.next
    return (
        token.kind == "function"
        and token.text == "integral"
        and not reductions.is_typed_call(parser)
    )


def at_differential(parser: Grammar) -> bool:
    """A d is a factor, not a differential, if there are enough others further on."""
    parser.unbrace_name()
    if not is_differential(parser, parser.at):
        return False
    later = 0
    for position in parser.level(parser.at + 2):
        token = parser.tokens[position]
        if token.kind == "function" and token.text == "integral":
            break
        later += is_differential(parser, position)
    return later < parser.integrals or ("d", 0) not in parser.vocabulary.values


def _unbrace_integrand(parser: Grammar) -> None:
    """Equation editors put one pair of braces round the integrand and its differential."""
    if parser.sign != "{" or parser.token(close := parser.closing(parser.at)).sign != "}":
        return
    if is_differential(parser, close - 2):
        del parser.tokens[close], parser.tokens[parser.at]


def _fraction_with_differential(parser: Grammar) -> int | None:
    """The first one that is no derivative, if the integrand has no differential outside it."""
    found = None
    for at in parser.level(parser.at):
        token = parser.tokens[at]
        if token.text in ("integral", "=") or (found and token.sign in ("+", "-")):
            break
        if is_differential(parser, at):
            return None
        if not found and token.sign == "frac" and parser.token(at + 1).sign == "{":
            middle = parser.closing(at + 1)
            is_sum = {"+", "-"} & set(parser.signs_inside(at + 1)[1:])
            above, below = (is_differential(parser, middle + step) for step in (-2, 2))
            found = at if above and not below and not is_sum else None
    return found


def _lift_differential(parser: Grammar) -> None:
    r"""Read `\int g \frac{f \, dx}{h}` as `\int g \cdot \frac{f}{h} dx`."""
    if not (start := _fraction_with_differential(parser)):
        return
    tokens, middle = parser.tokens, parser.closing(start + 1)
    end = parser.closing(middle + 1)
    if (parser.token(middle + 1).sign, parser.token(end).sign) != ("{", "}"):
        return
    d, name = tokens[middle - 2 : middle]
    is_alone = middle == start + 4
    if is_alone and start == parser.at:
        # The integrand may go on after the fraction.
        tokens[start:middle] = [d, name, *tokens[start : start + 2], Token("number", "1", *d.span)]
        return
    tokens[end + 1 : end + 1] = [d, replace(name, end=parser.token(end).end)]
    tokens[middle - 2 : middle] = [Token("number", "1", *d.span)] if is_alone else []
    if start > parser.at and tokens[start - 1].sign in ("", *CLOSERS):
        tokens.insert(start, Token("sign", "*", tokens[start].start, tokens[start].start))


def _turn_measure(parser: Grammar) -> None:
    """Read `μ(dx)` as `dμ(x)`."""
    for at in parser.level(parser.at):
        tokens = parser.tokens[at : at + 5]
        if tokens[0].text in ("integral", "="):
            return
        match [token.sign or token.kind for token in tokens]:
            case ["name", "(", "name", "name", ")"] if tokens[2].text == "d":
                measure, opener, d, *rest = tokens
                if measure.text in CUMULATIVE:
                    first = replace(d, start=measure.start, end=measure.start, gap=measure.gap)
                    parser.tokens[at : at + 5] = [first, replace(measure, gap=0), opener, *rest]
                    return


def _integral(parser: Grammar) -> Node:
    token = parser.advance()
    ends = reductions.limits(parser, indices=False)
    _unbrace_integrand(parser)
    _lift_differential(parser)
    _turn_measure(parser)
    if not _has_differential(parser):
        term = parser.signed(parser.product)
        variable = implied_variable(parser, term, ends, token)
        node = replace(integrated(term, variable, ends, token), guessed=has_rivals(term, variable))
        return parser.since(token.start, node)
    parser.integrals += 1
    body = None if at_differential(parser) else parser.sum()
    if not at_differential(parser):
        raise NotationError("this integral needs its variable at the end, as in dx", token.span)
    parser.integrals -= 1
    variables = [differential(parser, is_last=body is not None)]
    while not parser.integrals and _is_further_differential(parser):
        variables.append(differential(parser, is_last=body is not None))
    if body is None:
        # Physicists put the differential first.
        body = parser.product() if parser.continues_product() else ONE
    for by, own in zip(variables, _ends_of_each(ends, len(variables), token), strict=True):
        body = parser.since(token.start, integrated(body, by, own, token))
    return body


def _ends_of_each(ends: Ends, count: int, token: Token) -> list[Ends]:
    """One sign may serve several variables over a product of as many sets."""
    if count == 1 or not any(ends):
        return [ends] * count
    match ends:
        # Which interval is whose is unclear, unless they are all the same.
        case Mul(sets), None if len(sets) == count and (
            len({*sets}) == 1 or all(isinstance(each, Symbol) for each in sets)
        ):
            return [(each, None) for each in sets]
    raise NotationError("give each variable its own integral sign", token.span)


def _has_differential(parser: Grammar) -> bool:
    return parser.integrals > 0 or any(
        (token.kind, token.text) == ("name", "d") for token in parser.tokens[parser.at :]
    )


def _is_further_differential(parser: Grammar) -> bool:
    return is_differential(parser, parser.at) and (
        ("d", 0) not in parser.vocabulary.values or parser.next.gap > 1 or not parser.peek(1).gap
    )


def from_call(function: str, arguments: tuple[Node, ...], token: Token) -> Node | None:
    """The typed forms: `sum(x_n, n, 1, N)`, `integrate(f, (x, 0, 1))`, `diff(f, x, 2)`."""
    if function == "limit":
        return limits.typed(arguments, token)
    if function not in ("sum", "product", "integral", "diff"):
        return None
    body, rest = arguments[0], list[Node]()
    for argument in arguments[1:]:
        if isinstance(argument, Listing):
            rest += argument.items
        elif isinstance(argument, Chain) and argument.operators == ("=",):
            rest += argument.sides
        elif not isinstance(argument, Dots):
            rest.append(argument)
    if function == "diff":
        return derivatives.typed(body, rest, token)
    if len(rest) not in (0, 1, 3) or (function == "integral" and not rest):
        raise NotationError(f"write {function}(term, n, first, last)", token.span)
    index = heads.index_name(rest[0], token) if rest else None
    lower, upper = rest[1:] or (None, None)
    if function == "integral" and index:
        return Integral(body, index, lower, upper)
    return Reduce(cast("heads.Reduction", function), index, lower, upper, body)
