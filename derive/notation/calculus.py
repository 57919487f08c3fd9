"""Operators that bind a variable: sums, products, extrema, integrals and derivatives."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Literal, cast

from derive.notation import factors, scripts
from derive.notation.errors import NotationError
from derive.notation.token import Token
from derive.notation.tree import (
    INFINITY,
    Add,
    Apply,
    At,
    Chain,
    Derivative,
    Div,
    Dots,
    Integral,
    Listing,
    Logic,
    Mul,
    Neg,
    Node,
    Number,
    Pow,
    Reduce,
    Symbol,
    children,
    walk,
)
from derive.notation.vocabulary import Doubt

if TYPE_CHECKING:
    from derive.notation.parser import Parser

Reduction = Literal["sum", "product", "max", "min", "argmax", "argmin"]
_GREEK_OPERATORS = {"\\Sigma": "sum", "\\Pi": "product"}
_MAX_ORDER = 8


def starts_operator(parser: Parser) -> bool:
    return bool(_reduction_ahead(parser)) or _starts_integral(parser) or _starts_derivative(parser)


def operation(parser: Parser) -> Node | None:
    start = parser.next.start
    if operator := _reduction_ahead(parser):
        node = _reduction(parser, cast("Reduction", operator))
    elif _starts_integral(parser):
        node = _integral(parser)
    elif _starts_derivative(parser):
        node = _evaluation_bar(parser, parser.since(start, _derivative(parser)))
    else:
        return None
    return parser.since(start, node)


def _is_typed_call(parser: Parser) -> bool:
    return parser.next.typed and parser.peek(1).sign == "("


def _reduction_ahead(parser: Parser) -> str | None:
    token = parser.next
    if token.kind == "name":
        return _GREEK_OPERATORS[token.text] if _is_greek_operator(parser) else None
    if token.kind != "function":
        return None
    if token.text in ("sum", "product"):
        return None if _is_typed_call(parser) else token.text
    extremum = token.text in ("max", "min", "argmax", "argmin") and parser.peek(1).sign == "_"
    return token.text if extremum else None


def _is_greek_operator(parser: Parser) -> bool:
    """A capital sigma stands for a sum in `Σₙ xₙ`, if the question has no matrix of that name."""
    token, after = parser.next, parser.at + 1
    if token.text not in _GREEK_OPERATORS:
        return False
    if parser.token(after).sign == "_":
        last = parser.closing(after + 1) if parser.token(after + 1).sign == "{" else after + 1
        if any(t.sign == "=" for t in parser.tokens[after:last]):
            return True
        if parser.tokens[after + 1 : last + 1][-1 - (last > after + 1)].kind == "number":
            return False
        after = last + 1
    if token.end - token.start > 1 or parser.vocabulary.knows(token.text):
        return False
    operand = parser.token(after).kind != "sign" or parser.token(after).sign == "("
    indexed = any(
        t.sign == "_" and "name" in (parser.token(at + 1).kind, parser.token(at + 2).kind)
        for at, t in enumerate(parser.tokens[after:], after)
    )
    return operand and indexed


def _limits(parser: Parser, *, indices: bool) -> tuple[Node | None, Node | None]:
    lower = upper = None
    for _ in range(2):
        if parser.accept("_"):
            lower = _limit(parser, indices=indices)
        elif parser.accept("^"):
            upper = _limit(parser, indices=False)
    return lower, upper


def _limit(parser: Parser, *, indices: bool) -> Node:
    if parser.sign == "{":
        return parser.group(script=indices)
    if opener := parser.accept("("):
        node = parser.listing()
        parser.close(opener, ")")
        return node
    start, node = parser.next.start, parser.signed(lambda: _lone(parser))
    if indices and parser.sign == "=" and not parser.next.gap:
        parser.advance()
        return parser.since(start, Chain((node, _lone(parser)), ("=",)))
    return node


def _lone(parser: Parser) -> Node:
    return factors.atom(parser) if parser.next.kind == "number" else factors.tex_argument(parser)


def _reduction(parser: Parser, operator: Reduction) -> Node:
    token = parser.advance()
    lower, upper = _limits(parser, indices=True)
    body = parser.signed(parser.product)
    heads = _heads(operator, lower, upper, token)
    outside: tuple[Node, ...] = ()
    if operator != "sum" and isinstance(body, Mul) and heads[0].index:
        body, outside = _own_factors(parser, body, [head.index for head in heads])
    for head in reversed(heads):
        body = parser.since(token.start, replace(head, body=body))
        if operator == "sum":
            parser.open_sums.add(id(body))
    return Mul((body, *outside)) if outside else body


def _own_factors(
    parser: Parser, body: Mul, indices: list[Symbol | None]
) -> tuple[Node, tuple[Node, ...]]:
    """In `∏ a_i ∏ b_j` the second product is not inside the first."""
    using = [at for at, f in enumerate(body.factors) if any(_uses(f, i) for i in indices)]
    cut = using[-1] + 1 if using else len(body.factors)
    if cut == len(body.factors):
        return body, ()
    apart = isinstance(body.factors[cut], Reduce)
    if parser.choices.other(Doubt.SCOPE, body.factors[cut].span or parser.next.span) == apart:
        return body, ()
    start = (body.span or parser.next.span)[0]
    return parser.multiplied(start, list(body.factors[:cut])), body.factors[cut:]


def _heads(
    operator: Reduction, lower: Node | None, upper: Node | None, token: Token
) -> list[Reduce]:
    """One `Reduce` for each index under the sign, outermost first, with the body left open."""
    items = list(lower.items) if isinstance(lower, Listing) else [lower] if lower else []
    blank = Reduce(operator, None, None, upper, Dots())
    if len(items) >= 3 and isinstance(items[-2], Dots):
        blank, items = replace(blank, upper=items[-1]), items[:1]
    elif len(items) == 2 and isinstance(items[1], Number):
        blank, items = replace(blank, upper=items[1]), items[:1]
    heads: list[Reduce] = []
    for item in items:
        bare = [at for at, head in enumerate(heads) if head.lower is None and not head.condition]
        match item:
            case Symbol() | Mul():
                names = item.factors if isinstance(item, Mul) else (item,)
                heads += [replace(blank, index=_index(name, token)) for name in names]
            case Chain((Symbol() as index, first), ("=",)) if not _declares(heads, index):
                heads.append(replace(blank, index=index, lower=first))
                for at in bare:
                    heads[at] = replace(heads[at], lower=first)
            case Chain() if new := _ranged(blank, item, heads):
                heads += new
            case Chain() | Logic() if heads:
                old = heads[-1].condition
                heads[-1] = replace(heads[-1], condition=Logic("and", (old, item)) if old else item)
            case Number() if not heads:
                heads.append(replace(blank, lower=item))
            case _:
                raise NotationError(
                    "write the range as in \\sum_{n=1}^{N}", item.span or token.span
                )
    return heads or [blank]


def _declares(heads: list[Reduce], index: Node) -> bool:
    return any(head.index == index for head in heads)


def _index(node: Node, token: Token) -> Symbol:
    if not isinstance(node, Symbol):
        raise NotationError("the index must be a single name", node.span or token.span)
    return node


def _ranged(blank: Reduce, chain: Chain, heads: list[Reduce]) -> list[Reduce]:
    """`j ≠ i`, `i ∈ S` and `1 ≤ i < j ≤ n` each name their indices and a condition."""
    sides = chain.sides
    if len(sides) > 2 and set(chain.operators) <= {"<", "<="}:
        inner = [side for side in sides[1:-1] if isinstance(side, Symbol)]
        found = [replace(blank, index=i, lower=sides[0], upper=sides[-1]) for i in inner]
        return [*found[:-1], replace(found[-1], condition=chain)] if found else []
    if heads or not isinstance(sides[0], Symbol):
        return []
    if chain.operators == (">=",) and blank.upper is None and isinstance(sides[1], Number):
        return [replace(blank, index=sides[0], lower=sides[1], upper=INFINITY)]
    return [replace(blank, index=sides[0], condition=chain)]


def _uses(node: Node, index: Symbol | None) -> bool:
    if node == index:
        return True
    if isinstance(node, Reduce) and node.index == index:
        return any(_uses(bound, index) for bound in (node.lower, node.upper) if bound)
    return any(_uses(child, index) for child in children(node))


def close_sums(node: Node, open_sums: set[int]) -> None:
    if open_sums:
        open_sums.difference_update(id(part) for part in walk(node))


def extend_sums(terms: list[Node], open_sums: set[int]) -> list[Node]:
    """A sum's body runs on to the last term that still uses its index."""
    done: list[Node] = []
    while terms:
        first, terms = _extended(terms[0], terms[1:], open_sums)
        done.append(first)
    return done


