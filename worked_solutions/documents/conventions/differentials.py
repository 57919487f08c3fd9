"""An undeclared d before other names may be a differential."""

from __future__ import annotations

import re

from worked_solutions.documents.attempts import Attempt, Scene
from worked_solutions.documents.conventions.kinds import Example, Guard
from worked_solutions.documents.names import D, has_differentials, only_in

_UPRIGHT = r"\mathrm{d}"
_OF_A_LOGARITHM = re.compile(r"\bd\s*\\(?:log|ln)\s*\(?(\\?[A-Za-z]+).*\bd\s*\1")


def _objection(attempt: Attempt, scene: Scene) -> str | None:
    reading = attempt.reading
    has_some = has_differentials(reading.left, reading.right) or _is_of_a_logarithm(attempt, scene)
    has_some |= D in attempt.step.names and any(_UPRIGHT in term.text for term in scene.line.terms)
    if has_some and only_in([D], reading.declared):
        return "its d may be a differential, and those are not checked"
    return None


def _is_of_a_logarithm(attempt: Attempt, scene: Scene) -> bool:
    """A dimension d stands before a logarithm too, but not before the same name in a numerator."""
    line = " ".join(term.text for term in scene.line.terms)
    return attempt.fails and bool(_OF_A_LOGARITHM.search(line))


CONVENTION = Guard(
    id="differentials",
    rule=r"A step with differentials such as `d\Sigma` is undecided.",
    applies=Example(r"$$f = 2 x \, dx + y \, dy = 2 \, dx \, x + dy \, y$$", "undecided"),
    does_not_apply=Example(r"$$f = d (x + d) = d x + d^2$$", "confirmed"),
    objection=_objection,
)
