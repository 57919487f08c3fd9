"""The end of an integral: `dx`, `dσ²`, `d(x + μ)`, or nothing where the variable is plain."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile

from derive.notation import scripts
from derive.notation.errors import NotationError
from derive.notation.grammar import Grammar
from derive.notation.token import Token
from derive.notation.tree import (
    INFINITY,
    TWO,
    ZERO,
    Add,
    Apply,
    Chain,
    Derivative,
    Integral,
    Listing,
    Mul,
    Node,
    Pow,
    Symbol,
    uses,
    walk,
)

_USUAL_VARIABLES = frozenset({*"xyztu", "\\theta"})
# Distribution functions, and measures, which are taken for theirs.
CUMULATIVE = frozenset({"F", "G", "\\Phi", "P", "Q", "\\mu", "\\nu"})

_INTERVALS = ("[]", "[)", "(]", "()")

Ends = tuple[Node | None, Node | None]


def is_differential(parser: Grammar, position: int) -> bool:
    token, after = parser.token(position), parser.token(position + 1)
    if token.text != "d" or token.kind != "name":
        return False
    if after.sign == "(":
        ends = parser.token(parser.closing(position + 1) + 1)
        is_last = ends.kind == "end" or ends.sign in ("+", "-", "=", ")", "]", "}", "\\}")
        rest: Iterable[Token] = (parser.tokens[at] for at in parser.level(position + 1))
        rest = takewhile(lambda each: each.text not in ("integral", "="), rest)
        has_another = any((each.kind, each.text) == ("name", "d") for each in rest)
        is_list = "," in parser.signs_inside(position + 1)
        return is_last and not (has_another or is_list or parser.vocabulary.knows("d"))
    return after.kind == "name"


def differential(parser: Grammar, *, is_last: bool) -> Node:
    """What follows the d."""
    parser.advance()
    if parser.sign == "(":
        return parser.atom()
    variable, exponent = scripts.symbol(parser)
    while parser.accept("'"):
        variable = replace(variable, name=f"{variable.name}'")
    if variable.name in CUMULATIVE and (parser.sign, parser.peek(2).sign) == ("(", ")"):
        point = parser.atom()
        return Apply(variable, (point,), span=point.span)
    exponent = exponent or scripts.exponent_if_any(parser)
    is_measure = variable.name.isupper() or (is_last and parser.peek(2).sign == ")")
    if exponent not in (None, TWO) or (parser.sign == "(" and is_measure):
        raise _unclear(parser.next)
    return Pow(variable, TWO) if exponent else variable


def _unclear(token: Token) -> NotationError:
    return NotationError("integrate over a single variable, as in dx", token.span)


def integrated(body: Node, by: Node, ends: Ends, token: Token) -> Integral:
    """dg(x) is g'(x) dx, where it does not matter whether the limits are those of g or of x."""
    if isinstance(by, Symbol):
        return Integral(body, by, *_own_ends(by, ends))
    if isinstance(by, Apply) and isinstance(point := by.arguments[0], Symbol):
        if isinstance(body, Symbol) and body != point:
            raise _unclear(token)  # The f of ∫ f dμ(x) is a function, and no constant.
        return Integral(Mul((body, replace(by, primes=1))), point, *_own_ends(point, ends))
    if isinstance(by, Pow) and by.exponent == TWO and isinstance(by.base, Symbol):
        if ends not in ((None, None), (ZERO, INFINITY), (by, None)):
            raise _unclear(token)
        return Integral(Mul((body, Derivative(by, by.base))), by.base, ZERO, INFINITY)
    variable, infinite = _plain_variable(by, (None, None)), [_is_infinite(end) for end in ends]
    if not variable or not (all(infinite) or (any(infinite) and not isinstance(by, Add))):
        raise _unclear(token)
    if not all(infinite) and ZERO not in ends:
        raise _unclear(token)
    return Integral(Mul((body, Derivative(by, variable))), variable, *ends)


def _is_infinite(end: Node | None) -> bool:
    return end is not None and INFINITY in walk(end)


def _own_ends(variable: Symbol, ends: Ends) -> Ends:
    """The limits, less the variable's name: `x = 0`, `x ∈ S`, or `x` alone."""
    lower, upper = ends
    match lower:
        case Chain((name, first), ("=",)) if name == variable and upper:
            lower = first
        case Chain((name, members), ("in",)) if name == variable and not upper:
            lower = members
        case _ if lower == variable and not upper:
            lower = None
    if isinstance(lower, Listing) and not upper and lower.brackets in _INTERVALS:
        return (lower.items[0], lower.items[1]) if len(lower.items) == 2 else (lower, upper)
    if isinstance(upper, Chain) and (upper.sides[0], upper.operators) == (variable, ("=",)):
        upper = upper.sides[1]
    return lower, upper


def implied_variable(parser: Grammar, body: Node, ends: Ends, token: Token) -> Symbol:
    """With no dx, the integrand is one term, and has one letter that is ever integrated over."""
    lower, upper = ends
    named = lower.sides[0] if isinstance(lower, Chain) else None if upper else lower
    is_named = isinstance(named, Symbol) and uses(body, named)
    variable = named if is_named else _plain_variable(body, ends)
    subjects = {part.arguments[0] for part in walk(body) if isinstance(part, Apply)}
    if not is_named and any(type(each) is Symbol and each != variable for each in subjects):
        variable = None
    is_definite = any(ends) or any(isinstance(part, Apply) for part in walk(body))
    if not (isinstance(variable, Symbol) and is_definite) or not _ends_plainly(parser, body):
        raise NotationError("this integral needs its variable at the end, as in dx", token.span)
    return variable


def has_rivals(body: Node, variable: Symbol) -> bool:
    functions = {part.function for part in walk(body) if isinstance(part, Apply)}
    names = {part for part in walk(body) if isinstance(part, Symbol)} - functions
    return bool(names - {variable, Symbol("e"), Symbol("\\pi")})


def _ends_plainly(parser: Grammar, body: Node) -> bool:
    """Any later term is another integral. A stray d may be a differential that was misread."""
    if any(isinstance(part, Integral) or part == Symbol("d") for part in walk(body)):
        return False
    if parser.sign not in ("+", "-", "pm", "mp"):
        return True
    for at in parser.level(parser.at + 1):
        if parser.tokens[at].text in ("integral", "+", "-", "="):
            return parser.tokens[at].text == "integral"
    return False


def _plain_variable(body: Node, ends: Ends) -> Symbol | None:
    fixed = {part for end in ends if end for part in walk(end)}
    fixed |= {part.function for part in walk(body) if isinstance(part, Apply)}
    written = [part for part in walk(body) if isinstance(part, Symbol)]
    fixed |= {index for name in written for index in name.indices}
    names = {name for name in written if name.name in _USUAL_VARIABLES} - fixed
    return names.pop() if len(names) == 1 else None
