"""Sizes that nobody stated, settled by how the matrices are put together."""

from __future__ import annotations

from collections import Counter

from derive.meaning.context import Shape
from derive.notation import to_text
from derive.notation.tree import ONE, Add, Node, Number, Symbol, map_children, number, walk


def shape(rows: Node, columns: Node) -> Shape:
    return None if rows == columns == ONE else (rows, columns)


def is_column(of: Shape) -> bool:
    return of is not None and of[1] == ONE


def is_row(of: Shape) -> bool:
    return of is not None and of[0] == ONE


def length(vector: tuple[Node, Node]) -> Node:
    return vector[0] if vector[1] == ONE else vector[1]


def total(sizes: list[Node]) -> Node:
    fixed = sum(int(size.value) for size in sizes if isinstance(size, Number))
    terms = [size for size in sizes if not isinstance(size, Number)]
    terms += [number(fixed)] if fixed else []
    return terms[0] if len(terms) == 1 else Add(tuple(terms))


def is_open(size: Node) -> bool:
    return isinstance(size, Symbol) and size.name.startswith("?")


class Sizes:
    def __init__(self) -> None:
        self.created: list[Symbol] = []
        self._settled: dict[Node, Node] = {}

    def unknown(self) -> Symbol:
        self.created.append(Symbol(f"?{len(self.created)}"))
        return self.created[-1]

    def find(self, size: Node) -> Node:
        while is_open(size) and size in self._settled:
            size = self._settled[size]
        return size

    def settle(self, size: Symbol, value: Node) -> None:
        self._settled[size] = value

    def unify(self, first: Node, second: Node) -> bool:
        """An unknown size is never taken to be 1: that would turn a matrix into a vector."""
        first, second = self.find(first), self.find(second)
        if first == second:
            return True
        for unknown, other in ((first, second), (second, first)):
            if is_open(unknown) and other != ONE and unknown not in walk(self.filled_in(other)):
                self._settled[unknown] = other
                return True
        first, second = self.filled_in(first), self.filled_in(second)
        both_sums = isinstance(first, Add) and isinstance(second, Add)
        return both_sums and Counter(getattr(first, "terms", ())) == Counter(
            getattr(second, "terms", ())
        )

    def fit(self, first: Shape, second: Shape) -> bool:
        if first is None or second is None:
            return first is second
        return self.unify(first[0], second[0]) and self.unify(first[1], second[1])

    def filled_in(self, node: Node) -> Node:
        if not self.created:
            return node
        return map_children(self.find(node), self.filled_in)

    def describe(self, of: Shape) -> str:
        if of is None:
            return "a scalar"
        rows, columns = (
            "n" if is_open(size := self.filled_in(part)) else to_text(size) for part in of
        )
        if is_column(of):
            return f"a column of length {rows}"
        return f"a row of length {columns}" if is_row(of) else f"a {rows} × {columns} matrix"