def _extended(term: Node, later: list[Node], open_sums: set[int]) -> tuple[Node, list[Node]]:
    match term:
        case Neg(operand):
            inner, rest = _extended(operand, later, open_sums)
            return (term if inner is operand else Neg(inner, span=_over(term, inner))), rest
        case Mul(parts):
            inner, rest = _extended(parts[-1], later, open_sums)
            wider = replace(term, factors=(*parts[:-1], inner), span=_over(term, inner))
            return (term if inner is parts[-1] else wider), rest
        case Reduce(index=Symbol() as index) if id(term) in open_sums:
            count = max((at + 1 for at, t in enumerate(later) if _uses(t, index)), default=0)
            if count:
                inside = extend_sums([term.body, *later[:count]], open_sums)
                body = inside[0] if len(inside) == 1 else Add(tuple(inside))
                body = replace(body, span=_over(term.body, later[count - 1]))
                return replace(term, body=body, span=_over(term, body)), later[count:]
    return term, later


def _over(first: Node, last: Node) -> tuple[int, int] | None:
    return (first.span[0], last.span[1]) if first.span and last.span else None


def _starts_integral(parser: Parser) -> bool:
    token = parser.next
    return token.kind == "function" and token.text == "integral" and not _is_typed_call(parser)


def at_differential(parser: Parser) -> bool:
    return parser.next.text == "d" and parser.next.kind == parser.peek(1).kind == "name"


