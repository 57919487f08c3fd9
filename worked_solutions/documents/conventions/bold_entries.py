"""Some authors keep the bold on an entry of a vector."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.notation.tree import (
    Node,
    Symbol,
    every,
)
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Alternative, Example, Proposal


def _propose(attempt: Attempt, scene: Scene) -> Iterator[Proposal]:
    step = attempt.step
    written = every(Symbol, step.left, step.right)
    wholes = {name.name for name in written if name.bold and not name.indices}

    def plain(node: Node) -> Node | None:
        if not (isinstance(node, Symbol) and node.bold and node.name in wholes):
            return None
        return replace(node, bold=False) if node.indices and not node.raised else None

    if attempt.verdict.same is None and (light := step.with_sides(plain)) is not step:
        yield Proposal(light, "those are entries", is_borne_out=True, is_step=True)


_STEP = r"$$s = \|\mathbf{u}\|^2 = \sum_{i=1}^d @_i^2$$"

CONVENTION = Alternative(
    id="bold-entries",
    rule=r"Beside `\mathbf{u}`, a bold `\mathbf{u}_i` is its entry if it cannot be a vector.",
    applies=Example(_STEP.replace("@", r"\mathbf{u}"), "confirmed"),
    does_not_apply=Example(_STEP.replace("@", "u"), "confirmed"),
    cost=25,
    propose=_propose,
    may_confirm=True,
    is_supposition=False,
)
