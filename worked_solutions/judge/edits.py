"""The small edits that undo common slips, likeliest first."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Flag, auto
from fractions import Fraction
from functools import reduce
from itertools import combinations, permutations, product
from operator import or_

from derive.core.tree import SCALAR_FUNCTIONS
from derive.meaning.scopes import free_symbols, substitute
from derive.notation import tree as t
from worked_solutions.judge.material import (
    Material,
    inner_functions,
    is_fraction,
    is_value,
    places_in,
)
from worked_solutions.judge.verdict import Misconception, SlipKind

_REVERSED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_STRICTNESS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_TURNS: tuple[tuple[dict[str, str], Misconception], ...] = (
    (_REVERSED, "direction"),
    (_STRICTNESS, "boundary"),
)
_SOLVED = [(sign,) for sign in ("=", *_REVERSED)]
_SAMPLE_SIZES = range(3, 11)


class Change(Flag):
    """What an edit does to the value of one part."""

    SIGN = auto()
    ONE = auto()  # One more or one less.
    INVERSE = auto()
    POWER = auto()
    SYMBOL = auto()  # Another symbol in its place.
    NUMBER = auto()  # Another number in its place.
    UNIT = auto()  # As a factor, it goes.
    ZERO = auto()  # As a term, it goes.
    FACTOR = auto()  # Times, or over, a number or a symbol.
    PIECE = auto()  # Times a piece of the expected answer.
    TERM = auto()  # Plus, or minus, such a piece.


_FRACTIONAL = Change.INVERSE | Change.FACTOR | Change.PIECE


@dataclass(frozen=True, slots=True)
class Edit:
    kind: SlipKind
    old: t.Node
    new: t.Node
    # The part of `old` to point at, where that is less than all of it.
    focus: t.Node | None = None
    misconception: Misconception | None = None
    # The factor or term that it brings in.
    added: t.Node | None = None


def negated(node: t.Node) -> t.Node:
    return node.operand if isinstance(node, t.Neg) else t.Neg(node)


def _with(items: tuple[t.Node, ...], at: int, *new: t.Node) -> tuple[t.Node, ...]:
    return (*items[:at], *new, *items[at + 1 :])


def _sum(terms: tuple[t.Node, ...]) -> t.Node:
    return terms[0] if len(terms) == 1 else t.Add(terms)


def _product(factors: tuple[t.Node, ...]) -> t.Node:
    return factors[0] if len(factors) == 1 else t.Mul(factors)


def _plus(node: t.Node, term: t.Node) -> t.Node:
    return t.Add((*(node.terms if isinstance(node, t.Add) else (node,)), term))


def _times(factor: t.Node, node: t.Node) -> t.Node:
    if isinstance(node, t.Neg):
        return t.Neg(_times(factor, node.operand))
    return t.Mul((factor, *(node.factors if isinstance(node, t.Mul) else (node,))))


def _over(node: t.Node, factor: t.Node) -> t.Node:
    return t.Neg(_over(node.operand, factor)) if isinstance(node, t.Neg) else t.Div(node, factor)


def _signs(node: t.Node, material: Material) -> Iterator[Edit]:
    is_whole = id(node) in material.wholes and is_value(node) and not isinstance(node, t.Add)
    if is_whole or isinstance(node, t.Neg):
        yield Edit("sign", node, negated(node))
    match node:
        case t.Add(terms):
            for at, term in enumerate(terms):
                yield Edit("sign", node, t.Add(_with(terms, at, negated(term))), term)
            yield Edit("sign", node, t.Add(tuple(map(negated, terms))))
        case t.Chain(_, operators) if set(operators) & set(_REVERSED):
            for table, idea in _TURNS:
                turned = replace(node, operators=tuple(table.get(o, o) for o in operators))
                yield Edit("sign", node, turned, misconception=idea)
        case t.Pow(base, exponent):
            yield Edit("sign", node, t.Pow(base, negated(exponent)))
        case t.Call(function, (argument,)) if function in SCALAR_FUNCTIONS:
            yield Edit("sign", node, t.call(function, negated(argument)))
        case t.Apply(_, (argument,)):
            yield Edit("sign", node, replace(node, arguments=(negated(argument),)))


def _several_signs(node: t.Node, material: Material) -> Iterator[Edit]:
    terms = node.terms if isinstance(node, t.Add) else ()
    for pair in combinations(range(len(terms)), 2) if 2 < len(terms) <= 6 else ():
        flipped = (negated(term) if at in pair else term for at, term in enumerate(terms))
        yield Edit("sign", node, t.Add(tuple(flipped)))
    if len(terms) > 3:
        yield Edit("sign", node, t.Add((terms[0], *map(negated, terms[1:]))))


def _signs_of_symbols(node: t.Node, material: Material) -> Iterator[Edit]:
    if node is material.answer:
        for symbol in material.symbols:
            yield Edit("sign", node, substitute(node, {symbol: t.Neg(symbol)}), symbol)


def _precision(node: t.Node, material: Material) -> Iterator[Edit]:
    if isinstance(node, t.Number) and (unit := node.last_place):
        short = node.value < 100 * unit
        while node.value and node.value < 100 * unit:
            unit /= 10
        reach = min(int(node.last_place / unit) // 2, 50) if short else 1
        for steps in sorted(range(-reach, reach + 1), key=abs):
            yield Edit("precision", node, t.Number(node.value + steps * unit, unit))


def _matrix_slips(node: t.Node, material: Material) -> Iterator[Edit]:
    if isinstance(node, t.Call) and node.function in ("transpose", "prime"):
        yield Edit("transpose", node, node.arguments[0])
    elif isinstance(node, (t.Symbol, t.Matrix, t.Listing)) or id(node) in material.wholes:
        yield Edit("transpose", node, t.call("transpose", node))
    if isinstance(node, t.Mul):
        for at in range(len(node.factors) - 1):
            swapped = (
                *node.factors[:at],
                node.factors[at + 1],
                node.factors[at],
                *node.factors[at + 2 :],
            )
            yield Edit("order", node, t.Mul(swapped), misconception="product_order")
        yield Edit("order", node, t.Mul(node.factors[::-1]), misconception="product_order")
        turned = [f for f in node.factors if isinstance(f, t.Call) and f.function == "transpose"]
        for marked in turned:
            bare = marked.arguments[0]
            moved = (bare if f == marked else marked if f == bare else f for f in node.factors)
            yield Edit("transpose", node, t.Mul(tuple(moved)))
        for at, factor in enumerate(node.factors[1:] if node.factors[0] == t.TWO else (), 1):
            both = t.Add((factor, t.call("transpose", factor)))
            mended = _product(_with(node.factors, at, both)[1:])
            yield Edit("transpose", node, mended, factor, "symmetry")


def _inverses(node: t.Node, material: Material) -> Iterator[Edit]:
    match node:
        case t.Div(top, bottom):
            yield Edit("inverse", node, bottom if top == t.ONE else t.Div(bottom, top))
            yield Edit("inverse", node, t.Mul((top, bottom)))
        case t.Pow(base, t.Neg(t.ONE)) | t.Call("inverse", (base,)):
            yield Edit("inverse", node, base)
        case t.Mul((*rest, last)):
            yield Edit("inverse", node, t.Div(_product(tuple(rest)), last))
    if is_value(node) and not isinstance(node, (t.Div, t.Neg, t.Number)):
        yield Edit("inverse", node, t.Pow(node, t.number(-1)))


def _off_by_one(node: t.Node, material: Material) -> Iterator[Edit]:
    match node:
        case t.Add(terms):
            for at, term in enumerate(terms):
                if term in (t.ONE, t.number(-1)):
                    yield Edit("off_by_one", node, _sum(_with(terms, at)))
        case t.Reduce(lower=t.Number(value)):
            yield Edit("off_by_one", node, replace(node, lower=t.number(value + 1)))
            yield Edit("off_by_one", node, replace(node, lower=t.number(value - 1)))
    if isinstance(node, t.Add) or (isinstance(node, t.Symbol) and not node.indices):
        yield Edit("off_by_one", node, _plus(node, t.number(-1)))
        yield Edit("off_by_one", node, _plus(node, t.ONE))
    if node is material.answer and is_value(node):
        for count in material.counts:
            fewer = t.minus(count, t.ONE)
            yield Edit("off_by_one", node, _times(t.Div(fewer, count), node))
            yield Edit("off_by_one", node, _times(t.Div(count, fewer), node))


def _powers(node: t.Node, material: Material) -> Iterator[Edit]:
    match node:
        case t.Pow(base, t.Number(value)):
            for power in dict.fromkeys((value - 1, value + 1, value * 2, value / 2)):
                yield Edit("power", node, base if power == 1 else t.Pow(base, t.number(power)))
        case t.Call("sqrt", (inside,)):
            yield Edit("power", node, inside)
        case t.Symbol() | t.Add() | t.Call() | t.Div() if not is_fraction(node):
            yield Edit("power", node, t.Pow(node, t.TWO))
            yield Edit("power", node, t.call("sqrt", node))
        case t.Mul() | t.Reduce() if node is material.answer:
            yield Edit("power", node, t.call("sqrt", node))
    for count in material.counts if isinstance(node, t.Symbol) else ():
        yield Edit("power", node, t.Pow(node, count))


def _powers_of_numbers(node: t.Node, material: Material) -> Iterator[Edit]:
    """These come late, since a 2 that should be 4 is seldom a missing square."""
    if (isinstance(node, t.Number) and node != t.ONE) or is_fraction(node):
        yield Edit("power", node, t.call("sqrt", node))
        yield from (Edit("power", node, t.Pow(node, each)) for each in (t.TWO, *material.counts))


def _other_divisor(node: t.Node, material: Material) -> Iterator[Edit]:
    """A covariance matrix worked out over N − 1 for N, or the other way, for a small sample."""
    is_matrix = isinstance(node, t.Matrix) and len(node.rows) == len(node.rows[0])
    is_nested = isinstance(node, t.Listing) and isinstance(node.items[0], t.Listing)
    for count in _SAMPLE_SIZES if (is_matrix or is_nested) and id(node) in material.wholes else ():
        for top, bottom in permutations((t.number(count - 1), t.number(count))):
            yield Edit("off_by_one", node, t.Mul((t.Div(top, bottom), node)), None, "count")


def _other_powers(node: t.Node, material: Material) -> Iterator[Edit]:
    """A power inside a function for one outside; σ for σ², or σ² for σ, in every denominator."""
    match node:
        case t.Call(function, (t.Pow(base, exponent),)):
            yield Edit("power", node, t.Pow(t.call(function, base), exponent))
    if node is not material.answer:
        return
    for symbol in {symbol.name: symbol for symbol in material.symbols}.values():
        yield Edit("power", node, _other_power(node, symbol.name, is_below=False), symbol)


def _other_power(node: t.Node, name: str, *, is_below: bool) -> t.Node:
    match node:
        case t.Symbol() if is_below and node.name == name:
            return t.Pow(node, t.TWO)
        case t.Pow(t.Symbol() as base, t.TWO) if is_below and base.name == name:
            return base
        case t.Div(top, bottom):
            below = _other_power(bottom, name, is_below=True)
            return t.Div(_other_power(top, name, is_below=is_below), below)
        case t.Call("ln") | t.Symbol():
            return node
        case t.Reduce() | t.Integral() | t.Derivative() | t.At():
            return replace(node, body=_other_power(node.body, name, is_below=is_below))
    return t.map_children(node, lambda child: _other_power(child, name, is_below=is_below))


def _stray_factors(node: t.Node, material: Material) -> Iterator[Edit]:
    match node:
        case t.Mul(factors):
            for at, factor in enumerate(factors):
                yield Edit("factor", node, _product(_with(factors, at)), factor, "stray_factor")
        case t.Div(top, bottom):
            yield Edit("factor", node, top, bottom, "stray_factor")


def _numbers(node: t.Node, material: Material) -> Iterator[Edit]:
    others: list[t.Node] = []
    if isinstance(node, t.Number):
        value, place = node.value, node.last_place
        near = (value * 2, value / 2, value * 4, value / 4, value + 1, value - 1)
        others += (*(t.number(v) for v in near if v > 0), *material.numbers)
        others += (t.Number(value * by, place and place * by) for by in (100, Fraction(1, 100)))
    elif is_fraction(node) and node is not material.answer:
        others += material.constants
    return (Edit("factor", node, other, misconception="number") for other in dict.fromkeys(others))


def _scalings(node: t.Node, material: Material) -> Iterator[Edit]:
    if id(node) in material.wholes and is_value(node):
        for factor in dict.fromkeys(
            (t.TWO, *material.numbers, *material.symbols, *material.counts)
        ):
            yield Edit("factor", node, _times(factor, node), added=factor)
            yield Edit("factor", node, _over(node, factor), added=t.Div(t.ONE, factor))


def _exchanged(node: t.Node, first: t.Symbol, second: t.Symbol) -> t.Node:
    if node in (first, second):
        return second if node == first else first
    return t.map_children(node, lambda child: _exchanged(child, first, second))


def _swaps(node: t.Node, material: Material) -> Iterator[Edit]:
    if isinstance(node, t.Symbol):
        yield from (Edit("swap", node, other) for other in material.symbols if other != node)


def _exchanges(node: t.Node, material: Material) -> Iterator[Edit]:
    if isinstance(node, t.Pow):
        yield Edit("swap", node, t.Pow(node.exponent, node.base))
    elif isinstance(node, t.Listing) and len(node.items) == 2:
        yield Edit("swap", node, replace(node, items=node.items[::-1]))
    elif isinstance(node, t.Logic) and node.operator in ("and", "or"):
        yield Edit("swap", node, t.Logic("or" if node.operator == "and" else "and", node.parts))
    if node is material.answer:
        present = [s for s in material.symbols if s in t.walk(node) and s.key in free_symbols(node)]
        for first, second in combinations(present, 2):
            yield Edit("swap", node, _exchanged(node, first, second))
    if isinstance(node, t.Mul):
        powers = [(at, f) for at, f in enumerate(node.factors) if isinstance(f, t.Pow)]
        for (i, a), (j, b) in combinations(powers, 2):
            crossed = _with(
                _with(node.factors, i, t.Pow(a.base, b.exponent)), j, t.Pow(b.base, a.exponent)
            )
            yield Edit("swap", node, t.Mul(crossed))


def _orders(node: t.Node, material: Material) -> Iterator[Edit]:
    """A function and a sum taken in the wrong order."""
    match node:
        case t.Call(function, (t.Reduce() as inner,)):
            yield Edit(
                "order", node, replace(inner, body=t.call(function, inner.body)), None, "linearity"
            )
        case t.Reduce(body=t.Call(function, (inside,))):
            yield Edit(
                "order", node, t.call(function, replace(node, body=inside)), None, "linearity"
            )
        case t.Pow(t.Reduce() as inner, exponent):
            yield Edit(
                "order", node, replace(inner, body=t.Pow(inner.body, exponent)), None, "linearity"
            )
        case t.Pow(t.Call("E", (inside,)), exponent):
            yield Edit("order", node, t.call("E", t.Pow(inside, exponent)), None, "linearity")


def _permutations(node: t.Node, material: Material) -> Iterator[Edit]:
    if isinstance(node, t.Mul) and 2 < len(node.factors) <= 4:
        for order in permutations(node.factors):
            yield Edit("order", node, t.Mul(order), misconception="product_order")


def _stray_terms(node: t.Node, material: Material) -> Iterator[Edit]:
    if isinstance(node, t.Add):
        for at, term in enumerate(node.terms):
            yield Edit("dropped_term", node, _sum(_with(node.terms, at)), term, "stray_term")


def _missing_terms(node: t.Node, material: Material) -> Iterator[Edit]:
    if isinstance(node, t.Add) or (id(node) in material.wholes and is_value(node)):
        for piece in material.pieces:
            yield Edit("dropped_term", node, _plus(node, piece), added=piece)
            yield Edit("dropped_term", node, _plus(node, negated(piece)), added=piece)


def _lost_solutions(node: t.Node, material: Material) -> Iterator[Edit]:
    return (
        Edit("dropped_term", node, more, None, "solutions") for more in _widenings(node, material)
    )


def _widenings(node: t.Node, material: Material) -> Iterator[t.Node]:
    match node:
        case t.Listing(items, "{}" | ""):
            for piece in material.pieces:
                yield replace(node, items=(*items, piece))
        case t.Chain((subject, _), ("=",)) if node is material.answer:
            for root in (t.ZERO, *material.numbers, negated(node.sides[1])):
                yield t.Logic("or", (node, t.Chain((subject, root), ("=",))))
        case t.Chain((subject, bound), (sign,)) if node is material.answer:
            mirrored = t.Chain((subject, negated(bound)), (_REVERSED.get(sign, sign),))
            for lost in (mirrored, t.Chain((subject, t.ZERO), mirrored.operators)):
                yield t.Logic("or", (node, lost))


def _missing_factors(node: t.Node, material: Material) -> Iterator[Edit]:
    if id(node) in material.wholes and is_value(node):
        for piece in material.pieces:
            yield Edit("factor", node, _times(piece, node), added=piece)
    if isinstance(node, t.Mul):
        for piece in material.pieces:
            for at, factor in enumerate(node.factors):
                yield Edit(
                    "factor", node, t.Mul(_with(node.factors, at, factor, piece)), added=piece
                )


def _inner_slopes(node: t.Node, material: Material) -> Iterator[Edit]:
    """The factor that the chain rule brings, where the expected answer is left as a derivative."""
    if id(node) in material.wholes and is_value(node):
        for inner, variable in product(inner_functions(node), material.varied):
            slope = t.Derivative(inner, variable)
            yield Edit("factor", node, t.Mul((node, slope)), None, "chain_rule", slope)


def _logarithms(node: t.Node, material: Material) -> Iterator[Edit]:
    """Not of a whole side, since writers pass from a likelihood to its logarithm unannounced."""
    if node is material.answer or isinstance(node, (t.Number, t.Neg)) or not is_value(node):
        return
    if isinstance(node, t.Call) and node.function == "ln":
        yield Edit("factor", node, node.arguments[0], misconception="logarithm")
    else:
        yield Edit("factor", node, t.call("ln", node), misconception="logarithm")


Finder = Callable[[t.Node, Material], Iterator[Edit]]


# Each changes the value of one part, in these ways. With None, it is tried everywhere.
_AT_ONE_PLACE: tuple[tuple[Finder, Change | None], ...] = (
    (_precision, None),
    (_signs, Change.SIGN),
    (_matrix_slips, None),
    (_off_by_one, Change.ONE | Change.ZERO),
    (_inverses, Change.INVERSE),
    (_stray_factors, Change.UNIT),
    (_powers, Change.POWER | Change.ONE),
    (_swaps, Change.SYMBOL),
    (_numbers, Change.NUMBER | Change.FACTOR | Change.ONE),
    (_powers_of_numbers, Change.POWER),
    (_scalings, Change.FACTOR),
    (_stray_terms, Change.ZERO),
    (_missing_terms, Change.TERM),
    (_missing_factors, Change.PIECE),
)
_AT_SEVERAL = (
    _several_signs,
    _other_powers,
    _other_divisor,
    _exchanges,
    _orders,
    _permutations,
    _lost_solutions,
    _inner_slopes,
    _signs_of_symbols,
)


def _subject(answer: t.Node) -> t.Node | None:
    """The x of `x = ...`. A slip is in the value, even where an edit to x would undo it."""
    is_solved = isinstance(answer, t.Chain) and answer.operators in _SOLVED
    return first if is_solved and isinstance(first := t.children(answer)[0], t.Symbol) else None


def edits(
    material: Material,
    suspects: Mapping[int, Change],
    *,
    matrices: bool,
    logarithms: bool,
    sound: frozenset[int],
) -> Iterator[Edit]:
    """`suspects` has, by `id`, the changes worth trying on a part. One not in it takes any, unless
    it is `sound`."""
    anything = ~Change(0)
    places = [
        (
            node,
            reduce(
                or_,
                (suspects.get(id(n), Change(0)) for n in t.children(node)),
                suspects.get(id(node), anything),
            ),
        )
        for node in places_in(material.answer)
        if node is not _subject(material.answer) and id(node) not in sound
    ]
    # A fraction for the end of a sum would hold only where it is 1, and so mend anything.
    sums = (node for node in t.walk(material.answer) if isinstance(node, t.Reduce))
    ends = {id(part) for each in sums if each.upper for part in t.walk(each.upper)}
    places = [(n, worth & ~_FRACTIONAL if id(n) in ends else worth) for n, worth in places]
    last = (*_AT_SEVERAL, _logarithms) if logarithms else _AT_SEVERAL
    for finder, changes in (*_AT_ONE_PLACE, *((each, None) for each in last)):
        for node, worth in (
            places if matrices or finder not in (_matrix_slips, _permutations) else ()
        ):
            if changes is None or (worth and changes & worth):
                yield from finder(node, material)