def _integral(parser: Parser) -> Node:
    token = parser.advance()
    lower, upper = _limits(parser, indices=False)
    parser.integrals += 1
    body: Node = factors.numeral(Token("number", "1", *token.span))
    if parser.sign == "frac" and parser.peek(2).text == "d" and parser.peek(4).sign == "}":
        variable = Symbol(parser.peek(3).text, span=parser.peek(3).span)
        parser.at += 5
        parser.integrals -= 1
        return Integral(Div(body, factors.tex_argument(parser)), variable, lower, upper)
    if not at_differential(parser):
        body = parser.sum()
    parser.integrals -= 1
    if not at_differential(parser):
        raise NotationError("this integral needs its variable at the end, as in dx", token.span)
    parser.advance()
    variable = scripts.symbol(parser)[0]
    if parser.sign == "^" or (parser.sign == "(" and variable.name.isupper()):
        raise NotationError("integrate over a single variable, as in dx", parser.next.span)
    return Integral(body, variable, lower, upper)


def _is_d(token: Token) -> bool:
    return token.sign == "partial" or (token.kind == "name" and token.text == "d")


def _starts_derivative(parser: Parser) -> bool:
    token = parser.next
    if token.sign in ("nabla", "partial"):
        return True
    if token.sign == "frac" and parser.peek(1).sign == "{" and _is_d(parser.peek(2)):
        below = parser.closing(parser.at + 1) + 1
        return parser.token(below).sign == "{" and _is_denominator(parser, below + 1)
    if not _is_d(token):
        return False
    for position in parser.level(parser.at + 1):
        sign = parser.tokens[position].sign
        if sign in ("/", "+", "-", "*", "=") or position > parser.at + 8:
            return sign == "/" and _is_denominator(parser, position + 1)
    return False


def _is_denominator(parser: Parser, position: int) -> bool:
    token, after = parser.token(position), parser.token(position + 1)
    if token.sign == "partial":
        return True
    is_size = ("d", 0) in parser.vocabulary.values
    return _is_d(token) and (after.kind == "name" or (after.sign == "(" and not is_size))


def _derivative(parser: Parser) -> Node:
    token = parser.advance()
    if token.sign == "nabla" or (token.sign == "partial" and parser.sign == "_"):
        return _gradient(parser, token)
    if stacked := token.sign == "frac":
        opener = parser.advance()
        parser.advance()
    order = _order(parser)
    with parser.bracketed():
        body = None if parser.sign in ("}", "/") else _numerator(parser, stacked=stacked)
    if stacked:
        parser.close(opener, "}")
        opener = parser.advance()
    elif not parser.accept("/") or not _is_d(parser.next):
        raise NotationError("write a derivative as ∂f/∂x", token.span)
    variables = _variables(parser, order)
    if stacked:
        parser.close(opener, "}")
    node = _operand(parser) if body is None else body
    for variable in reversed(variables):
        node = Derivative(node, variable)
    return node


