"""Declarations such as `x ∈ S` and `X ~ D`: what each is about, and which replaces which."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from derive.notation.tree import (
    COMPARISONS,
    SEPARATED,
    ZERO,
    Apply,
    Call,
    Chain,
    Dots,
    Listing,
    Mul,
    Node,
    Number,
    Pow,
    Span,
    Symbol,
    Words,
)
from worked_solutions.documents.names import (
    law_name,
    quantities,
)
from worked_solutions.steps.assumptions import Fact

_INDICES = frozenset(map(Symbol, "ijk"))
# Two bounds on one name hold together only if they are this close: "p > 0 and p < 1".
SAME_BREATH = 60
_RANDOM = Words("random")
_DECLARING = frozenset({"in", "~", "iid", "succ", "succeq", "perp", "is"})


def law_stated_by(chain: Chain) -> Chain | None:
    """`p(x) = N(x | m, s)` says that `x ~ N(m, s)`."""
    match chain:
        case Chain((Apply(Symbol("p", ()), (Symbol() as name,)), Apply() as law), ("=",)) if (
            law_name(law) and law.arguments[0] == name and len(law.arguments) == 2
        ):
            return Chain((name, law), ("~",))
    return None


def shape_stated_by(chain: Chain) -> Chain | None:
    r"""`X = [x_1 \dots x_n]^T \in \mathbb{R}^{n \times d}` gives X its shape."""
    match chain:
        case Chain((Symbol() as name, _, Pow(Symbol(r"\mathbb{R}")) as space), ("=" | ":=", "in")):
            return Chain((name, space), ("in",))
    return None


def is_declaration(chain: Chain) -> bool:
    r"""`x \in S`, `X \sim D`, and bounds on plain names such as `0 < p < 1`."""
    if chain.operators[0] in _DECLARING:
        return len(chain.operators) == 1
    named = [side for side in chain.sides if quantities(side)]
    items = [item for side in named for item in _items(side)]
    plain = all(isinstance(item.base if isinstance(item, Pow) else item, Symbol) for item in items)
    return bool(named) and plain and set(chain.operators) <= COMPARISONS - {"="}


def without_own_variable(chain: Chain) -> Chain:
    """`u ~ N(u; 0, 1)` says no more than `u ~ N(0, 1)`."""
    match chain.sides:
        case (subject, Apply(_, (first, Call(separator, rest))) as law) if (
            first == subject and separator in SEPARATED
        ):
            return replace(chain, sides=(subject, replace(law, arguments=rest)))
    return chain


def _items(side: Node) -> Sequence[Node]:
    return side.items if isinstance(side, Listing) and not side.brackets else [side]


def one_subject_each(chain: Chain) -> Iterable[Chain]:
    r"""`x, y \in S` is filed under each name, and `x_1, \dots, x_n \in S` under `x_i`."""
    if coordinates := _coordinates(chain):
        return coordinates
    items = _items(chain.sides[0])
    said = chain.sides[-1]
    together = chain.operators[0] == "perp" or (isinstance(said, Words) and "indep" in said.text)
    if any(isinstance(item, Dots) for item in items) and isinstance(items[0], Symbol):
        items = [Symbol(items[0].name, (Symbol("i"),), items[0].bold)]
    elif together:
        return [chain]
    # A range for an index says nothing about the members of a family, and I_n has its shape.
    return [
        Chain((item, *chain.sides[1:]), chain.operators)
        for item in items
        if not _ranges_an_index(item, chain) and not _shapes_an_identity(item, said)
    ]


def _coordinates(chain: Chain) -> list[Chain]:
    r"""`(x, y) \in A \times B` says that x is in A and y in B."""
    match chain:
        case Chain((Listing(names, "()"), Mul(sets)), ("in",)):
            pass
        case Chain((Listing(names, "()"), Pow(Listing() as each, Number(count))), ("in",)):
            sets = (each,) * len(names) if count == len(names) else ()
        case _:
            return []
    if len(sets) != len(names) or not all(isinstance(name, Symbol) for name in names):
        return []
    parts = (Chain(pair, ("in",)) for pair in zip(names, sets, strict=True))
    return [part for each in parts for part in one_subject_each(each)]


def _ranges_an_index(name: Node, chain: Chain) -> bool:
    """The k of `k > 0` is a parameter, since an index would be said to start at 1."""
    return name in _INDICES and chain != Chain((Symbol("k"), ZERO), (">",))


def _shapes_an_identity(name: Node, space: Node) -> bool:
    match name, space:
        case Symbol("I"), Pow(_, Mul((rows, columns))):
            return rows == columns
    return False


def kind_of(chain: Chain) -> Hashable:
    operator = chain.operators[0]
    if operator in COMPARISONS:
        return "order"
    match chain.sides[0]:
        case Call("conditional", (_, Chain((_, Number()), ("=",)))) as case:
            return case  # The law for y = 1 does not replace that for y = 0.
    return chain.sides[-1] if operator == "is" else "~" if operator == "iid" else operator


def hold_together(earlier: Fact, chain: Chain, span: Span | None) -> bool:
    assert isinstance(earlier.tree, Chain)
    if earlier.span is None or span is None:
        return True
    close = abs(span[0] - earlier.span[1]) < SAME_BREATH
    # With a bound on both sides, either is a whole case.
    are_halves = len(earlier.tree.sides) == len(chain.sides) == 2
    return close and are_halves and set(earlier.tree.sides) != set(chain.sides)


def are_listed_cases(earlier: Fact, chain: Chain, span: Span | None) -> bool:
    """After `b > 0` and `b < 0`, only the words say which is being treated."""
    assert isinstance(earlier.tree, Chain)
    is_next = earlier.span and span and abs(span[0] - earlier.span[1]) <= len("$, and $")
    return bool(is_next) and earlier.tree != chain and earlier.tree.sides == chain.sides


def is_rival(earlier: Fact, chain: Chain, span: Span | None) -> bool:
    """Two laws side by side, as for P and Q: neither is the law of the name from then on."""
    near = earlier.span and span and abs(span[0] - earlier.span[1]) < SAME_BREATH
    return bool(near) and earlier.tree != chain


def what_lasts_of(fact: Fact) -> Fact | None:
    """Of a fact that has lapsed: that its subject is random, or has a shape. To forget either
    would let `E[XY] = X E[Y]` or `AB = BA` pass."""
    match fact.tree:
        case Chain((subject, _), ("~" | "iid",)):
            drawn = subject.arguments[0] if isinstance(subject, Call) else subject
            is_named = isinstance(drawn, Symbol)
            return replace(fact, tree=Chain((drawn, _RANDOM), ("is",))) if is_named else None
        case Chain((_, Pow(Symbol(r"\mathbb{R}"))), ("in",)) | Chain(_, ("succ" | "succeq",)):
            return fact
        case Chain((_, Words(said)), ("is",)) if "indep" not in said:
            return fact
    return None
