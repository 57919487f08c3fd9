"""Vectors, matrices and diagonals with dots, as tables of their general term; and slices."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from derive.meaning.ellipsis import general_term, with_runs
from derive.meaning.spelling import is_capital, parts_of, split_digits
from derive.notation import tree as t

_COLON, _DOT, _DOTS = t.Words(":"), t.Words("·"), t.Dots()


def table_of(entry: t.Symbol, sizes: Sequence[t.Node | None] = (None, None)) -> t.Node:
    """The vector of the s_i, or the matrix of the K_ij. A sum binds each index."""
    whole: t.Node = entry
    for direction, index, size in [*zip(("down", "across"), entry.indices, sizes, strict=False)]:
        assert isinstance(index, t.Symbol)
        whole = t.call(direction, t.Reduce("sum", index, size and t.ONE, size, whole))
    return whole


def run_of(node: t.Node) -> tuple[str, t.Reduce] | None:
    """The direction and the general term of a list with dots."""
    direction, items = _laid_out(node)
    run = general_term(items, _listed(items, node)) if _DOTS in items else None
    return (direction, run) if run and run.lower == t.ONE else None


def _laid_out(node: t.Node) -> tuple[str, Sequence[t.Node]]:
    """Its entries, rows or columns, whichever have the dots among them."""
    match node:
        case t.Listing(items, "()" | "[]"):
            return "listed", items
        case t.Matrix((items,)):
            return "across", items
        case t.Matrix(rows) if any(map(_is_dots, rows)):
            return "down", [*map(_as_a_row, rows)]
        case t.Matrix(rows):
            return "across", [*map(_as_a_column, zip(*rows, strict=True))]
    return "", ()


def _listed(items: Sequence[t.Node], whole: t.Node) -> t.Node:
    return t.Listing(tuple(items), "", span=whole.span)


def _is_dots(entries: Sequence[t.Node]) -> bool:
    return set(entries) == {_DOTS}


def _as_a_row(entries: tuple[t.Node, ...]) -> t.Node:
    is_lone = len(entries) == 1 or _is_dots(entries)
    return entries[0] if is_lone else _as_a_table(t.Matrix((entries,)))


def _as_a_column(entries: tuple[t.Node, ...]) -> t.Node:
    return _DOTS if _is_dots(entries) else t.Matrix(tuple((each,) for each in entries))


def _as_a_table(node: t.Node) -> t.Node:
    if found := run_of(node):
        return t.Call(found[0], (found[1],), span=node.span)
    return _in_blocks(node) if isinstance(node, t.Matrix) else node


def _in_blocks(node: t.Matrix) -> t.Node:
    """The row 1, x_i1, …, x_ip of a design is a 1 beside a block."""
    direction, items = _laid_out(node)
    parts = with_runs(items, _listed(items, node))
    runs = [each for each in parts if isinstance(each, t.Reduce) and each not in items]
    if not runs or any(each.lower != t.ONE for each in runs):
        return node
    blocks = tuple(t.call(direction, each) if each in runs else each for each in parts)
    rows = (blocks,) if direction == "across" else tuple((each,) for each in blocks)
    return t.Matrix(rows, span=node.span)


def _as_a_diagonal(node: t.Node) -> t.Node | None:
    """A square with dots along its diagonal, and only zeros and dots off it."""
    if not isinstance(node, t.Matrix) or len(node.rows) != len(node.rows[0]):
        return None
    diagonal = tuple(row[at] for at, row in enumerate(node.rows))
    others = {each for at, row in enumerate(node.rows) for each in (*row[:at], *row[at + 1 :])}
    if _DOTS not in diagonal or others - {_DOTS} != {t.ZERO}:
        return None
    listed = _as_a_table(t.Listing(diagonal, "()", span=node.span))
    return t.Call("diag", (listed,), span=node.span) if isinstance(listed, t.Call) else None


def with_tables(node: t.Node) -> t.Node:
    if t.Dots not in map(type, t.walk(node)):
        return node
    if type(node) is t.Call and node.function in ("max", "min"):
        return node
    if type(node) is t.Call and node.function == "diag" and t.Dots() in node.arguments:
        node = replace(node, arguments=(t.Listing(node.arguments, "()"),))
    node = t.map_children(_with_pairs(node) if type(node) is t.Matrix else node, with_tables)
    return _as_a_diagonal(node) or _as_a_table(node)


def _with_pairs(table: t.Node) -> t.Node:
    """In a table that has a_{1n}, a_{11} has two indices."""
    letters = {each.name for each in t.every(t.Symbol, table) if len(each.indices) == 2}

    def split(node: t.Node) -> t.Node:
        if isinstance(node, t.Symbol) and node.name in letters:
            return replace(node, indices=split_digits(node.indices))
        return t.map_children(node, split)

    return split(table)


def slice_of(node: t.Node, matrices: Collection[str]) -> t.Call | None:
    """X_{i,:} and X_{·j}. But Y_{i·} is a total unless Y is among the `matrices`."""
    if type(node) is not t.Symbol or len(node.indices) != node.raised + 2:
        return None
    *above, first, second = node.indices
    is_matrix = node.name in matrices and is_capital(parts_of(node.name))
    marks = (_COLON, _DOT) if is_matrix else (_COLON,)
    whole = replace(node, indices=tuple(above))
    if second in marks:
        return t.Call("row", (whole, first), span=node.span)
    return t.Call("column", (whole, second), span=node.span) if first in marks else None


def with_slices(trees: list[t.Node], nodes: Sequence[t.Node]) -> list[t.Node]:
    if not any(type(node) is t.Words and node in (_COLON, _DOT) for node in nodes):
        return trees
    matrices = {node.name for node in nodes if type(node) is t.Symbol and not node.indices}

    def sliced(node: t.Node) -> t.Node:
        return slice_of(node, matrices) or t.map_children(node, sliced)

    return list(map(sliced, trees))
