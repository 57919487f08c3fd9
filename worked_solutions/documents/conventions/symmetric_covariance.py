"""A covariance matrix is symmetric."""

from __future__ import annotations

from collections.abc import Iterator

from derive.notation import to_latex
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal, supposing
from worked_solutions.documents.conventions.subjects import shapes_in
from worked_solutions.documents.names import name_of, suggests_shapes, symbols


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    reading = attempt.reading
    if not (attempt.fails and any(map(suggests_shapes, reading.nodes()))):
        return
    covariances = scene.knowledge.covariances
    present = symbols(reading.left, reading.right, *reading.givens)
    if not any(name.name == r"\Sigma" or name in covariances for name in present):
        return
    names = [
        name
        for name, (rows, columns) in shapes_in(scene.judge.context(reading)).items()
        if rows == columns
        and len(name.indices) < 2
        and (name.name == r"\Sigma" or name_of(name) in covariances)
    ]
    if names:
        givens = [rf"{to_latex(name)} \text{{ symmetric}}" for name in names]
        yield supposing(reading, givens, is_borne_out=True)


CONVENTION = Alternative(
    id="symmetric-covariance",
    rule="Σ, and whatever stands as a normal law's covariance or its inverse, is symmetric.",
    applies=Example(r"Let $y \sim N(m, V)$. $$g = \nabla_x x^T V x = 2 V x$$", "confirmed"),
    does_not_apply=Example(r"$$g = \nabla_x x^T V x = (V + V^T) x$$", "confirmed"),
    cost=30,
    propose=_propose,
    may_confirm=True,
    may_refute=True,
    is_supposition=False,
)
