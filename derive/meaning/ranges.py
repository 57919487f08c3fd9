"""Give every sum its bounds, and keep every free index within them."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from derive.meaning import statements
from derive.meaning.definitions import INDEX_LETTERS
from derive.meaning.errors import Unsupported
from derive.meaning.names import RENAMED
from derive.meaning.scopes import free_symbols, substitute
from derive.meaning.sizes import is_open, length
from derive.meaning.workspace import Typed
from derive.notation import to_text
from derive.notation import tree as t

if TYPE_CHECKING:
    from derive.meaning.lowering import Lowering

Bounds = tuple[t.Node, t.Node]


def _slots(index: t.Symbol, body: t.Node) -> list[Hashable]:
    """The places where `index` stands: which family, and which of its indices."""
    return [
        (node.key, position)
        for node in t.walk(body)
        if isinstance(node, t.Symbol)
        for position, written in enumerate(node.indices)
        if written == index
    ]


def _letter(index: t.Symbol) -> str:
    return index.name.rstrip(RENAMED + "'")


def _letter_text(index: t.Symbol) -> str:
    return to_text(replace(index, name=_letter(index)))


def _set_of(node: t.Reduce) -> t.Node | None:
    match node.condition:
        case t.Chain((index, members), ("in",)) if index == node.index:
            return members
    return None


class Ranges:
    def __init__(self, lowering: Lowering, trees: Sequence[t.Node]) -> None:
        self._lowering = lowering
        self._space = lowering.space
        self._known: dict[Hashable, Bounds] = {}
        self.sets: set[t.Key] = set()
        self._all_sets: Bounds | None = None
        telling = [n for tree in trees for n in t.walk(tree) if type(n) in (t.Reduce, t.Chain)]
        for node in telling:
            self._learn(node)
        for node in telling:
            self._learn_from_zero(node)

    def _learn_from_zero(self, node: t.Node) -> None:
        """From 0 to M − 1 is a whole range too, where no other is written."""
        match node:
            case t.Reduce(_, t.Symbol() as index, t.ZERO, t.Add((t.Symbol(), t.Neg(t.ONE))) as end):
                for place in _slots(index, node.body):
                    self._known.setdefault(place, (t.ZERO, end))

    def _learn(self, node: t.Node) -> None:
        match node:
            case t.Reduce(
                _, t.Symbol() as index, t.Number() as lower, t.Symbol() | t.Number() as upper
            ):
                if lower.value <= 1 and _letter_of(upper) not in "ijk":
                    for place in (*_slots(index, node.body), _letter(index)):
                        self._known.setdefault(place, (lower, upper))
            case t.Reduce() if isinstance(members := _set_of(node), t.Symbol):
                if not members.name.startswith("\\mathbb"):
                    self.sets.add(members.key)
            case t.Chain(
                (t.Symbol(name, ()), t.Listing((first, *_, t.Dots(), last), "{}")), ("in",)
            ):
                self._known.setdefault(name, (first, last))

    def reduction(self, node: t.Reduce) -> Typed:
        index = node.index
        if index is None or index.indices:
            return self._over_entries(node)
        members = _set_of(node)
        if isinstance(members, t.Listing) and members.brackets == "{}":
            if not any(isinstance(item, t.Dots) for item in members.items):
                return self._written_out(node, index, members.items)
            lower, upper = statements.ends_of(members)
            node = replace(node, lower=lower, upper=upper, condition=None)
        written = self._bounds(node, index)
        lower, upper = (self._lowering.scalar(end, "a limit") for end in written)
        self._declare_bounds(lower, upper)
        self._space.bound.append(index)
        body = self._lowering.typed(node.body)
        condition = node.condition and statements.lower(self._lowering, node.condition)
        self._space.bound.pop()
        if body.shape and node.operator != "sum":
            raise Unsupported(f"I take a {node.operator} of scalars only", node)
        lowered = t.Reduce(node.operator, index, lower, upper, body.node, condition, span=node.span)
        return Typed(lowered, body.shape)

    def _declare_bounds(self, lower: t.Node, upper: t.Node) -> None:
        for symbol in (*free_symbols(lower).values(), *free_symbols(upper).values()):
            if symbol in self._space.bound or is_open(symbol):
                continue
            if symbol.key in self._space.declared or symbol.indices:
                self._space.declare(symbol, integer=True)
            else:
                self._space.count(symbol)

    def _over_entries(self, node: t.Reduce) -> Typed:
        """`sum(x)` adds the entries of a vector."""
        shape = None if node.index else self._lowering.typed(node.body).shape
        if shape is None or t.ONE not in shape:
            raise Unsupported("say what this runs over, as in \\sum_{n=1}^{N}", node)
        index = t.Symbol("i″")
        return self.reduction(
            t.Reduce(node.operator, index, t.ONE, length(shape), t.Entry(node.body, (index,)))
        )

    def _written_out(self, node: t.Reduce, index: t.Symbol, values: tuple[t.Node, ...]) -> Typed:
        terms = tuple(substitute(node.body, {index: value}) for value in values)
        if node.operator in ("argmax", "argmin") or len(terms) < 2:
            raise Unsupported(f"I cannot take this {node.operator}", node)
        if node.operator in ("max", "min"):
            return self._lowering.typed(t.Call(node.operator, terms))
        return self._lowering.typed(t.Add(terms) if node.operator == "sum" else t.Mul(terms))

    def _bounds(self, node: t.Reduce, index: t.Symbol) -> Bounds:
        if node.upper is not None:
            return node.lower or t.ONE, node.upper
        members = _set_of(node)
        if isinstance(members, t.Symbol) and members.key in self.sets:
            return self._range_of_sets(self._usual(index, node.body))
        if isinstance(members, t.Symbol):
            raise Unsupported(f"give bounds in place of {to_text(members)}", node)
        places = [*_slots(index, node.body), _letter(index)]
        is_index = len(places) > 1 or _letter(index) in INDEX_LETTERS
        if node.operator not in ("sum", "product") and not is_index:
            raise Unsupported(f"I cannot take the {node.operator} over {_letter_text(index)}", node)
        found = self._usual(index, node.body)
        if found is None:
            found = t.ONE, self._named_size(index) or self._space.sizes.unknown()
        for place in places:
            self._known.setdefault(place, found)
        return node.lower or found[0], found[1]

    def _usual(self, index: t.Symbol, body: t.Node) -> Bounds | None:
        """The length of a vector that it indexes, or the range that it has elsewhere."""
        for node in t.walk(body):
            if (
                isinstance(node, t.Symbol)
                and index in node.indices
                and not self._space.about(node).shape
            ):
                for cut in range(len(node.indices)):
                    shape = self._space.about(replace(node, indices=node.indices[:cut])).shape
                    rest = node.indices[cut:]
                    if shape and index in rest and len(rest) == 2 - (t.ONE in shape):
                        return t.ONE, length(shape) if len(rest) == 1 else shape[rest.index(index)]
        places = (*_slots(index, body), _letter(index))
        return next((self._known[place] for place in places if place in self._known), None)

    def _named_size(self, index: t.Symbol) -> t.Symbol | None:
        """∑_n runs to N, and ∑_i to n or N, if the question has such a name."""
        letter = _letter(index)
        names = (letter.upper(), *(("n", "N", "m") if letter == "i" else ()))
        for name in names:
            size = t.Symbol(name)
            if name in self._space.names.free and name != "I" and not self._space.about(size).shape:
                return size
        return None

    def _range_of_sets(self, usual: Bounds | None) -> Bounds:
        self._all_sets = self._all_sets or usual or (t.ONE, self._space.sizes.unknown())
        return self._all_sets

    def membership(self, item: t.Node, members: t.Symbol) -> t.Node:
        """A named set of indices is a family of zeros and ones."""
        names = tuple(t.Symbol(f"i{'″' * (n + 1)}") for n in range(len(members.indices) + 1))
        flag = t.Symbol(f"1[{members.name}]", names)
        self._space.declare(flag, integer=True)
        self._space.assume(t.Relation(">=", flag, t.ZERO), names)
        self._space.assume(t.Relation("<=", flag, t.ONE), names)
        indices = self._lowering.indices((*members.indices, item))
        return t.Relation("=", replace(flag, indices=indices), t.ONE)

    def cardinality(self, members: t.Symbol) -> Typed:
        index = t.Symbol("i‴")
        rule = t.Chain((index, members), ("in",))
        return self.reduction(t.Reduce("sum", index, None, None, t.ONE, rule))

    def keep_within(self, index: t.Node, size: t.Node, whole: t.Node) -> None:
        space = self._space
        size = space.sizes.find(size)
        if isinstance(index, t.Number) and isinstance(size, t.Number):
            if not 1 <= index.value <= size.value:
                space.clash(
                    f"there is no entry {index.value} among {size.value}",
                    whole,
                    (size, t.ONE),
                    (index, t.ONE),
                )
        elif isinstance(index, (t.Number, t.Symbol)) and index != size and index not in space.bound:
            if isinstance(index, t.Number) or (not index.indices and "″" not in index.name):
                space.count(index)
                space.assume(t.Relation("<=", index, size))
        elif index in space.bound and is_open(size):
            found = self._known.get(_letter_of(index))
            if found and found[0] == t.ONE:
                space.sizes.unify(size, found[1])

    def confine_free_indices(self, formulas: Sequence[t.Node]) -> None:
        """In ∂/∂z_j ∑_k z_k, j is one of the k, although nobody says so."""
        space = self._space
        for formula in formulas if self._known else ():
            free = free_symbols(formula).keys() - space.declared
            for node in t.walk(formula):
                for position, index in enumerate(
                    node.indices if isinstance(node, t.Symbol) else ()
                ):
                    assert isinstance(node, t.Symbol)
                    bounds = self._known.get((node.key, position))
                    if not bounds or index in t.walk(bounds[1]):
                        continue
                    if (
                        isinstance(index, t.Number)
                        and index.value > 1
                        and isinstance(bounds[1], t.Symbol)
                    ):
                        space.assume(t.Relation("<=", index, bounds[1]))
                    elif isinstance(index, t.Symbol) and not index.indices and index.key in free:
                        space.assume(t.Relation(">=", index, bounds[0]))
                        space.assume(t.Relation("<=", index, bounds[1]))


def _letter_of(node: t.Node) -> str:
    return _letter(node) if isinstance(node, t.Symbol) else "-"
