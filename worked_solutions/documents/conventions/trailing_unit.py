"""A result may end with its unit, in a word."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from derive.notation.tree import Mul, Number, Symbol
from worked_solutions.documents.attempts import Scene
from worked_solutions.documents.conventions.kinds import Example, Relation
from worked_solutions.documents.readings import Reading

_WORD = re.compile(r"\\mathrm\{[a-z]{3,}\}")


def _pose(step: Reading, scene: Scene) -> Sequence[Reading]:
    match step.right:
        case Mul((Number() as number, Symbol(word, ()))) if _WORD.fullmatch(word):
            bare = replace(step, right=number)
            if not any(_WORD.fullmatch(name.name) for name in bare.names):
                return [step, bare]
    return ()


CONVENTION = Relation(
    id="trailing-unit",
    rule="A word after the last number is its unit, if the other side has none.",
    applies=Example(r"$$t = 600 \cdot \frac{25}{12} = 1250 \text{ hours}$$", "confirmed"),
    does_not_apply=Example(r"$$t = 2 \text{ hours} = 120 \text{ minutes}$$", "undecided"),
    pose=_pose,
)
