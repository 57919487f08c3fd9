"""The cells of a matrix, some of which may be left blank."""

from __future__ import annotations

from dataclasses import replace

from derive.notation.errors import NotationError
from derive.notation.grammar import Grammar
from derive.notation.tree import ZERO, Dots, Node, Words

_BLANK = Words("")
_AFTER_A_CELL = ("&", "row", "end")


def row(parser: Grammar) -> list[Node]:
    found: list[Node] = []
    while not found or parser.accept("&"):
        is_blank = parser.sign in _AFTER_A_CELL
        found += [replace(_BLANK, span=parser.next.span)] if is_blank else parser.items()
    return found


def filled_in(rows: list[list[Node]]) -> list[list[Node]]:
    """A blank is more dots in a row of dots, and 0 in a matrix that has only a diagonal."""
    written = (
        at == place or each in (_BLANK, Dots(), ZERO)
        for at, cells in enumerate(rows)
        for place, each in enumerate(cells)
    )
    is_diagonal = len(rows) == len(rows[0]) > 1 and all(written)

    def filled(cell: Node, cells: list[Node], *, is_on_the_diagonal: bool) -> Node:
        if cell != _BLANK:
            return cell
        if set(cells) == {_BLANK, Dots()}:
            return Dots(span=cell.span)
        if is_diagonal and not is_on_the_diagonal:
            return replace(ZERO, span=cell.span)
        raise NotationError("an entry of this matrix is missing", cell.span or (0, 0))

    return [
        [filled(each, cells, is_on_the_diagonal=at == place) for place, each in enumerate(cells)]
        for at, cells in enumerate(rows)
    ]
