"""The side before shows what shapes the names have, so the next side must fit them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.notation import Vocabulary
from derive.notation.tree import ONE, Chain, Mul, Node, Pow, Symbol
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal
from worked_solutions.documents.conventions.subjects import shapes_in
from worked_solutions.documents.names import name_of, suggests_shapes

_REALS = Symbol(r"\mathbb{R}")


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    reading, judge = attempt.reading, scene.judge
    if attempt.verdict.same is not None or not (reading.facts and reading.is_plain_equation):
        return
    if not any(map(suggests_shapes, reading.nodes())) or judge.has_a_meaning(reading):
        return
    shapes = shapes_in(judge.context(replace(reading, right=reading.left)))
    declared = [size for name, size in shapes.items() if name_of(name) in reading.declared]
    if not any(ONE not in size and size[0] != size[1] for size in declared):
        return
    inferred = (name for name in shapes if name_of(name) not in reading.declared)
    fixed = reading.assuming([Chain((name, _space(*shapes[name])), ("in",)) for name in inferred])
    slip = judge.with_slip(fixed, Vocabulary()).slip
    if slip and slip.kind in ("transpose", "order"):
        said = "its names keep their shapes"
        yield Proposal(fixed, said, is_borne_out=True, only_refutes=True, is_whole=True)


def _space(rows: Node, columns: Node) -> Node:
    return Pow(_REALS, rows if columns == ONE else Mul((rows, columns)))


_EXPANDED = r"$$f = (y - X b)^T (y - X b) = y^T y - 2 y^T X^T b + b^T X^T X b$$"

CONVENTION = Alternative(
    id="misplaced-transpose",
    rule="Beside a matrix that is declared and need not be square, a side that cannot be formed is "
    "refuted if one transpose, or two factors swapped, would make the step hold.",
    applies=Example(r"Let $X$ be an $n \times p$ matrix. " + _EXPANDED, "refuted"),
    does_not_apply=Example(_EXPANDED, "undecided"),
    cost=70,
    propose=_propose,
    may_confirm=True,
    may_refute=True,
    is_supposition=False,
)
