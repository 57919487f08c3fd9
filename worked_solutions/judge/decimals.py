"""Which decimals may stand for a value that rounds to them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from derive.meaning.givens import has_decimals
from derive.notation.tree import Node, Number, map_children

ANSWER_DIGITS = 3


def with_last_places(node: Node, choose: Callable[[Number], Fraction | None]) -> Node:
    if isinstance(node, Number):
        last_place = choose(node)
        return node if last_place == node.last_place else replace(node, last_place=last_place)
    return map_children(node, lambda child: with_last_places(child, choose))


def roundable(node: Node, digits: int) -> Node:
    """A decimal with fewer significant digits than this is exact."""
    if not has_decimals(node):
        return node
    return with_last_places(
        node,
        lambda n: (
            n.last_place if n.last_place and n.value >= n.last_place * 10 ** (digits - 1) else None
        ),
    )
