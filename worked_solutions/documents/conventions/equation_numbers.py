"""`(1) + (2)` adds two numbered equations."""

from __future__ import annotations

import re

from derive.notation.tree import Add, Div
from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Example, Guard
from worked_solutions.documents.discourse.lines import Term

_NUMBER = r"\([1-9]\d?\)"
_OF_NUMBERS = re.compile(rf"(?:{_NUMBER}|\\d?frac|[\s{{}}+/-])+")
_PRODUCT = re.compile(r"\)\s*\(")


def _objection(attempt: Attempt, scene: Scene) -> str | None:
    sides = attempt.step.left, attempt.step.right
    is_cited = any(_cites(term) for term in scene.line.terms if term.tree in sides)
    return "its numbers in brackets may be those of equations" if is_cited else None


def _cites(term: Term) -> bool:
    """Arithmetic brackets a whole number only to multiply it."""
    is_joined = isinstance(term.tree, (Add, Div)) and not _PRODUCT.search(term.text)
    return is_joined and bool(_OF_NUMBERS.fullmatch(term.text))


CONVENTION = Guard(
    id="equation-numbers",
    rule="A sum or quotient of whole numbers, each in its own brackets, may be one of equations.",
    applies=Example(r"$$t = (1) + (2) = 0.125$$", "undecided"),
    does_not_apply=Example(r"$$t = (1)(3) + (2)(4) = 12$$", "refuted"),
    objection=_objection,
)
