"""Tell indices from labels: x_n is a member of a family, while μ_A is one name."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import cast

from derive.meaning.definitions import INDEX_LETTERS
from derive.meaning.givens import subjects_of
from derive.meaning.scopes import bound_by, free_symbols
from derive.notation import to_latex
from derive.notation.tree import (
    Add,
    Apply,
    Call,
    Chain,
    Div,
    Integral,
    Key,
    Listing,
    Mul,
    Neg,
    Node,
    Number,
    Pow,
    Reduce,
    Symbol,
    Words,
    children,
    map_children,
    number,
    walk,
)

RENAMED = "′"
_ALWAYS_INDICES = frozenset("ijk")
_INTEGERS = ("\\mathbb{N}", "\\mathbb{Z}")
_WITHOUT_NAMES = frozenset({Add, Neg, Mul, Div, Pow})


def _label(indices: Sequence[Node]) -> str:
    texts = [i.text if isinstance(i, Words) else to_latex(i) for i in indices]
    words = [t[len("\\mathrm{") : -1] if t.startswith("\\mathrm{") else t for t in texts]
    return "".join(f"{word} " if word.startswith("\\") else word for word in words).strip()


class Names:
    def __init__(self, statements: Sequence[Node], formulas: Sequence[Node]) -> None:
        # What a label such as x_{2} was made from, since it may yet prove to be a component.
        self.labels: dict[str, Symbol] = {}
        self.families: set[Key] = set()
        self._whole_numbers = set(INDEX_LETTERS)
        self._primed: set[str] = set()
        self._ranged: set[str] = set()
        self.bound: set[str] = set()
        trees = [*statements, *formulas]
        for statement in statements:
            self._note_declared(statement)
        for node in (node for tree in trees for node in walk(tree)):
            if isinstance(node, Reduce):
                parts = (part for part in (node.index, node.lower, node.upper) if part)
                self._whole_numbers.update(key[0] for part in parts for key in free_symbols(part))
        for tree in filter(_has_subscripts, trees):
            self._find_families(tree, frozenset())
        self.free = {key[0] for tree in formulas for key in free_symbols(tree) if not key[1]}
        self.free.update(*map(_free_outside_subscripts, statements))

    def _note_declared(self, statement: Node) -> None:
        for subject in subjects_of(statement):
            if isinstance(subject, Call):
                self._primed.add(cast("Symbol", subject.arguments[0]).name)
        match statement:
            case Chain((Symbol(name, ()), Listing(brackets="{}")), ("in",)):
                self._whole_numbers.add(name)
                self._ranged.add(name)
            case Chain((Symbol(name, ()), Symbol(domain)), ("in",)) if domain in _INTEGERS:
                self._whole_numbers.add(name)

    def _find_families(self, node: Node, bound: frozenset[str]) -> None:
        if isinstance(node, Reduce):
            node = with_index(node)
            bound |= {node.index.name} if node.index else set()
        elif isinstance(node, Symbol) and node.indices:
            name, indices = self._parts(node)
            if any(self._runs(index, bound) for index in indices):
                self.families.add((name, len(indices)))
        for child in children(node):
            self._find_families(child, bound)

    def _runs(self, index: Node, bound: frozenset[str]) -> bool:
        if isinstance(index, Symbol) and not index.indices:
            letter = index.name.rstrip("'")
            return index.name in bound or letter in _ALWAYS_INDICES or letter in self._ranged
        return isinstance(index, Add) or any(self._runs(part, bound) for part in children(index))

    def _is_whole(self, index: Node) -> bool:
        match index:
            case Number(value):
                return value.denominator == 1
            case Symbol(name, ()):
                return name.rstrip("'") in self._whole_numbers or name in self._whole_numbers
            case Symbol() | Add() | Mul() | Neg():
                return all(map(self._is_whole, children(index)))
        return False

    def _parts(self, symbol: Symbol) -> tuple[str, tuple[Node, ...]]:
        """The name, and the indices that could count. x_{i,A} is the member i of x^A."""
        whole = tuple(filter(self._is_whole, symbol.indices))
        if len(whole) == len(symbol.indices):
            return symbol.name, whole
        if len(symbol.indices) == 2 and whole:
            label = _label([index for index in symbol.indices if index not in whole])
            return f"{symbol.name}^{{{label}}}", whole
        return symbol.name, ()

    def resolve(self, node: Node, bound: Mapping[str, str] | None = None) -> Node:
        if type(node) is Number:
            return node
        if bound is None and not (_has_subscripts(node) or _binds_or_primes(node)):
            return node
        bound = bound or {}
        if type(node) in _WITHOUT_NAMES:
            return map_children(node, lambda child: self.resolve(child, bound))
        match node:
            case Symbol():
                return self._symbol(node, bound)
            case Call("prime", (Symbol(name) as base,)) if (
                name in self._primed or f"{name}'" in bound
            ):
                return self._symbol(replace(base, name=f"{name}'", span=node.span), bound)
            case Apply(function, arguments):
                function = self._symbol(function, bound) if function.indices else function
                arguments = tuple(self.resolve(argument, bound) for argument in arguments)
                return replace(node, function=function, arguments=arguments)
            case Reduce() | Integral():
                return self._binding(with_index(node) if isinstance(node, Reduce) else node, bound)
        return map_children(node, lambda child: self.resolve(child, bound))

    def _binding(self, node: Reduce | Integral, bound: Mapping[str, str]) -> Node:
        """A bound name is made unlike every free one, and unlike those bound around it."""
        binder = bound_by(node)
        inner = dict(bound)
        if binder and not binder.indices:
            name = binder.name
            while name in self.free or name in bound.values():
                name += RENAMED
            inner[binder.name] = name
            self.bound.add(name)
        limits = [id(getattr(node, end)) for end in ("lower", "upper")]
        return map_children(node, lambda c: self.resolve(c, bound if id(c) in limits else inner))

    def _symbol(self, symbol: Symbol, bound: Mapping[str, str]) -> Symbol:
        if not symbol.indices:
            renamed = bound.get(symbol.name, symbol.name)
            return symbol if renamed == symbol.name else replace(symbol, name=renamed)
        name, indices = self._parts(symbol)
        if (name, 2) in self.families and (name, 1) not in self.families:
            indices = split_digits(indices)
        if indices and (name, len(indices)) in self.families:
            indices = tuple(self.resolve(index, bound) for index in indices)
            return replace(symbol, name=name, indices=indices)
        name = f"{symbol.name}_{{{_label(symbol.indices)}}}"
        self.labels[name] = symbol
        return Symbol(name, bold=symbol.bold, span=symbol.span)


def split_digits(indices: tuple[Node, ...]) -> tuple[Node, ...]:
    """The 12 in W_{12} is a row and a column."""
    match indices:
        case (Number(value),) if value.denominator == 1 and 10 < value < 100:
            return tuple(number(digit) for digit in divmod(int(value), 10))
    return indices


def with_index(node: Reduce) -> Reduce:
    """`∑ x_i` runs over the one index that its terms leave free."""
    if node.index is not None:
        return node
    free = free_symbols(node.body)
    candidates = {
        index: None
        for part in walk(node.body)
        for index in getattr(part, "indices", ())
        if isinstance(index, Symbol) and index.key in free and index.name in INDEX_LETTERS
    }
    return replace(node, index=next(iter(candidates))) if len(candidates) == 1 else node


def with_pair_sums(trees: list[Node]) -> list[Node]:
    """∑_{i<j} runs over both letters, unless j has a meaning outside it."""
    seconds: set[Key] = set()

    def doubled(node: Node, bound: frozenset[Node | None]) -> Node:
        inner = bound | {node.index} if isinstance(node, Reduce) else bound
        node = map_children(node, lambda child: doubled(child, inner))
        match node:
            case Reduce(
                _, Symbol() as i, None, _, body, Chain((_, Symbol() as j), ("<" | "<=" | "!=",))
            ):
                if i.name < j.name <= "l" and j not in bound and j.key in free_symbols(body):
                    seconds.add(j.key)
                    return replace(node, body=replace(node, index=j), condition=None)
        return node

    if not any(
        isinstance(node, Reduce) and node.condition for tree in trees for node in walk(tree)
    ):
        return trees
    rewritten = [doubled(tree, frozenset()) for tree in trees]
    return trees if any(seconds & free_symbols(tree).keys() for tree in rewritten) else rewritten


def _binds_or_primes(tree: Node) -> bool:
    return any(
        type(node) in (Reduce, Integral) or (type(node) is Call and node.function == "prime")
        for node in walk(tree)
    )


def _has_subscripts(tree: Node) -> bool:
    return any(type(node) is Symbol and node.indices for node in walk(tree))


# The same givens come with one claim after another.
@lru_cache(maxsize=1024)
def _free_outside_subscripts(tree: Node) -> frozenset[str]:
    def bare(node: Node) -> Node:
        is_member = isinstance(node, Symbol) and node.indices
        return Symbol("") if is_member else map_children(node, bare)

    return frozenset(name for name, _ in free_symbols(bare(tree)))
