"""The n, d or p of a formula is the size of its vectors."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product

from derive.meaning.scopes import substitute
from derive.notation.tree import ONE, Call, Chain, Matrix, Mul, Node, Pow, Symbol
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.conventions.subjects import shapes_in
from worked_solutions.documents.names import law_name, shown, sizes, symbols
from worked_solutions.documents.readings import Reading

_DIMENSIONS = tuple(map(Symbol, "ndpDkNmMK"))
_REALS = Symbol(r"\mathbb{R}")
_ONES = Symbol(r"\mathbf{1}")
_MOST_GUESSES = 3


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    reading = attempt.reading
    if reading.is_solving or not (attempt.fails and any(map(_is_sized, reading.nodes()))):
        return
    yield from _lengths_of_ones(reading)
    shapes = shapes_in(scene.judge.context(reading))
    # A matrix that was written out has the size that it shows, such as p + 1 columns.
    defined = filter(None, map(scene.knowledge.definition, shapes))
    if any(isinstance(each.body, Matrix) for each in defined):
        return
    stated = {*symbols(reading.left, reading.right, *reading.givens)}
    counting = (stated | sizes(reading.left, reading.right)) - shapes.keys()
    own = [name for name in _DIMENSIONS if name in counting]
    unnamed = [n for n in symbols(*(s for shape in shapes.values() for s in shape)) if n not in own]
    for old, new in islice(product(unnamed, own), _MOST_GUESSES):
        sized = [
            _has_shape(name, *(substitute(each, {old: new}) for each in shape))
            for name, shape in shapes.items()
            if old in shape
        ]
        yield Proposal(reading.assuming(sized), f"{shown(new)} is the dimension", is_borne_out=True)


def _lengths_of_ones(reading: Reading) -> Iterator[Proposal]:
    for size in _DIMENSIONS if _ONES in reading.nodes() else ():
        if size in reading.names:
            sized = reading.assuming([_has_shape(_ONES, size, ONE)])
            yield Proposal(sized, f"{shown(size)} is the dimension", is_borne_out=True)


def _is_sized(node: Node) -> bool:
    """Whether the value may depend on a dimension."""
    is_of_matrix = isinstance(node, Call) and node.function in ("trace", "det", "bars")
    return is_of_matrix or node == _ONES or law_name(node) is not None


def _has_shape(name: Symbol, rows: Node, columns: Node) -> Node:
    return Chain((name, Pow(_REALS, rows if columns == ONE else Mul((rows, columns)))), ("in",))


CONVENTION = Alternative(
    id="named-dimension",
    rule="Beside a trace, determinant, density or vector of ones, n, d or p may be the dimension.",
    applies=Example(r"$$t = \mathrm{tr}(\Sigma^{-1} \Sigma) + 1 = k + 1$$", "confirmed"),
    does_not_apply=Example(r"$$t = \mathrm{tr}(d \Sigma) = d \mathrm{tr}(\Sigma)$$", "confirmed"),
    cost=40,
    propose=_propose,
    may_confirm=True,
    is_supposition=False,
)