def _numerator(parser: Parser, *, stacked: bool) -> Node:
    return parser.sum() if stacked else parser.factor()


def _order(parser: Parser) -> int:
    span = parser.next.span
    match scripts.exponent_if_any(parser):
        case None:
            return 1
        case Number(value) if value.denominator == 1 and 1 <= value <= _MAX_ORDER:
            return int(value)
    raise NotationError(f"a derivative's order is a whole number up to {_MAX_ORDER}", span)


def _variables(parser: Parser, order: int) -> list[Node]:
    """∂μ² is μ twice under ∂², but σ² once under a single ∂."""
    written: list[Node] = []
    first = parser.next
    while _is_d(parser.next) and len(written) < order:
        parser.advance()
        start = parser.next.start
        if parser.next.kind == "name":
            node, exponent = scripts.symbol(parser)
            variable = node if exponent is None else Pow(node, exponent)
            written.append(scripts.postfixes(parser, start, variable))
        else:
            written.append(parser.factor())
    if len(written) == order:
        return written
    repeated: list[Node] = []
    for item in written:
        match item:
            case Pow(base, Number(count)) if count.denominator == 1 and count <= order:
                repeated += [base] * int(count)
            case _:
                repeated.append(item)
    if len(repeated) != order:
        raise NotationError("the orders above and below this derivative differ", first.span)
    return repeated


def _operand(parser: Parser) -> Node:
    """The rest of the term, or a bracket alone if it is square or a multiplication sign follows."""
    if parser.sign in ("(", "[", "\\{"):
        square, resume = parser.sign != "(", parser.at
        parser.at = (
            parser.closing(parser.at) + 1
            if parser.closing(parser.at) + 1 < len(parser.tokens)
            else resume
        )
        signed = parser.sign in ("dot", "times", "*")
        more = parser.at != resume and (signed or parser.continues_product())
        alone = more and parser.other(Doubt.SCOPE) != (square or signed or starts_operator(parser))
        parser.at = resume
        if alone:
            return parser.factor()
    return parser.signed(parser.product)


def _gradient(parser: Parser, token: Token) -> Node:
    order, variables = 1, list[Node]()
    while parser.sign in ("_", "^"):
        if parser.accept("_"):
            variables = [_limit(parser, indices=False)]
        else:
            order = _order(parser)
    node = _operand(parser)
    if not variables and isinstance(node, Apply) and len(node.arguments) == 1:
        variables = list(node.arguments)
    if not variables:
        raise NotationError("say what varies, as in \\nabla_w", token.span)
    for variable in variables * order:
        node = Derivative(node, variable)
    return node


def _evaluation_bar(parser: Parser, node: Node) -> Node:
    if parser.sign != "|" or parser.peek(1).sign != "_" or "|" in parser.open_bars:
        return node
    parser.advance()
    lower, upper = _limits(parser, indices=False)
    assert lower is not None
    if isinstance(node, Derivative) and isinstance(node.variable, Symbol):
        if upper is None and not isinstance(lower, Chain):
            return At(node, node.variable, lower)
    return scripts.evaluated(node, lower, upper)


def from_call(function: str, arguments: tuple[Node, ...], token: Token) -> Node | None:
    """The typed forms: `sum(x_n, n, 1, N)`, `integrate(f, (x, 0, 1))`, `diff(f, x, 2)`."""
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
        return _typed_derivative(body, rest, token)
    if len(rest) not in (0, 1, 3) or (function == "integral" and not rest):
        raise NotationError(f"write {function}(term, n, first, last)", token.span)
    index = _index(rest[0], token) if rest else None
    lower, upper = rest[1:] or (None, None)
    if function == "integral" and index:
        return Integral(body, index, lower, upper)
    return Reduce(cast("Reduction", function), index, lower, upper, body)


def _typed_derivative(body: Node, variables: list[Node], token: Token) -> Node:
    match variables:
        case []:
            raise NotationError("say what varies, as in diff(f, x)", token.span)
        case [variable, Number(order)] if order.denominator == 1 and order <= _MAX_ORDER:
            variables = [variable] * int(order)
    for variable in variables:
        body = Derivative(body, variable)
    return body
