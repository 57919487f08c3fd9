"""The cells of a matrix, some of which may be blank or only decoration."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from derive.notation.errors import NotationError
from derive.notation.grammar import Grammar
from derive.notation.token import Token
from derive.notation.tree import ZERO, Dots, Node, Words

_BLANK, _STROKE = Words(""), Words("-")
_AFTER_A_CELL = ("&", "row", "end")


def row(parser: Grammar) -> list[Node]:
    found: list[Node] = []
    while not found or parser.accept("&"):
        is_blank, span = parser.sign in _AFTER_A_CELL, parser.next.span
        if strokes := _strokes(parser):
            parser.skip(strokes)
        found += (
            [_STROKE] if strokes else [replace(_BLANK, span=span)] if is_blank else parser.items()
        )
    return found


def _strokes(parser: Grammar) -> int:
    """How many dashes or bars the next cell has, if it has nothing else."""
    length = next(at for at in count() if parser.peek(at).sign not in ("-", "|", "mid"))
    return length if parser.peek(length).sign in _AFTER_A_CELL else 0


def without_strokes(rows: list[list[Node]]) -> list[list[Node]]:
    """Dashes beside xᵀ, or bars above and below u, only show how far the vector reaches."""

    def is_drawn(cells: Sequence[Node]) -> bool:
        return _STROKE in cells and set(cells) <= {_STROKE, _BLANK, Dots()}

    kept = [cells for cells in rows if not is_drawn(cells)]
    if len({*map(len, kept)}) != 1:
        return rows
    columns = [column for column in zip(*kept, strict=True) if not is_drawn(column)]
    return [list(cells) for cells in zip(*columns, strict=True)] or rows


def filled_in(rows: list[list[Node]], opener: Token) -> list[list[Node]]:
    """A blank is more dots in a row of dots, and 0 in a matrix that has only a diagonal."""
    written = (
        at == place or each in (_BLANK, Dots(), ZERO)
        for at, cells in enumerate(rows)
        for place, each in enumerate(cells)
    )
    is_diagonal = len(rows) == len(rows[0]) > 1 and all(written)

    def filled(cell: Node, cells: list[Node], *, is_on_the_diagonal: bool) -> Node:
        if cell not in (_BLANK, _STROKE):
            return cell
        if set(cells) == {_BLANK, Dots()}:
            return Dots(span=cell.span)
        if cell == _BLANK and is_diagonal and not is_on_the_diagonal:
            return replace(ZERO, span=cell.span)
        raise NotationError("an entry of this matrix is missing", cell.span or opener.span)

    return [
        [filled(each, cells, is_on_the_diagonal=at == place) for place, each in enumerate(cells)]
        for at, cells in enumerate(rows)
    ]
